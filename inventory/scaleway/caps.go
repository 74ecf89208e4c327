package scaleway

import (
	"slices"
	"strings"

	domain "github.com/scaleway/scaleway-sdk-go/api/domain/v2beta1"

	"unmoor/inventory"
)

const (
	capsNamespaceTag = "caps-namespace="
	capsClusterTag   = "caps-scalewaycluster="
	capsProvider     = "cluster-api-provider-scaleway"
)

var capsInstaller = inventory.Installer{Name: "cluster-api", Label: "Cluster API"}

// caps is a cluster of the Cluster API provider for Scaleway.
type caps struct{ namespace, name string }

func capsOwners(o *object) (owners []owner) {
	for _, namespace := range o.tagValues(capsNamespaceTag) {
		for _, name := range o.tagValues(capsClusterTag) {
			owners = append(owners, caps{namespace, name})
		}
	}
	return owners
}

func isCAPSMark(tag string) bool { return strings.HasPrefix(tag, "caps-") }

func (c caps) cluster(account inventory.Account) inventory.Cluster {
	return inventory.Cluster{Account: account, Installer: capsInstaller, Namespace: c.namespace, Name: c.name}
}

func (caps) advice() []inventory.Advice {
	return []inventory.Advice{{
		When: inventory.BeforeDeleting,
		Text: "If its management cluster still runs, pause it first (spec.paused: true on the Cluster), or it will create these again",
	}}
}

func (caps) makes(k *kind) bool { return k != snapshot && k != blockSnapshot }

func (c caps) mark(*object) string {
	return "tagged " + capsNamespaceTag + c.namespace + " and " + capsClusterTag + c.name
}

// describe has no role tag to go by. The control plane is what the API's load balancer sends traffic to.
func (c caps) describe(o *object, e *estate) {
	if o.kind == server && (slices.ContainsFunc(e.resolve(o.Uses, loadBalancer), c.isAPI) || strings.HasPrefix(o.Name, c.name+"-control-plane-")) {
		o.Role = inventory.RoleControlPlane
	}
}

func (caps) isAPI(o *object) bool { return o.kind == loadBalancer && o.hasTag("caps-lb=main") }

func (caps) territory(place string) string { return regionOf(place) }

func (c caps) address(front *object) (inventory.Verdict, string) {
	release := "caps-lb-ip=managed"
	if front.kind == gateway {
		release = "caps-vpcgw-ip=managed"
	}
	switch {
	case front.hasTag(release):
		return inventory.Owned, front.String() + " is tagged " + release
	case c.isAPI(front):
		return inventory.Likely, "it is the address of " + front.String() + ", but only the cluster's spec says whether the user brought it"
	}
	return inventory.Shared, front.String() + " is not tagged " + release + ", so the user brought it"
}

// writesDNS can rule out no zone: the spec names the records freely.
func (caps) writesDNS(string) bool { return true }

// record goes by the value, since the comment names the provider but not the cluster.
func (caps) record(o *object, j *judgement) (inventory.Verdict, string) {
	r := o.record.Record
	if r.Type != domain.RecordTypeA || !slices.Contains(strings.Fields(value(r.Comment)), capsProvider) || !j.verdictAt(r.Data).Deletable() {
		return inventory.Foreign, ""
	}
	evidence := "Cluster API wrote it, and it points at " + j.target(r.Data).String()
	if slices.ContainsFunc(o.record.values(), func(address string) bool { return j.verdictAt(address) != inventory.Owned }) {
		return inventory.Likely, evidence + ", but not every address of its name is proven to be the cluster's"
	}
	return inventory.Owned, evidence
}
