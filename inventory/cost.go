package inventory

import (
	"slices"
	"strings"
	"time"
)

// Money is an amount for a month.
type Money struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency"`
}

// CostBasis says what kind of figures an account's costs are.
type CostBasis string

// The bases of costs.
const (
	Billed    CostBasis = "billed"
	ListPrice CostBasis = "list price"
)

// Charge is something that a resource is paid for.
type Charge struct {
	Key      string // of its rate
	Quantity float64
	// Optional says that such a resource is usually free, so a missing rate is no gap in a total.
	Optional bool
}

// Rate is what one unit costs.
type Rate struct {
	Money
	// MachineIn is set for what a machine or its OS disk was billed, and is the group that it is or was in. The rate's key is then its ID.
	MachineIn ID `json:"machineIn,omitempty"`
}

// Costs are an account's rates. They are plain data, so that they can be cached. A nil *Costs knows none.
type Costs struct {
	Basis CostBasis       `json:"basis"`
	At    time.Time       `json:"at"`
	Rates map[string]Rate `json:"rates"`
}

// Cost is a total. Currencies are never added up.
type Cost struct {
	// Amounts has one entry for each currency, sorted. It is empty if nothing is known or nothing is charged.
	Amounts []Money
	// Partial says that something that is charged has no figure.
	Partial bool
	// PastMachines says that it includes machines that are gone, which no plan counts.
	PastMachines bool
}

// Plus returns the sum of two totals.
func (c Cost) Plus(other Cost) Cost {
	c.Amounts, c.Partial = slices.Clone(c.Amounts), c.Partial || other.Partial
	c.PastMachines = c.PastMachines || other.PastMachines
	for _, money := range other.Amounts {
		c.add(money)
	}
	return c
}

func (c *Cost) add(money Money) {
	i, found := slices.BinarySearchFunc(c.Amounts, money, func(a, b Money) int { return strings.Compare(a.Currency, b.Currency) })
	if found {
		c.Amounts[i].Amount += money.Amount
	} else {
		c.Amounts = slices.Insert(c.Amounts, i, money)
	}
}

// Of returns what the resources cost together.
func (c *Costs) Of(resources ...*Resource) (total Cost) {
	if c == nil {
		return Cost{Partial: true}
	}
	for _, r := range resources {
		for _, charge := range r.Charges {
			if rate, known := c.Rates[charge.Key]; known {
				total.add(Money{rate.Amount * charge.Quantity, rate.Currency})
			} else if !charge.Optional {
				total.Partial = true
			}
		}
	}
	return total
}

// OfClusters returns what each cluster costs, with the machines that have come and gone in its own groups.
// Those do not count for a cluster that has no machine left, since none will come again.
func (c *Costs) OfClusters(snapshots ...*Snapshot) []Cost {
	totals, unclaimed := make([]Cost, len(snapshots)), c.unclaimedMachines(snapshots)
	for i, s := range snapshots {
		ours := s.Deletable()
		totals[i] = c.Of(ours...)
		if !slices.ContainsFunc(ours, (*Resource).Computes) {
			continue
		}
		unlisted := map[ID]int{} // by group; the bill has an OS disk for each
		for _, r := range ours {
			unlisted[r.Parent] += r.UnlistedMachines
		}
		for _, group := range s.Resources() {
			rates := unclaimed[group.ID]
			if group.Verdict != Owned {
				// Nothing tells the disks of its unlisted machines from a neighbour's.
				totals[i].Partial = totals[i].Partial || len(rates) > 0 && unlisted[group.ID] > 0
				continue
			}
			for _, rate := range rates {
				totals[i].add(rate.Money)
			}
			totals[i].PastMachines = totals[i].PastMachines || len(rates) > unlisted[group.ID]
			delete(unclaimed, group.ID) // two clusters may own one group
		}
	}
	return totals
}

// unclaimedMachines returns, by group, the rates of the machines and OS disks that none of the clusters' resources accounts for.
func (c *Costs) unclaimedMachines(snapshots []*Snapshot) map[ID][]Rate {
	if c == nil {
		return nil
	}
	claimed := map[string]bool{}
	for _, s := range snapshots {
		for _, r := range s.Resources() {
			claimed[string(r.ID)] = true
			for _, charge := range r.Charges {
				claimed[charge.Key] = true
			}
		}
	}
	byGroup := map[ID][]Rate{}
	for key, rate := range c.Rates {
		if rate.MachineIn != "" && !claimed[key] {
			byGroup[rate.MachineIn] = append(byGroup[rate.MachineIn], rate)
		}
	}
	return byGroup
}
