package tree

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/status"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// addHold says why an entry is held, and what to do about that.
func (m details) addHold(blocks *widget.Blocks, entry int, hold *plan.Hold) {
	label := string(status.Stays)
	if m.statusOf(entry) == status.Held {
		label = m.heldWord()
	}
	blocks.Hanging(style.Warning.Bold().Paint(label+": "), style.Plain, reason(hold))
	if remedy := m.remedy(entry, hold); remedy != "" {
		blocks.Hanging(style.Accent.Paint("to do: "), style.Plain, remedy)
	}
	if hold.Resource.Kind.Service {
		for _, advice := range m.plan.InstallerAdvice(inventory.WhenHeld) {
			blocks.Hanging(style.Accent.Paint("→ "), style.Plain, text.Advise(advice).String())
		}
	}
}

// remedy is in the tree's keys where those can free the entry.
func (m details) remedy(entry int, hold *plan.Hold) string {
	switch hold.Cause {
	case plan.Unselected:
		if slices.Contains(m.marks.Blockers(entry), m.catalog.Index(hold.Root.ID)) {
			return "press b to mark all that blocks it"
		}
		return "jump to " + hold.Root.String() + " with ], and mark it too"
	case plan.Data, plan.Unproven, plan.Kept:
		if m.mustBeMarked(hold) {
			return "to delete that " + hold.Root.Kind.Label + " too, press ] and mark it"
		}
		return "to delete that " + hold.Root.Kind.Label + " too, " + m.choose("delete for it")
	case plan.Associated:
		return m.choose("to detach it from " + hold.Root.String())
	case plan.Unreached:
		return "to change " + hold.Root.Account.Label() + " too, " + m.choose("delete for Elsewhere")
	case plan.Stranger:
		return "move or delete " + hold.Root.String() + " yourself, and press r"
	case plan.Unreadable:
		return "press ! to see what could not be read, and r to scan again"
	case plan.Managed:
		return "mark " + screen.WhatFrees(hold)
	}
	return text.Remedy(hold.Note)
}

// choose points to an answer on Confirm, which d opens only once something is marked.
func (m details) choose(answer string) string {
	if m.forecast {
		return "choose " + answer + " when you delete the cluster"
	}
	return "press d and choose " + answer
}

// mustBeMarked reports whether Confirm would not offer the root of a hold. It offers no orphan, and no further volume once one is marked.
func (m details) mustBeMarked(hold *plan.Hold) bool {
	isMarkedVolume := func(r *inventory.Resource) bool { return r.CanBackUp() && m.marks.Has(m.catalog.Index(r.ID)) }
	s := m.plan.Snapshot
	return hold.Cause == plan.Kept || !s.Cluster.Traits().Whole || hold.Root.CanBackUp() && !m.forecast && slices.ContainsFunc(s.Resources(), isMarkedVolume)
}
