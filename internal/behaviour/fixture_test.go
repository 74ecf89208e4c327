package behaviour

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/internal/sim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

const done, held, failed = run.OutcomeDone, run.OutcomeHeld, run.OutcomeFailed

// fixture is a simulated cloud with a cluster that has a Service and volumes, beside a lookalike.
type fixture struct {
	*testing.T
	sim.Cloud
	driver
	// layout is the cloud and the layout's name, as in "Azure/AKS".
	layout  string
	cluster *sim.Cluster
	parts
	options deleter.Options
	engine  *deleter.Engine
}

// parts names some of the cluster's resources.
type parts struct {
	// api is the load balancer of a cluster that is not managed, and volume one of two persistent volumes.
	api, volume string
	// group is the cluster's own resource group, if it has one.
	group string
	// service is the resource of a managed cluster.
	service string
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) expect(what string, got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (f *fixture) expectText(got any, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			f.Errorf("%q is missing from: %v", part, got)
		}
	}
}

// everything returns flags that take the whole cluster, and what is likely only if that is needed.
func (f *fixture) everything() plan.Criteria {
	return plan.Criteria{Data: true, Likely: len(f.cluster.Unproven) > 0, Detach: true}
}

// allBut returns all that the cluster made but some of it, and but the group that holds those.
func (f *fixture) allBut(ids ...string) []string {
	return sim.Without(f.cluster.Made, ids, []string{f.group})
}

// restart begins a new process, which knows only the run records.
func (f *fixture) restart() *deleter.Engine {
	f.engine = deleter.NewEngine([]inventory.Source{f.source(transport.Options{})}, f.options)
	return f.engine
}

func (f *fixture) plan(criteria plan.Criteria) *plan.Plan {
	f.Helper()
	found := f.restart().FindAll(f.Context(), inventory.Scope{}, deleter.Wanted{Name: f.cluster.Name})[0]
	f.must(errors.Join(append(found.Problems, found.Err)...))
	return plan.New(found.Snapshot, criteria.Select(found.Snapshot))
}

func (f *fixture) start(p *plan.Plan) *run.Run {
	f.Helper()
	ongoing, err := f.engine.Start(f.Context(), p)
	f.must(err)
	return ongoing
}

// deletes runs the whole command, and checks its outcome and that exactly gone has gone.
func (f *fixture) deletes(criteria plan.Criteria, outcome run.Outcome, gone []string) *run.Report {
	f.Helper()
	report, _ := f.runs(f.plan(criteria), outcome, gone)
	return report
}

// runs is deletes for a plan. It also returns the reasons for which steps were retried.
func (f *fixture) runs(p *plan.Plan, outcome run.Outcome, gone []string) (report *run.Report, retries []string) {
	f.Helper()
	before, ongoing := f.IDs(), f.start(p)
	report = ongoing.Wait()[0]
	for _, event := range ongoing.Next() {
		if step, ok := event.(run.StepEvent); ok && step.State == run.Retrying {
			retries = append(retries, step.Reason)
		}
	}
	f.expect("wrongly deleted", sim.Without(before, f.IDs(), gone), "[]")
	f.expect("left behind", f.existing(gone), "[]")
	if f.expect("the outcome", report.Outcome, outcome); f.Failed() {
		f.Fatal(notes(report))
	}
	return report, retries
}

func (f *fixture) existing(ids []string) []string {
	return lists.Filter(ids, f.Has)
}

func (f *fixture) deletesOf(id string) int {
	return len(slices.DeleteFunc(f.Writes(), func(r sim.Request) bool { return !strings.HasSuffix(strings.ToLower(r.Path), id) }))
}

// notes words all that a report has to say about what stays.
func notes(r *run.Report) string {
	var text strings.Builder
	for _, note := range slices.Concat(r.Held, r.Failed, r.Recreated, r.Unfinished, r.Skipped, r.Plan.Stays) {
		fmt.Fprintf(&text, "%s: %s\n", note.Resource, note.Reason)
	}
	return text.String() + fmt.Sprint(r.Problems)
}

// saved writes a plan to a file, and returns what opens that in a new process.
func (f *fixture) saved(p *plan.Plan) (reopen func() *plan.Plan) {
	path := filepath.Join(f.TempDir(), "plan.json")
	f.must(f.engine.Save(path, p))
	return func() *plan.Plan {
		saved, err := record.LoadPlan(path)
		f.must(err)
		plans, err := f.restart().Reopen(f.Context(), inventory.Scope{}, saved, true)
		f.must(err)
		return plans[0]
	}
}

func (f *fixture) selecting(text string) []plan.Selector {
	selector, err := plan.ParseSelector(text)
	f.must(err)
	return []plan.Selector{selector}
}

func (f *fixture) restore(runID string) *run.Report {
	f.Helper()
	p, err := f.restart().PlanRestore(f.Context(), inventory.Scope{}, runID, nil)
	f.must(err)
	return f.start(p).Wait()[0]
}

func (f *fixture) expectVerdict(s *inventory.Snapshot, want inventory.Verdict, ids ...string) {
	f.Helper()
	for _, id := range ids {
		if r := s.Get(inventory.ID(id)); r == nil || r.Verdict != want || r.Evidence.String() == "" {
			f.Errorf("%s is not %s with evidence: %+v", id, want, r)
		}
	}
}

// details returns what only the simulator counts as a resource.
func details(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.Contains(id, "/extensions/") && !strings.Contains(id, "/soa/") })
}
