package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func readZone(it *resource, zone armprivatedns.PrivateZone) {
	p := val(zone.Properties)
	it.Incarnation = cmp.Or(it.Incarnation, val(p.InternalID))
	it.idle = p.NumberOfVirtualNetworkLinks != nil && *p.NumberOfVirtualNetworkLinks == 0
}

func readZoneLink(it *resource, link armprivatedns.VirtualNetworkLink) {
	network := val(val(link.Properties).VirtualNetwork).ID
	it.Incarnation, it.remote = cmp.Or(it.Incarnation, it.etag), referent(network)
	it.uses(network)
	it.addToFingerprint(string(it.remote))
}

func readRecord(it *resource, record armprivatedns.RecordSet) {
	p := val(record.Properties)
	for _, a := range p.ARecords {
		it.addAddress(val(a).IPv4Address)
	}
	slices.Sort(it.Addresses)
	recordType := strings.ToUpper(arm.NameOf(arm.TypeOf(it.ID)))
	it.Incarnation = cmp.Or(it.Incarnation, it.etag)
	it.DNS = &inventory.DNSRecord{Name: strings.ToLower(strings.TrimSuffix(val(p.Fqdn), ".")), Type: recordType, Values: it.Addresses}
	it.addToFingerprint(it.Gist())
	// Azure writes and removes these by itself.
	if recordType == "SOA" || val(p.IsAutoRegistered) {
		it.presence = confirmedAbsent
	}
}

func (j *judge) judgeDNS() {
	linked := map[inventory.ID]bool{}
	for _, link := range j.ofKind(kindZoneLink) {
		if network := j.byID[link.remote]; network != nil && network.Verdict == inventory.Owned && j.installer.marks(j.cluster.Name, link) && oneOf(link.Name, network.Name+"-link") {
			j.raise(link, inventory.Owned, "tagged for the cluster, and links "+network.String())
		}
		if zone := j.byID[link.Parent]; link.Verdict == inventory.Owned {
			linked[link.Parent] = true
			if zone != nil && zone.Verdict == inventory.Owned {
				link.PartOf = zone.ID
			}
		}
	}
	ours := map[string]bool{}
	for _, balancer := range j.ofKind(kindBalancer) {
		for _, address := range balancer.Addresses {
			ours[address] = ours[address] || balancer.Verdict == inventory.Owned
		}
	}
	for _, record := range j.ofKind(kindRecord) {
		// Private addresses repeat from network to network, so the zone must be tied to this cluster too.
		zone := j.byID[record.Parent]
		if j.installer != &capz || zone == nil || record.ID != zone.ID+"/a/"+capzAPIRecord || zone.Verdict != inventory.Owned && !linked[zone.ID] {
			continue
		}
		if len(record.Addresses) > 0 && !slices.ContainsFunc(record.Addresses, func(a string) bool { return !ours[a] }) {
			j.raise(record, inventory.Owned, "CAPZ's API record, pointing at the cluster's load balancer")
		} else {
			j.raise(record, inventory.Likely, "named as CAPZ's API record, but it points at nothing of the cluster's")
		}
		if zone.Verdict == inventory.Owned {
			record.PartOf = zone.ID
		}
	}
}
