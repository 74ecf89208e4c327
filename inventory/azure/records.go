package azure

import (
	"cmp"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// dnsValues returns what a record can have in order to point at a public address: its ID, its host name or its IP.
func (r *resource) dnsValues() []string {
	return append([]string{string(r.ID), cmp.Or(r.hostName, string(r.ID))}, r.Addresses...)
}

// linkDNS ties records to their targets. A private address means something only in the networks that its zone is linked to.
func (g *graph) linkDNS() {
	var public []*inventory.Resource
	private, networks := map[inventory.ID][]*inventory.Resource{}, map[inventory.ID][]inventory.ID{}
	for _, r := range g.resources {
		switch {
		case r.is(kindPublicRecord):
			public = append(public, r.plain())
		case r.is(kindRecord):
			private[r.Parent] = append(private[r.Parent], r.plain())
		case r.is(kindZoneLink):
			networks[r.Parent] = append(networks[r.Parent], r.remote)
		}
	}
	addresses, balancers := map[string]judge.Target{}, map[frontend][]*resource{}
	for _, r := range g.resources {
		if r.is(kindAddress) && len(public) > 0 {
			target := judge.Target{Address: r.plain()}
			if len(r.UsedBy) > 0 {
				target.Server = g.byID[r.UsedBy[0]].plain()
			}
			for _, value := range r.dnsValues() {
				addresses[value] = target
			}
		}
		for _, f := range r.frontends {
			balancers[f] = append(balancers[f], r)
		}
	}

	g.publicDNS = judge.LinkDNS(public, func(value string) judge.Target { return addresses[value] })
	g.privateDNS = map[inventory.ID]*judge.DNS{}
	for zone, records := range private {
		g.privateDNS[zone] = judge.LinkDNS(records, func(value string) judge.Target {
			for _, network := range networks[zone] {
				// A lagging list can show an address on two.
				if found := balancers[frontend{network, value}]; len(found) == 1 {
					return judge.Target{Server: found[0].plain()}
				}
			}
			return judge.Target{}
		})
	}
}

// dnsInReach returns the public records, and those of each private zone that serves a network of the cluster's load balancers.
func (l ledger) dnsInReach() []*judge.DNS {
	all := []*judge.DNS{l.publicDNS}
	for _, balancer := range l.ours(kindBalancer) {
		for _, frontend := range balancer.frontends {
			for _, link := range l.Blockers(frontend.network) {
				if dns := l.privateDNS[link.Parent]; dns != nil && !slices.Contains(all, dns) {
					all = append(all, dns)
				}
			}
		}
	}
	return all
}

func judgeRecords(l ledger) {
	owners := []string{l.name}
	if cluster := l.living(); cluster != nil && cluster.cluster.dnsOwner != "" {
		owners = append(owners, cluster.cluster.dnsOwner)
	}
	for _, dns := range l.dnsInReach() {
		dns.Rule(owners...)(l.entries)
	}
}

func doubtRecords(l ledger) {
	for _, dns := range l.dnsInReach() {
		dns.Check(l.entries)
	}
}
