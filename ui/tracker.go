package ui

import (
	"context"
	"slices"
	"sync"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
)

// runTracker keeps every run from its start, so that no report is lost however the program ends.
type runTracker struct {
	mu         sync.Mutex // guards the rest, and is held while a run starts
	runs       []*run.Run
	superseded []*run.Report
}

func (t *runTracker) start(ctx context.Context, engine *deleter.Engine, plans []*plan.Plan, supersedes []*run.Report) (*run.Run, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ongoing, err := engine.Start(ctx, plans...)
	if err == nil {
		t.runs, t.superseded = append(t.runs, ongoing), append(t.superseded, supersedes...)
	}
	return ongoing, err
}

// close waits for the runs, whose contexts must have ended.
func (t *runTracker) close() Reports {
	t.mu.Lock()
	defer t.mu.Unlock()
	var reports []*run.Report
	for _, ongoing := range t.runs {
		reports = append(reports, ongoing.Wait()...)
	}
	return Reports{All: reports, Standing: lists.Filter(reports, func(r *run.Report) bool { return !slices.Contains(t.superseded, r) })}
}
