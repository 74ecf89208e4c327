package bench

import (
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// command is a command line on an account. With deletes, nothing of the scenario's cluster may be left.
type command struct {
	name    string
	build   func() scenario
	line    string
	exit    int
	deletes bool
}

// run reports the command's time, its requests and the processor time of the whole process, simulator included.
func (c command) run(b *testing.B) {
	s := c.build()
	runtime.GC() // building the account is no part of the command
	cpu, out := processorTime(), &firstWrite{began: time.Now()}
	took := s.unmoorExiting(b, c.exit, out, strings.Fields(c.line)...)
	b.ReportMetric((processorTime() - cpu).Seconds(), "cpu-s")
	b.ReportMetric(took.Seconds(), "unmoor-s")
	b.ReportMetric(out.after.Seconds(), "first-output-s")
	b.ReportMetric(float64(len(s.Requests())), "requests")
	throttled, _ := s.misbehaviour()
	b.ReportMetric(float64(throttled), "throttled")
	if c.deletes {
		s.checkGone(b)
		b.ReportMetric(s.floor.Seconds(), "floor-s")
	}
}

// benchmark runs each command on the real clock.
func benchmark(b *testing.B, commands []command) {
	for _, c := range commands {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				freshHome(b)
				c.run(b)
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}

// simulate runs the command on a simulated clock, under its default time limit. Nothing may be throttled.
// Check, unless nil, judges the output and the time.
func (c command) simulate(t *testing.T, mostRequests int, check func(t *testing.T, s scenario, out string, seconds float64)) {
	freshHome(t)
	synctest.Test(t, func(t *testing.T) {
		s, out := c.build(), &strings.Builder{}
		took := s.unmoor(t, out, strings.Fields(c.line)...)
		t.Logf("%s, floor %s, %d requests", took, s.floor, len(s.Requests()))
		if throttled, _ := s.misbehaviour(); throttled > 0 || len(s.Requests()) > mostRequests {
			t.Errorf("%d requests, of which %d were throttled; want at most %d, and none", len(s.Requests()), throttled, mostRequests)
		}
		if c.deletes {
			s.checkGone(t)
		}
		if check != nil {
			check(t, s, out.String(), took.Seconds())
		}
	})
}

// firstWrite notes how long it takes until something is written.
type firstWrite struct {
	began time.Time
	after time.Duration
}

func (w *firstWrite) Write(p []byte) (int, error) {
	if w.after == 0 && len(p) > 20 { // more than a terminal mode
		w.after = time.Since(w.began)
	}
	return len(p), nil
}
