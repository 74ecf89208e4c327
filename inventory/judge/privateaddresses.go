package judge

import (
	"net/netip"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// isPrivateOutOfPlace reports whether a record has only private addresses to which its zone gives no
// meaning. external-dns writes those into a public zone for an internal load balancer.
func (d *DNS) isPrivateOutOfPlace(record *inventory.Resource) bool {
	return IsPointer(record) && len(record.DNS.Values) > 0 && !slices.ContainsFunc(record.DNS.Values, func(value string) bool {
		return !isPrivate(value) || d.resolveIn(record.Parent, value) != (Target{})
	})
}

// judgeByPrivateAddress is for such a record whose owner record names the cluster.
func (d *DNS) judgeByPrivateAddress(l *Ledger, record *inventory.Resource, holders func() map[string]*inventory.Resource) {
	if !d.isPrivateOutOfPlace(record) || slices.ContainsFunc(record.DNS.Values, func(value string) bool { return holders()[value] == nil }) {
		return
	}
	holder := holders()[record.DNS.Values[0]]
	l.Raise(record, inventory.Likely, "external-dns names the cluster as its owner, and it has the private address of "+holder.String()+", but another network may use that address too")
	l.Describe(record, Description{Follows: holder.ID})
}

// mentionByPrivateAddress names the owner records of such records that have an address of holder's, whoever they give as the owner.
// Private addresses repeat, so that proves nothing. If several installations publish one, it does not even suggest anything.
func (d *DNS) mentionByPrivateAddress(l *Ledger, holder *inventory.Resource) {
	for _, address := range holder.Addresses {
		if holder.DNS != nil || len(d.byValue[address]) == 0 {
			continue
		}
		var ownerRecords []*inventory.Resource
		for _, record := range lists.Filter(d.byValue[address], d.isPrivateOutOfPlace) {
			ownerRecords = append(ownerRecords, d.ownerRecords[record]...)
		}
		if len(lists.SortedSet(lists.Map(ownerRecords, ownerIDOf))) != 1 {
			continue
		}
		for _, r := range ownerRecords {
			l.Raise(r, inventory.Shared, "it is for "+d.claimed[r][0].DNS.Name+", which has the private address of "+holder.String()+", but another network may use that address too")
		}
	}
}

// privateHolders returns what the cluster has at each private address.
func privateHolders(l *Ledger) map[string]*inventory.Resource {
	holders := map[string]*inventory.Resource{}
	for _, r := range l.Ours() {
		for _, address := range r.Addresses {
			if r.DNS == nil && holders[address] == nil && isPrivate(address) {
				holders[address] = r
			}
		}
	}
	return holders
}

func isPrivate(value string) bool {
	address, err := netip.ParseAddr(value)
	return err == nil && address.IsPrivate()
}
