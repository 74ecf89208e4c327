// Package status says in a word what sets a resource apart from one that is owned and free to go.
package status

import (
	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Status is that word.
type Status string

// The statuses.
const (
	Free       Status = ""
	Likely     Status = "likely"
	Data       Status = "data"
	LikelyData Status = "likely data"
	Kept       Status = "kept" // by the user, in an earlier run
	Protected  Status = "protected"
	Shared     Status = "shared"
	Foreign    Status = "foreign"
	// Held and Stays come from the plan of the marks.
	Held  Status = "held"
	Stays Status = "stays"
)

// Of returns the strongest reason why a resource of the snapshot would not be deleted by default.
func Of(s *inventory.Snapshot, r *inventory.Resource) Status {
	if r.Protection != nil && r.Verdict.Deletable() {
		return Protected
	}
	return IfUnprotected(s, r)
}

// IfUnprotected is Of, as it would be once the resource's lock or tag is lifted.
func IfUnprotected(s *inventory.Snapshot, r *inventory.Resource) Status {
	switch likely := r.Verdict == inventory.Likely; {
	case r.Verdict == inventory.Foreign:
		return Foreign
	case r.Verdict == inventory.Shared:
		return Shared
	case s.Kept[r.ID]:
		return Kept
	case r.Data && likely:
		return LikelyData
	case r.Data:
		return Data
	case likely:
		return Likely
	}
	return Free
}

// Style returns the style that stands for the status.
func (s Status) Style() style.Style {
	switch s {
	case Shared, Foreign:
		return style.Dim
	case Data, LikelyData:
		return style.Danger
	}
	return style.Warning
}

// Counts has the number of resources with each status.
type Counts map[Status]int

// Counted is the status under which this one is counted: likely data counts as data.
func (s Status) Counted() Status {
	if s == LikelyData {
		return Data
	}
	return s
}

// Add counts a resource.
func (c Counts) Add(s Status) { c[s.Counted()]++ }

// Cautions paints the counts of what is the cluster's, and would be left by default.
func (c Counts) Cautions() string { return c.CautionsOrMore(false) }

// CautionsOrMore is Cautions for counts that may be too low.
func (c Counts) CautionsOrMore(orMore bool) string {
	var painted []string
	for _, s := range []Status{Likely, Data, Kept, Protected} {
		if c[s] > 0 {
			painted = append(painted, s.Style().Paint(text.NumberOrMore(c[s], orMore)+" "+string(s)))
		}
	}
	return style.Dotted(painted...)
}
