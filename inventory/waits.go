package inventory

import (
	"context"
	"sync"
	"time"
)

// Waits keeps track of what the work under a context is waiting for, so that a command can say so.
type Waits struct {
	mu      sync.Mutex
	pending map[*Wait]bool
}

// Wait is one thing that is being waited for.
type Wait struct {
	What  string // so that it can follow "waiting for"
	Since time.Time

	cause bool
}

type waitsKey struct{}

// WithWaits returns a context whose waits can be asked for.
func WithWaits(ctx context.Context) (context.Context, *Waits) {
	waits := &Waits{pending: map[*Wait]bool{}}
	return context.WithValue(ctx, waitsKey{}, waits), waits
}

// Waiting notes that the work under ctx waits for something, until done is called.
func Waiting(ctx context.Context, what string) (done func()) {
	return begin(ctx, &Wait{What: what, Since: time.Now()})
}

// Stalled is Waiting for something that holds up the other waits too, such as throttling or a sign-in.
func Stalled(ctx context.Context, what string) (done func()) {
	return begin(ctx, &Wait{What: what, Since: time.Now(), cause: true})
}

func begin(ctx context.Context, wait *Wait) (done func()) {
	w, tracked := ctx.Value(waitsKey{}).(*Waits)
	if !tracked {
		return func() {}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pending[wait] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.pending, wait)
	}
}

// Longest returns the wait that began first, and how many there are. If something holds them all up, it names that alone.
func (w *Waits) Longest() (longest Wait, count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var cause string
	for wait := range w.pending {
		if wait.cause {
			cause = max(cause, wait.What)
		}
		if longest.What == "" || wait.Since.Before(longest.Since) {
			longest = *wait
		}
	}
	if cause != "" {
		return Wait{What: cause, Since: longest.Since}, 1
	}
	return longest, len(w.pending)
}
