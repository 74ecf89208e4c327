package owner

import (
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// hasInfraIDInName reports whether the infraID is in a resource's name as a whole, and not as the end of another cluster's.
func (l Ledger) hasInfraIDInName(r *model.Resource) bool {
	name := notAlphanumeric.ReplaceAllString(strings.ToLower(arm.NameOf(r.ID)), "-")
	before, _, found := strings.Cut("-"+name+"-", "-"+l.Name+"-")
	longer := ClusterKey{l.Installer, strings.TrimPrefix(before+"-"+l.Name, "-")}
	return found && (before == "" || len(l.marked[longer]) == 0)
}

// judgeByInfraID covers what has the infraID only in its name, such as all that the user makes from the UPI templates.
func judgeByInfraID(l Ledger) {
	if !infraIDSuffix.MatchString(l.Name) {
		return // only the random end makes it evidence
	}
	for group := range l.Groups {
		for _, r := range l.InGroup[group] {
			switch {
			case r.Is(model.ImageVersion):
				l.adoptAsLikely(r, l.ByID[r.Parent], "a version of an image that has the infraID in its name")
			case r.Is(model.Group) || r.AzureKind.Extension || !l.hasInfraIDInName(r):
			default:
				l.raise(r, inventory.Likely, "it has the infraID in its name, but lacks the cluster's ownership tag")
				if openShiftNamed(l.Name, r) || strings.Contains(r.Name, "-worker-") {
					l.describe(r, describeOpenShift(l.Name, r))
				}
			}
		}
	}
}

// judgeEndpointZones proves the zone that the registry's operator makes for its private endpoint, whose name is the same in any cluster.
func judgeEndpointZones(l Ledger) {
	for _, zone := range l.Ours(model.PrivateZone) {
		if !l.hasMark(zone) || !strings.HasPrefix(zone.Name, "privatelink.") {
			continue
		}
		records, networks := l.Children(zone, model.PrivateDNSRecord), l.networksLivedIn()
		if len(records) > 0 && len(lists.Filter(records, l.leadsToCluster)) == len(records) {
			l.raise(zone, inventory.Owned, l.tagged(zone)+", and it leads only to the cluster's private endpoints")
		}
		l.adoptZoneContents(zone, func(link *model.Resource) bool { return l.hasMark(link) && networks[link.LinkedNetwork()] })
	}
}

// judgeOpenShiftPrivateDNS covers the ingress's record in a private zone that the user made, which has a public address.
func judgeOpenShiftPrivateDNS(l Ledger) {
	for _, link := range l.Ours(model.ZoneLink) {
		record := l.ByID[link.Parent+"/a/*.apps"]
		if record == nil || !namesCluster(l.Name, arm.NameOf(link.Parent)) {
			continue
		}
		verdict := l.PublicDNS.Verdict(l.entries, record.Common())
		l.raise(record, min(verdict, inventory.Likely), "named as OpenShift names it, and it points only at the cluster's addresses")
	}
}
