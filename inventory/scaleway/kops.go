package scaleway

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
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

var kopsInstaller = &installer{
	Installer: inventory.Installer{Name: "kops", Label: "kOps"},
	marks: func(o *resource) []string {
		if o.kind == sshKey { // a key takes no tags, so its name stands for one
			if match := kopsKeyName.FindStringSubmatch(o.Name); match != nil {
				return []string{kopsClusterTag + match[1]}
			}
		}
		return lists.Filter(o.tags, func(tag string) bool {
			return strings.HasPrefix(tag, kopsClusterTag) || strings.HasPrefix(tag, kopsGroupTag) || strings.HasPrefix(tag, kopsEtcdTag)
		})
	},
	owners: func(marks []string) []owner {
		return lists.Map(tagValues(marks, kopsClusterTag), func(name string) owner { return kops{name} })
	},
	find: func(p *reading, query inventory.Query) ([]possibleCluster, error) {
		if query.Name == "" {
			return findSelfManaged[kops](p, query), nil
		}
		// kOps can leave behind records that only their name gives away.
		return findSelfManaged(p, query, kops{query.Name}), nil
	},
}

// kops is a cluster of kOps.
type kops struct{ name string }

func (k kops) cluster() inventory.Cluster { return inventory.Cluster{Name: k.name} }

func (k kops) annotate(s *inventory.Snapshot) {
	s.Advice = []inventory.Advice{{
		When: inventory.AfterTeardown, Text: "Remove the cluster from its state store",
		Command: inventory.Command("kops", "delete", "cluster", "--name", k.name, "--unregister", "--yes"),
	}}
}

func (kops) makes(k *kind) bool {
	return slices.Contains([]*kind{server, volume, blockVolume, serverIP, loadBalancer, sshKey}, k)
}

func (k kops) evidence(o *resource) string {
	if o.kind == sshKey {
		return "it has kOps's name for the cluster's key"
	}
	return "tagged " + kopsClusterTag + k.name
}

// doubt is for what kOps looks up by name, and takes over if it is there.
func (kops) doubt(j *judgement, o *resource) (reason string, doubted bool) {
	if o.kind != loadBalancer && o.kind != sshKey {
		return "", false
	}
	return j.adopted(o, isEtcdVolume)
}

func isEtcdVolume(o *resource) bool {
	return (o.kind == volume || o.kind == blockVolume) && tagValue(o.marks, kopsEtcdTag) != ""
}

func (kops) outlivesServer(o *resource) bool { return isEtcdVolume(o) }

func (kops) describe(_ *reading, o *resource) judge.Description {
	d := judge.Description{Pool: tagValue(o.marks, kopsGroupTag), System: isEtcdVolume(o)}
	role := tagValue(o.tags, kopsRoleTag)
	if d.System || o.kind == server && (strings.EqualFold(role, "ControlPlane") || strings.EqualFold(role, "master")) {
		d.Role = inventory.RoleControlPlane
	}
	return d
}

func (k kops) isAPI(o *resource) bool { return o.kind == loadBalancer && o.Name == "api."+k.name }

func (kops) area(zone string) string { return zone }

// twinSigns goes by names: kOps gives none to two of a cluster's servers or etcd volumes.
func (kops) twinSigns(marked []*resource) (signs []string) {
	seen := map[string]bool{}
	for _, o := range lists.Filter(marked, func(o *resource) bool { return o.kind == server || isEtcdVolume(o) }) {
		key := o.Place + " " + o.Name
		if seen[key] {
			signs = append(signs, "there is a second "+o.String())
		}
		seen[key] = true
	}
	return signs
}

func (k kops) address(holder *resource, _ inventory.Declared) (inventory.Verdict, string) {
	if k.isAPI(holder) {
		return inventory.Owned, "it is the address of kOps's API " + holder.String()
	}
	return unmarkedAddress(holder)
}

// usesDNS is false for a gossip cluster.
func (k kops) usesDNS() bool {
	return strings.Contains(k.name, ".") && !strings.HasSuffix(strings.ToLower(k.name), ".k8s.local")
}

// needs is true of any zone that could hold its records: kOps takes one from whichever project has it.
func (k kops) needs(l inventory.Listing) bool {
	return isDNS(l) && k.usesDNS() && (l.Place == "" || slices.ContainsFunc(kopsHosts, func(host string) bool {
		return strings.HasSuffix("."+host+strings.ToLower(k.name), "."+l.Place)
	}))
}

func (k kops) rules(j *judgement) []judge.Rule {
	ownerID := "kops-" + k.name
	return []judge.Rule{j.dns.Rule(ownerID, k.name), j.dns.ByOwner(ownerID), func(l *judge.Ledger) {
		if !k.usesDNS() {
			return
		}
		for _, host := range kopsHosts {
			name := strings.ToLower(host + k.name)
			for _, record := range lists.Filter(j.dns.Named(name), func(r *inventory.Resource) bool { return r.DNS.Type == "A" }) {
				verdict, evidence := kopsRecord(j, l, record)
				l.Raise(record, verdict, evidence)
			}
			for _, ownerRecord := range j.dns.OwnerRecords(ownerID) {
				if strings.TrimPrefix(ownerRecord.Name, "a-") == name && !j.hasRival {
					l.Raise(ownerRecord, inventory.Owned, "external-dns names the cluster as its owner")
				}
			}
		}
	}}
}

// kopsRecord judges an A record that has one of kOps's names.
func kopsRecord(j *judgement, l *judge.Ledger, record *inventory.Resource) (inventory.Verdict, string) {
	const named = "it has the name that kOps gives the cluster's record"
	for _, sibling := range j.siblings(record) {
		switch address := sibling.DNS.Values[0]; {
		case address == kopsPlaceholder && j.hasRival:
			return inventory.Likely, named + ", and kOps's placeholder address" + rivalry
		case address != kopsPlaceholder && j.dns.Verdict(l, sibling) != inventory.Owned:
			return inventory.Likely, named + ", but " + address + " is not proven to be the cluster's address, and may be its successor's"
		}
	}
	if target := j.dns.Resolve(record.DNS.Values[0]); target != (judge.Target{}) {
		return inventory.Owned, named + ", and points at " + cmp.Or(target.Server, target.Address).String()
	}
	return inventory.Owned, named + ", and kOps's placeholder address"
}
