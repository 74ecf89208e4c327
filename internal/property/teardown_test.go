package property

import (
	"bytes"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/inventory"
)

func TestOnlyWhatWasConfirmedGoesAndARerunFinishesIt(t *testing.T) { check(t, troubledTeardown) }

// teardown is a review, a run that is meddled with and may crash, and the commands that follow.
type teardown struct {
	*account
	flags plan.Criteria
	plans []*plan.Plan
}

func troubledTeardown(d *dice, generate generator) {
	a := generate.varied(d)
	t := &teardown{account: a, flags: a.flags()}
	t.partial = a.seldom("only a part")
	t.meddle(beforeReview)
	t.meddle(beforeReview)
	engine := t.review()
	saved := filepath.Join(t.dir, "plan.json")
	if len(t.plans) > 0 {
		t.must(engine.Save(saved, t.plans...))
		time.Sleep(time.Minute)
		t.meddle(afterReview)
		t.runTroubled(engine)
	}
	t.Heal()
	time.Sleep(15 * time.Minute) // whatever the cloud had accepted ends
	t.checkWhatWent(t.flags, t.plans)
	t.meddle(betweenRuns)

	switch next := either(d, "next", "", "a sweep", "the saved plan"); {
	case next == "a sweep":
		t.sweep(t.process(), t.sweepOf(t.flags, t.installers()))
	case next == "the saved plan" && len(t.plans) > 0:
		t.carryOutSaved(saved, t.flags)
	}
	t.checkWhatIsLeft(t.delete(t.flags))
}

// review makes the plans, unless the cloud cannot be read.
func (t *teardown) review() *deleter.Engine {
	blind := either(t.dice, "blind", false, false, true)
	if blind {
		t.suffer(t.allBlindfolds())
	}
	engine := t.process()
	snapshots, err := t.find(engine)
	mayBeMissed := (blind || t.disturbed) && slices.ContainsFunc(t.clusters, func(c *cluster) bool { return c.faint })
	switch {
	case err != nil && blind:
		return engine
	case err != nil || len(snapshots) < len(t.clusters) && !mayBeMissed:
		t.Fatalf("%d of %d clusters were found: %v", len(snapshots), len(t.clusters), err)
	}
	for _, s := range snapshots {
		t.plans = append(t.plans, plan.New(s, t.selection(s)))
	}
	return engine
}

func (t *teardown) selection(s *inventory.Snapshot) plan.Selection {
	selection := t.flags.Select(s)
	for _, id := range slices.Sorted(maps.Keys(selection.Delete)) {
		selection.Delete[id] = !t.partial || t.roll(6) < 5
	}
	return selection
}

func (t *teardown) runTroubled(engine *deleter.Engine) {
	t.Seed(uint64(t.roll(1 << 20)))
	if rate := either(t.dice, "failure rate", 0, 0.02, 0.07); rate > 0 {
		t.Inject(sim.Fault{Rate: rate, Status: http.StatusServiceUnavailable})
		t.Inject(sim.Fault{Rate: rate, AfterWork: true})
		t.Inject(sim.Fault{Rate: rate, Status: http.StatusTooManyRequests})
	}
	switch either(t.dice, "trouble", "", "with writes", "with writes", "with reads") {
	case "with writes":
		t.suffer(t.allTroubles())
	case "with reads":
		t.suffer(t.allBlindfolds())
	}
	ongoing, err := engine.Start(t.Context(), t.plans...)
	t.must(err)
	if t.maybe("crash") {
		time.Sleep(time.Duration(t.roll(40_000)) * time.Millisecond)
		ongoing.Stop()
		for _, report := range ongoing.Wait() {
			if report.RunID != "" {
				t.tear(report.RunID)
			}
		}
	}
	ongoing.Wait()
}

// tear cuts a record anywhere after its plan, as a power cut would.
func (t *teardown) tear(runID string) {
	content, err := os.ReadFile(t.recordOf(runID))
	t.must(err)
	entries := bytes.SplitAfterN(content, []byte("\n"), 3)[2]
	t.must(os.Truncate(t.recordOf(runID), int64(len(content)-t.roll(len(entries)+1))))
}

// checkWhatIsLeft lets a planned resource stay only after a situation, and then only if the last run says why.
// What is provably the cluster's must be gone, or still on show.
func (t *teardown) checkWhatIsLeft(last []*run.Report) {
	shown := func(id string) bool {
		return slices.ContainsFunc(last, func(r *run.Report) bool {
			now := r.Plan.Snapshot.Get(inventory.ID(id))
			return now != nil && (now.Verdict.Deletable() || t.disturbed)
		})
	}
	for _, p := range t.plans {
		for _, r := range p.Targets() {
			id := string(r.ID)
			mayStay := t.limits[id].never || t.disturbed && (t.limits[id].likely || shown(id))
			if t.Has(id) && !mayStay {
				t.Fatalf("%s was planned, and is still there", id)
			}
		}
	}
	for _, c := range t.clusters {
		for _, id := range sim.Without(t.left(c), c.Unproven) {
			if !t.disturbed && !t.partial && !shown(id) && !shown(wholeOf(id)) {
				t.Fatalf("%s is left behind, and no longer counts as the cluster's", id)
			}
		}
	}
}
