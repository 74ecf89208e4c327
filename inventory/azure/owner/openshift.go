package owner

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

var (
	openShiftMark = MarkTag{Key: "kubernetes.io_cluster.", fixedValue: "owned"}
	// Before 4.13 the workers had this one. The UPI templates give it to every cluster's workers, with a fixed name that is no infraID.
	openShiftWorkerMark = MarkTag{Key: "kubernetes.io-cluster-", fixedValue: "owned", names: infraIDSuffix}

	notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)
	infraIDSuffix   = regexp.MustCompile(`-[bcdfghjklmnpqrstvwxz2456789]{5}$`)
	terraformBoot   = regexp.MustCompile(`^cluster[a-z0-9]{5}$`)

	// These match what follows the infraID in the names of what the installer left without a tag before 4.13.
	openShiftNames = map[string]*regexp.Regexp{
		model.Network:       regexp.MustCompile(`^-vnet$`),
		model.Subnet:        regexp.MustCompile(`^-(master|worker)-subnet(-\d+)?$`),
		model.SecurityGroup: regexp.MustCompile(`^-((controlplane|node)-)?nsg$`),
		model.RouteTable:    regexp.MustCompile(`^-node-routetable$`),
		model.NAT:           regexp.MustCompile(`^-natgw(-\d+)?$`),
		model.Balancer:      regexp.MustCompile(`^(-internal|-public-lb|-internal-lb)?$`),
		model.Address:       regexp.MustCompile(`^-((bootstrap-|outbound-)?pip(-v[46])?|natgw.*)$`),
		model.ZoneLink:      regexp.MustCompile(`^-network-link$`),
		model.Identity:      regexp.MustCompile(`^-identity$`),
		model.VM:            regexp.MustCompile(`^-(master-\d+|bootstrap)$`),
		model.NIC:           regexp.MustCompile(`^-(master-?\d+|bootstrap|worker-.+)-nic$`),
		model.ManagedImage:  regexp.MustCompile(`^(-gen2)?$`),
		model.Image:         regexp.MustCompile(`^(-gen2)?$`),
	}
)

var openShift = Installer{
	Installer: inventory.Installer{Name: "openshift", Label: "OpenShift", OptIn: true},
	Tags:      []MarkTag{openShiftMark, openShiftWorkerMark},
	// Since 4.17 it builds through CAPZ, under the infraID.
	outranks: capz.Name, builtThrough: builtByOpenShift,
	marksItsGroup: true,
	// Under user-provisioned infrastructure the group has no mark, but what the operators make does.
	mayLackGroupMark: infraIDSuffix.MatchString,
	Makes: []string{
		model.Group, model.Network, model.SecurityGroup, model.RouteTable, model.NAT, model.Address, model.Balancer, model.NIC, model.VM, model.AvailabilitySet, model.Disk,
		model.PrivateZone, model.ZoneLink, model.PrivateDNSRecord, model.PublicDNSRecord, model.Identity, model.StorageAccount, model.Gallery, model.Image, model.ImageVersion,
		model.ManagedImage, model.Endpoint,
	},
	// Before 4.13 nothing has a mark, and only the security group's date shows whose the boot storage is.
	isEvidenceFor: func(l Ledger, r *model.Resource, kind string) bool {
		return kind == model.StorageAccount && r.Is(model.SecurityGroup) && len(l.Marks[r]) == 0
	},
	corroborate: corroborateOpenShift,
	homeKinds:   []string{model.Group},
	describe:    describeOpenShift,
	namesSubnet: openShiftNamed,
	systemDisks: []string{"_OSDisk"},
	containers:  containerNames{system: regexp.MustCompile(`^(vhd|ignition|bootdiagnostics-.+)$`), data: regexp.MustCompile(`-image-registry(-|$)`)},
	knownAs: func(infraID, name string) bool {
		return infraIDSuffix.ReplaceAllString(infraID, "") == infraIDStem(name)
	},
	// Its public records can be all that is left.
	seeds: func(name string) []Need {
		if infraIDSuffix.MatchString(name) {
			return []Need{{Kind: model.PublicDNSRecord}}
		}
		return nil
	},
	Rules:  append([]Rule{judgeOpenShiftGroup, judgeByInfraID, judgeEndpointZones, judgeUntaggedVolumes, judgeOpenShiftDNS, judgeOpenShiftPrivateDNS}, capz.Rules...),
	Checks: []Rule{doubtRepointedDNS, doubtDisksElsewhere},
	// A record may have been pointed at an address in any group.
	needs: func(r *model.Resource) []Need {
		if r.Is(model.PublicDNSRecord) {
			return []Need{{Kind: model.Address}}
		}
		return nil
	},
	advice: adviseOnOpenShift,
}

// infraIDStem returns the infraID of a cluster name without its random end.
func infraIDStem(name string) string {
	const longest = 21
	stem := notAlphanumeric.ReplaceAllString(strings.ToLower(name), "-")
	return strings.TrimRight(stem[:min(len(stem), longest)], "-")
}

// builtByOpenShift recognises what is left of a cluster once all with its own tag has gone. Its machines always have that tag.
func builtByOpenShift(name string, marked []*model.Resource) bool {
	return infraIDSuffix.MatchString(name) && !slices.ContainsFunc(marked, func(r *model.Resource) bool {
		return r.Is(model.VM, model.ScaleSet) || !arm.OneOf(r.Place, name+"-rg")
	})
}

// openShiftNamed reports whether a resource has the very name that the installer or an operator gives it.
func openShiftNamed(infraID string, r *model.Resource) bool {
	const longestBootStem, registryStem = 22, 6
	name, undashed := strings.ToLower(arm.NameOf(r.ID)), strings.ReplaceAll(infraID, "-", "")
	switch r.Kind.Name {
	case model.Gallery:
		return name == "gallery_"+strings.ReplaceAll(infraID, "-", "_")
	case model.StorageAccount:
		return name == undashed[:min(len(undashed), longestBootStem)]+"sa" || strings.HasPrefix(name, "imageregistry"+undashed[:min(len(undashed), registryStem)])
	case model.Endpoint:
		return strings.HasPrefix(name, "imageregistry"+undashed[:min(len(undashed), registryStem)])
	case model.PrivateZone:
		return namesCluster(infraID, name)
	}
	rest, named := strings.CutPrefix(name, infraID)
	return named && openShiftNames[r.Kind.Name] != nil && openShiftNames[r.Kind.Name].MatchString(rest)
}

// namesCluster reports whether a domain begins with the name that the infraID was made from, which may have dots.
func namesCluster(infraID, domain string) bool {
	stem := infraIDSuffix.ReplaceAllString(infraID, "")
	for end := range len(domain) {
		if domain[end] == '.' && infraIDStem(domain[:end]) == stem {
			return true
		}
	}
	return false
}

func corroborateOpenShift(l Ledger, r *model.Resource) (evidence string, found bool) {
	for _, m := range l.Marks[r] {
		if tag, found := l.ownTag(r, m.tag.Key); found && m.ClusterKey == l.ClusterKey {
			return "its group lacks " + tag.String(), true
		}
	}
	switch {
	case r.DNS != nil:
		return "a policy cannot have copied that onto a DNS record", true
	case openShiftNamed(l.Name, r):
		return "named as OpenShift names it", true
	case r.Is(model.VM) && slices.ContainsFunc(l.Used(r, model.Identity), func(identity *model.Resource) bool { return openShiftNamed(l.Name, identity) }):
		return "it runs as the cluster's identity", true
	case l.hasInfraIDInName(r):
		return "the infraID is in its name", true
	}
	return corroborateCAPZ(l, r)
}

func describeOpenShift(infraID string, r *model.Resource) (d judge.Description) {
	switch {
	case r.Is(model.VM) && openShiftNamed(infraID, r):
		d.Role, d.Pool = inventory.RoleControlPlane, "master"
	case r.Is(model.VM):
		d.Pool = "worker"
	}
	return d
}

// judgeOpenShiftGroup goes by names, since older versions tag little but the group. The infraID's random end makes them proof.
func judgeOpenShiftGroup(l Ledger) {
	for _, group := range l.Ours(model.Group) {
		for _, r := range l.InGroup[group.ID] {
			whole := l.ByID[r.Parent]
			switch {
			case r.Is(model.ImageVersion), r.Is(model.Image, model.ZoneLink) && openShiftNamed(l.Name, r):
				l.adopt(r, whole, "lies in the cluster's "+model.KindOf(r.Parent).Label+", as OpenShift makes it")
			case r.Is(model.PrivateDNSRecord) && arm.OneOf(r.Name, "api", "api-int", "*.apps"):
				l.adopt(r, whole, "one of OpenShift's records in the cluster's private zone")
			case whole == group && openShiftNamed(l.Name, r), l.isTerraformBootStorage(r):
				l.raise(r, l.verdict(group), "in the cluster's own group, and named as OpenShift names it")
				l.describe(r, describeOpenShift(l.Name, r))
			}
			for _, nic := range l.Used(r, model.NIC) {
				if r.Is(model.VM) && arm.OneOf(nic.Name, r.Name+"-nic") {
					l.adopt(nic, r, "the NIC of "+r.String())
				}
			}
			if holdsBootImage(l.Name, r) && l.owned(r) {
				l.describe(r, judge.Description{System: true, Role: inventory.RoleOther})
			}
		}
	}
}

func holdsBootImage(infraID string, r *model.Resource) bool {
	if !r.Is(model.StorageAccount) {
		return r.Is(model.Gallery, model.Image, model.ImageVersion, model.ManagedImage)
	}
	isRegistry := strings.HasPrefix(r.Name, "imageregistry")
	return terraformBoot.MatchString(r.Name) || openShiftNamed(infraID, r) && !isRegistry
}

// isTerraformBootStorage needs the date too, since a user's account can have such a name.
func (l Ledger) isTerraformBootStorage(r *model.Resource) bool {
	if !r.Is(model.StorageAccount) || !terraformBoot.MatchString(r.Name) || r.Created.IsZero() {
		return false
	}
	first := l.named(arm.GroupOf(r.ID), model.SecurityGroup, l.Name+"-nsg")
	return first != nil && r.Created.Sub(first.Created).Abs() < time.Hour
}

// judgeOpenShiftDNS proves by their values the public records that have no mark.
func judgeOpenShiftDNS(l Ledger) {
	for _, record := range l.Ours(model.PublicDNSRecord) {
		for _, prefix := range []string{"api.", "v6-api.", "*.apps."} {
			if domain, named := strings.CutPrefix(record.DNS.Name, prefix); named && namesCluster(l.Name, domain) {
				l.raise(record, l.PublicDNS.Verdict(l.entries, record.Common()), "named as OpenShift names it, and it points only at the cluster's addresses")
			}
		}
	}
}

// doubtRepointedDNS doubts a marked record that leads to another's address, or elsewhere while the cluster could still answer.
func doubtRepointedDNS(l Ledger) {
	couldAnswer := slices.ContainsFunc(l.Ours(model.Balancer), func(balancer *model.Resource) bool { return len(l.Used(balancer, model.Address)) > 0 })
	isAddress := func(value string) bool { return l.PublicDNS.Resolve(value).Address != nil }
	for _, record := range l.Ours(model.PublicDNSRecord) {
		switch {
		case !judge.IsPointer(record.Common()) || !l.hasMark(record) || l.PublicDNS.Verdict(l.entries, record.Common()).Deletable():
		case couldAnswer || slices.ContainsFunc(record.DNS.Values, isAddress):
			l.doubt(record, "its metadata names the cluster, but it points elsewhere")
		default:
			l.entries.KeepRememberedDoubt(record.Common())
		}
	}
}

// doubtDisksElsewhere knows that a restore from a backup copies a disk's tags into another cluster's group.
func doubtDisksElsewhere(l Ledger) {
	for _, disk := range l.Ours(model.Disk) {
		if l.hasMark(disk) && !l.mayBeCopied(disk) && l.strongest(l.Users(disk)) == nil {
			l.doubt(disk, l.tagged(disk)+", but it lies outside the cluster's group, so it was moved or restored there")
		}
	}
}

func adviseOnOpenShift(l Ledger) []inventory.Advice {
	advice := []inventory.Advice{
		{When: inventory.AfterTeardown, Text: "Its Entra applications stay, since unmoor does not delete anything in Entra. Find them with", Command: inventory.Command("az", "ad", "sp", "list", "--display-name", l.Name)},
		{When: inventory.AfterTeardown, Text: "Anything that ccoctl made for it stays. Remove that with `ccoctl azure delete`"},
	}
	for _, subnet := range l.subnetsInUse() {
		if network, key := l.ByID[subnet.Parent], openShiftMark.Key+l.Name; network != nil && network.Tag(key) == "shared" {
			return append(advice, inventory.Advice{
				When: inventory.AfterTeardown, Text: "Take its tag off " + network.String(),
				Command: inventory.Command("az", "tag", "update", "--resource-id", network.Ref, "--operation", "Delete", "--tags", key+"=shared"),
			})
		}
	}
	return advice
}
