package cli

import (
	"context"
	"errors"
	"io"
	"sync"
	"syscall"
	"time"

	"unmoor/inventory"
	"unmoor/ui/text"
)

// results is stdout. It keeps the first failed write, so that the printers need not check each one.
type results struct {
	io.Writer
	err error
}

func (r *results) Write(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Writer.Write(p)
	}
	return n, r.err
}

// checkOutput fails a command whose results were lost. A reader that left, as head does, needs no message.
func (a *app) checkOutput(code exitCode) exitCode {
	if a.out.err == nil {
		return code
	}
	if !errors.Is(a.out.err, syscall.EPIPE) {
		a.note("the output cannot be written: " + a.out.err.Error())
	}
	if code == exitInterrupted {
		return code
	}
	return exitFailed
}

// explainingWaits has a scan under the returned context say when the cloud keeps it waiting for long.
func (a *app) explainingWaits(ctx context.Context) context.Context {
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
