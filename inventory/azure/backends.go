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
	// name is the node's, where the cloud provider added the member.
	name string
}

// instanceSuffix is how many characters a Uniform scale set adds to its prefix for an instance's computer name.
const instanceSuffix = 6

// linkBackends lets the machines behind such members use their load balancer, as those in other pools do.
// No listing has a Uniform instance's address, so that is found by its name.
func (g *graph) linkBackends() {
	if !slices.ContainsFunc(g.resources, func(r *resource) bool { return len(r.backendAddresses) > 0 }) {
		return
	}
	type key struct {
		network       inventory.ID
		kind, address string
	}
	machines := map[key][]*resource{}
	for _, r := range g.resources {
		addresses := r.Addresses
		if r.computerName != "" {
			addresses = []string{r.computerName}
		}
		for _, subnet := range g.subnetsOf(r) {
			for _, address := range addresses {
				k := key{arm.TopLevel(subnet), r.Kind.Name, address}
				machines[k] = append(machines[k], r)
			}
		}
	}
	for _, balancer := range g.resources {
		for _, a := range balancer.backendAddresses {
			found := machines[key{a.network, kindNIC, a.ip}]
			for _, k := range []key{{a.network, kindInstance, a.name}, {a.network, kindScaleSet, a.name[:max(len(a.name)-instanceSuffix, 0)]}} {
				// Two clusters in one network can give their nodes the same names.
				if len(found) == 0 {
					found = machines[k]
				}
				if len(found) > 1 {
					found = slices.DeleteFunc(slices.Clone(found), func(r *resource) bool {
						return !slices.ContainsFunc(g.subnetsOf(r), func(id inventory.ID) bool { return g.byID[id] == nil || g.byID[id].contains(a.ip) })
					})
				}
			}
			if len(found) == 0 {
				balancer.unknownBackends = append(balancer.unknownBackends, a)
			}
			for _, machine := range found {
				machine.Uses = appendID(slices.Clip(machine.Uses), balancer.ID)
			}
		}
	}
}

// subnetsOf returns the subnets that a NIC, a scale set or an instance is in.
func (g *graph) subnetsOf(r *resource) []inventory.ID {
	if r.is(kindInstance) {
		r = g.byID[r.Parent]
	}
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
