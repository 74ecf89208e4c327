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
	r.unlinked = p.NumberOfVirtualNetworkLinks != nil && *p.NumberOfVirtualNetworkLinks == 0
}

func readZoneLink(r *resource, link armprivatedns.VirtualNetworkLink) {
	network := val(val(link.Properties).VirtualNetwork).ID
	r.Incarnation, r.remote = cmp.Or(r.Incarnation, r.etag), referent(network)
	r.uses(network)
	r.addToFingerprint(string(r.remote))
}

// recordSet serves both sorts of zone, which spell the same fields in different cases.
type recordSet struct {
	Properties struct {
		FQDN             string
		Metadata         map[string]string
		IsAutoRegistered bool
		ARecords         []struct{ IPv4Address string }
		AAAARecords      []struct{ IPv6Address string }
		CNAMERecord      struct{ CNAME string }
		TXTRecords       []struct{ Value []string }
		TargetResource   struct{ ID *string }
	}
}

func readRecord(r *resource, record recordSet) {
	p := record.Properties
	// Metadata is what a record has for tags.
	r.readTags(p.Metadata)
	r.readMarks()

	for _, a := range p.ARecords {
		r.addAddress(&a.IPv4Address)
	}
	for _, a := range p.AAAARecords {
		r.addAddress(&a.IPv6Address)
	}
	slices.Sort(r.Addresses)
	values := slices.Clone(r.Addresses)
	if p.CNAMERecord.CNAME != "" {
		values = append(values, p.CNAMERecord.CNAME)
	}
	for _, text := range p.TXTRecords {
		values = append(values, strings.Join(text.Value, ""))
	}
	// An alias record follows whatever its target has.
	if target := val(p.TargetResource.ID); target != "" {
		values, r.Uses = []string{string(arm.ID(target))}, []inventory.ID{arm.ID(target)}
	}

	recordType := strings.ToUpper(arm.NameOf(arm.TypeOf(r.ID)))
	r.Incarnation = cmp.Or(r.Incarnation, r.etag)
	r.DNS = &inventory.DNSRecord{Name: strings.ToLower(strings.TrimSuffix(p.FQDN, ".")), Type: recordType, Values: values}
	r.addToFingerprint(r.Gist())
	// Azure writes and removes these by itself.
	if recordType == "SOA" || recordType == "NS" && r.Name == "@" || p.IsAutoRegistered {
		r.presence = confirmedAbsent
	}
	if r.is(kindPublicRecord) {
		r.Name = cmp.Or(r.DNS.Name, r.Name)
	}
}
