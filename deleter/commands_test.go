package deleter_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// restart begins a new process, which knows only the files.
func (w *world) restart() *deleter.Engine {
	w.engine = deleter.NewEngine([]inventory.Source{w.source()}, w.options)
	return w.engine
}

func (w *world) selectors(texts ...string) (selectors []plan.Selector) {
	w.Helper()
	for _, text := range texts {
		selector, err := plan.ParseSelector(text)
		w.must(err)
		selectors = append(selectors, selector)
	}
	return selectors
}

// review plans the cluster in a new process, as the command line does.
func (w *world) review(criteria plan.Criteria) (*plan.Plan, error) {
	snapshot, _, err := w.restart().Find(w.Context(), inventory.Scope{}, deleter.Wanted{Name: w.cluster.Name})
	if err != nil {
		return nil, err
	}
	plans, err := criteria.Plans(snapshot)
	if err != nil {
		return nil, err
	}
	return plans[0], nil
}

func (w *world) planFor(criteria plan.Criteria) *plan.Plan {
	w.Helper()
	p, err := w.review(criteria)
	w.must(err)
	return p
}

func (w *world) delete(criteria plan.Criteria, want deleter.Outcome) *deleter.Report {
	w.Helper()
	return w.finish(w.start(w.planFor(criteria)), want)
}

// runAll carries out plans in one run, each of which must succeed.
func (w *world) runAll(plans []*plan.Plan) {
	w.Helper()
	run, err := w.engine.Start(w.Context(), plans...)
	w.must(err)
	for _, r := range run.Wait() {
		if r.Outcome != deleter.OutcomeDone {
			w.Errorf("%s ended %s: held %v, failed %v, problems %v", r.Plan.Snapshot.Cluster.Name, r.Outcome, r.Held, r.Failed, r.Problems)
		}
	}
}

// everyCluster is a sweep of all that is an hour old.
func everyCluster() deleter.Sweep {
	return deleter.Sweep{Match: []func(string) bool{func(string) bool { return true }}, OlderThan: time.Hour, Limit: 100}
}

// sweep carries out a sweep in a new process, and returns why it passed over each name.
func (w *world) sweep(sweep deleter.Sweep) map[string]deleter.PassCause {
	w.Helper()
	planned, err := w.restart().PlanSweep(w.Context(), inventory.Scope{}, sweep)
	w.must(errors.Join(err, errors.Join(planned.Problems...)))
	w.runAll(planned.Plans)
	causes := map[string]deleter.PassCause{}
	for _, passed := range planned.PassedOver {
		causes[passed.Cluster.Name] = passed.Cause
	}
	return causes
}

// save writes plans to a file and reads that back.
func (w *world) save(plans ...*plan.Plan) record.SavedPlan {
	w.Helper()
	path := filepath.Join(w.TempDir(), "plan.json")
	w.must(w.engine.Save(path, plans...))
	saved, err := record.LoadPlan(path)
	w.must(err)
	return saved
}

func (w *world) reopen(saved record.SavedPlan) []*plan.Plan {
	w.Helper()
	plans, err := w.restart().Reopen(w.Context(), inventory.Scope{}, saved, false)
	w.must(err)
	return plans
}

func (w *world) recordPath(runID string) string {
	return filepath.Join(w.options.Store.Dir, "runs", runID+".jsonl")
}

func (w *world) read(path string) string {
	w.Helper()
	content, err := os.ReadFile(path)
	w.must(err)
	return string(content)
}

func (w *world) expectError(err error, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(err), part) {
			w.Errorf("%q is missing from: %v", part, err)
		}
	}
}

func (w *world) expectAll(exist bool, ids ...string) {
	w.Helper()
	for _, id := range ids {
		if w.cloud.Has(id) != exist {
			w.Errorf("%s exists: %v", id, !exist)
		}
	}
}
