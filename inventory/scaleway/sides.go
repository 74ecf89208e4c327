package scaleway

import (
	"slices"
	"strings"

	"unmoor/inventory"
)

const rivalry = ", but another cluster has the same marks"

// side is one of the clusters that carry an owner's marks. Usually there is just one, and it has no group.
type side struct {
	owner owner
	// group is the place of its anchor, or the anchor's ID where two share a place.
	group     string
	territory string
	anchor    *object // nil once that is deleted
	rivals    []*object
	// contested says that what has no place, a key or a record, could be another side's.
	contested bool
}

// sides returns the clusters with an owner's marks that group could mean.
func (e *estate) sides(who owner, group string) (sides []side) {
	anchors := e.anchors(who)
	if group == "" && len(anchors) <= 1 {
		whole := side{owner: who}
		if len(anchors) == 1 {
			whole.anchor = anchors[0]
		}
		return []side{whole}
	}
	for _, anchor := range anchors {
		if group != "" && !namedBy(anchor, group) {
			continue
		}
		s := side{owner: who, group: anchor.Place, territory: who.territory(anchor.Place), anchor: anchor}
		s.rivals = filter(anchors, func(other *object) bool { return other != anchor })
		if idOf(group) == anchor.ID || slices.ContainsFunc(s.rivals, func(rival *object) bool { return rival.Place == anchor.Place }) {
			s.group = string(anchor.ID)
		}
		sides = append(sides, s)
	}
	if len(sides) == 0 {
		group = strings.ToLower(group)
		sides = []side{{owner: who, group: group, territory: who.territory(group), rivals: anchors}}
	}
	placed := filter(e.byOwner[who], func(o *object) bool { return o.Location != global })
	for i, s := range sides {
		sides[i].contested = len(placed) == 0 || slices.ContainsFunc(placed, func(o *object) bool { return s.claim(o, e) != inventory.Owned })
	}
	return sides
}

// anchors returns one object for each cluster with an owner's marks. A cluster
// keeps to one territory, so a server can stand for one that has nothing better.
func (e *estate) anchors(who owner) []*object {
	servers := filter(e.byOwner[who], func(o *object) bool { return o.kind == server && len(o.owners) == 1 })
	slices.SortStableFunc(servers, func(a, b *object) int { return strings.Compare(a.Place, b.Place) })
	singletons := e.singletons(who)
	anchors := singletons
	for _, s := range servers {
		if !slices.ContainsFunc(anchors, func(anchor *object) bool { return who.territory(anchor.Place) == who.territory(s.Place) }) {
			anchors = append(anchors, s)
		}
	}
	if len(anchors) == 1 { // without a rival, a server's zone must not decide which records of earlier runs count
		return singletons
	}
	return anchors
}

// singletons returns what one cluster has only one of: its API load balancer or, failing that, its network.
func (e *estate) singletons(who owner) []*object {
	balancers := filter(e.byOwner[who], who.isAPI)
	networks := filter(e.byOwner[who], func(o *object) bool { return o.kind == privateNetwork && who.makes(o.kind) })
	if len(networks) <= max(1, len(balancers)) {
		return balancers
	}
	return append(balancers, filter(networks, func(network *object) bool {
		return !slices.ContainsFunc(balancers, func(balancer *object) bool { return tied(network, balancer) })
	})...)
}

func namedBy(anchor *object, group string) bool {
	return strings.EqualFold(group, anchor.Place) || idOf(group) == anchor.ID
}

// claim says how surely a marked object is on this side: Owned, Likely or Foreign.
func (s side) claim(o *object, e *estate) inventory.Verdict {
	switch servers := e.resolve(o.UsedBy, server); {
	case s.group == "" || o == s.anchor:
		return inventory.Owned
	case slices.Contains(s.rivals, o):
		return inventory.Foreign
	case o.Location == global && s.contested:
		return inventory.Likely
	case o.Location == global:
		return inventory.Owned
	case len(servers) > 0: // what servers use is on their side
		return slices.Max(collect(servers, func(user *object) inventory.Verdict { return s.claim(user, e) }))
	}
	mine := s.anchor != nil && tied(o, s.anchor)
	theirs := slices.ContainsFunc(s.rivals, func(rival *object) bool { return tied(o, rival) })
	switch {
	case mine && !theirs:
		return inventory.Owned
	case theirs && !mine, s.owner.territory(o.Place) != s.territory:
		return inventory.Foreign
	case slices.ContainsFunc(s.rivals, func(rival *object) bool { return s.owner.territory(rival.Place) == s.territory }):
		return inventory.Likely
	}
	return inventory.Owned
}

// tied reports whether one uses the other, or both are in one network.
func tied(o, anchor *object) bool {
	return slices.Contains(o.Uses, anchor.ID) || slices.Contains(anchor.Uses, o.ID) ||
		slices.ContainsFunc(o.networks, func(network inventory.ID) bool { return slices.Contains(anchor.networks, network) })
}

// recalls reports whether a run that was given this group was about this side.
func (s side) recalls(group string) bool {
	switch {
	case group == s.group:
		return true
	case group == "":
		return !s.contested
	case s.anchor != nil:
		return namedBy(s.anchor, group)
	}
	return s.group == ""
}
