package tree

import (
	"unmoor/deleter/plan"
	"unmoor/ui/catalog"
	"unmoor/ui/style"
)

// state is statusWord for a resource whose box is not in view.
func (m details) state(entry int) string {
	switch {
	case m.marks.Has(entry) && m.hold(entry) == nil:
		return style.Accent.Paint("marked")
	case m.marks.Count() > 0 && m.statusWord(entry) == "":
		return style.Dim.Paint("not marked")
	}
	return m.statusWord(entry)
}

// statusWord is the painted word for what sets an entry apart from one that is owned and free to go, or "".
func (m details) statusWord(entry int) string {
	status := m.catalog.Entries[entry].Status
	if hold := m.hold(entry); hold != nil {
		status = statusOfHold(hold)
	}
	switch status {
	case catalog.Shared, catalog.Foreign:
		return style.Dim.Paint(string(status))
	case catalog.Data, catalog.LikelyData:
		return style.Danger.Paint(string(status))
	}
	return style.Warning.Paint(string(status))
}

// statusOfHold is not Held for what stays only for the sake of something kept, since the user wanted that.
func statusOfHold(hold *plan.Hold) catalog.Status {
	if hold.Cause == plan.Kept {
		return catalog.Stays
	}
	return catalog.Held
}
