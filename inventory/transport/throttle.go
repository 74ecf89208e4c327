package transport

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"unmoor/inventory"
)

const (
	firstPause   = 500 * time.Millisecond
	longestPause = 30 * time.Second
)

// throttle is the pause that every request of a Gate shares after a 429.
type throttle struct {
	mu     sync.Mutex
	struck time.Time
	until  time.Time
	pause  time.Duration // the last one chosen without a Retry-After
}

// strike notes that a request sent at sent was throttled.
func (t *throttle) strike(sent time.Time, retryAfter time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	switch {
	case t.pause > 0 && !sent.After(t.struck):
		// It was already under way at the last strike, so it says nothing new.
	case t.pause > 0 && sent.Sub(t.until) < firstPause:
		t.pause, t.struck = min(2*t.pause, longestPause), now
	default:
		t.pause, t.struck = firstPause, now
	}
	if until := now.Add(cmp.Or(retryAfter, t.pause)); until.After(t.until) {
		t.until = until
	}
}

// wait returns once no pause is in force and ctx is still live. It does not begin a pause that the request cannot outlast.
func (t *throttle) wait(ctx context.Context, req *http.Request) error {
	for ctx.Err() == nil {
		t.mu.Lock()
		until := t.until
		t.mu.Unlock()
		switch {
		case !time.Now().Before(until):
			return nil
		case tooLong(req.Context(), until):
			return &inventory.Error{
				Message: req.URL.Host + " is throttling requests for another " + inventory.Duration(time.Until(until).Round(time.Second)) + ", which is past the time limit",
				Advice:  "try again after that", RetryAfter: time.Until(until), Cause: context.DeadlineExceeded,
			}
		}
		inventory.NoticeThrottle(req.Context(), until)
		done := inventory.Stalled(req.Context(), req.URL.Host+" to stop throttling")
		_ = sleep(ctx, time.Until(until)) // the loop sees an end of ctx
		done()
	}
	return notSent(ctx.Err())
}

// tooLong reports whether a wait until then would pass the deadline of ctx, or all patience.
func tooLong(ctx context.Context, until time.Time) bool {
	deadline, limited := ctx.Deadline()
	return limited && until.After(deadline) || time.Until(until) > throttlePatience
}

// RetryAfter returns the wait that a reply asks for, or zero.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
