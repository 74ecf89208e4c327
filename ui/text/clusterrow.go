package text

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
)

// ClusterRow is a cluster as the lists show and sort it.
type ClusterRow struct {
	inventory.Summary
	Cost   inventory.Cost
	Expiry inventory.Expiry
	// Protected and Kept are about all of the cluster.
	Protected, Kept bool
}

// NewClusterRow works out what a list needs of a cluster.
func NewClusterRow(s inventory.Summary, cost inventory.Cost) ClusterRow {
	row := ClusterRow{Summary: s, Cost: cost}
	if s.Counted() {
		row.Expiry, row.Protected, row.Kept = s.Snapshot.Expiry(), s.Snapshot.Protected(), s.Snapshot.Spared
	}
	return row
}

// Resources counts a row's resources, as in "at least 33 resources".
func Resources(s inventory.Summary) string {
	return when(s.Skimmed(), "at least ") + Count(s.Resources, "resource")
}

// Expires says when the cluster may go, or why it will not. It is empty if nothing says.
func (r ClusterRow) Expires(now time.Time) string {
	switch e := r.Expiry; {
	case r.Protected:
		return "protected"
	case r.Kept:
		return "kept"
	case e.Passed(now):
		return Age(e.At, now) + " ago"
	case e.Status == inventory.Dated:
		return "in " + Age(now, e.At)
	case e.Status == inventory.Forever:
		return "never"
	case e.Status == inventory.Untagged:
		return ""
	}
	return "invalid"
}

// goesAt is when a sweep may take the cluster for its date, which is far off if it may not.
func (r ClusterRow) goesAt() time.Time {
	if r.Protected || r.Kept || r.Expiry.Status != inventory.Dated {
		return time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return r.Expiry.At
}

// ClusterOrders has an order for each column, which puts first what someone who cleans up would look at first.
var ClusterOrders = map[string]func(a, b ClusterRow) int{
	"name":      func(a, b ClusterRow) int { return cmp.Compare(a.Cluster.FullName(), b.Cluster.FullName()) },
	"installer": func(a, b ClusterRow) int { return cmp.Compare(a.Cluster.Installer.Name, b.Cluster.Installer.Name) },
	"account":   func(a, b ClusterRow) int { return cmp.Compare(Account(a.Cluster.Account), Account(b.Cluster.Account)) },
	"location":  func(a, b ClusterRow) int { return cmp.Compare(a.Location, b.Location) },
	"machines":  func(a, b ClusterRow) int { return b.Machines - a.Machines },
	"resources": func(a, b ClusterRow) int { return b.Resources - a.Resources },
	"monthly":   func(a, b ClusterRow) int { return CompareCosts(b.Cost, a.Cost) },
	"expires":   func(a, b ClusterRow) int { return a.goesAt().Compare(b.goesAt()) },
	"age":       func(a, b ClusterRow) int { return CompareAges(b.Created, a.Created) },
	"state": func(a, b ClusterRow) int {
		return slices.Index(inventory.States, a.State) - slices.Index(inventory.States, b.State)
	},
	"owner": func(a, b ClusterRow) int {
		const last = "\U0010ffff"
		return cmp.Compare(cmp.Or(a.Owner, last), cmp.Or(b.Owner, last))
	},
}

// CompareAges compares what was created at these times. What has no date counts as the youngest.
func CompareAges(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return a.Compare(b)
	}
	return b.Compare(a)
}

// CompareCosts keeps each currency's figures together, since it knows no exchange rate. A cost without a figure is the least.
func CompareCosts(a, b inventory.Cost) int {
	return slices.CompareFunc(a.Amounts, b.Amounts, func(a, b inventory.Money) int {
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), cmp.Compare(a.Amount, b.Amount))
	})
}

// Upcoming words, soonest first, those of the clusters that expire within a week. It is empty for none.
func Upcoming(clusters []ClusterRow, now time.Time) string {
	const week = 7 * 24 * time.Hour
	var soon []string
	for _, r := range slices.SortedStableFunc(slices.Values(clusters), ClusterOrders["expires"]) {
		if at := r.goesAt(); at.After(now) && at.Sub(now) <= week {
			soon = append(soon, r.Cluster.FullName()+" ("+join(", ", r.Owner, inventory.Deadline(at))+")")
		}
	}
	return strings.Join(soon, "; ")
}
