package text_test

import (
	"testing"

	"unmoor/inventory"
	"unmoor/ui/text"
)

func cost(partial bool, amounts ...inventory.Money) inventory.Cost {
	return inventory.Cost{Amounts: amounts, Partial: partial}
}

func TestAnUnknownCostIsNeverZeroAndCurrenciesAreNeverAdded(t *testing.T) {
	in := func(currency string, amount float64) inventory.Money {
		return inventory.Money{Amount: amount, Currency: currency}
	}
	for _, c := range []struct {
		cost          inventory.Cost
		cell, monthly string
	}{
		{cost(true), "?", ""},
		{cost(false), "-", ""},
		{cost(false, in("EUR", 0)), "€0", "about €0 a month"},
		{cost(false, in("EUR", 0.001)), "<€0.01", "about <€0.01 a month"},
		{cost(false, in("USD", 7.2)), "$7.20", "about $7.20 a month"},
		{cost(false, in("USD", 9.999)), "$10", "about $10 a month"},
		{cost(false, in("CHF", -1239.6)), "-CHF 1,240", "about -CHF 1,240 a month"},
		{cost(true, in("EUR", 61)), "€61+", "at least €61 a month"},
		{text.Sum(cost(false, in("USD", 20)), cost(false, in("EUR", 30)), cost(false, in("USD", 20))), "€30 and $40", "about €30 and $40 a month"},
	} {
		if cell, monthly := text.Cost(c.cost), text.Monthly(c.cost); cell != c.cell || monthly != c.monthly {
			t.Errorf("%v reads %q and %q, want %q and %q", c.cost, cell, monthly, c.cell, c.monthly)
		}
	}
}
