package scaleway

import (
	"slices"

	"unmoor/inventory"
)

// witnesses returns the listings that could show something that holds o, or that its delete would affect.
func witnesses(o *object) (listings []listing) {
	for _, k := range []*kind{o.kind.holder, containers[o.kind]} {
		if k == dnsZone {
			listings = append(listings, listing{kind: k})
		} else if k != nil {
			listings = append(listings, listing{kind: k, place: o.Place})
		}
	}
	switch {
	case o.kind == loadBalancer:
		return append(listings, leasesOf(o)...)
	case o.kind == privateNetwork:
		return slices.Concat(leasesOf(o), server.listings(o.Location), loadBalancer.listings(o.Location), gatewayNetwork.listings(o.Location))
	case o.kind == server && len(o.local) == 0: // only the volumes can say that they are its
		return []listing{{kind: volume, place: o.Place}}
	}
	return listings
}

// markUnknown holds whatever a listing that was not read could have held.
func (j *judgement) markUnknown(gaps []inventory.Gap) {
	if len(gaps) == 0 {
		return
	}
	for _, o := range j.ours(kinds...) {
		needed := collect(slices.Concat(witnesses(o), j.alsoNeeded(o)), listing.name)
		i := slices.IndexFunc(gaps, func(gap inventory.Gap) bool {
			isDNS := gap.Kind == &dnsZone.Kind || gap.Kind == &dnsRecord.Kind
			return slices.Contains(needed, gap.Listing) || isDNS && j.mayHaveRecord(o) || j.hidesService(gap, o)
		})
		if i >= 0 && o.Obstacle == nil {
			o.Obstacle = inventory.Unknown(gaps[i].String())
		}
	}
}

// hidesService reports whether o is a server that could be the backend of a Service's load balancer
// without the scan showing it. Nothing else ties the two together. Skipping the kind gives that up.
func (j *judgement) hidesService(gap inventory.Gap, o *object) bool {
	if gap.Err == nil || o.kind != server {
		return false
	}
	if gap.Kind == &loadBalancer.Kind { // the controller may use any zone of the region
		return regionOf(gap.Place) == o.Location
	}
	network := inventory.ID(gap.Key)
	return gap.Kind == &occupant.Kind && slices.Contains(o.networks, network) && slices.ContainsFunc(j.byKind[loadBalancer], func(balancer *object) bool {
		return balancer.hasTag(controllerTag) && slices.Contains(balancer.networks, network)
	})
}

var frontAddresses = map[*kind]*kind{loadBalancer: lbIP, gateway: gatewayIP}

// alsoNeeded returns the listings that a verdict needs, but that a fresh check can do without.
func (j *judgement) alsoNeeded(o *object) (listings []listing) {
	// Once the server is gone, nothing would tie a volume that was never recorded to the cluster.
	for id, local := range o.local {
		if j.byID[id] == nil && local {
			listings = append(listings, listing{kind: volume, place: o.Place})
		} else if j.byID[id] == nil {
			listings = append(listings, listing{kind: blockVolume, place: o.Place})
		}
	}
	// The same goes for the address of a load balancer or a gateway, which has no mark either.
	if address := frontAddresses[o.kind]; address != nil {
		listings = append(listings, listing{kind: address, place: o.Place})
	}
	if o.strays > 0 {
		listings = append(listings, server.listings("")...)
	}
	return listings
}

// mayHaveRecord reports whether o is an IP that the installer points DNS records at.
func (j *judgement) mayHaveRecord(o *object) bool {
	return j.owner.writesDNS("") && (o.kind == lbIP && o.Workload == "" || o.kind == serverIP && o.Role == inventory.RoleControlPlane)
}
