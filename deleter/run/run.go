// Package run carries out plans through one coordinator and a bounded pool. It checks every guard again
// just before each write, retries what may pass, and reports what became of each plan.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"unmoor/internal/lists"
	"unmoor/internal/mailbox"
	"unmoor/inventory"
)

// The defaults of Options.
const (
	DefaultParallel = 32
	DefaultTimeout  = time.Hour
)

// Options says how to run.
type Options struct {
	Parallel int           // steps being checked or sent at once; zero for the default
	Timeout  time.Duration // zero for the deadline of the context, or else the default
	// Rescan makes the closing scan, and any that a premise needs.
	Rescan Scanner
	// Release is called once the run has closed its journals, and before Wait returns.
	Release func()
}

var errStopped = errors.New("the run was stopped")

type command uint8

const (
	pause command = iota
	resume
	retryFailed
)

// Run is one or more plans being carried out by one pool. Its methods can be called from
// any goroutine, and only Next and Wait block.
type Run struct {
	events   *mailbox.Box[Event]
	commands *mailbox.Box[command]
	stop     context.CancelCauseFunc
	done     chan struct{} // closed once reports is set and no goroutine is left
	reports  []*Report

	mu        sync.Mutex // guards the rest
	live      context.Context
	admitting context.Context // done while nothing new may start
	stopAdmit context.CancelFunc
}

func newRun() *Run {
	return &Run{events: mailbox.New[Event](), commands: mailbox.New[command](), done: make(chan struct{})}
}

// Start begins to carry out the jobs. Cancelling ctx stops the run, and its deadline times the run out; either way there are reports.
func Start(ctx context.Context, jobs []*Job, options Options) *Run {
	r := newRun()
	ctx, r.stop = context.WithCancelCause(ctx)
	live, cancel := options.withTimeout(ctx)
	r.live = live
	r.admitting, r.stopAdmit = context.WithCancel(live)
	go func() {
		defer close(r.done)
		defer options.Release()
		defer r.stop(nil)
		defer cancel()
		r.carryOut(ctx, lists.Map(jobs, newJob), options)
	}()
	return r
}

func (o Options) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, limited := ctx.Deadline(); limited && o.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	timeout := cmp.Or(o.Timeout, DefaultTimeout)
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the run timed out after %s", inventory.Duration(timeout)))
}

func (r *Run) carryOut(ctx context.Context, jobs []*job, options Options) {
	started := time.Now()
	r.announce(Running)
	c := newCoordinator(r, jobs, cmp.Or(options.Parallel, DefaultParallel))
	lookForNewMachines(r.live, options.Rescan, jobs)
	c.work(r.live)
	c.finishPutBack(jobs)
	ended := c.closeOut(ending(r.live))
	c.putBack(jobs)

	r.reports = make([]*Report, len(jobs))
	for i, j := range jobs {
		r.reports[i] = newReport(j, ended)
	}
	if ctx.Err() == nil {
		r.announce(Rescanning)
		rescan(ctx, options.Rescan, jobs, r.reports)
	}
	for i, j := range jobs {
		r.reports[i].conclude(j.Journal, errors.Is(ending(ctx), errStopped), started)
	}
}

// ending says why ctx has ended, or nil.
func ending(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return errStopped
}

// Next waits for events and returns all that have arrived, in order. It returns
// none once the run is over. One goroutine at a time may call it.
func (r *Run) Next() []Event {
	for {
		select {
		case <-r.done:
			return r.events.Drain()
		case <-r.events.Filled():
			if events := r.events.Drain(); len(events) > 0 {
				return events
			}
		}
	}
}

// Wait returns a report for each plan, once the run is over.
func (r *Run) Wait() []*Report {
	<-r.done
	return r.reports
}

// Pause lets nothing new start. What the cloud has accepted is still watched.
func (r *Run) Pause() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopAdmit()
	r.commands.Put(pause)
}

// Resume undoes Pause.
func (r *Run) Resume() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.admitting.Err() != nil {
		r.admitting, r.stopAdmit = context.WithCancel(r.live)
	}
	r.commands.Put(resume)
}

// RetryFailed tries the failed steps again. Once the run is over, start Report.Retry instead.
func (r *Run) RetryFailed() { r.commands.Put(retryFailed) }

// Stop starts nothing new and ends the run without waiting for the cloud.
func (r *Run) Stop() { r.stop(errStopped) }

func (r *Run) admission() context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.admitting
}

func (r *Run) announce(phase Phase) { r.events.Put(PhaseEvent{time.Now(), phase}) }
