package scaleway

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// For a managed cluster, Cluster API makes a network and gateways, and then a Kapsule cluster in that network. They
// carry the names of different objects, so only the network ties them together. They are the Kapsule cluster's while
// that exists, and Cluster API's leftovers once it has gone.
const (
	capsManagedTag      = "caps-scalewaymanagedcluster="
	capsControlPlaneTag = "caps-scalewaymanagedcontrolplane="
)

func surroundsManaged(k *kind) bool { return k == privateNetwork || k == gateway }

// managedObjectName is empty unless Cluster API made the resource for a managed cluster.
func (o *resource) managedObjectName() string {
	if !surroundsManaged(o.kind) || tagValue(o.marks, capsClusterTag) != "" || tagValue(o.marks, capsNamespaceTag) == "" {
		return ""
	}
	return tagValue(o.marks, capsManagedTag)
}

func madeForManaged(o *resource) bool { return o.managedObjectName() != "" }

func managedOwner(o *resource) owner {
	return caps{tagValue(o.marks, capsNamespaceTag), o.managedObjectName()}
}

func managedEvidence(o *resource) string {
	return "tagged " + capsNamespaceTag + tagValue(o.marks, capsNamespaceTag) + " and " + capsManagedTag + o.managedObjectName()
}

// linkManagedNetworks gives what Cluster API made for a managed cluster to the Kapsule cluster that lives in it, if any.
func linkManagedNetworks(p *reading) {
	living := map[inventory.ID][]*resource{}
	for _, cluster := range p.byKind[managedCluster] {
		for _, network := range cluster.networks {
			living[network] = append(living[network], cluster)
		}
	}
	made := lists.Filter(slices.Concat(p.byKind[privateNetwork], p.byKind[gateway]), func(o *resource) bool { return madeForManaged(o) && len(o.owners) == 0 })
	networks, named := map[owner][]inventory.ID{}, map[*resource]bool{}
	for _, o := range made {
		networks[managedOwner(o)] = append(networks[managedOwner(o)], o.managedNetworks()...)
		for _, cluster := range clustersIn(living, o.managedNetworks()) {
			named[cluster] = named[cluster] || namedAlike(o, cluster)
		}
	}
	for _, o := range made {
		in := o.managedNetworks()
		if len(in) == 0 { // a gateway that is not attached yet
			in = networks[managedOwner(o)]
		}
		clusters := lists.Filter(clustersIn(living, in), func(cluster *resource) bool { return sameNamespace(o, cluster) })
		chosen := lists.Filter(clusters, func(cluster *resource) bool { return namedAlike(o, cluster) })
		if len(chosen) == 0 {
			chosen = lists.Filter(clusters, func(cluster *resource) bool { return !named[cluster] })
		}
		if o.owners = lists.Map(chosen, func(cluster *resource) owner { return kapsule{cluster.ID} }); len(chosen) == 0 {
			o.owners = []owner{managedOwner(o)}
		}
		p.indexByOwner(o)
		for _, cluster := range chosen {
			cluster.Uses = append(cluster.Uses, o.users...) // a gateway's attachments
		}
	}
}

func (o *resource) managedNetworks() []inventory.ID {
	if o.kind == privateNetwork {
		return []inventory.ID{o.ID}
	}
	return o.attachedTo
}

func clustersIn(living map[inventory.ID][]*resource, networks []inventory.ID) []*resource {
	return slices.Concat(lists.Map(lists.SortedSet(networks), func(id inventory.ID) []*resource { return living[id] })...)
}

func sameNamespace(o, cluster *resource) bool {
	return tagValue(cluster.marks, capsNamespaceTag) == tagValue(o.marks, capsNamespaceTag)
}

// namedAlike goes by the provider's templates, which name both objects after the cluster. Users need not.
func namedAlike(o, cluster *resource) bool {
	name := tagValue(cluster.marks, capsControlPlaneTag)
	return sameNamespace(o, cluster) && (name == o.managedObjectName() || name == o.managedObjectName()+"-control-plane")
}

// doubtManaged says why what lies around a living Kapsule cluster may have been made for another, or returns "".
func (p *reading) doubtManaged(o, cluster *resource) (reason string, doubted bool) {
	inOwnNetwork := slices.ContainsFunc(p.resolve(cluster.networks, privateNetwork), func(network *resource) bool {
		return network.managedObjectName() == o.managedObjectName() && sameNamespace(network, cluster)
	})
	switch {
	case o.predates(cluster):
		return "it is more than a day older than the cluster, and may have been made for an earlier one", true
	case !inOwnNetwork && !namedAlike(o, cluster):
		return "you brought the network, and another cluster may have been in it", true
	}
	return "", false
}

// unprovenLeftovers says why the managed cluster that some resources were made for may still exist, or returns nil.
func (p *reading) unprovenLeftovers(marked []*resource) error {
	for _, o := range lists.Filter(marked, madeForManaged) {
		for _, gap := range p.gaps {
			if gap.Listing == (listing{kind: managedCluster, place: o.Location}).name() {
				return &inventory.Error{Message: "the Kapsule cluster that " + o.String() + " was made for is not proven gone: " + gap.String(), Cause: gap.Err}
			}
		}
	}
	return nil
}

// isManagedAs reports whether a query names one of the Cluster API objects that stand for a managed cluster.
func (p *reading) isManagedAs(cluster *resource, query inventory.Query) bool {
	return slices.ContainsFunc(p.byOwner[kapsule{cluster.ID}], func(o *resource) bool {
		names := slices.Concat(tagValues(o.marks, capsManagedTag), tagValues(o.marks, capsControlPlaneTag))
		return slices.Contains(names, query.Name) && (query.Namespace == "" || query.Namespace == tagValue(o.marks, capsNamespaceTag))
	})
}

// annotateManaged gives the provider's advice for a managed cluster that it made, and would make again.
func annotateManaged(s *inventory.Snapshot) {
	if slices.ContainsFunc(s.Deletable(), func(r *inventory.Resource) bool {
		return r.Kind.Service && slices.ContainsFunc(r.Tags, func(tag inventory.Tag) bool { return tag.Key+"=" == capsNamespaceTag })
	}) {
		caps{}.annotate(s)
	}
}
