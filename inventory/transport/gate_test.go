package transport_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"unmoor/internal/sim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// gated returns a gate before a server that answers 200 unless front has a fault.
func gated(readOnly bool, limits ...*rate.Limiter) (*transport.Gate, *sim.Front) {
	front := &sim.Front{}
	server := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		front.Serve(w, req, func(http.ResponseWriter, *http.Request) {})
	})
	options := transport.Options{Base: sim.Transport{Handler: server, Latency: 100 * time.Millisecond}, ReadOnly: readOnly}
	return transport.New(options, transport.Policy{Limits: func(*http.Request) []*rate.Limiter { return limits }}), front
}

func send(ctx context.Context, gate *transport.Gate, method string) (int, error) {
	req, err := http.NewRequestWithContext(ctx, method, "https://cloud.test/thing", nil)
	if err != nil {
		return 0, err
	}
	resp, err := gate.RoundTrip(req)
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

func TestReadOnlyLetsNoWriteThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, front := gated(true)
		for _, method := range []string{http.MethodDelete, http.MethodPost, http.MethodPut, http.MethodPatch} {
			if _, err := send(t.Context(), gate, method); !errors.Is(err, inventory.ErrReadOnly) {
				t.Errorf("%s: %v", method, err)
			}
		}
		if status, err := send(t.Context(), gate, http.MethodGet); status != http.StatusOK || len(front.Requests()) != 1 {
			t.Errorf("GET: %d, %v; the server saw %v", status, err, front.Requests())
		}
	})
}

func TestReadsAreRetriedAndWritesAreNot(t *testing.T) {
	for _, fault := range []sim.Fault{{Times: 3}, {Times: 3, Status: http.StatusBadGateway}, {Times: 3, Status: http.StatusTooManyRequests}} {
		synctest.Test(t, func(t *testing.T) {
			gate, front := gated(false)
			front.Inject(fault)
			if status, _ := send(t.Context(), gate, http.MethodDelete); status != fault.Status || len(front.Requests()) != 1 {
				t.Errorf("%+v: the write got %d after %d requests", fault, status, len(front.Requests()))
			}
			if status, err := send(t.Context(), gate, http.MethodGet); status != http.StatusOK {
				t.Errorf("%+v: the read got %d, %v", fault, status, err)
			}
		})
	}
}

func TestEveryoneSitsOutThrottlingTogether(t *testing.T) {
	for retryAfter, pause := range map[string]time.Duration{"120": 2 * time.Minute, "": 500 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			gate, front := gated(false)
			front.Inject(sim.Fault{Times: 1, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {retryAfter}}})
			_, _ = send(t.Context(), gate, http.MethodDelete)
			var workers sync.WaitGroup
			for _, method := range []string{http.MethodGet, http.MethodDelete, http.MethodGet} {
				workers.Go(func() { _, _ = send(t.Context(), gate, method) })
			}
			workers.Wait()
			log := front.Requests()
			if len(log) != 4 || log[1].At.Sub(log[0].At) < pause {
				t.Errorf("Retry-After %q: %v", retryAfter, log)
			}
		})
	}
}

func TestAWriteNeverLeavesAfterItsAdmissionEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, front := gated(false, rate.NewLimiter(rate.Every(time.Minute), 1))
		admission, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		ctx := inventory.WithAdmission(t.Context(), admission)
		_, first := send(ctx, gate, http.MethodDelete)
		_, second := send(ctx, gate, http.MethodDelete)
		if first != nil || !errors.Is(second, inventory.ErrNotSent) || len(front.Requests()) != 1 {
			t.Errorf("first: %v, second: %v; the server saw %v", first, second, front.Requests())
		}
	})
}

func TestAWaitPastTheDeadlineFailsAtOnce(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		synctest.Test(t, func(t *testing.T) {
			gate, front := gated(false)
			front.Inject(sim.Fault{Status: status, Header: http.Header{"Retry-After": {"120"}}})
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			got, err := send(ctx, gate, http.MethodGet)
			if ctx.Err() != nil || got != status && !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%d: got %d, %v; the deadline: %v", status, got, err, ctx.Err())
			}
		})
	}
}

func TestAThrottledRequestSaysWhatItWaitsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, front := gated(false)
		front.Inject(sim.Fault{Times: 1, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"20"}}})
		ctx, waits := inventory.WithWaits(t.Context())
		done := inventory.Waiting(ctx, "a listing")
		time.AfterFunc(5*time.Second, func() {
			if wait, _ := waits.Longest(); wait.What != "cloud.test to stop throttling" {
				t.Errorf("it waits for %q", wait.What)
			}
		})
		status, err := send(ctx, gate, http.MethodGet)
		done()
		if _, left := waits.Longest(); status != http.StatusOK || left > 0 {
			t.Errorf("got %d, %v, and %d waits are left", status, err, left)
		}
	})
}

// slept is a context as a computer finds it on waking: its deadline has passed, but its timer has not fired.
type slept struct{ context.Context }

func (slept) Deadline() (time.Time, bool) { return time.Now().Add(-time.Hour), true }

func TestAWriteAdmittedBeforeTheComputerSleptIsNotSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, front := gated(false)
		_, err := send(inventory.WithAdmission(t.Context(), slept{t.Context()}), gate, http.MethodDelete)
		if !errors.Is(err, inventory.ErrNotSent) || len(front.Requests()) > 0 {
			t.Errorf("got %v; the server saw %v", err, front.Requests())
		}
	})
}
