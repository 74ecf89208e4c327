package property

import (
	"os"
	"slices"

	"unmoor/deleter/record"
	"unmoor/internal/sim"
	"unmoor/inventory"
)

// cloud is either simulator.
type cloud interface {
	sim.Cloud
	Violations() []string
}

// account is a generated cloud, the ground truth about it, and a user's machine with its run records.
type account struct {
	*dice
	cloud
	source func() inventory.Source
	store  record.Store

	// clusters are to be deleted. Bystanders are not, and have names that are easily mistaken for theirs.
	clusters, bystanders []*cluster
	// orphans are what clusters that are long gone have left.
	orphans []string
	// untraceable is what nothing ties to its cluster and is no orphan either, such as a backup.
	untraceable []string
	// limits say, for all that has ever existed and may go, which flags that takes.
	limits map[string]limit
	// existing is what the last check found, with all that has been added since.
	existing []string

	situations map[string]situation
	// troubles make the cloud itself misbehave, until Heal. Blindfolds are those that hide something from a read.
	troubles, blindfolds map[string]func()
	// dangling returns the DNS records that point at an address which has been released.
	dangling func() []string
	// assignments are the role assignments of each machine.
	assignments map[string][]string
	// disturbed says that a situation has arisen, so that it may be right to leave something.
	disturbed bool
	// unreadDNS says that a run could not have known the DNS records.
	unreadDNS bool
}

// cluster is the ground truth about one cluster.
type cluster struct {
	*sim.Cluster
	installer string
	// service is the resource of a managed cluster.
	service string
	// faint says that one listing or one living backend decides whether the cluster exists at all.
	faint bool
	// renew, if set, has the installer make one resource of the cluster's just now.
	renew func()
	// place is the group or managed cluster on which a tag speaks for the whole cluster, if there is one.
	place string
	// manifest, if set, returns the cluster's manifest, which says that the user brought the network of this ID.
	manifest func(networkID string) string
	network  string
}

var optInInstallers = []string{"aks", "aro", "openshift", "kapsule"}

// limit says which flags a resource may go with. The zero value lets it go by default.
type limit struct {
	why                 string
	likely, data, never bool
	// unreviewed lets it go only in a plan that is made from now on.
	unreviewed bool
}

var (
	never      = limit{never: true}
	unproven   = limit{likely: true}
	mayBeData  = limit{likely: true, data: true}
	unreviewed = limit{unreviewed: true}
)

func newAccount(d *dice, c cloud, source func() inventory.Source) *account {
	dir, err := os.MkdirTemp(d.dir, "")
	d.must(err)
	return &account{dice: d, cloud: c, source: source, store: record.Store{Dir: dir}, limits: map[string]limit{}, assignments: map[string][]string{}}
}

// names returns the first words of the names of the clusters to delete. Azure cuts what it derives from the long one.
func (a *account) names() []string {
	names := []string{either(a.dice, "name", "dev", "dev", "dev-with-a-name-that-is-long-enough-to-be-cut")}
	if a.seldom("a second cluster") {
		names = append(names, "qa")
	}
	return names
}

// admit adds a cluster to delete.
func (a *account) admit(c *cluster) {
	a.clusters = append(a.clusters, c)
	for _, id := range c.Made {
		a.limits[id] = limit{why: "it is data or unproven", data: slices.Contains(c.Data, id), likely: slices.Contains(c.Unproven, id)}
	}
}

// allow lets something that no cluster made go within a limit, since nothing tells it from what one did make.
func (a *account) allow(l limit, why string, ids ...string) {
	for _, id := range ids {
		l.why = why
		a.limits[id] = l
	}
}

// restrict narrows what resources may go with.
func (a *account) restrict(l limit, why string, ids ...string) {
	for _, id := range ids {
		if old, mayGo := a.limits[id]; mayGo {
			a.limits[id] = limit{why, old.likely || l.likely, old.data || l.data, old.never || l.never, old.unreviewed || l.unreviewed}
		}
	}
}

// left returns what still exists of all that the clusters made.
func (a *account) left(clusters ...*cluster) (ids []string) {
	for _, c := range clusters {
		ids = append(ids, c.Made...)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return !a.Has(id) })
}

// pick returns something that is left of the clusters to delete and that fits, or "".
func (a *account) pick(fits func(id string) bool) string {
	ids := slices.DeleteFunc(a.left(a.clusters...), func(id string) bool { return !fits(id) })
	if len(ids) == 0 {
		return ""
	}
	id := ids[a.roll(len(ids))]
	a.Logf("picked %s", id)
	return id
}

func anything(string) bool { return true }

func among(ids ...string) func(string) bool {
	return func(id string) bool { return slices.Contains(ids, id) }
}
