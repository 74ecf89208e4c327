package behaviour

import (
	"net/http"
	"strings"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/inventory"
)

func TestAKeepTagHoldsItsResourceWheneverItIsAdded(t *testing.T) {
	for when, afterReview := range map[string]bool{"before the review": false, "after it": true} {
		t.Run(when, func(t *testing.T) {
			onEach(t, selfManaged, func(f *fixture) {
				p := f.plan(f.everything())
				if f.Tag(f.volume, "Unmoor-Keep", ""); !afterReview {
					p = f.plan(f.everything())
				}
				report, _ := f.runs(p, held, f.allBut(f.volume))
				f.expectText(notes(report), "tagged Unmoor-Keep")
				f.expect("its deletes", f.deletesOf(f.volume), 0)
			})
		})
	}
}

func TestWhatVanishesIsASuccess(t *testing.T) {
	t.Run("after the review", func(t *testing.T) {
		onEach(t, always, func(f *fixture) {
			p := f.plan(f.everything())
			for i, step := range p.Steps {
				if i%2 == 0 && step.Resource.Kind.Role != inventory.RolePlace {
					f.Remove(string(step.Resource.ID))
				}
			}
			f.runs(p, done, f.cluster.Made)
		})
	})
	t.Run("just before its delete", func(t *testing.T) {
		onEach(t, always, func(f *fixture) {
			p := f.plan(f.everything())
			f.Before(func(req *http.Request) {
				for _, step := range p.Steps {
					if req.Method != http.MethodGet && step.Action == inventory.Delete && strings.HasSuffix(strings.TrimSuffix(strings.ToLower(req.URL.Path), "/action"), string(step.Resource.ID)) {
						for _, r := range step.Members() {
							f.Remove(string(r.ID))
						}
					}
				}
			})
			f.runs(p, done, f.cluster.Made)
		})
	})
}

// onlyARecordTies is true of the layouts whose volume nothing but a record ties to the cluster, once its machine has gone.
func onlyARecordTies(f *fixture) bool { return selfManaged(f) && f.group == "" }

func TestARecordNeverOverridesTodaysFacts(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*fixture)
		outcome run.Outcome
	}{
		"attached elsewhere":         {func(f *fixture) { f.attachToStranger(f.volume) }, done},
		"tagged for another cluster": {func(f *fixture) { f.tagForAnother(f.volume) }, done},
		"given a keep tag":           {func(f *fixture) { f.Tag(f.volume, "unmoor-keep", "") }, held},
	} {
		t.Run("a volume "+name, func(t *testing.T) {
			onEach(t, onlyARecordTies, func(f *fixture) {
				f.deletes(plan.Criteria{Likely: true, Detach: true}, done, f.allBut(f.cluster.Data...))
				c.change(f)
				f.deletes(plan.Criteria{Data: true, Likely: true, Detach: true}, c.outcome, f.allBut(f.volume))
			})
		})
	}
}

func TestALeftoverThatHasChangedIsLikelyAndData(t *testing.T) {
	onEach(t, onlyARecordTies, func(f *fixture) {
		f.deletes(plan.Criteria{Likely: true, Detach: true}, done, f.allBut(f.cluster.Data...))
		f.Tag(f.volume, "purpose", "customer-db")
		s := f.deletes(plan.Criteria{Data: true, Detach: true}, done, sim.Without(f.allBut(f.volume), f.cluster.Unproven)).Plan.Snapshot
		f.expectVerdict(s, inventory.Likely, f.volume)
		f.deletes(plan.Criteria{Data: true, Likely: true, Detach: true}, done, f.cluster.Made)
	})
}
