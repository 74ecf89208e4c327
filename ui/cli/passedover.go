package cli

import (
	"slices"
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// mostUndatedRows is how many clusters without an expiry date get a row each. More would bury those that go.
const mostUndatedRows = 3

// ofSweep adds to a sweep's overview the clusters that it leaves alone, every cluster's owner, and what expires soon.
func (r review) ofSweep(o text.Overview) text.Overview {
	if !r.sweep {
		return o
	}
	listed := r.passedOver
	if undated := lists.Filter(listed, isUndated); len(undated) > mostUndatedRows {
		listed = slices.DeleteFunc(slices.Clone(listed), isUndated)
		o.Facts = append(o.Facts, inventory.Fact{Label: "Not listed", Value: text.Count(len(undated), "cluster") + " with no " + inventory.ExpiryTag + " tag"})
	}
	owners := lists.Map(listed, func(p deleter.PassedOver) string { return passedOverRow(p).Owner })
	for _, p := range r.plans {
		owners = append(owners, p.Snapshot.Summary().Owner)
	}
	o.Table = withColumn(withPassedOver(o.Table, listed), slices.Index(o.Table[0], "ACCOUNT")+1, "OWNER", owners)
	o.Upcoming = text.Upcoming(lists.Map(r.passedOver, passedOverRow), time.Now())
	if len(r.passedOver) > 0 {
		o.Totals = strings.TrimPrefix(o.Totals+" · "+text.Number(len(r.passedOver))+" passed over", " · ")
	}
	if len(r.plans) == 0 {
		o.Headline = "Nothing to delete"
	}
	return o
}

func isUndated(p deleter.PassedOver) bool {
	return p.Cause == deleter.NotExpired && p.Snapshot != nil && p.Snapshot.Expiry().Status == inventory.Untagged
}

func passedOverRow(p deleter.PassedOver) text.ClusterRow {
	if p.Snapshot == nil {
		return text.ClusterRow{Summary: inventory.Summary{Cluster: p.Cluster}}
	}
	return text.NewClusterRow(p.Snapshot.Summary(), inventory.Cost{})
}

// withPassedOver adds a row for each cluster that a sweep leaves alone. Those come first, so that the others stand by the total.
func withPassedOver(table [][]string, passedOver []deleter.PassedOver) [][]string {
	if len(passedOver) == 0 {
		return table
	}
	header := table[0]
	wider := [][]string{append(header, "PASSED OVER")}
	for _, p := range passedOver {
		wider = append(wider, slices.Concat([]string{text.Cluster(p.Cluster), text.Account(p.Cluster.Account)}, slices.Repeat([]string{"-"}, len(header)-2), []string{text.PassedOver(p)}))
	}
	for _, row := range table[1:] {
		wider = append(wider, append(row, ""))
	}
	return wider
}
