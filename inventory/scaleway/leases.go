package scaleway

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	ipam "github.com/scaleway/scaleway-sdk-go/api/ipam/v1"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

// lease is a private address in IPAM.
type lease struct {
	network inventory.ID
	address netip.Addr
	holder  inventory.ID // for a server, its NIC; empty for a reservation
	// listable says that a listing of the holder's project would show it.
	listable bool
}

func readLease(ip *ipam.IP, network inventory.ID) *resource {
	holder, address := optional.Value(ip.Resource), addressText(ip.Address.IP)
	name := "reserved address " + address
	if holder.ID != "" {
		name = cmp.Or(optional.Value(holder.Name), holder.ID) + " (" + holder.Type.String() + ")"
	}
	o := newResource(ip, ip.ID, name, ip.ProjectID, nil, ip.CreatedAt)
	listable := holder.Type == ipam.ResourceTypeInstancePrivateNic || holder.Type == ipam.ResourceTypeLBServer || holder.Type == ipam.ResourceTypeVpcGatewayNetwork
	o.lease = &lease{network, addressOf(address), idOf(holder.ID), listable}
	// IPAM does not say whether another project's machine has a public address.
	o.isolated = holder.Type == ipam.ResourceTypeInstancePrivateNic || holder.Type == ipam.ResourceTypeK8sNode
	return o
}

// leasesOf returns the listings that say who is in a private network, or behind a load balancer's private backends.
func leasesOf(o *resource) []listing {
	if o.kind == privateNetwork {
		return leasesIn(o.Location, []inventory.ID{o.ID})
	}
	return leasesIn(o.Location, o.networks)
}

func leasesIn(region string, networks []inventory.ID) []listing {
	return lists.Map(networks, func(id inventory.ID) listing { return listing{occupant, region, id} })
}

// linkLeases finds the holder of each private address, and adds any that no listing showed.
func (p *reading) linkLeases(leases []*resource) {
	byPort := map[inventory.ID]*resource{}
	for _, o := range p.all {
		for _, port := range o.ports {
			byPort[port] = o
		}
	}
	for _, o := range leases {
		l, inProject := o.lease, o.project == p.account.ID
		holder := cmp.Or(byPort[o.ID], byPort[l.holder], p.byID[cmp.Or(l.holder, o.ID)])
		switch {
		case holder != nil && inProject && o.wasBookedFor(holder):
			booked := p.addReservation(o)
			booked.Uses, holder.Uses = append(booked.Uses, l.network), append(holder.Uses, booked.ID)
		case holder != nil:
		case l.listable && inProject:
			if network := p.byID[l.network]; network != nil {
				network.MarkBusy(o.Name + " has not given its address back yet")
				// Only a memory can say that it was booked. If one does, the network waits for its delete.
				network.StaysWith = append(slices.Clip(network.StaysWith), p.addReservation(o).ID)
			}
			continue
		case l.holder == "" && inProject:
			holder = p.addReservation(o)
		default:
			holder = o.clone()
			holder.ID = cmp.Or(l.holder, o.ID)
			holder.Ref, holder.Incarnation = string(holder.ID), string(holder.ID)
			p.add(holder)
		}
		holder.Uses = append(holder.Uses, l.network)
		if holder.kind == occupant {
			holder.networks = append(slices.Clip(holder.networks), l.network)
		}
		if holder.kind == loadBalancer {
			holder.Addresses = append(slices.Clip(holder.Addresses), l.address.String())
		}
		if l.holder != "" { // nothing answers at a mere reservation
			p.endpoints[p.endpointOf(l.network, l.address)] = holder
		}
	}
}

// addReservation adds a lease as a resource in its own right, unless it is there already.
func (p *reading) addReservation(lease *resource) *resource {
	if p.byID[lease.ID] == nil {
		o := readPrivateIP(lease.source.(*ipam.IP))
		o.complete(listing{kind: privateIP, place: lease.Place})
		p.add(o)
	}
	return p.byID[lease.ID]
}

// bookingLead is how much older than its attachment an address must be to count as booked. IPAM may date its own a little early.
const bookingLead = 5 * time.Second

// wasBookedFor reports whether someone reserved a lease before a load balancer or gateway got it, so that it outlives that.
// IPAM has no field for this, but a lease that it makes by itself has no tags, and comes with the attachment.
func (o *resource) wasBookedFor(holder *resource) bool {
	before := func(t time.Time) bool { return !o.Created.IsZero() && o.Created.Before(t) }
	tagged := len(o.source.(*ipam.IP).Tags) > 0
	switch holder.kind {
	case loadBalancer:
		return tagged || before(holder.Created) || before(holder.joined[o.ID].Add(-bookingLead))
	case gatewayNetwork:
		return tagged || before(holder.Created.Add(-bookingLead))
	}
	return false
}
