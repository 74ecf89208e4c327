package catalog

import "unmoor/inventory"

// Status is the word for what sets a resource apart from one that is owned and free to go.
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
	// Held and Stays depend on the marks, so no entry has them. What stays does so for the sake of something kept.
	Held  Status = "held"
	Stays Status = "stays"
)

func statusOf(r *inventory.Resource, kept bool) Status {
	switch likely := r.Verdict == inventory.Likely; {
	case r.Verdict == inventory.Foreign:
		return Foreign
	case r.Verdict == inventory.Shared:
		return Shared
	case r.Protection != nil:
		return Protected
	case kept:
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
