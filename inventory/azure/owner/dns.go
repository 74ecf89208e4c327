package owner

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// dnsInReach returns the public records, and those of each private zone that serves a network of the cluster's load balancers.
func (l Ledger) dnsInReach() []*judge.DNS {
	all := []*judge.DNS{l.PublicDNS}
	for _, balancer := range l.Ours(model.Balancer) {
		for _, frontend := range balancer.Balancer().Frontends {
			for _, link := range l.Blockers(frontend.Network) {
				if dns := l.PrivateDNS[link.Parent]; dns != nil && !slices.Contains(all, dns) {
					all = append(all, dns)
				}
			}
		}
	}
	return all
}

func judgeDNSRecords(l Ledger) {
	owners := []string{l.Name}
	if cluster := l.Living(); cluster != nil && cluster.ManagedCluster().DNSOwner != "" {
		owners = append(owners, cluster.ManagedCluster().DNSOwner)
	}
	for _, dns := range l.dnsInReach() {
		dns.Rule(owners...)(l.entries)
	}
}

func doubtDNSRecords(l Ledger) {
	for _, dns := range l.dnsInReach() {
		dns.Check(l.entries)
	}
}

// holdForMixedRecords says how to free an address that shares a record with others. No cluster can delete such a record, so it would hold the address anyway.
func holdForMixedRecords(l Ledger) {
	for _, address := range l.Ours(model.Address) {
		for _, record := range l.PublicDNS.PointingAt(address.Common()) {
			r := l.Of(record)
			if unclaimed := !l.deletable(r) && len(l.Marks[r]) == 0; unclaimed && len(record.DNS.Values) > 1 {
				l.entries.Hold(address.Common(), &inventory.Obstacle{
					Cause:  inventory.InUse,
					Detail: record.String() + " points at " + address.Gist() + " and at other addresses too",
					Remedy: "take " + address.Gist() + " out of that record",
				})
			}
		}
	}
}

// judgeOwnPublicZones makes parts of the records that lead only to the cluster, in a zone that its service made for it.
func judgeOwnPublicZones(l Ledger) {
	for _, zone := range l.Ours(model.PublicZone) {
		if !slices.Contains(l.body().Made, zone.ID) {
			continue
		}
		for _, record := range l.Children(zone, model.PublicDNSRecord) {
			if l.PublicDNS.Verdict(l.entries, record.Common()) != inventory.Owned {
				continue
			}
			l.adopt(record, zone, "lies in the cluster's own "+zone.String()+", and leads only to the cluster")
			for _, ownerRecord := range l.PublicDNS.OwnerRecordsOf(record.Common()) {
				l.adopt(l.Of(ownerRecord), zone, "lies in the cluster's own "+zone.String()+", and is external-dns's owner record for "+record.String())
			}
		}
	}
}
