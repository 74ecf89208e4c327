package azuresim

import (
	"maps"
	"slices"
	"strings"

	"unmoor/internal/lists"
)

// Needs returns, for each machine and managed cluster that exists now, all that it would miss.
// A machine needs its disks, its way out and its roles. A managed cluster needs all that it runs and all
// that those need, with both halves of its network's peerings and the DNS records of its addresses.
func (c *Cloud) Needs() map[string][]string {
	c.lock()
	defer c.mu.Unlock()
	needs, records := map[string][]string{}, c.recordsByTarget()
	for _, r := range c.resources {
		next := c.usedBy
		if r.is(TypeAKS, TypeARO) {
			next = func(part *resource) []*resource {
				needed := slices.Concat(c.usedBy(part), c.servingItsAddresses(part, records))
				if isRun := part == r || part.manager != nil || part.container != nil && part.container.manager == r; isRun {
					needed = append(needed, c.takenAlong(part)...)
				}
				return needed
			}
		} else if !r.is(TypeVM, TypeScaleSet) {
			continue
		}
		found, _ := reachable(r, next)
		needs[r.key] = keys(found[1:])
	}
	return needs
}

// usedBy returns what r refers to or runs as, its roles, and a subnet's network.
func (c *Cloud) usedBy(r *resource) (used []*resource) {
	for _, ref := range r.references {
		// A pool of addresses names their network, and works on for its other members without it.
		if target := c.resources[ref.target]; target != nil && (!r.is(TypeLoadBalancer) || !target.is(TypeVnet)) {
			used = append(used, target)
		}
	}
	for id := range child(r.definition, "identity", "userAssignedIdentities") {
		used = append(used, c.find(id))
	}
	if r.is(TypeSubnet) {
		used = append(used, r.container)
	}
	if r.is(TypeIdentity) || r.identity() != nil {
		principal := r.principalID()
		used = append(used, lists.Filter(c.members("", TypeRoleAssignment), func(role *resource) bool { return text(role.properties(), "principalId") == principal })...)
	}
	return used
}

// servingItsAddresses returns what lets others reach r: a network's peerings, or a public address's records.
func (c *Cloud) servingItsAddresses(r *resource, records map[string][]*resource) (serving []*resource) {
	switch {
	case r.is(TypeVnet):
		for _, peering := range c.members(r.key, TypePeering) {
			serving = append(serving, peering, c.otherHalf(peering))
		}
	case r.is(TypePublicIP):
		for _, target := range r.publicNames() {
			serving = append(serving, records[target]...)
		}
	}
	return serving
}

// publicNames returns what a record can say to point at a public IP: its address, and its DNS name or "".
func (r *resource) publicNames() []string {
	return []string{r.ipAddress(), text(child(r.properties(), "dnsSettings"), "fqdn")}
}

// recordsByTarget indexes the public records by those of their values that Azure hands out.
func (c *Cloud) recordsByTarget() map[string][]*resource {
	records := map[string][]*resource{}
	for _, r := range c.resources {
		if !isRecord(r) || !r.container.is(TypePublicZone) {
			continue
		}
		for _, value := range append(items(r.properties(), "ARecords"), child(r.properties(), "CNAMERecord")) {
			if target := text(value, "ipv4Address") + text(value, "cname"); strings.HasPrefix(target, "20.") || strings.HasSuffix(target, ".cloudapp.azure.com") {
				records[target] = append(records[target], r)
			}
		}
	}
	return records
}

// Dangling returns the public DNS records that point at an address, or an address's DNS name, which has been released.
func (c *Cloud) Dangling() []string {
	c.lock()
	defer c.mu.Unlock()
	records := c.recordsByTarget()
	for _, r := range c.resources {
		if r.is(TypePublicIP) {
			for _, target := range r.publicNames() {
				delete(records, target)
			}
		}
	}
	return lists.SortedSet(keys(slices.Concat(slices.Collect(maps.Values(records))...)))
}
