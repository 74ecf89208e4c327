package plan

import (
	"slices"

	"unmoor/inventory"
)

// resourceSet holds resources of one snapshot. Pointers hash several times faster than Azure's long IDs.
type resourceSet map[*inventory.Resource]bool

// holdFinder works out which of the resources that were asked for must stay.
type holdFinder struct {
	graph   *inventory.Graph
	inReach func(*inventory.Resource) bool
	asked   resourceSet
	// detaching resources stay, but release their associations unless they are held themselves.
	detaching       resourceSet
	kept, elsewhere Set

	// cascadeFrom has what would take each resource along, and companions what goes only with it.
	cascadeFrom, companions map[*inventory.Resource][]*inventory.Resource

	holds map[*inventory.Resource]*Hold
	queue []*Hold // found, but not yet followed
	// forKept wait until every other cause has been followed, so that Kept means "for no other reason".
	forKept []*Hold
}

func findHolds(p *Plan, selection Selection, asked, detaching resourceSet) map[*inventory.Resource]*Hold {
	f := &holdFinder{
		graph: p.Snapshot.Graph, inReach: p.Snapshot.InReach, asked: asked, detaching: detaching, kept: p.Kept, elsewhere: p.elsewhere, holds: map[*inventory.Resource]*Hold{},
		cascadeFrom: map[*inventory.Resource][]*inventory.Resource{}, companions: map[*inventory.Resource][]*inventory.Resource{},
	}
	for _, r := range f.graph.Resources() {
		if asked[r] || detaching[r] {
			f.examine(r)
		}
	}
	f.examineManaged()
	f.tieToCluster(selection)
	f.spread()
	for _, hold := range f.forKept {
		f.add(hold)
	}
	f.spread()
	f.holdLastEssentials()
	f.spread()
	return f.holds
}

// examine looks for a cause in the resource itself and among its neighbours that were not asked for.
func (f *holdFinder) examine(r *inventory.Resource) {
	switch {
	case !f.inReach(r):
		f.add(outOfReach(r))
	case r.Protection != nil:
		f.add(&Hold{Note: newNote(r, "protected: "+r.Protection.String(), Protected, r), clause: clause{r, "is protected: " + r.Protection.String()}})
	case r.Obstacle != nil && r.Obstacle.Cause == inventory.Unreadable:
		f.add(obstructed(r, Unreadable))
	case r.Obstacle != nil && !f.goesWithStoppedService(r):
		f.add(obstructed(r, InUse))
	}
	for _, id := range r.Cascades {
		if taken := f.graph.Get(id); taken == nil {
			f.add(holdBecause(r, "would also delete "+string(id)+", which could not be read", Unreadable, r, nil))
		} else if !f.elsewhere[id] {
			f.cascades(r, taken)
		}
	}
	if machine := f.graph.Get(r.Follows); machine != nil {
		f.goesOnlyWith(r, machine)
	}
	for _, id := range r.StaysWith {
		if target := f.graph.Get(id); f.asked[target] || f.kept[id] {
			f.goesOnlyWith(r, target)
		}
	}
	for _, blocker := range f.graph.Blockers(r.ID) {
		if f.asked[blocker] || f.holds[r] != nil || f.elsewhere[blocker.ID] || f.isLeftForLater(blocker) {
			continue
		}
		associated := slices.ContainsFunc(blocker.Associations, func(a inventory.Association) bool { return a.Target == r.ID })
		if associated && f.detaching[blocker] {
			continue
		}
		cause, words := standing(blocker, f.kept)
		if associated && (cause == Stranger || cause == Unproven) {
			cause = Associated
		} else if r.Joint && cause == Stranger {
			cause = StillNeeded
		}
		f.addRoot(holdBecause(r, blockedBy(r, blocker)+", which "+words, cause, blocker, blocker))
	}
}

// blockedBy says how blocker holds r, in words that can follow r's name.
func blockedBy(r, blocker *inventory.Resource) string {
	if blocker.Container() == r.ID {
		return "contains " + blocker.String()
	}
	return "is used by " + blocker.String()
}

func obstructed(r *inventory.Resource, cause Cause) *Hold {
	return &Hold{Note: newNote(r, r.Obstacle.String(), cause, r).withTip(r.Obstacle.Tip), clause: clause{predicate: r.Obstacle.String()}}
}

func (f *holdFinder) goesWithStoppedService(r *inventory.Resource) bool {
	return r.Obstacle.Cause == inventory.ServiceStopped && f.asked[f.graph.Get(r.RunBy)]
}

func (f *holdFinder) cascades(r, taken *inventory.Resource) {
	if f.asked[taken] {
		f.cascadeFrom[taken] = append(f.cascadeFrom[taken], r)
		return
	}
	cause, words := standing(taken, f.kept)
	f.addRoot(holdBecause(r, "would also delete "+taken.String()+", which "+words, cause, taken, taken))
}

func (f *holdFinder) goesOnlyWith(r, leader *inventory.Resource) {
	if f.asked[leader] {
		f.companions[leader] = append(f.companions[leader], r)
		return
	}
	cause, words := standing(leader, f.kept)
	f.addRoot(holdBecause(r, "goes only with "+leader.String()+", which "+words, cause, leader, leader))
}

// holdBecause makes a hold whose reason is a predicate of r, such as "would also delete …".
func holdBecause(r *inventory.Resource, predicate string, cause Cause, root, by *inventory.Resource) *Hold {
	return &Hold{Note: newNote(r, "it "+predicate, cause, root), By: by, clause: clause{r, predicate}}
}

// spread goes breadth first, so that each hold names its nearest root cause.
func (f *holdFinder) spread() {
	for ; len(f.queue) > 0; f.queue = f.queue[1:] {
		held := f.queue[0]
		if f.isLeftForLater(held.Resource) {
			continue
		}
		for _, r := range f.graph.Blocks(held.Resource.ID) {
			f.follow(r, held, blockedBy(r, held.Resource))
		}
		for _, r := range f.cascadeFrom[held.Resource] {
			f.follow(r, held, "would also delete "+held.Resource.String())
		}
		for _, r := range f.companions[held.Resource] {
			f.follow(r, held, "goes only with "+held.Resource.String())
		}
	}
}

func (f *holdFinder) follow(r *inventory.Resource, held *Hold, link string) {
	if f.holds[r] == nil && (f.asked[r] || f.detaching[r]) {
		reason := "it " + link + ", which stays because " + held.clause.after(held.Resource)
		f.add(&Hold{Note: newNote(r, reason, held.Cause, held.Root).withTip(held.Tip), By: held.Resource, InPool: held.InPool, clause: held.clause})
	}
}

func (f *holdFinder) addRoot(hold *Hold) {
	if hold.Cause.isIntended() {
		f.forKept = append(f.forKept, hold)
	} else {
		f.add(hold)
	}
}

// add keeps the first reason found for a resource.
func (f *holdFinder) add(hold *Hold) {
	if f.holds[hold.Resource] == nil {
		f.holds[hold.Resource], f.queue = hold, append(f.queue, hold)
	}
}
