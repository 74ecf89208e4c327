package inventory

import (
	"context"
	"sync"
	"time"
)

// SharedReads shares reads between workers, so that two hundred guards cost one listing.
// The zero value is ready.
type SharedReads[T any] struct {
	mu    sync.Mutex
	reads map[string]*sharedRead[T]
}

type sharedRead[T any] struct {
	began time.Time
	done  chan struct{} // closed once the rest is set
	value T
	err   error
	// abandoned says that its reader gave up, so that its failure is no one else's.
	abandoned bool
}

func (r *sharedRead[T]) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Get returns the value for key from a read that began after since, and when that read began.
// One read of a key runs at a time. A failure is shared only with those who were waiting for it.
func (c *SharedReads[T]) Get(ctx context.Context, key string, since time.Time, read func(context.Context) (T, error)) (T, time.Time, error) {
	var outdated *sharedRead[T]
	for {
		r, mine := c.claim(key, outdated)
		if mine {
			r.value, r.err = read(ctx)
			r.abandoned = ctx.Err() != nil
			close(r.done)
			return r.value, r.began, r.err
		}
		awaited := !r.ended()
		select {
		case <-ctx.Done():
			var none T
			return none, time.Time{}, &Error{Class: Transient, Message: "the read was interrupted", Cause: ctx.Err()}
		case <-r.done:
		}
		if r.err == nil && r.began.After(since) || r.err != nil && awaited && !r.abandoned {
			return r.value, r.began, r.err
		}
		outdated = r
	}
}

// claim returns the latest read of key, or a new one for the caller to make if that is outdated.
func (c *SharedReads[T]) claim(key string, outdated *sharedRead[T]) (r *sharedRead[T], mine bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if latest := c.reads[key]; latest != outdated {
		return latest, false
	}
	if c.reads == nil {
		c.reads = map[string]*sharedRead[T]{}
	}
	r = &sharedRead[T]{began: time.Now(), done: make(chan struct{})}
	c.reads[key] = r
	return r, true
}
