package plan

import (
	"maps"
	"slices"
	"strings"

	"unmoor/inventory"
)

// Keeping is what the user says to keep of one cluster. What was merely not picked is not in it.
type Keeping struct {
	// Cluster is set for all of it. It then goes only if a later command names it.
	Cluster bool
	// Resources go only if a later command names them.
	Resources Set
	// Selectors are the words that those came from.
	Selectors []Selector
}

// Keeping applies the criteria's keeps to a cluster.
func (c Criteria) Keeping(s *inventory.Snapshot) Keeping {
	keeping := Keeping{Resources: Set{}, Selectors: c.Keep}
	for _, selector := range readFor(c.Keep, []*inventory.Snapshot{s}) {
		if selector.spares(s) {
			keeping.Cluster = true
		} else {
			maps.Copy(keeping.Resources, covered(s, selector))
			maps.Copy(keeping.Resources, selector.contentsIn(s))
		}
	}
	return keeping
}

// Spares returns the keep that stands for the whole cluster, if there is one.
func (c Criteria) Spares(s *inventory.Snapshot) (Selector, bool) {
	for _, selector := range readFor(c.Keep, []*inventory.Snapshot{s}) {
		if selector.spares(s) {
			return selector, true
		}
	}
	return Selector{}, false
}

// spares reports whether a keep stands for a whole cluster. Unless it names a kind, it does if it matches the cluster's
// name, the managed cluster, a group of the cluster's own, or a group in which its machines or its managed cluster lie.
func (s Selector) spares(snapshot *inventory.Snapshot) bool {
	if s.uses(kindField) || !snapshot.Cluster.Traits().Whole {
		return false
	}
	return s.Names(snapshot.Cluster) || slices.ContainsFunc(snapshot.Resources(), func(r *inventory.Resource) bool {
		return r.Verdict.Deletable() && (CoversOthers(r) && s.matches(r) || r.Computes() && s.matchesGroupOf(snapshot, r))
	})
}

// CoversOthers reports whether r is a managed cluster or a group. What keeps or protects one of those reaches beyond it.
func CoversOthers(r *inventory.Resource) bool {
	return r.Kind.Service || r.Kind.Role == inventory.RolePlace
}

// contentsIn returns what lies in the groups that a keep matches, unless the keep names a kind. It adds what lies in
// any other match that is not the cluster's, such as a zone: that stays anyway, so the keep can only mean its contents.
func (s Selector) contentsIn(snapshot *inventory.Snapshot) Set {
	keepsContents := func(container *inventory.Resource) bool {
		if container.Kind.Role == inventory.RolePlace {
			return !s.uses(kindField) && s.matches(container)
		}
		return !container.Verdict.Deletable() && s.matches(container)
	}
	return WithParts(snapshot.Graph, slices.DeleteFunc(snapshot.Deletable(), func(r *inventory.Resource) bool { return !liesIn(snapshot, r, keepsContents) })...)
}

func (s Selector) matchesGroupOf(snapshot *inventory.Snapshot, r *inventory.Resource) bool {
	return liesIn(snapshot, r, func(container *inventory.Resource) bool {
		return container.Kind.Role == inventory.RolePlace && s.matches(container)
	})
}

// liesIn reports whether anything around r, up to its group, passes the test.
func liesIn(snapshot *inventory.Snapshot, r *inventory.Resource, test func(container *inventory.Resource) bool) bool {
	const deepest = 8 // a cloud's references can form a cycle
	for range deepest {
		if r = snapshot.Get(r.Container()); r == nil {
			return false
		}
		if passes := test(r); passes || r.Kind.Role == inventory.RolePlace {
			return passes
		}
	}
	return false
}

// Among returns the criteria for planning these clusters in one command. Each selector gets one meaning
// for all of them, and no cluster's plan takes anything of a cluster that a keep spares.
func (c Criteria) Among(snapshots ...*inventory.Snapshot) Criteria {
	c = c.readFor(snapshots...)
	c.spared = Set{}
	for _, s := range snapshots {
		if _, spared := c.Spares(s); spared {
			for _, r := range s.Deletable() {
				c.spared[r.ID] = true
			}
		}
	}
	return c
}

// overruled returns what earlier commands kept and the criteria name, with its parts. Where the user has named
// the cluster, any selector names a resource. Among orphans and in a sweep, only its own name or ID does.
func (c Criteria) overruled(s *inventory.Snapshot) Set {
	var named []*inventory.Resource
	for _, r := range s.Resources() {
		if s.Kept[r.ID] && slices.ContainsFunc(c.Only, func(only Selector) bool {
			return only.matches(r) && (c.clustersNamed && s.Cluster.Traits().Named || only.spellsOut(r))
		}) {
			named = append(named, r)
		}
	}
	return WithParts(s.Graph, named...)
}

// spellsOut reports whether the selector has the resource's name, ID or claim in full.
func (s Selector) spellsOut(r *inventory.Resource) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool {
		return slices.ContainsFunc(append([]string{strings.Join(t.words, " ")}, t.words...), func(word string) bool {
			return word == r.Name || word == r.Workload || strings.EqualFold(word, string(r.ID))
		})
	})
}

// Spared reports whether the whole cluster stays on the user's word, given now or earlier.
func (p *Plan) Spared() bool { return p.Said.Cluster || p.Snapshot.Spared && !p.named }

// OverrulesKeep reports whether the user has named a cluster that an earlier command was told to keep.
func (p *Plan) OverrulesKeep() bool { return p.Snapshot.Spared && !p.Spared() }

func (p *Plan) spareAll() {
	for _, r := range p.Snapshot.Deletable() {
		p.Stays = append(p.Stays, newNote(r, "its whole cluster is kept on request", Kept, r))
		if p.Said.Resources[r.ID] || p.Snapshot.Kept[r.ID] {
			p.Kept[r.ID] = true
		}
	}
}

// keptSince reports whether another command has said to keep a resource between two scans.
func keptSince(then, today *inventory.Snapshot, id inventory.ID) bool {
	return today.Kept[id] && !then.Kept[id]
}

// stillToKeep returns what a stored plan keeps that is still there, and that this machine has not been told of.
func (p *Plan) stillToKeep(today *inventory.Snapshot) Keeping {
	wasReviewed := func(now *inventory.Resource) bool {
		then := p.Snapshot.Get(now.ID)
		return then != nil && now.HasIncarnation(then.Incarnation)
	}
	keeping := Keeping{Resources: Set{}, Cluster: p.Said.Cluster && !today.Spared && slices.ContainsFunc(today.Identifying(), wasReviewed)}
	for _, then := range p.Snapshot.Resources() {
		now := today.Get(then.ID)
		if now != nil && p.Kept[then.ID] && !today.Kept[then.ID] && now.MayHaveIncarnation(then.Incarnation) {
			keeping.Resources[then.ID] = true
		}
	}
	return keeping
}
