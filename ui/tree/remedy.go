package tree

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/ui/catalog"
	"unmoor/ui/text"
)

// standingOfHold is not Held for what stays only for the sake of something kept, since the user wanted that.
func standingOfHold(hold *plan.Hold) catalog.Standing {
	if hold.Cause == plan.Kept {
		return catalog.Stays
	}
	return catalog.Held
}

// remedyOf says what would free a held resource, in the tree's keys where those can.
func remedyOf(hold *plan.Hold) string {
	switch hold.Cause {
	case plan.Unselected:
		if hold.By != nil && slices.Contains(hold.Resource.Cascades, hold.By.ID) || hold.Resource.Follows != "" {
			return "mark " + hold.Root.String() + " too; ] leads there"
		}
		return "press b to mark what blocks it"
	case plan.Data, plan.Unproven, plan.Kept:
		return "if " + hold.Root.String() + " may go, mark it by itself; ] leads there"
	case plan.Associated:
		return "detach it from " + hold.Root.String() + ": press d, and then ctrl+t"
	case plan.Managed:
		return "mark " + hold.Root.String() + ", or the pool"
	case plan.LastEssential:
		return "mark the whole cluster"
	}
	return text.Remedy(hold.Note)
}
