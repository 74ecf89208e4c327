package judge

import (
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Target is what a value of a DNS record leads to. Either may be nil.
type Target struct {
	// Address is the reserved IP, and Server the machine or load balancer that answers there.
	Address, Server *inventory.Resource
}

type byResource = map[*inventory.Resource][]*inventory.Resource

// DNS is the DNS records of one reading, by what they point at.
type DNS struct {
	resolve    func(zone inventory.ID, value string) Target
	pointingAt map[*inventory.Resource][]*inventory.Resource
	aliased    map[*inventory.Resource][]*inventory.Resource // the records that an alias names
	byName     map[string][]*inventory.Resource
	byValue    map[string][]*inventory.Resource
	registry
}

// LinkDNS has each record among resources hold the addresses that it points at, and stay with its targets.
// It changes the resources, so call it before their graph is built. A record's Parent must be its zone.
// resolve gets the PlainValue of an IP address or a host name.
func LinkDNS(resources []*inventory.Resource, resolve func(value string) Target) *DNS {
	return LinkZonedDNS(resources, func(_ inventory.ID, value string) Target { return resolve(value) })
}

// LinkZonedDNS is LinkDNS for zones that give a value a meaning of their own, as a network's private zone does.
func LinkZonedDNS(resources []*inventory.Resource, resolve func(zone inventory.ID, value string) Target) *DNS {
	type byText = map[string][]*inventory.Resource
	d := &DNS{resolve, byResource{}, byResource{}, byText{}, byText{}, newRegistry(resources)}
	pointers := lists.Filter(resources, IsPointer)
	for _, r := range pointers {
		d.linkTargets(r)
	}
	for _, alias := range lists.Filter(pointers, isAlias) {
		d.linkAlias(alias)
	}
	return d
}

// IsPointer reports whether r is a DNS record that leads to an address.
func IsPointer(r *inventory.Resource) bool {
	return r.DNS != nil && slices.Contains([]string{"A", "AAAA", "CNAME", "ALIAS"}, r.DNS.Type)
}

// PlainValue spells a record's value in lower case and without the final dot.
func PlainValue(value string) string { return strings.TrimSuffix(strings.ToLower(value), ".") }

// linkTargets puts the reference on the address's side, since a restore of the record does not need the address.
func (d *DNS) linkTargets(record *inventory.Resource) {
	d.byName[record.DNS.Name] = append(d.byName[record.DNS.Name], record)
	for _, value := range record.DNS.Values {
		d.byValue[value] = append(d.byValue[value], record)
		t := d.resolveIn(record.Parent, value)
		if t.Address != nil {
			t.Address.UsedBy = append(slices.Clip(t.Address.UsedBy), record.ID)
		}
		for _, target := range []*inventory.Resource{t.Address, t.Server} {
			if target != nil {
				d.pointingAt[target] = append(d.pointingAt[target], record)
				record.StaysWith = append(slices.Clip(record.StaysWith), target.ID)
			}
		}
	}
}

// Resolve returns what a public record's value leads to.
func (d *DNS) Resolve(value string) Target { return d.resolveIn("", value) }

func (d *DNS) resolveIn(zone inventory.ID, value string) Target {
	return d.resolve(zone, PlainValue(value))
}

// Named returns the pointers that have a fully qualified name, from every zone.
func (d *DNS) Named(name string) []*inventory.Resource { return d.byName[strings.ToLower(name)] }

// WithValue returns the pointers that have a value, whether or not that leads anywhere.
func (d *DNS) WithValue(value string) []*inventory.Resource { return d.byValue[value] }

// PointingAt returns the records that lead to an address, a machine or a load balancer.
func (d *DNS) PointingAt(target *inventory.Resource) []*inventory.Resource {
	return d.pointingAt[target]
}

// Verdict says how surely all of a record's values lead to the cluster.
func (d *DNS) Verdict(l *Ledger, record *inventory.Resource) inventory.Verdict {
	if len(record.DNS.Values) == 0 {
		return inventory.Foreign
	}
	if named := d.aliased[record]; len(named) > 0 {
		return d.leastVerdict(l, named)
	}
	verdict := inventory.Owned
	for _, value := range record.DNS.Values {
		t := d.resolveIn(record.Parent, value)
		verdict = min(verdict, max(l.Verdict(t.Address), l.Verdict(t.Server)))
	}
	return verdict
}

// Rule makes a record that points only at the cluster likely, together with its owner record.
// Both are owned if that gives one of ownerIDs, which are the names that external-dns may have for the cluster.
func (d *DNS) Rule(ownerIDs ...string) Rule {
	namesCluster := func(ownerRecord *inventory.Resource) bool { return slices.Contains(ownerIDs, ownerIDOf(ownerRecord)) }
	return func(l *Ledger) {
		for _, r := range l.Ours() {
			for _, record := range d.pointingAt[r] {
				named := slices.ContainsFunc(d.ownerRecords[record], namesCluster)
				if d.Verdict(l, record).Deletable() && (named || !d.pointsAtBorrowed(l, record)) {
					l.Raise(record, inventory.Likely, "it points only at the cluster's addresses, but anyone can write such a record")
				}
			}
			d.judgeOwnerRecords(l, r, namesCluster)
			d.mentionByPrivateAddress(l, r)
		}
		for _, id := range ownerIDs {
			d.mention(l, id)
		}
	}
}

// pointsAtBorrowed reports whether the record has an address that the user brought, and so keeps.
func (d *DNS) pointsAtBorrowed(l *Ledger, record *inventory.Resource) bool {
	return slices.ContainsFunc(record.DNS.Values, func(value string) bool {
		address := d.resolveIn(record.Parent, value).Address
		return address != nil && !l.Verdict(address).Deletable()
	})
}

// Check demotes an owned record that now leads to a stranger, and an owner record that is surer
// than what it claims, whatever was remembered: a successor of the same name writes the very same text.
func (d *DNS) Check(l *Ledger) {
	for _, r := range l.Ours() {
		for _, record := range d.claimed[r] {
			if !l.Owned(record) {
				l.Limit(r, inventory.Likely, "external-dns names the cluster as its owner, but the address under "+record.DNS.Name+" may be its successor's")
			}
		}
		if !IsPointer(r) {
			continue
		}
		if slices.ContainsFunc(d.aliased[r], func(named *inventory.Resource) bool { return !l.Owned(named) }) {
			l.Limit(r, inventory.Likely, "it points at "+PlainValue(r.DNS.Values[0])+", which is not proven to be the cluster's")
		}
		for _, value := range r.DNS.Values {
			if server := d.resolveIn(r.Parent, value).Server; server != nil && !l.Verdict(server).Deletable() {
				l.Limit(r, inventory.Likely, "it was the cluster's, but its address now leads to "+server.String())
			}
		}
	}
}
