package text

import (
	"slices"
	"strings"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Prices holds the rates of the accounts for which they are known, by Account.Key. Nil knows none.
type Prices map[string]*inventory.Costs

// CachedPrices returns the rates that the engine has for the accounts. It waits for no cloud.
func CachedPrices(engine *deleter.Engine, accounts ...inventory.Account) Prices {
	prices := Prices{}
	for _, account := range accounts {
		if _, asked := prices[account.Key()]; !asked {
			prices[account.Key()] = engine.CachedCosts(account)
		}
	}
	return prices
}

// In returns an account's rates, which are nil if they are unknown.
func (p Prices) In(account inventory.Account) *inventory.Costs { return p[account.Key()] }

// For returns the rates of a plan's account.
func (p Prices) For(one *plan.Plan) *inventory.Costs { return p.In(one.Snapshot.Cluster.Account) }

// Basis says what kinds of figures the rates are, such as "as billed", or "azure as billed, scaleway at list prices".
func (p Prices) Basis(accounts ...inventory.Account) string {
	var bases, byProvider []string
	for _, account := range accounts {
		basis := Basis(p.In(account))
		if named := string(account.Provider) + " " + basis; basis != "" && !slices.Contains(byProvider, named) {
			bases, byProvider = append(bases, basis), append(byProvider, named)
		}
	}
	if len(bases) == 1 {
		return bases[0]
	}
	slices.Sort(byProvider)
	return strings.Join(byProvider, ", ")
}

// OfRows returns what each cluster costs. The cost of one that is not counted yet is unknown.
func (p Prices) OfRows(rows []inventory.Summary) []inventory.Cost {
	totals := make([]inventory.Cost, len(rows))
	positions, snapshots := map[string][]int{}, map[string][]*inventory.Snapshot{}
	for i, row := range rows {
		totals[i].Partial = true
		if row.Counted() {
			key := row.Cluster.Account.Key()
			positions[key], snapshots[key] = append(positions[key], i), append(snapshots[key], row.Snapshot)
		}
	}
	for key, inAccount := range snapshots {
		for i, total := range p[key].OfClusters(inAccount...) {
			totals[positions[key][i]] = total
		}
	}
	return totals
}
