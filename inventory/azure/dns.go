package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func readZone(r *resource, zone armprivatedns.PrivateZone) {
	p := val(zone.Properties)
	r.Incarnation = cmp.Or(r.Incarnation, val(p.InternalID))
	r.idle = p.NumberOfVirtualNetworkLinks != nil && *p.NumberOfVirtualNetworkLinks == 0
}

func readZoneLink(r *resource, link armprivatedns.VirtualNetworkLink) {
	network := val(val(link.Properties).VirtualNetwork).ID
	r.Incarnation, r.remote = cmp.Or(r.Incarnation, r.etag), referent(network)
	r.uses(network)
	r.addToFingerprint(string(r.remote))
}

func readRecord(r *resource, record armprivatedns.RecordSet) {
	p := val(record.Properties)
	for _, a := range p.ARecords {
		r.addAddress(val(a).IPv4Address)
	}
	slices.Sort(r.Addresses)
	recordType := strings.ToUpper(arm.NameOf(arm.TypeOf(r.ID)))
	r.Incarnation = cmp.Or(r.Incarnation, r.etag)
	r.DNS = &inventory.DNSRecord{Name: strings.ToLower(strings.TrimSuffix(val(p.Fqdn), ".")), Type: recordType, Values: r.Addresses}
	r.addToFingerprint(r.Gist())
	// Azure writes and removes these by itself.
	if recordType == "SOA" || val(p.IsAutoRegistered) {
		r.presence = confirmedAbsent
	}
}
