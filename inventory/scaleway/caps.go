package scaleway

import (
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

const (
	capsNamespaceTag = "caps-namespace="
	capsClusterTag   = "caps-scalewaycluster="
	capsProvider     = "cluster-api-provider-scaleway"
	capsName         = "cluster-api"
)

var capsInstaller = &installer{
	Installer: inventory.Installer{Name: capsName, Label: "Cluster API"},
	marks: func(o *resource) []string {
		return lists.Filter(o.tags, func(tag string) bool { return strings.HasPrefix(tag, "caps-") })
	},
	link: linkManagedNetworks,
	owners: func(marks []string) (owners []owner) {
		for _, namespace := range tagValues(marks, capsNamespaceTag) {
			for _, name := range tagValues(marks, capsClusterTag) {
				owners = append(owners, caps{namespace, name})
			}
		}
		return owners
	},
	find: func(p *reading, query inventory.Query) ([]possibleCluster, error) {
		remembered := lists.Map(rememberedBy(capsName, query), func(m inventory.Remembered) caps { return caps{m.Cluster.Namespace, m.Cluster.Name} })
		return findSelfManaged(p, query, remembered...), nil
	},
}

// caps is a cluster of the Cluster API provider for Scaleway.
type caps struct{ namespace, name string }

func (c caps) cluster() inventory.Cluster {
	return inventory.Cluster{Namespace: c.namespace, Name: c.name}
}

func (caps) annotate(s *inventory.Snapshot) {
	s.Signatures = []inventory.Tag{{Key: "created-by", Value: capsProvider}}
	s.Advice = []inventory.Advice{{
		When: inventory.BeforeDeleting,
		Text: "If its management cluster still runs, pause it first (spec.paused: true on the Cluster), or it will create these again",
	}}
}

func (caps) makes(k *kind) bool { return k != snapshot && k != blockSnapshot }

func (c caps) evidence(o *resource) string {
	if madeForManaged(o) {
		return managedEvidence(o)
	}
	return "tagged " + capsNamespaceTag + c.namespace + " and " + capsClusterTag + c.name
}

// doubt is for what a user can bring. The provider takes over whatever has its tags.
func (c caps) doubt(j *judgement, o *resource) (reason string, doubted bool) {
	switch {
	case madeForManaged(o) && slices.ContainsFunc(j.byOwner[c], func(other *resource) bool { return !madeForManaged(other) }):
		return "that is the ownership tag of a managed cluster, which this is not", true
	case !slices.Contains([]*kind{privateNetwork, gateway, securityGroup}, o.kind):
		return "", false
	}
	return j.adopted(o, c.isAPI)
}

func (caps) outlivesServer(*resource) bool { return false }

// describe has no role tag to go by. The control plane is what the API's load balancer sends traffic to.
func (c caps) describe(p *reading, o *resource) (d judge.Description) {
	if o.kind == server && (slices.ContainsFunc(p.resolve(o.Uses, loadBalancer), c.isAPI) || c.namedAsControlPlane(o)) {
		d.Role = inventory.RoleControlPlane
	}
	return d
}

func (c caps) namedAsControlPlane(o *resource) bool {
	return strings.HasPrefix(o.Name, c.name+"-control-plane-")
}

// twinSigns goes by the main load balancer, which the provider makes before any server and keeps before the whole control plane.
func (c caps) twinSigns(marked []*resource) (signs []string) {
	for _, api := range lists.Filter(marked, c.isAPI) {
		backendsKnown := len(api.backends) > 0 && len(api.unknownBackends) == 0
		for _, s := range lists.Filter(marked, func(o *resource) bool { return o.kind == server }) {
			if s.predates(api) {
				signs = append(signs, s.String()+" is more than a day older than "+api.String())
			} else if backendsKnown && c.namedAsControlPlane(s) && s.Running && !slices.Contains(s.Uses, api.ID) {
				signs = append(signs, s.String()+" is not behind "+api.String())
			}
		}
	}
	return signs
}

func (caps) isAPI(o *resource) bool { return o.kind == loadBalancer && o.hasTag("caps-lb=main") }

func (caps) area(place string) string { return regionOf(place) }

func (c caps) address(holder *resource, declared inventory.Declared) (inventory.Verdict, string) {
	release := "caps-lb-ip=managed"
	if holder.kind == gateway {
		release = "caps-vpcgw-ip=managed"
	}
	switch {
	case holder.hasTag(release):
		return inventory.Owned, holder.String() + " is tagged " + release
	case !c.isAPI(holder):
		return inventory.Shared, holder.String() + " is not tagged " + release + ", so you brought it"
	case declared.SpeaksFor(&lbIP.Kind):
		return inventory.Likely, "it is the address of " + holder.String() + ", and the manifest does not say that you brought it, but a manifest is no proof"
	}
	return inventory.Likely, "it is the address of " + holder.String() + ", but only the cluster's spec says whether you brought it"
}

// needs can rule out no DNS zone: the spec names the records freely.
func (caps) needs(l inventory.Listing) bool { return isDNS(l) }

// rules goes by a record's value, since its comment names the provider but not the cluster.
func (c caps) rules(j *judgement) []judge.Rule {
	return []judge.Rule{j.dns.Rule(c.name), func(l *judge.Ledger) {
		for _, target := range l.Ours() {
			for _, record := range j.dns.PointingAt(target) {
				if record.DNS.Type != "A" || !slices.Contains(strings.Fields(optional.Value(j.byID[record.ID].record.Record.Comment)), capsProvider) {
					continue
				}
				evidence := "Cluster API wrote it, and it points at " + target.String()
				if slices.ContainsFunc(j.siblings(record), func(r *inventory.Resource) bool { return j.dns.Verdict(l, r) != inventory.Owned }) {
					l.Raise(record, inventory.Likely, evidence+", but not every address of its name is proven to be the cluster's")
				} else {
					l.Raise(record, inventory.Owned, evidence)
				}
			}
		}
	}}
}
