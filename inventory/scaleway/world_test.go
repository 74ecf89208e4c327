package scaleway_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/scaleway"
	"unmoor/inventory/transport"
)

const latency = 60 * time.Millisecond

var everything = deleter.Criteria{Data: true, Likely: true}

// world is a simulated organisation, and a user's machine with its run records.
type world struct {
	*scwsim.Cloud
	t       *testing.T
	options deleter.Options
	engine  *deleter.Engine
	// reasons are those that the last run's steps were retried for.
	reasons []string
}

func inWorld(t *testing.T, test func(*testing.T, *world)) {
	t.Helper()
	inWorldOf(t, scwsim.Options{}, test)
}

func inWorldOf(t *testing.T, options scwsim.Options, test func(*testing.T, *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{Cloud: scwsim.New(options), t: t, options: deleter.Options{Store: record.Store{Dir: t.TempDir()}}}
		w.restart()
		test(t, w)
	})
}

func simProfile() *scw.Profile {
	return &scw.Profile{AccessKey: new(scwsim.AccessKey), SecretKey: new(scwsim.SecretKey), DefaultProjectID: new(scwsim.ProjectID)}
}

func sourceFor(handler http.Handler, profile *scw.Profile) *scaleway.Source {
	return scaleway.NewSource(scaleway.Options{Profile: profile, Transport: transport.Options{Base: sim.Transport{Handler: handler, Latency: latency}}})
}

// restart stands for a new process, which knows only the run records.
func (w *world) restart() {
	w.engine = deleter.NewEngine([]inventory.Source{sourceFor(w.Cloud, simProfile())}, w.options)
}

func (w *world) open() inventory.Cloud {
	w.t.Helper()
	clouds, err := sourceFor(w.Cloud, simProfile()).Open(w.t.Context(), inventory.Scope{})
	w.must(err)
	return clouds[0]
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) search(wanted deleter.Wanted) (*inventory.Snapshot, error) {
	w.restart()
	snapshot, _, err := w.engine.Find(w.t.Context(), inventory.Scope{}, wanted)
	return snapshot, err
}

func (w *world) find(name string) *inventory.Snapshot {
	w.t.Helper()
	snapshot, err := w.search(deleter.Wanted{Name: name})
	w.must(err)
	return snapshot
}

func (w *world) plan(name string, criteria deleter.Criteria) *deleter.Plan {
	w.t.Helper()
	return planOf(w.find(name), criteria)
}

func planOf(s *inventory.Snapshot, criteria deleter.Criteria) *deleter.Plan {
	return deleter.NewPlan(s, criteria.Select(s))
}

func (w *world) start(plan *deleter.Plan) *deleter.Run {
	w.t.Helper()
	run, err := w.engine.Start(w.t.Context(), plan)
	w.must(err)
	return run
}

func (w *world) run(plan *deleter.Plan, want deleter.Outcome) *deleter.Report {
	w.t.Helper()
	return w.finish(w.start(plan), want)
}

func (w *world) finish(run *deleter.Run, want deleter.Outcome) *deleter.Report {
	w.t.Helper()
	report := run.Wait()[0]
	w.reasons = nil
	for _, event := range run.Next() {
		if step, ok := event.(deleter.StepEvent); ok && step.State == deleter.Retrying {
			w.reasons = append(w.reasons, step.Reason)
		}
	}
	if report.Outcome != want {
		w.t.Fatalf("the outcome is %s, want %s\nheld: %v\nfailed: %v\nproblems: %v\nappeared: %v",
			report.Outcome, want, report.Held, report.Failed, report.Problems, report.Appeared)
	}
	return report
}

func (w *world) delete(name string, criteria deleter.Criteria, want deleter.Outcome) *deleter.Report {
	w.t.Helper()
	return w.run(w.plan(name, criteria), want)
}

// expectGone notes what exists now. The function that it returns checks that exactly these have gone since.
func (w *world) expectGone(gone []string) func() {
	want := sim.Without(w.IDs(), gone)
	return func() {
		w.t.Helper()
		if left := sim.Without(w.IDs(), want); len(left) > 0 {
			w.t.Errorf("left behind: %v", left)
		}
		if lost := sim.Without(want, w.IDs()); len(lost) > 0 {
			w.t.Errorf("wrongly deleted: %v", lost)
		}
	}
}

func (w *world) requests(method, path string) []sim.Request {
	return slices.DeleteFunc(w.Requests(), func(r sim.Request) bool { return method != "" && r.Method != method || !strings.Contains(r.Path, path) })
}

func (w *world) clusterNames() (names []string) {
	w.t.Helper()
	w.restart()
	rows, problems := w.engine.Clusters(w.t.Context(), inventory.Scope{}, nil)
	if len(problems) > 0 {
		w.t.Fatal(problems)
	}
	for _, row := range rows {
		if !row.Cluster.IsOrphans() {
			names = append(names, row.Cluster.FullName())
		}
	}
	return names
}

// slowDown delays the answers to some requests, so that a scan has time to report its progress.
func (w *world) slowDown(path string) {
	w.Before(func(req *http.Request) {
		if strings.Contains(req.URL.Path, path) {
			time.Sleep(time.Second)
		}
	})
}

func selectors(t *testing.T, text string) []deleter.Selector {
	t.Helper()
	selector, err := deleter.ParseSelector(text)
	if err != nil {
		t.Fatal(err)
	}
	return []deleter.Selector{selector}
}

func resource(t *testing.T, s *inventory.Snapshot, id string) *inventory.Resource {
	t.Helper()
	r := s.Get(inventory.ID(id))
	if r == nil {
		t.Fatalf("the snapshot lacks %s", id)
	}
	return r
}

func wantVerdict(t *testing.T, s *inventory.Snapshot, want inventory.Verdict, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if r := resource(t, s, id); r.Verdict != want || r.Evidence.String() == "" {
			t.Errorf("%s is %s (%s), want %s", r, r.Verdict, r.Evidence, want)
		}
	}
}

func wantNote(t *testing.T, notes []deleter.Note, id, text string) {
	t.Helper()
	if !slices.ContainsFunc(notes, func(n deleter.Note) bool { return string(n.Resource.ID) == id && strings.Contains(n.Reason, text) }) {
		t.Errorf("no note on %s says %q: %v", id, text, notes)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q does not say %q", got, want)
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func wantList[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s are %v, want %v", what, got, want)
	}
}

func scan(t *testing.T, cloud inventory.Cloud, progress func(inventory.Progress), query inventory.Query) ([]*inventory.Snapshot, error) {
	scanned := cloud.Scan(t.Context(), inventory.Search{Queries: []inventory.Query{query}, Progress: progress})[0]
	return scanned.Snapshots, scanned.Err
}
