package azure

import (
	"net/netip"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// backendAddress is a pool member that is given only by IP. Private addresses repeat from network to network.
type backendAddress struct {
	network inventory.ID
	ip      string
	// name is the node's and pool the cluster's, where the cloud provider added the member.
	name, pool string
}

// instanceSuffix is how many characters a Uniform scale set adds to its prefix for an instance's computer name.
const instanceSuffix = 6

// linkBackends lets the NICs and scale sets behind such members use their load balancer, as those in other pools do.
// No listing has a Uniform instance's address, so that is found by its computer name.
func (g *graph) linkBackends() {
	if !slices.ContainsFunc(g.resources, func(r *resource) bool { return len(r.backendAddresses) > 0 }) {
		return
	}
	type key struct {
		network inventory.ID
		address string // a NIC's IP, an instance's computer name or a scale set's prefix
	}
	users := map[key][]*resource{}
	for _, r := range g.resources {
		user, addresses := r, r.Addresses
		if r.is(kindInstance) {
			user = g.byID[r.Parent]
		}
		if r.computerName != "" {
			addresses = []string{r.computerName}
		}
		for _, subnet := range subnetsOf(user) {
			for _, address := range addresses {
				k := key{arm.TopLevel(subnet), address}
				users[k] = append(users[k], user)
			}
		}
	}
	for _, balancer := range g.resources {
		for _, a := range balancer.backendAddresses {
			found := users[key{a.network, a.ip}]
			if len(found) == 0 {
				found = g.mayHaveNode(slices.Concat(users[key{a.network, a.name}], users[key{a.network, a.name[:max(len(a.name)-instanceSuffix, 0)]}]), a)
			}
			if len(found) == 0 {
				balancer.unknownBackends = append(balancer.unknownBackends, a)
			}
			for _, user := range found {
				user.Uses = appendID(slices.Clip(user.Uses), balancer.ID)
			}
		}
	}
}

// mayHaveNode narrows down the scale sets that have a node of a member's name. Two clusters in one network often name their nodes alike.
func (g *graph) mayHaveNode(sets []*resource, a backendAddress) []*resource {
	sets = slices.Compact(slices.DeleteFunc(sets, func(set *resource) bool {
		named := func(m mark) bool { return oneOf(a.pool, m.name, m.name+"-IPv6") }
		return len(set.marks) > 0 && !oneOf(a.pool, defaultClusterName, defaultClusterName+"-IPv6") && !slices.ContainsFunc(set.marks, named)
	}))
	if len(sets) < 2 {
		return sets
	}
	return slices.DeleteFunc(sets, func(set *resource) bool {
		return !slices.ContainsFunc(subnetsOf(set), func(id inventory.ID) bool { return g.byID[id] == nil || g.byID[id].contains(a.ip) })
	})
}

// subnetsOf returns the subnets that a NIC or a scale set is in.
func subnetsOf(r *resource) []inventory.ID {
	if r == nil || !r.is(kindNIC, kindScaleSet) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Uses), func(id inventory.ID) bool { return !strings.Contains(string(id), "/subnets/") })
}

// contains reports whether an IP address lies in a subnet's range.
func (r *resource) contains(ip string) bool {
	address, _ := netip.ParseAddr(ip)
	return slices.ContainsFunc(r.Addresses, func(text string) bool {
		prefix, _ := netip.ParsePrefix(text)
		return prefix.Contains(address)
	})
}

// backends returns the machines and NICs behind a load balancer.
func (g *graph) backends(balancer *resource) []*resource {
	return slices.DeleteFunc(g.users(balancer), func(user *resource) bool { return user.is(kindLinkService) })
}

func (g *graph) hasLivingBackends(balancer *resource) bool {
	return len(g.backends(balancer)) > 0 || slices.ContainsFunc(balancer.unknownBackends, func(a backendAddress) bool {
		return g.mayAnswer(a, func(*resource) bool { return false })
	})
}

// mayAnswer reports whether something unknown may have a member's address. That is not so for a node's
// address in a network that is gone, or in a subnet in which everything is accounted for.
func (g *graph) mayAnswer(a backendAddress, accounted func(*resource) bool) bool {
	network := g.byID[a.network]
	if byHand := a.name == a.ip || a.name == ""; byHand || network == nil {
		return byHand || !g.isAbsent(a.network)
	}
	return slices.ContainsFunc(g.children(network, kindSubnet), func(subnet *resource) bool {
		return subnet.contains(a.ip) && slices.ContainsFunc(g.users(subnet), func(r *resource) bool { return !r.is(kindBalancer) && !accounted(r) })
	})
}

// holdForUnknownBackends keeps a load balancer that may serve a stranger by IP. Azure would delete it regardless.
func holdForUnknownBackends(l ledger) {
	for _, balancer := range l.ours(kindBalancer) {
		if balancer.byController && l.owned(balancer) {
			continue // its backends are what proved that, even if they have gone since
		}
		if i := slices.IndexFunc(balancer.unknownBackends, func(a backendAddress) bool { return l.mayAnswer(a, l.deletable) }); i >= 0 {
			l.entries.Hold(balancer.plain(), &inventory.Obstacle{
				Cause: inventory.InUse, Detail: "its backend " + balancer.unknownBackends[i].ip + " is no machine of the cluster's", Remedy: "take that address out of its pool",
			})
		}
	}
}
