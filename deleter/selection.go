package deleter

import (
	"fmt"
	"slices"

	"unmoor/inventory"
)

// Set is a set of resources.
type Set map[inventory.ID]bool

// Selection is what the user asks for. A plan adds nothing to it.
type Selection struct {
	Delete Set
	// Detach holds the resources that stay but may lose their associations to deleted ones.
	Detach Set
}

// Criteria is a selection as flags. The zero value means "everything": what is owned and not data.
type Criteria struct {
	Only, Keep   []Selector
	Data, Likely bool
	Detach       bool
}

// Admits reports whether r's verdict and data property let the criteria select it.
func (c Criteria) Admits(r *inventory.Resource) bool {
	return (r.Verdict == inventory.Owned || r.Verdict == inventory.Likely && c.Likely) && (!r.Data || c.Data)
}

// Select applies the criteria to a cluster.
func (c Criteria) Select(s *inventory.Snapshot) Selection {
	only, keep := covered(s, c.Only...), covered(s, c.Keep...)
	selection := Selection{Delete: Set{}}
	for _, r := range s.Resources() {
		if c.Admits(r) && (len(c.Only) == 0 || only[r.ID]) && !keep[r.ID] {
			selection.Delete[r.ID] = true
		}
	}
	if c.Detach {
		selection.Detach = Detachable(s)
		for id := range keep {
			delete(selection.Detach, id)
		}
	}
	return selection
}

// Check refuses a selector that has no effect on any of the clusters: it is probably mistyped.
func (c Criteria) Check(snapshots ...*inventory.Snapshot) error {
	const advice = "`unmoor list` shows names, kinds and pools"
	for _, selector := range c.Keep {
		if len(selector.resourcesIn(snapshots)) == 0 {
			return matchesNothing(selector, advice)
		}
	}
	for _, selector := range c.Only {
		// A command that is run again finds some of its work done.
		done := func(s *inventory.Snapshot) bool { return slices.ContainsFunc(departed(s), selector.matches) }
		switch matched := selector.resourcesIn(snapshots); {
		case slices.ContainsFunc(matched, c.Admits) || slices.ContainsFunc(snapshots, done):
		case len(matched) == 0:
			return matchesNothing(selector, advice)
		default:
			return selectsNothing(selector, matched[0])
		}
	}
	return nil
}

func selectsNothing(selector Selector, match *inventory.Resource) error {
	advice := "unmoor never deletes that"
	if match.Verdict.Deletable() {
		advice = "add --include " + includeValue(match)
	}
	return inventory.Usage(fmt.Sprintf("--only %s selects nothing: %s %s", selector, match, standing(match)), advice)
}

func matchesNothing(selector Selector, advice string) error {
	return inventory.Usage(fmt.Sprintf("the selector %q matches nothing", selector), advice)
}

// includeValue is what --include needs for r to be selected, or "".
func includeValue(r *inventory.Resource) string {
	switch likely := r.Verdict == inventory.Likely; {
	case r.Data && likely:
		return "data,likely"
	case r.Data:
		return "data"
	case likely:
		return "likely"
	}
	return ""
}

// standing says why a resource is not in a selection.
func standing(r *inventory.Resource) string {
	switch {
	case r.Verdict == inventory.Foreign:
		return "is not the cluster's"
	case r.Verdict == inventory.Shared:
		return "is shared"
	case r.Verdict == inventory.Likely && r.Data:
		return "is data, and not proven to be the cluster's"
	case r.Verdict == inventory.Likely:
		return "is not proven to be the cluster's"
	case r.Data:
		return "is data"
	}
	return "was not selected"
}

// WithParts returns the resources with their parts, and the parts of those.
func WithParts(g *inventory.Graph, resources ...*inventory.Resource) Set {
	set := make(Set, len(resources))
	for queue := slices.Clone(resources); len(queue) > 0; queue = queue[1:] {
		if r := queue[0]; !set[r.ID] {
			set[r.ID] = true
			queue = append(queue, g.Parts(r.ID)...)
		}
	}
	return set
}

// Detachable returns the resources that are not the cluster's but are associated with something that is.
func Detachable(s *inventory.Snapshot) Set {
	set := Set{}
	for _, r := range s.Resources() {
		for _, a := range r.Associations {
			if target := s.Get(a.Target); !r.Verdict.Deletable() && target != nil && target.Verdict.Deletable() {
				set[r.ID] = true
			}
		}
	}
	return set
}
