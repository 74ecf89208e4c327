package scaleway_test

import (
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

func TestRestoredVolumeDoesNotBringItsClusterBack(t *testing.T) {
	t.Parallel()
	for name, add := range map[string]func(*fixture) *scwsim.Cluster{
		"by its tags": func(f *fixture) *scwsim.Cluster {
			return f.AddCAPS(scwsim.CAPSOptions{Nodes: -1, ExtraVolumes: 1})
		},
		"by its name": func(f *fixture) *scwsim.Cluster {
			k := f.AddKapsule(scwsim.KapsuleOptions{})
			f.AddCSIVolume(k, scwsim.CSIVolumeOptions{})
			return k
		},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				f.delete(add(f).Name, plan.Criteria{Likely: true, Backups: &inventory.BackupPolicy{}}, run.OutcomeDone)
				f.run(f.planRestore(), run.OutcomeDone)
				wantList(t, "the clusters", f.clusterNames())
				var restored []*inventory.Resource
				for _, r := range f.orphans().Deletable() {
					if r.BackupLabel == nil {
						restored = append(restored, r)
					}
				}
				wantEqual(t, "the number of restored volumes", len(restored), 1)
				wantText(t, restored[0].Evidence.String(), "unmoor restored it")
			})
		})
	}
}
