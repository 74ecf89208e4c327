package cli

import (
	"cmp"
	"context"
	"sync"
	"time"

	"unmoor/deleter/run"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// readTimeout is the default of --timeout for a command that changes nothing. It leaves time to print within two minutes.
const readTimeout = 110 * time.Second

func (a *app) limit() time.Duration {
	if a.changes {
		return cmp.Or(a.timeout, run.DefaultTimeout)
	}
	return cmp.Or(a.timeout, readTimeout)
}

// blameTimeout tells the user of a command that failed with its time used up how to give it more.
func (a *app) blameTimeout(code exitCode) exitCode {
	if code == exitFailed && a.worked >= a.limit() {
		a.note("the limit of " + a.limit().String() + " is used up; --timeout allows more")
	}
	return code
}

// work returns the context for a stretch of a command's work, which lasts until done is called. The
// stretches share --timeout, and say what they wait for. The time that a person takes lies between them.
func (a *app) work(ctx context.Context) (_ context.Context, done func()) {
	limit, began := a.limit(), time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, limit-a.worked, &inventory.Error{Message: "timed out after " + inventory.Duration(limit), Cause: context.DeadlineExceeded})
	ctx, waits := inventory.WithWaits(a.notingThrottles(ctx))
	var following sync.WaitGroup
	following.Go(func() { a.waiting.follow(ctx, waits) })
	return ctx, func() {
		cancel()
		following.Wait()
		a.worked += time.Since(began)
	}
}

// notingThrottles has the work under the returned context say for how long the cloud has told it to wait.
func (a *app) notingThrottles(ctx context.Context) context.Context {
	const noticeable = 5 * time.Second
	var mu sync.Mutex
	var told time.Time
	return inventory.WithThrottleNotice(ctx, func(until time.Time) {
		mu.Lock()
		defer mu.Unlock()
		if wait := time.Until(until); wait >= noticeable && until.Sub(told) >= noticeable {
			told = until
			a.note("the cloud is throttling requests; waiting " + text.Duration(wait))
		}
	})
}

// await reads something that no context can cancel, such as stdin. A read that is given up ends with the process.
func await[T any](ctx context.Context, what string, read func() (T, error)) (T, error) {
	defer inventory.Waiting(ctx, what)()
	var value T
	failure := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		failure <- err
	}()
	select {
	case err := <-failure:
		return value, err
	case <-ctx.Done():
		var none T
		return none, &inventory.Error{Message: "gave up waiting for " + what + ": " + context.Cause(ctx).Error(), Cause: ctx.Err()}
	}
}
