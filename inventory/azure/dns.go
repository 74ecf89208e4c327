package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
)

func readZone(it *item, zone armprivatedns.PrivateZone) {
	p := val(zone.Properties)
	it.Incarnation = cmp.Or(it.Incarnation, val(p.InternalID))
	it.idle = p.NumberOfVirtualNetworkLinks != nil && *p.NumberOfVirtualNetworkLinks == 0
}

func readZoneLink(it *item, link armprivatedns.VirtualNetworkLink) {
	network := val(val(link.Properties).VirtualNetwork).ID
	it.Incarnation, it.remote = cmp.Or(it.Incarnation, it.etag), referent(network)
	it.uses(network)
	it.seal(string(it.remote))
}

func readRecord(it *item, record armprivatedns.RecordSet) {
	p := val(record.Properties)
	for _, a := range p.ARecords {
		it.addAddress(val(a).IPv4Address)
	}
	slices.Sort(it.addresses)
	recordType := strings.ToUpper(nameOf(typeOf(it.ID)))
	it.Incarnation, it.Size = cmp.Or(it.Incarnation, it.etag), strings.TrimSpace(recordType+" "+strings.Join(it.addresses, ", "))
	it.seal(it.Size)
	// Azure writes and removes these by itself.
	if recordType == "SOA" || val(p.IsAutoRegistered) {
		it.presence = confirmedAbsent
	}
}
