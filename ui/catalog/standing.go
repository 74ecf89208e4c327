package catalog

import "unmoor/inventory"

// Standing is the word for what sets a resource apart from one that is owned and free to go.
type Standing string

// The standings.
const (
	Free       Standing = ""
	Likely     Standing = "likely"
	Data       Standing = "data"
	LikelyData Standing = "likely data"
	Kept       Standing = "kept" // by the user, in an earlier run
	Protected  Standing = "protected"
	Shared     Standing = "shared"
	Foreign    Standing = "foreign"
	// Held and Stays depend on the marks, so no entry has them. What stays does so for the sake of something kept.
	Held  Standing = "held"
	Stays Standing = "stays"
)

func standingOf(r *inventory.Resource, kept bool) Standing {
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
