package run

import (
	"context"
	"sync"
	"time"

	"unmoor/internal/mailbox"
	"unmoor/inventory"
)

const (
	// reusableRead is the age up to which a read is reused for guards. The rest of
	// maxGuardAge is left for the write to queue behind the rate limit.
	reusableRead = 3 * time.Second
	// stopGrace is how long a write that has left may take to be answered once the run is ending.
	stopGrace = 2 * time.Second
)

// coordinator schedules the tasks of one run. Only its goroutine touches tasks' changing
// fields; a worker lives for one attempt or one poll, so waiting on the cloud holds none.
type coordinator struct {
	run   *Run
	tasks []*task

	ready    taskQueue               // free to start
	sleeping taskQueue               // until their next poll or retry
	polls    []*task                 // due, and waiting for a worker
	serial   map[string]*serialQueue // by SerialKey

	// Attempts and polls each have parallel workers, or a crowd of polls would keep new steps from starting.
	parallel, attempting, polling int
	findings                      chan []finding
	notices                       *mailbox.Box[throttleNotice]
	paused                        time.Time // since when; zero while running
	puttingBack                   sync.WaitGroup
}

const throttled = "the cloud is throttling requests"

type throttleNotice struct {
	task  *task
	until time.Time
}

func newCoordinator(run *Run, jobs []*job, parallel int) *coordinator {
	c := &coordinator{
		run: run, parallel: parallel,
		serial: map[string]*serialQueue{}, findings: make(chan []finding), notices: mailbox.New[throttleNotice](),
	}
	c.ready.before = startsBefore
	c.sleeping.before = func(a, b *task) bool { return a.due.Before(b.due) }
	for n, j := range jobs {
		for _, t := range j.tasks {
			t.index, t.latestStart, c.tasks = len(c.tasks), latestStart(n, t.step), append(c.tasks, t)
		}
	}
	c.link()
	return c
}

// work returns once nothing more can be done, or ctx has ended, and no worker is left.
func (c *coordinator) work(ctx context.Context) {
	writes, abandonWrites := context.WithCancel(context.WithoutCancel(ctx))
	defer abandonWrites()

	for ctx.Err() == nil {
		c.dispatch(ctx, writes)
		if c.attempting+c.polling+c.ready.Len()+c.sleeping.Len() == 0 {
			return
		}
		var alarm <-chan time.Time
		if c.sleeping.Len() > 0 {
			alarm = time.After(time.Until(c.sleeping.peek().due))
		}
		select {
		case findings := <-c.findings:
			c.collect(findings)
		case <-c.run.commands.Filled():
			c.applyCommands()
		case <-c.notices.Filled():
			c.showThrottling()
		case <-alarm:
		case <-ctx.Done():
		}
	}

	c.run.announce(Stopping)
	defer time.AfterFunc(stopGrace, abandonWrites).Stop()
	for c.attempting+c.polling > 0 {
		c.collect(<-c.findings)
	}
}

// dispatch gives every free worker something to do.
func (c *coordinator) dispatch(reads, writes context.Context) {
	for now := time.Now(); c.sleeping.Len() > 0 && !c.sleeping.peek().due.After(now); {
		if t := c.sleeping.pop(); t.operation != nil {
			c.polls = append(c.polls, t)
		} else {
			c.ready.push(t)
		}
	}
	for ; len(c.polls) > 0 && c.polling < c.parallel; c.polls = c.polls[1:] {
		t, operation, partial := c.polls[0], c.polls[0].operation, c.polls[0].partial
		c.polling++
		go func() { c.findings <- []finding{watch(c.noticing(reads, t), t, operation, partial)} }()
	}
	admission := c.run.admission()
	for admission.Err() == nil && c.ready.Len() > 0 && c.attempting < c.parallel {
		t := c.ready.pop()
		if !c.takeTurn(t) {
			continue
		}
		if t.followAgain() {
			c.endTurn(t)
			continue
		}
		batch := c.ready.batchWith(t)
		window := guardWindowOf(batch)
		c.attempting++
		go func() { c.findings <- attempt(c.noticing(writes, t), c.noticing(admission, t), batch, window) }()
	}
}

func (c *coordinator) collect(findings []finding) {
	if findings[0].task.operation != nil {
		c.polling--
	} else {
		c.attempting--
	}
	c.showThrottling() // before the results, which outdate it
	for _, r := range findings {
		if c.apply(r); r.task.state.Ended() {
			c.putBackIfStuck(r.task)
		}
	}
}

func (c *coordinator) applyCommands() {
	for _, command := range c.run.commands.Drain() {
		switch {
		case command == pause && c.paused.IsZero():
			c.paused = time.Now()
			c.run.announce(Paused)
		case command == resume && !c.paused.IsZero():
			for _, t := range c.tasks {
				t.extendPatience(time.Since(c.paused))
			}
			c.paused = time.Time{}
			c.run.announce(Running)
		case command == retryFailed:
			c.retryFailed()
		}
	}
}

func (c *coordinator) noticing(ctx context.Context, t *task) context.Context {
	return inventory.WithThrottleNotice(ctx, func(until time.Time) { c.notices.Put(throttleNotice{t, until}) })
}

func (c *coordinator) showThrottling() {
	for _, notice := range c.notices.Drain() {
		if t := notice.task; t.operation != nil {
			c.enter(t, Working, throttled, time.Time{})
		} else if !t.state.Ended() {
			c.enter(t, Retrying, throttled, notice.until)
		}
	}
}
