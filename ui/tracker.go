package ui

import (
	"context"
	"slices"
	"sync"

	"unmoor/deleter"
	"unmoor/deleter/plan"
)

// runTracker keeps every run from its start, so that no report is lost however the program ends.
type runTracker struct {
	mu         sync.Mutex // guards the rest, and is held while a run starts
	runs       []*deleter.Run
	superseded []*deleter.Report
}

func (t *runTracker) start(ctx context.Context, engine *deleter.Engine, plans []*plan.Plan, supersedes []*deleter.Report) (*deleter.Run, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	run, err := engine.Start(ctx, plans...)
	if err == nil {
		t.runs, t.superseded = append(t.runs, run), append(t.superseded, supersedes...)
	}
	return run, err
}

// close waits for the runs, whose contexts must have ended, and returns the reports that stand.
func (t *runTracker) close() []*deleter.Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	var reports []*deleter.Report
	for _, run := range t.runs {
		reports = append(reports, run.Wait()...)
	}
	return slices.DeleteFunc(reports, func(r *deleter.Report) bool { return slices.Contains(t.superseded, r) })
}
