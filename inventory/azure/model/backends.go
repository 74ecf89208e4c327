package model

import (
	"cmp"
	"net/netip"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// BackendAddress is a pool member that is given only by IP. Private addresses repeat from network to network.
type BackendAddress struct {
	Network inventory.ID
	IP      string
	// name is the node's and pool the cluster's, where the cloud provider added the member.
	name, pool string
}

// instanceSuffix is how many characters a Uniform scale set adds to its prefix for an instance's computer name.
const instanceSuffix = 6

// linkBackends lets the NICs and scale sets behind such members use their load balancer, as those in other pools do.
// No listing has a Uniform instance's address, so that is found by its computer name.
func (g *Graph) linkBackends() {
	if !slices.ContainsFunc(g.All, func(r *Resource) bool { return len(r.Balancer().BackendAddresses) > 0 }) {
		return
	}
	type key struct {
		network inventory.ID
		address string // a NIC's IP, an instance's computer name or a scale set's prefix
	}
	users := map[key][]*Resource{}
	for _, r := range g.All {
		user, addresses := r, r.Addresses
		if r.Is(Instance) {
			user = g.ByID[r.Parent]
		}
		if name := cmp.Or(r.Machine().computerName, r.ScaleSet().computerNamePrefix); name != "" {
			addresses = []string{name}
		}
		for _, subnet := range SubnetsOf(user) {
			for _, address := range addresses {
				k := key{arm.TopLevel(subnet), address}
				users[k] = append(users[k], user)
			}
		}
	}
	for _, balancer := range g.All {
		own := balancer.Balancer()
		for _, a := range own.BackendAddresses {
			found := users[key{a.Network, a.IP}]
			if len(found) == 0 {
				found = g.mayHaveNode(slices.Concat(users[key{a.Network, a.name}], users[key{a.Network, a.name[:max(len(a.name)-instanceSuffix, 0)]}]), a)
			}
			if len(found) == 0 {
				own.UnknownBackends = append(own.UnknownBackends, a)
				balancer.properties = own
			}
			for _, user := range found {
				user.Uses = appendID(slices.Clip(user.Uses), balancer.ID)
			}
		}
	}
}

// mayHaveNode narrows down the scale sets that have a node of a member's name. Two clusters in one network often name their nodes alike.
func (g *Graph) mayHaveNode(sets []*Resource, a BackendAddress) []*Resource {
	sets = slices.Compact(slices.DeleteFunc(sets, func(set *Resource) bool { return !g.makers.MayFillPool(set, a.pool) }))
	if len(sets) < 2 {
		return sets
	}
	return slices.DeleteFunc(sets, func(set *Resource) bool {
		return !slices.ContainsFunc(SubnetsOf(set), func(id inventory.ID) bool { return g.ByID[id] == nil || g.ByID[id].Contains(a.IP) })
	})
}

// SubnetsOf returns the subnets that a NIC or a scale set is in.
func SubnetsOf(r *Resource) []inventory.ID {
	if r == nil || !r.Is(NIC, ScaleSet) {
		return nil
	}
	return lists.Filter(r.Uses, arm.IsSubnet)
}

// Contains reports whether an IP address lies in the range of a subnet or a network.
func (r *Resource) Contains(ip string) bool {
	address, _ := netip.ParseAddr(ip)
	return slices.ContainsFunc(r.Addresses, func(text string) bool {
		prefix, _ := netip.ParsePrefix(text)
		return prefix.Contains(address)
	})
}

// Backends returns the machines and NICs behind a load balancer.
func (g *Graph) Backends(balancer *Resource) []*Resource {
	return slices.DeleteFunc(g.Users(balancer), func(user *Resource) bool { return user.Is(LinkService) })
}

// HasLivingBackends reports whether anything may still answer behind a load balancer.
func (g *Graph) HasLivingBackends(balancer *Resource) bool {
	return len(g.Backends(balancer)) > 0 || slices.ContainsFunc(balancer.Balancer().UnknownBackends, func(a BackendAddress) bool {
		return g.MayAnswer(a, func(*Resource) bool { return false })
	})
}

// MayAnswer reports whether something unknown may have a member's address. That is not so for a node's
// address in a network that is gone, or in a subnet in which everything is accounted for.
func (g *Graph) MayAnswer(a BackendAddress, accounted func(*Resource) bool) bool {
	network := g.ByID[a.Network]
	if byHand := a.name == a.IP || a.name == ""; byHand || network == nil {
		return byHand || !g.IsAbsent(a.Network)
	}
	return slices.ContainsFunc(g.Children(network, Subnet), func(subnet *Resource) bool {
		return subnet.Contains(a.IP) && slices.ContainsFunc(g.Users(subnet), func(r *Resource) bool { return !r.Is(Balancer) && !accounted(r) })
	})
}
