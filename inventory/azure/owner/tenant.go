package owner

import (
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// Names and marks are unique within a subscription at best. So in another one, only a reference can make something the cluster's.

// isBeyondClaim reports whether a resource lies in another subscription, and is not of a kind that ties that to a cluster.
func isBeyondClaim(r *model.Resource) bool {
	return r.Account.IsSet() && !r.Is(model.Peering, model.ZoneLink, model.PublicDNSRecord, model.PrivateDNSRecord, model.Assignment)
}

// marksCount reports whether a resource's tags can speak of the account's clusters: it lies there, or links a network that does.
func (x *Index) marksCount(r *model.Resource) bool {
	return !r.Account.IsSet() || r.Is(model.ZoneLink) && arm.Within(r.LinkedNetwork(), arm.ID("/subscriptions/"+x.account.ID))
}

// HoldWhereShutOut holds what the gaps bear on in their own subscriptions. Those that the credentials may not read hold nothing at home.
func (l Ledger) HoldWhereShutOut(gaps []inventory.Gap) {
	judge.HoldForGaps(gaps, func(_ *judge.Ledger, r *inventory.Resource, gap inventory.Gap) judge.Bearing {
		if r.Account != gap.Account {
			return judge.Unrelated
		}
		return l.bearing(l.Of(r), gap)
	})(l.entries)
}

// Recorded returns what earlier runs attributed to the cluster, and did not delete.
func (l Ledger) Recorded() (ids []inventory.ID) {
	for _, m := range l.memory {
		if !m.Gone {
			ids = append(ids, m.Resource.ID)
		}
	}
	return ids
}

// ReleasedAddresses returns the public addresses that earlier runs gave back.
func ReleasedAddresses(memory []inventory.Remembered) (addresses []string) {
	for _, m := range memory {
		if m.Gone && m.Resource.Kind.Name == model.Address {
			addresses = append(addresses, m.Resource.Addresses...)
		}
	}
	return addresses
}

// adviseOnDanglingRecords names the records that the run which released their address could not see.
// They are not the cluster's to delete, since anyone may have that address by now.
func adviseOnDanglingRecords(l Ledger) (advice []inventory.Advice) {
	for _, address := range lists.SortedSet(ReleasedAddresses(l.memory)) {
		if l.PublicDNS.Resolve(address).Address != nil {
			continue
		}
		for _, record := range l.PublicDNS.WithValue(address) {
			if record.Account.IsSet() && !l.entries.Verdict(record).Deletable() {
				advice = append(advice, inventory.Advice{
					When: inventory.BeforeDeleting, NamesLeftover: true,
					Text: "The " + record.String() + " " + record.Account.Where() + " points at " + address + ", which an earlier run released. Whoever gets that address gets the name, so remove the record",
				})
			}
		}
	}
	return advice
}
