package ui

import (
	"context"
	"slices"
	"sync"

	"unmoor/deleter"
	"unmoor/deleter/plan"
)

// ledger keeps every run from its start, so that no report is lost however the program ends.
type ledger struct {
	mu         sync.Mutex // guards the rest, and is held while a run starts
	runs       []*deleter.Run
	superseded []*deleter.Report
}

func (l *ledger) start(ctx context.Context, engine *deleter.Engine, plans []*plan.Plan, supersedes []*deleter.Report) (*deleter.Run, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	run, err := engine.Start(ctx, plans...)
	if err == nil {
		l.runs, l.superseded = append(l.runs, run), append(l.superseded, supersedes...)
	}
	return run, err
}

// close waits for the runs, whose contexts must have ended, and returns the reports that stand.
func (l *ledger) close() []*deleter.Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	var reports []*deleter.Report
	for _, run := range l.runs {
		reports = append(reports, run.Wait()...)
	}
	return slices.DeleteFunc(reports, func(r *deleter.Report) bool { return slices.Contains(l.superseded, r) })
}
