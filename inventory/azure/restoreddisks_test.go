package azure_test

import (
	"path"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

var withSnapshots = plan.Criteria{Likely: true, Backups: &inventory.BackupPolicy{}}

func TestARestoredDiskDoesNotBringItsClusterBack(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for name, build := range map[string]func(*account) (c *azuresim.Installation, tag inventory.Tag){
		"Cluster API": func(a *account) (*azuresim.Installation, inventory.Tag) {
			return &a.capz(azuresim.CAPZOptions{}).Installation, inventory.Tag{Key: capzMark, Value: "owned"}
		},
		"kOps": func(a *account) (*azuresim.Installation, inventory.Tag) {
			return &a.kops(azuresim.KOpsOptions{}).Installation, inventory.Tag{Key: "KubernetesCluster", Value: kopsName}
		},
		"OpenShift": func(a *account) (*azuresim.Installation, inventory.Tag) {
			a.nameFirst("ocp-x7k2p")
			return &a.AddOpenShift(azuresim.OpenShiftOptions{InfraID: "ocp-x7k2p"}).Installation, inventory.Tag{Key: "kubernetes.io_cluster.ocp-x7k2p", Value: "owned"}
		},
		"AKS that Cluster API made": func(a *account) (*azuresim.Installation, inventory.Tag) {
			return &a.aks(azuresim.AKSOptions{}).Installation, inventory.Tag{Key: capzMark, Value: "owned"}
		},
	} {
		each[name] = func(a *account) {
			c, tag := build(a)
			disk := c.AddVolume(azuresim.VolumeOptions{})
			a.Tag(disk, tag.Key, tag.Value)
			a.Tag(disk, "team", "payments")
			criteria := withSnapshots
			criteria.Data = true
			a.deletes(criteria, done, c.Made)
			a.restores(done, "verdict=data")
			time.Sleep(time.Hour) // for the subscription's lists

			restored := matching(a.IDs(), "/disks/"+path.Base(disk))[0]
			wantSame(a, "clusters", a.states(), "map[orphans:orphans ]")
			wantText(a, a.resource(a.orphans(), restored).Tags, "team=payments", "pvc-name=postgres-0")
		}
	}
	each.run(t)
}

func TestARestoredDiskInItsClustersGroup(t *testing.T) {
	t.Parallel()
	scenarios{
		"is only likely while it is detached": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			disk := z.AddVolume(azuresim.VolumeOptions{})
			a.deletes(withSnapshots, done, z.Made)
			a.restores(done)
			wantText(a, a.resource(a.carryOut(a.Context(), a.plan(withData)).Plan.Snapshot, disk).Evidence, "unmoor restored it")
			wantSame(a, "the disk stays", a.Has(disk), true)
		},
		"is owned once the cluster uses it, and after its machine has gone": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			disk, criteria := z.AddVolume(azuresim.VolumeOptions{Detached: true}), withSnapshots
			criteria.Only = a.selectors(path.Base(disk))
			a.deletes(criteria, done, []string{disk})
			a.restores(done)
			a.AttachDisk(disk, z.Workers[0].ID, false)
			a.deletes(byDefault, held, except(z.Made, disk, z.Group))
			a.deletes(withData, done, z.Made)
		},
	}.run(t)
}
