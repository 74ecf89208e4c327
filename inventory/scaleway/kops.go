package scaleway

import (
	"regexp"
	"slices"
	"strings"

	domain "github.com/scaleway/scaleway-sdk-go/api/domain/v2beta1"

	"unmoor/inventory"
)

const (
	kopsClusterTag = "noprefix=kops.k8s.io/cluster="
	kopsGroupTag   = "noprefix=kops.k8s.io/instance-group="
	kopsRoleTag    = "noprefix=kops.k8s.io/role="
	kopsEtcdTag    = "noprefix=kops.k8s.io/etcd="

	// kopsPlaceholder is what kOps's records hold until the cluster is up.
	kopsPlaceholder = "203.0.113.123"
)

var (
	// kopsKeyName needs the whole fingerprint, or the key of dev-2 would pass for one of dev.
	kopsKeyName = regexp.MustCompile(`^kubernetes\.(.+)-(?:[0-9a-f]{2}:){15}[0-9a-f]{2}$`)
	kopsHosts   = []string{"api.", "api.internal.", "kops-controller.internal."}
)

var kopsInstaller = inventory.Installer{Name: "kops", Label: "kOps"}

// kops is a cluster of kOps.
type kops struct{ name string }

func kopsOwners(o *object) []owner {
	names := o.tagValues(kopsClusterTag)
	if o.kind == sshKey {
		if match := kopsKeyName.FindStringSubmatch(o.Name); match != nil {
			names = match[1:]
		}
	}
	return collect(names, func(name string) owner { return kops{name} })
}

func isKOpsMark(tag string) bool {
	return strings.HasPrefix(tag, kopsClusterTag) || strings.HasPrefix(tag, kopsGroupTag) || strings.HasPrefix(tag, kopsEtcdTag)
}

func (k kops) cluster(account inventory.Account) inventory.Cluster {
	return inventory.Cluster{Account: account, Installer: kopsInstaller, Name: k.name}
}

func (k kops) advice() []inventory.Advice {
	return []inventory.Advice{{
		When: inventory.AfterTeardown, Text: "Remove it from the state store",
		Command: inventory.Command("kops", "delete", "cluster", "--name", k.name, "--unregister", "--yes"),
	}}
}

func (kops) makes(k *kind) bool {
	return slices.Contains([]*kind{server, volume, blockVolume, serverIP, loadBalancer, sshKey}, k)
}

func (k kops) mark(o *object) string {
	if o.kind == sshKey {
		return "it has kOps's name for the cluster's key"
	}
	return "tagged " + kopsClusterTag + k.name
}

func (kops) describe(o *object, _ *estate) {
	o.Pool = o.tagValue(kopsGroupTag)
	switch role := o.tagValue(kopsRoleTag); {
	case o.kind == server && (strings.EqualFold(role, "ControlPlane") || strings.EqualFold(role, "master")):
		o.Role = inventory.RoleControlPlane
	case (o.kind == volume || o.kind == blockVolume) && o.tagValue(kopsEtcdTag) != "":
		o.Role, o.Data = inventory.RoleControlPlane, false
	}
}

func (k kops) isAPI(o *object) bool { return o.kind == loadBalancer && o.Name == "api."+k.name }

func (kops) territory(zone string) string { return zone }

func (k kops) address(front *object) (inventory.Verdict, string) {
	if k.isAPI(front) {
		return inventory.Owned, "it is the address of kOps's API " + front.String()
	}
	return inventory.Likely, "it is the address of " + front.String() + ", but has no mark of its own"
}

func (k kops) writesDNS(zone string) bool {
	name := strings.ToLower(k.name)
	if !strings.Contains(name, ".") || strings.HasSuffix(name, ".k8s.local") {
		return false
	}
	return zone == "" || slices.ContainsFunc(kopsHosts, func(host string) bool { return strings.HasSuffix("."+host+name, "."+zone) })
}

func (k kops) isHost(name string) bool {
	return slices.ContainsFunc(kopsHosts, func(host string) bool { return strings.EqualFold(name, host+k.name) })
}

func (k kops) record(o *object, j *judgement) (inventory.Verdict, string) {
	switch r := o.record.Record; {
	case !k.writesDNS(o.Place):
	case r.Type == domain.RecordTypeA && k.isHost(o.Name):
		return k.addressRecord(o, j)
	case r.Type == domain.RecordTypeTXT && slices.Contains(strings.Split(strings.Trim(r.Data, `"`), ","), "external-dns/owner=kops-"+k.name):
		const evidence = "external-dns names the cluster as its owner"
		switch {
		case !k.isHost(claimedName(o)):
			return inventory.Likely, evidence + ", but kOps writes no record of this name"
		case j.contested:
			return inventory.Likely, evidence + rivalry
		}
		return inventory.Owned, evidence
	}
	return inventory.Foreign, ""
}

func (kops) addressRecord(o *object, j *judgement) (inventory.Verdict, string) {
	const named = "it has kOps's name"
	for _, address := range o.record.values() {
		switch placeholder := address == kopsPlaceholder; {
		case placeholder && j.contested:
			return inventory.Likely, named + " and placeholder" + rivalry
		case !placeholder && j.verdictAt(address) != inventory.Owned:
			return inventory.Likely, named + ", but " + address + " is no address of the cluster's, and may be its successor's"
		}
	}
	if target := j.target(o.record.Record.Data); target != nil {
		return inventory.Owned, named + " and points at " + target.String()
	}
	return inventory.Owned, named + " and placeholder address"
}
