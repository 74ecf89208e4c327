package cli

import (
	"cmp"

	"unmoor/inventory"
	"unmoor/ui/text"
)

// costFooter gives the total of a listing, and each account's if there are several. It is empty without a figure.
func costFooter(accounts []inventory.Account, costs []inventory.Cost, prices text.Prices) (lines []string) {
	var distinct []inventory.Account
	totals := map[string]inventory.Cost{}
	for i, account := range accounts {
		total, seen := totals[account.Key()]
		totals[account.Key()] = total.Plus(costs[i])
		if !seen {
			distinct = append(distinct, account)
		}
	}
	total := text.Monthly(text.Sum(costs...))
	switch {
	case total == "":
		return nil
	case len(distinct) == 1:
		return []string{"Total: " + total + ", " + prices.Basis(distinct...)}
	}
	for _, account := range distinct {
		lines = append(lines, text.Account(account)+": "+cmp.Or(text.MonthlyOn(totals[account.Key()], prices.Basis(account)), "unknown"))
	}
	return append(lines, "Total: "+total)
}
