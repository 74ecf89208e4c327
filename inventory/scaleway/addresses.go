package scaleway

import (
	"cmp"
	"net/netip"
	"strings"

	ipam "github.com/scaleway/scaleway-sdk-go/api/ipam/v1"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// linkLeases finds the holder of each private address, and adds any that no listing showed.
func (p *reading) linkLeases(leases []*resource) map[endpoint]*resource {
	byPort := map[inventory.ID]*resource{}
	for _, o := range p.all {
		for _, port := range o.ports {
			byPort[port] = o
		}
	}
	endpoints := map[endpoint]*resource{}
	for _, o := range leases {
		l, inProject := o.lease, o.project == p.account.ID
		holder := cmp.Or(byPort[o.ID], byPort[l.holder], p.byID[cmp.Or(l.holder, o.ID)])
		switch {
		case holder != nil:
		case l.listable && inProject:
			if network := p.byID[l.network]; network != nil {
				network.Busy = o.Name + " has not given its address back yet"
			}
			continue
		case l.holder == "" && inProject:
			holder = readPrivateIP(o.source.(*ipam.IP))
			holder.complete(listing{kind: privateIP, place: o.Place})
			p.add(holder)
		default:
			holder = o.clone()
			holder.ID = cmp.Or(l.holder, o.ID)
			holder.Ref, holder.Incarnation = string(holder.ID), string(holder.ID)
			p.add(holder)
		}
		holder.Uses = append(holder.Uses, l.network)
		if l.holder != "" { // nothing answers at a mere reservation
			endpoints[l.endpoint] = holder
		}
	}
	return endpoints
}

// linkBackends has each machine use the load balancer that sends it traffic, never the reverse.
func (p *reading) linkBackends(balancer *resource, endpoints map[endpoint]*resource) {
	for _, address := range balancer.backends {
		backend := p.answering[address]
		for _, network := range balancer.networks {
			backend = cmp.Or(endpoints[endpoint{network, address}], backend)
		}
		if backend == nil {
			balancer.unknownBackends++
		} else if backend != balancer {
			balancer.UsedBy = append(balancer.UsedBy, backend.ID)
		}
	}
}

const hostSuffix = ".scw.cloud"

// addressIn returns the address that a record's value is or, as a load balancer's host name, spells.
func addressIn(value string) netip.Addr {
	if label, rest, _ := strings.Cut(strings.TrimSuffix(value, "."), "."); strings.HasSuffix(rest, hostSuffix) {
		value = strings.ReplaceAll(label, "-", ".")
	}
	return addressOf(value)
}

// target returns what a DNS record's value leads to. The host names of servers and managed clusters have their IDs in them.
func (p *reading) target(value string) judge.Target {
	address := addressIn(value)
	ip, answering := p.reserving[address], p.answering[address]
	if address.Is6() { // a server's flexible IPv6 is a whole /64
		ip = cmp.Or(ip, p.reserving[netip.PrefixFrom(address, 64).Masked().Addr()])
	}
	if host, ok := strings.CutSuffix(value, hostSuffix); ok {
		for label := range strings.SplitSeq(host, ".") {
			answering = cmp.Or(answering, p.byID[inventory.ID(label)])
		}
	}
	return judge.Target{Address: ip.public(), Server: answering.public()}
}

// public returns the part of a resource that other packages know. That of nil is nil.
func (o *resource) public() *inventory.Resource {
	if o == nil {
		return nil
	}
	return &o.Resource
}
