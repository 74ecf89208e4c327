package deleter_test

import (
	"strings"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestRunRefusesAStepBeyondItsReachWhateverThePlanSays(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		subscriptions := azuresim.ManySubscriptions(2)
		f.cloud = azuresim.New(azuresim.Options{Subscriptions: subscriptions})
		f.cluster = f.cloud.AddKOps(azuresim.KOpsOptions{})
		role := f.cloud.AddHub(subscriptions[1].ID, "example.com").GrantPull(&f.cluster.Installation, f.cluster.ScaleSets["nodes"])

		reviewed := f.plan()
		s := reviewed.Snapshot.Reaching(plan.OutOfReach(reviewed)...)
		wider := plan.New(s, plan.Criteria{}.Select(s))
		if wider.StepOf(inventory.ID(role)) == nil {
			f.Fatal("the role is not planned")
		}
		s.Reach = nil
		report := f.finish(f.start(wider), run.OutcomeFailed)
		if len(report.Failed) != 1 || !strings.Contains(report.Failed[0].Reason, "have not allowed changes there") || !f.cloud.Has(role) {
			f.Errorf("failed: %v", report.Failed)
		}
	})
}
