package text

import (
	"math"
	"strconv"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// signs has only the currencies whose sign nobody mistakes. Any other is written with its code.
var signs = map[string]string{"EUR": "€", "USD": "$", "GBP": "£"}

// Money gives an amount such as "€1,240", "$7.20" or "CHF 61". Only zero is shown as zero.
func Money(m inventory.Money) string {
	sign, known := signs[m.Currency]
	if !known {
		sign = Safe(m.Currency) + " "
	}
	switch {
	case m.Amount < 0:
		return "-" + Money(inventory.Money{Amount: -m.Amount, Currency: m.Currency})
	case m.Amount == 0 || m.Amount >= 9.995:
		return sign + Number(int(math.Round(m.Amount)))
	case m.Amount < 0.005:
		return "<" + sign + "0.01"
	}
	return sign + strconv.FormatFloat(m.Amount, 'f', 2, 64)
}

func amounts(c inventory.Cost) string { return strings.Join(lists.Map(c.Amounts, Money), " and ") }

// Cost fits a total into a table's cell: "€61", "€61+" if a part has no figure,
// "?" if nothing has one, and "-" if nothing is charged.
func Cost(c inventory.Cost) string {
	switch {
	case len(c.Amounts) > 0:
		return amounts(c) + when(c.Partial, "+")
	case c.Partial:
		return "?"
	}
	return "-"
}

// Monthly gives a total for a sentence: "about €540 a month", or "at least €540 a month" if it is partial.
// It is empty if there is no figure.
func Monthly(c inventory.Cost) string {
	switch {
	case len(c.Amounts) == 0:
		return ""
	case c.Partial:
		return "at least " + amounts(c) + " a month"
	}
	return "about " + amounts(c) + " a month"
}

// MonthlyOn is Monthly with the figure's basis, as in "about €540 a month, as billed".
func MonthlyOn(c inventory.Cost, basis string) string {
	return when(len(c.Amounts) > 0, join(", ", Monthly(c), basis))
}

// ClusterCost is MonthlyOn for one cluster. It says if the figure has more in it than a plan would save.
func ClusterCost(c inventory.Cost, basis string) string {
	return join(", ", MonthlyOn(c, basis), when(c.PastMachines, "with past machines"))
}

// Basis says what kind of figures an account's costs are, such as "as billed". It is empty for nil.
func Basis(costs *inventory.Costs) string {
	switch {
	case costs == nil:
		return ""
	case costs.Basis == inventory.Billed:
		return "as billed"
	}
	return "at list prices"
}

// Sum adds totals up, each currency on its own.
func Sum(totals ...inventory.Cost) (sum inventory.Cost) {
	for _, total := range totals {
		sum = sum.Plus(total)
	}
	return sum
}
