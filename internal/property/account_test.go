package property

import (
	"fmt"
	"os"
	"slices"
	"time"

	"unmoor/deleter/record"
	"unmoor/internal/lists"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// builder fills an account of one cloud.
type builder interface {
	// populate adds clusters in all their variety, and bystanders.
	populate()
	// plain adds a small cluster, which can be built again once it is gone.
	plain(blueprint) *cluster
	plainInstallers() []string
	// joinHub has a plain cluster put things into a second account.
	joinHub(*cluster) hub
	allSituations() map[string]situation
	allSecrets() map[string]secret
	// Troubles make the cloud itself misbehave, until Heal. Blindfolds are those that hide something from a read.
	allTroubles() map[string]func()
	allBlindfolds() map[string]func()
}

// account is a generated cloud, the ground truth about it, and a user's machine with its run records.
type account struct {
	*dice
	sim.Cloud
	builder
	source func(transport.Options) inventory.Source
	// scope is the flag that names the account.
	scope string
	store record.Store
	// strangers counts the names that strangerName has given.
	strangers int

	// clusters are to be deleted. Bystanders are not, and have names that are easily mistaken for theirs.
	clusters, bystanders []*cluster
	// orphans are what clusters that are long gone have left.
	orphans []string
	// untraceable is what nothing ties to its cluster and is no orphan either, such as a backup.
	untraceable []string
	// limits say, for all that has ever existed and may go, which flags that takes.
	limits map[string]limit
	// existing is what the last look at the cloud found, needs what its machines and managed clusters
	// needed then, and dangling the DNS records that were on a released address already.
	existing, dangling []string
	needs              map[string][]string

	// partial says that the user picks resources by hand, and may so take a pool or a record from a managed cluster.
	partial bool
	// disturbed says that a situation has arisen, so that it may be right to leave something.
	disturbed bool
	// unreadDNS says that a run could not have known the DNS records.
	unreadDNS bool
}

// cluster is the ground truth about one cluster.
type cluster struct {
	*sim.Cluster
	blueprint
	// One of these is the simulator's handle on a plain cluster.
	onAzure    *azuresim.Installation
	onScaleway *scwsim.Cluster
	// service is the resource of a managed cluster, and nodeGroup the group that it runs.
	service, nodeGroup string
	// group is what --group takes.
	group string
	// faint says that one listing or one living backend decides whether the cluster exists at all.
	faint bool
	// renew, if set, has the installer make one resource of the cluster's just now.
	renew func()
	// stop and start switch its machines off and on, unless nil.
	stop, start func()
	// places are the groups and the managed cluster on which a tag speaks for the whole cluster.
	places []string
	// manifest, if set, returns the cluster's manifest, which says that the user brought the network of this ID.
	manifest func(networkID string) string
	network  string
}

// blueprint is what it takes to build a plain cluster. Of the others only the installer is known.
type blueprint struct {
	name, installer string
	// site is one of three zones or groups. On Azure the first is the cluster's own, and the others are the user's.
	site int
	born time.Time
	// bare leaves out a managed cluster's add-ons. markedAsKOps gives it kOps's tag, which it hands down.
	bare, markedAsKOps bool
}

const sites = 3

var optInInstallers = []string{"aks", "aro", "openshift", "kapsule"}

// admittedBy reports whether a sweep with these values of --installer may take the cluster.
func (b blueprint) admittedBy(installers []string) bool {
	return slices.Contains(installers, b.installer) || installers == nil && !slices.Contains(optInInstallers, b.installer)
}

func newAccount(d *dice, c sim.Cloud, b builder) *account {
	dir, err := os.MkdirTemp(d.dir, "")
	d.must(err)
	return &account{dice: d, Cloud: c, builder: b, store: record.Store{Dir: dir}, limits: map[string]limit{}}
}

// observe takes the cloud as it is now for what the next check compares with.
func (a *account) observe() { a.existing, a.dangling, a.needs = a.IDs(), a.Dangling(), a.Needs() }

// build adds a plain cluster to delete.
func (a *account) build(b blueprint) *cluster {
	a.Logf("%s builds %s at site %d", b.installer, b.name, b.site)
	c := a.plain(b)
	c.blueprint = b
	a.admit(c)
	a.observe()
	return c
}

// anyBlueprint returns one for a cluster that is three days old. Its name suits every installer.
func (a *account) anyBlueprint(name string, installers ...string) blueprint {
	if len(installers) == 0 {
		installers = a.plainInstallers()
	}
	return blueprint{name: name + "-x7k2p", installer: installers[a.roll(len(installers))], site: a.roll(sites), born: time.Now().Add(-72 * time.Hour)}
}

// rebuild has the owner remove what is left of a cluster but its leftovers, and build it again under the same names.
func (a *account) rebuild(old *cluster, b blueprint, leftovers ...string) *cluster {
	for _, id := range sim.Without(old.Made, leftovers) {
		a.Remove(id)
	}
	time.Sleep(time.Minute)
	a.clusters = slices.DeleteFunc(a.clusters, func(c *cluster) bool { return c == old })
	b.born = time.Now()
	return a.build(b)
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
	a.release(c)
}

// left returns what still exists of all that the clusters made.
func (a *account) left(clusters ...*cluster) (ids []string) {
	for _, c := range clusters {
		ids = append(ids, c.Made...)
	}
	return lists.Filter(ids, a.Has)
}

// pick returns something that is left of the clusters to delete and that fits, or "".
func (a *account) pick(fits func(id string) bool) string {
	ids := lists.Filter(a.left(a.clusters...), fits)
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

func (a *account) strangerName() string {
	a.strangers++
	return fmt.Sprint("other", a.strangers)
}

func (a *account) isWhole(c *cluster) bool { return len(a.left(c)) == len(c.Made) }

func (a *account) wasMade(id string) bool {
	return slices.ContainsFunc(a.clusters, func(c *cluster) bool { return slices.Contains(c.Made, id) })
}
