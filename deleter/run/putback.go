package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

const (
	// longestPutBack is how long a run may outlast its stop or its timeout in order to put things back.
	longestPutBack = 2 * time.Minute
	// lateArrival is how long a delete that got no answer is given to show on the cluster.
	lateArrival = 5 * time.Second
)

// putBack undoes the steps that only cleared the way for a managed cluster which then stayed. It runs however the run has ended.
func (c *coordinator) putBack(jobs []*job) {
	for _, j := range jobs {
		if c.startPutBack(j) {
			c.run.announce(PuttingBack)
		}
	}
	c.finishPutBack(jobs)
}

// putBackIfStuck does not let a living cluster go without its records while the run's other clusters take their time.
// t has just ended. Once what went ahead is being put back, none of the job's steps is retried.
func (c *coordinator) putBackIfStuck(t *task) {
	j := t.job
	goesAhead := func(t *task) bool { return t.step.Precedes != nil || t.step.Resource.Kind.Service }
	if j.stuck = j.stuck || t.state != Done && goesAhead(t); !j.stuck || j.puttingBack || len(j.tasks) == len(c.tasks) {
		return
	}
	underWay := func(t *task) bool { return goesAhead(t) && !t.state.Ended() && t.pending == 0 }
	if !slices.ContainsFunc(j.tasks, underWay) {
		j.puttingBack = c.startPutBack(j)
	}
}

// startPutBack reports whether the job has anything to put back. Its goroutine reads only tasks that nothing changes meanwhile.
func (c *coordinator) startPutBack(j *job) bool {
	cluster, cleared := j.clearedInVain()
	if len(cleared) == 0 {
		return false
	}
	c.puttingBack.Go(func() {
		ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(c.run.live), longestPutBack, errors.New("it took over "+longestPutBack.String()))
		defer cancel()
		if stays, err := cluster.stays(ctx); stays {
			j.putBack = undo(ctx, j, cleared, c.parallel)
		} else if err != nil {
			j.putBack = failAll(cleared, err)
		}
	})
	return true
}

// finishPutBack waits for all that is being put back, and gives those tasks their final states.
func (c *coordinator) finishPutBack(jobs []*job) {
	c.puttingBack.Wait()
	for _, j := range jobs {
		for _, t := range j.tasks {
			if err, tried := j.putBack[t]; tried {
				c.notePutBack(t, err)
			}
		}
		j.putBack = nil
	}
}

func (c *coordinator) notePutBack(t *task, failure error) {
	cluster := t.step.Precedes.Resource
	if failure != nil {
		c.enter(t, Failed, "it was removed ahead of "+cluster.String()+" and could not be put back: "+failure.Error(), time.Time{})
		return
	}
	t.cause, t.root, t.putBack = plan.Managed, cluster, true
	c.enter(t, Held, "it was put back, because "+cluster.String()+" stays", time.Time{})
}

// clearedInVain returns the task of a managed cluster that the cloud is not known to be deleting, and those that were sent ahead of it.
func (j *job) clearedInVain() (cluster *task, cleared []*task) {
	for _, t := range j.tasks {
		if _, reversible := t.step.Action.Inverse(); reversible && t.step.Precedes != nil && t.sent && t.state != Held {
			cleared = append(cleared, t)
		}
	}
	if len(cleared) == 0 {
		return nil, nil
	}
	cluster = j.tasks[slices.IndexFunc(j.tasks, func(t *task) bool { return t.step == cleared[0].step.Precedes })]
	if cluster.state == Done || cluster.operation != nil {
		return nil, nil
	}
	return cluster, cleared
}

// stays asks the cloud about a delete that was sent, since its reply may have been lost.
func (t *task) stays(ctx context.Context) (bool, error) {
	if !t.sent {
		return true, nil
	}
	if t.state == Unfinished {
		time.Sleep(lateArrival)
	}
	seen, err := t.job.Cloud.Refresh(ctx, []*inventory.Resource{t.step.Resource}, time.Now())
	now := seen.Found[t.step.Resource.ID]
	return now != nil && !now.Deleting, err
}

// undo is a restore of some tasks, with all of a restore's checks. It returns the failure of each, or nil.
func undo(ctx context.Context, j *job, tasks []*task, parallel int) map[*task]error {
	steps := make([]*plan.Step, len(tasks))
	for i, t := range tasks {
		steps[i] = t.step
		t.settle(ctx)
	}
	restore := plan.NewRestore(j.Plan.Snapshot, j.Journal.ID, steps, nil, plan.Neighbours{})
	answers, err := Probe(ctx, j.Cloud, restore)
	if err != nil {
		return failAll(tasks, err)
	}
	back := newJob(&Job{Plan: restore.Plan(answers), Cloud: j.Cloud})
	run := newRun()
	run.live, run.admitting = ctx, ctx
	c := newCoordinator(run, []*job{back}, parallel)
	c.work(ctx)
	report := newReport(back, c.closeOut(ending(ctx)))

	missing := map[*inventory.Resource]error{}
	for _, note := range slices.Concat(report.Held, report.Failed, report.Unfinished, report.Skipped) {
		missing[note.Resource] = errors.New(note.Reason)
	}
	for _, r := range back.Plan.Lost {
		missing[r] = errors.New("it cannot be made again")
	}
	outcome := make(map[*task]error, len(tasks))
	for _, t := range tasks {
		// One whose own delete failed keeps that failure, unless the cloud has shown that it went all the same.
		r := t.step.Resource
		if answer, asked := answers[r.ID]; t.state != Failed || asked && !answer.InPlace {
			outcome[t] = missing[r]
		}
	}
	return outcome
}

// settle waits for the end of what the cloud is doing for the task, whatever that end is.
func (t *task) settle(ctx context.Context) {
	for t.operation != nil && ctx.Err() == nil && watch(ctx, t, t.operation, false).operation != nil {
		time.Sleep(inventory.WatchInterval(time.Since(t.accepted)))
	}
}

func failAll(tasks []*task, err error) map[*task]error {
	outcome := make(map[*task]error, len(tasks))
	for _, t := range tasks {
		outcome[t] = err
	}
	return outcome
}

// isPutBack reports whether the run itself made a resource again.
func (r *Report) isPutBack(now *inventory.Resource) bool {
	return slices.ContainsFunc(r.putBack, func(then *inventory.Resource) bool {
		return plan.ContentOf(then) == plan.ContentOf(now)
	})
}
