package deleter_test

import (
	"bytes"
	"errors"
	"flag"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/sim"
	"unmoor/inventory"
)

// TestMain sets rapid's defaults. The command line can override them: -rapid.checks=10000 -rapid.seed=2.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// trial is one generated teardown: a review, a run that is meddled with and may crash, and reruns.
type trial struct {
	*rapid.T
	*account
	store record.Store

	existed   []string        // everything that has existed
	confirmed map[string]bool // the targets of every plan that was started
	// untouchable is what must survive, with the meddling that made it so.
	untouchable map[string]string
}

func TestOnlyWhatWasConfirmedGoesAndARerunFinishesIt(t *testing.T) {
	stores := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(stores, "")
		if err != nil {
			t.Fatal(err)
		}
		defer os.RemoveAll(dir)
		rapid.SyncTest(t, func(t *rapid.T) {
			tr := &trial{T: t, store: record.Store{Dir: dir}, confirmed: map[string]bool{}, untouchable: map[string]string{}}
			if maybe(t, "Azure") {
				tr.account = azureAccount(t)
			} else {
				tr.account = scalewayAccount(t)
			}
			tr.existed = tr.IDs()
			tr.play()
		})
	})
}

func (tr *trial) play() {
	tr.meddle("before the review", "made anew") // a resource made anew with its tags is the cluster's as much as ever
	criteria := deleter.Criteria{Data: maybe(tr.T, "data"), Detach: maybe(tr.T, "detach")}
	blind := either(tr.T, "blind", false, false, true)
	if blind {
		tr.blind()
	}
	engine, snapshot := tr.scan()
	if snapshot == nil {
		tr.Fatalf("the cluster was not found")
	}
	selection := criteria.Select(snapshot)
	whole := maybe(tr.T, "whole")
	for _, id := range slices.Sorted(maps.Keys(selection.Delete)) {
		selection.Delete[id] = whole || rapid.IntRange(0, 5).Draw(tr.T, "leave") < 5
	}
	first := deleter.NewPlan(snapshot, selection)
	// The check before each delete would catch these too, but the review must not promise them.
	for _, r := range first.Targets() {
		if why := tr.untouchable[string(r.ID)]; why != "" {
			tr.Fatalf("%s is planned in spite of: %s", r, why)
		}
	}

	time.Sleep(time.Minute)
	tr.meddle("after the review")
	tr.runTroubled(engine, first)
	tr.checkNothingWrongIsGone(criteria)

	tr.Heal()
	time.Sleep(10 * time.Minute) // whatever the cloud had accepted ends
	tr.meddle("between the runs")
	var last *deleter.Report
	if engine, snapshot = tr.scan(); snapshot != nil {
		for id, why := range tr.untouchable {
			if r := snapshot.Get(inventory.ID(id)); r != nil && r.Verdict.Deletable() && strings.HasPrefix(why, "volume attached elsewhere") {
				tr.Fatalf("%s is %s in spite of: %s", r, r.Verdict, why)
			}
		}
		// The same choice again, except for what has been made anew, which nobody reviewed.
		again := criteria.Select(snapshot)
		maps.DeleteFunc(again.Delete, func(id inventory.ID, _ bool) bool {
			if whole && blind && tr.untouchable[string(id)] == "" {
				return false // and now with what could not be read
			}
			return !selection.Delete[id] || snapshot.Get(id).Incarnation != first.Snapshot.Get(id).Incarnation
		})
		last = tr.start(engine, deleter.NewPlan(snapshot, again)).Wait()[0]
		if last.Outcome > deleter.OutcomeHeld && !last.Regrown() {
			tr.Fatalf("the rerun ended %s: failed %v, created again %v, problems %v", last.Outcome, last.Failed, last.Recreated, last.Problems)
		}
	}
	tr.checkNothingWrongIsGone(criteria)
	tr.checkNothingIsLeft(first, last)
	if whole && len(tr.untouchable) == 0 {
		tr.checkNothingIsForgotten(last)
	}
}

// scan starts a new process, which knows only the run records. The snapshot is nil if nothing is left.
func (tr *trial) scan() (*deleter.Engine, *inventory.Snapshot) {
	engine := deleter.NewEngine([]inventory.Source{tr.source()}, deleter.Options{
		Store: tr.store, Parallel: either(tr.T, "parallel", 32, 2), Timeout: 20 * time.Minute,
	})
	snapshot, problems, err := engine.Find(tr.Context(), inventory.Scope{}, deleter.Wanted{Name: propertyCluster})
	if _, missing := errors.AsType[*deleter.NotFoundError](err); !missing && err != nil || len(problems) > 0 {
		tr.Fatalf("scan: %v %v", err, problems)
	}
	return engine, snapshot
}

func (tr *trial) start(engine *deleter.Engine, plan *deleter.Plan) *deleter.Run {
	for _, r := range plan.Targets() {
		tr.confirmed[string(r.ID)] = true
	}
	run, err := engine.Start(tr.Context(), plan)
	if err != nil {
		tr.Fatalf("start: %v", err)
	}
	return run
}

func (tr *trial) meddle(when string, except ...string) {
	if !maybe(tr.T, "meddle "+when) {
		return
	}
	names := sim.Without(slices.Collect(maps.Keys(tr.meddlings)), except)
	name := names[rapid.Uint64().Draw(tr.T, "meddling")*2654435761%uint64(len(names))]
	for _, id := range tr.meddlings[name](tr.T) {
		tr.untouchable[id] = name + " " + when
	}
	tr.existed = slices.Concat(tr.existed, sim.Without(tr.IDs(), tr.existed))
}

func (tr *trial) runTroubled(engine *deleter.Engine, plan *deleter.Plan) {
	tr.Seed(rapid.Uint64().Draw(tr.T, "fault seed"))
	if rate := either(tr.T, "failure rate", 0, 0.02, 0.07); rate > 0 {
		tr.Inject(sim.Fault{Rate: rate, Status: http.StatusServiceUnavailable})
		tr.Inject(sim.Fault{Rate: rate, AfterWork: true})
		tr.Inject(sim.Fault{Rate: rate, Status: http.StatusTooManyRequests})
	}
	if id := tr.pick(tr.T, anything); maybe(tr.T, "upset") {
		tr.upset(id)
	}
	run := tr.start(engine, plan)
	time.Sleep(time.Duration(rapid.Uint64().Draw(tr.T, "moment")*2654435761%40_000) * time.Millisecond)
	if !maybe(tr.T, "crash") {
		run.Wait()
		return
	}
	run.Stop()
	if id := run.Wait()[0].RunID; id != "" {
		tr.tear(filepath.Join(tr.store.Dir, "runs", id+".jsonl"))
	}
}

// tear cuts a record anywhere after its plan, as a power cut would.
func (tr *trial) tear(path string) {
	content, err := os.ReadFile(path)
	if err == nil {
		entries := bytes.SplitAfterN(content, []byte("\n"), 3)[2]
		err = os.Truncate(path, int64(len(content)-rapid.IntRange(0, len(entries)).Draw(tr.T, "bytes lost")))
	}
	if err != nil {
		tr.Fatalf("tear: %v", err)
	}
}

func (tr *trial) checkNothingWrongIsGone(criteria deleter.Criteria) {
	for _, id := range sim.Without(tr.existed, tr.IDs()) {
		switch {
		case tr.untouchable[id] != "":
			tr.Fatalf("%s is gone in spite of: %s", id, tr.untouchable[id])
		case !slices.Contains(tr.truth.Made, id):
			tr.Fatalf("%s is gone, and the cluster never made it", id)
		case !criteria.Data && slices.Contains(tr.truth.Data, id):
			tr.Fatalf("%s is gone, and it held data", id)
		case !tr.confirmed[id] && !tr.isDetailOfConfirmed(id):
			tr.Fatalf("%s is gone, and no confirmed plan had it", id)
		}
	}
}

// isDetailOfConfirmed covers what the simulator counts and that cannot outlive its parent or
// scope in any sense: a VM's extension, a zone's SOA, the cluster's own role at its own group.
func (tr *trial) isDetailOfConfirmed(id string) bool {
	for _, detail := range []string{"/extensions/", "/soa/", "/providers/microsoft.authorization/roleassignments/"} {
		if parent, _, found := strings.Cut(id, detail); found && tr.confirmed[parent] {
			return true
		}
	}
	return false
}

// checkNothingIsLeft allows a planned resource to remain only if the rerun says why, or someone claimed it.
func (tr *trial) checkNothingIsLeft(first *deleter.Plan, last *deleter.Report) {
	for _, r := range first.Targets() {
		held := last != nil && slices.ContainsFunc(last.Held, func(n deleter.Note) bool {
			return n.Resource.ID == r.ID || last.Plan.StepOf(r.ID) != nil && last.Plan.StepOf(r.ID).Resource.ID == n.Resource.ID
		})
		// Meddling can also cast doubt on a neighbour, which then stays on show as likely or shared.
		doubted := last != nil && last.Plan.Snapshot.Get(r.ID) != nil && last.Plan.Snapshot.Get(r.ID).Verdict != inventory.Owned
		switch id := string(r.ID); {
		case !tr.Has(id) || tr.untouchable[id] != "":
		case len(tr.untouchable) == 0:
			tr.Fatalf("%s (%s) was planned and nobody meddled, but it is still there (held: %v)", r, id, held)
		case !held && !doubted:
			tr.Fatalf("%s (%s) was planned and is not held, but it is still there; meddling: %v", r, id, tr.untouchable)
		}
	}
}

// checkNothingIsForgotten requires that whatever was provably the cluster's is gone, or still on show.
func (tr *trial) checkNothingIsForgotten(last *deleter.Report) {
	for _, id := range sim.Without(tr.truth.Made, tr.truth.Unproven) {
		if !tr.Has(id) || strings.Contains(id, "/extensions/") || strings.Contains(id, "/soa/") {
			continue
		}
		if last == nil || last.Plan.Snapshot.Get(inventory.ID(id)) == nil || !last.Plan.Snapshot.Get(inventory.ID(id)).Verdict.Deletable() {
			tr.Fatalf("%s is left behind, and no longer counts as the cluster's", id)
		}
	}
}
