package scaleway

import (
	"slices"
	"strings"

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
		return filter(o.tags, func(tag string) bool { return strings.HasPrefix(tag, "caps-") })
	},
	owners: func(marks []string) (owners []owner) {
		for _, namespace := range tagValues(marks, capsNamespaceTag) {
			for _, name := range tagValues(marks, capsClusterTag) {
				owners = append(owners, caps{namespace, name})
			}
		}
		return owners
	},
	find: func(p *reading, query inventory.Query) ([]candidate, error) {
		recorded := collect(recordedBy(capsName, query), func(m inventory.Remembered) caps { return caps{m.Cluster.Namespace, m.Cluster.Name} })
		return findSelfManaged(p, query, recorded...), nil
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

// managedObjectNames returns the names of the Cluster API objects that stand for a managed cluster, if the provider made that.
func managedObjectNames(o *resource) []string {
	return slices.Concat(tagValues(o.marks, "caps-scalewaymanagedcluster="), tagValues(o.marks, "caps-scalewaymanagedcontrolplane="))
}

// annotateManaged gives the provider's advice for a managed cluster that it made, and would make again.
func annotateManaged(s *inventory.Snapshot) {
	if slices.ContainsFunc(s.Deletable(), func(r *inventory.Resource) bool {
		return r.Kind.Service && slices.ContainsFunc(r.Tags, func(tag inventory.Tag) bool { return tag.Key+"=" == capsNamespaceTag })
	}) {
		caps{}.annotate(s)
	}
}

func (caps) makes(k *kind) bool { return k != snapshot && k != blockSnapshot }

func (c caps) evidence(*resource) string {
	return "tagged " + capsNamespaceTag + c.namespace + " and " + capsClusterTag + c.name
}

// doubt is for what a user can bring. The provider takes over whatever has its tags.
func (c caps) doubt(p *reading, o *resource) string {
	if !slices.Contains([]*kind{privateNetwork, gateway, securityGroup}, o.kind) {
		return ""
	}
	return p.adopted(o, c, c.isAPI)
}

func (caps) outlivesServer(*resource) bool { return false }

// describe has no role tag to go by. The control plane is what the API's load balancer sends traffic to.
func (c caps) describe(p *reading, o *resource) (d judge.Description) {
	if o.kind == server && (slices.ContainsFunc(p.resolve(o.Uses, loadBalancer), c.isAPI) || strings.HasPrefix(o.Name, c.name+"-control-plane-")) {
		d.Role = inventory.RoleControlPlane
	}
	return d
}

func (caps) isAPI(o *resource) bool { return o.kind == loadBalancer && o.hasTag("caps-lb=main") }

func (caps) area(place string) string { return regionOf(place) }

func (c caps) address(front *resource, declared inventory.Declared) (inventory.Verdict, string) {
	release := "caps-lb-ip=managed"
	if front.kind == gateway {
		release = "caps-vpcgw-ip=managed"
	}
	switch {
	case front.hasTag(release):
		return inventory.Owned, front.String() + " is tagged " + release
	case !c.isAPI(front):
		return inventory.Shared, front.String() + " is not tagged " + release + ", so the user brought it"
	case declared.SpeaksFor(&lbIP.Kind):
		return inventory.Likely, "it is the address of " + front.String() + " and the manifest does not bring it, but a manifest never makes unmoor delete more"
	}
	return inventory.Likely, "it is the address of " + front.String() + ", but only the cluster's spec says whether the user brought it"
}

// needs can rule out no DNS zone: the spec names the records freely.
func (caps) needs(l inventory.Listing) bool { return isDNS(inventory.Gap{Listing: l}) }

// rules goes by a record's value, since its comment names the provider but not the cluster.
func (c caps) rules(j *judgement) []judge.Rule {
	return []judge.Rule{j.dns.Rule(c.name), func(l *judge.Ledger) {
		for _, target := range l.Ours() {
			for _, record := range j.dns.PointingAt(target) {
				if record.DNS.Type != "A" || !slices.Contains(strings.Fields(value(j.byID[record.ID].record.Record.Comment)), capsProvider) {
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
