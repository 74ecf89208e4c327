package scaleway

import (
	"cmp"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// installer is a tool that makes clusters on Scaleway. Each has a file of its own.
type installer struct {
	inventory.Installer
	// marks returns what the installer has put on a resource. Marks make up the fingerprint,
	// and are all that owners gets to see, so no verdict can rest on what no guard checks.
	marks  func(*resource) []string
	owners func(marks []string) []owner
	// link, if set, adds the references that only the installer knows of.
	link func(*reading)
	// find returns the clusters that a query could mean; all, if it has no name. The error counts if nothing else is found.
	find func(*reading, inventory.Query) ([]possibleCluster, error)
}

var installers = []*installer{kopsInstaller, capsInstaller, kapsuleInstaller}

// owner is a cluster as an installer marks it, together with that installer's rules. Values are comparable.
type owner interface {
	// makes reports whether the installer makes this kind, so that its mark on one is proof.
	makes(*kind) bool
	// evidence words the mark on a resource.
	evidence(*resource) string
	// doubt says why that mark proves nothing after all, if so.
	doubt(*judgement, *resource) (reason string, doubted bool)
	// describe gives a marked resource its role and pool.
	describe(*reading, *resource) judge.Description
	// outlivesServer reports whether a marked volume is no part of the server that it is attached to.
	outlivesServer(*resource) bool
	// rules are the installer's own. They also run as marks.
	rules(*judgement) []judge.Rule
	// needs reports whether the cluster cannot be judged without a listing of an optional kind.
	needs(inventory.Listing) bool
	// annotate adds the installer's advice and signatures.
	annotate(*inventory.Snapshot)
}

// possibleCluster is a cluster that a query could mean, if anything is left of it.
type possibleCluster struct {
	namesake
	owner   owner
	cluster inventory.Cluster
	memory  []inventory.Remembered
	// claimed is what is remembered as another cluster's.
	claimed map[inventory.ID]bool
	// unlisted is the ID of a managed cluster that no listing showed. What it left is held until it is proven gone.
	unlisted inventory.ID
}

// readMarks finds whose marks the resource carries, and sums them up in its fingerprint.
func (o *resource) readMarks() {
	if o.isRestored() { // it has the name and tags of a cluster's volume, but is for whoever wanted it back
		return
	}
	var managed []owner
	for _, tool := range installers {
		marks := tool.marks(o)
		o.marks = append(o.marks, marks...)
		if o.kind.remove == nil || len(marks) == 0 {
			continue
		}
		for _, who := range tool.owners(marks) {
			o.owners = append(o.owners, who)
			if service, ok := who.(interface{ serviceID() inventory.ID }); ok {
				o.service, managed = service.serviceID(), append(managed, who)
			}
		}
	}
	if len(managed) > 0 { // a service hands its user's tags down, whatever they say
		o.owners = managed
	}
	if o.hasTag(controllerTag) {
		o.marks = append(o.marks, controllerTag)
	}
	if o.renamed {
		o.marks = append(o.marks, "renamed")
	}
	slices.Sort(o.marks)
	o.Fingerprint = cmp.Or(o.Fingerprint, strings.Join(o.marks, " "))
}

// possibleClusters returns the clusters of every installer that a query could mean.
func (p *reading) possibleClusters(query inventory.Query) (found []possibleCluster, err error) {
	if query.ForOrphans() {
		return []possibleCluster{p.orphans(query.Memory)}, nil
	}
	for _, tool := range installers {
		if cmp.Or(query.Installer, tool.Name) == tool.Name {
			more, problem := tool.find(p, query)
			for _, c := range more {
				c.cluster.Account, c.cluster.Installer = p.account, tool.Installer
				key := c.cluster.Key()
				c.memory = lists.Filter(c.memory, func(m inventory.Remembered) bool { return m.Cluster.Key() == key })
				found = append(found, c)
			}
			err = cmp.Or(err, problem)
		}
	}
	return found, err
}

// rememberedBy returns what a query remembers for the clusters of one installer.
func rememberedBy(installer string, query inventory.Query) []inventory.Remembered {
	return lists.Filter(query.Memory, func(m inventory.Remembered) bool { return m.Cluster.Installer.Name == installer })
}
