package deleter

import (
	"slices"

	"unmoor/inventory"
)

// Note is a resource with a sentence about it.
type Note struct {
	Resource *inventory.Resource
	Reason   string
}

func subjects(notes []Note) Set {
	set := make(Set, len(notes))
	for _, note := range notes {
		set[note.Resource.ID] = true
	}
	return set
}

// Hold says why a resource that was asked for stays. Its Reason names the root cause.
type Hold struct {
	Note
	// By is the next link towards the root cause, or nil if the cause lies in the resource itself.
	By *inventory.Resource
	// cause is the root cause as a clause of its own, for what this resource holds in turn.
	cause string
}

// resourceSet holds resources of one snapshot. Pointers hash several times faster than Azure's long IDs.
type resourceSet map[*inventory.Resource]bool

// holdFinder works out which of the resources that were asked for must stay.
type holdFinder struct {
	graph *inventory.Graph
	asked resourceSet
	// detaching resources stay, but release their associations unless they are held themselves.
	detaching resourceSet
	holds     map[*inventory.Resource]*Hold
	queue     []*Hold // found, but not yet followed
}

func findHolds(g *inventory.Graph, asked, detaching resourceSet) map[*inventory.Resource]*Hold {
	f := &holdFinder{graph: g, asked: asked, detaching: detaching, holds: map[*inventory.Resource]*Hold{}}
	takers, riders := map[inventory.ID][]*inventory.Resource{}, map[inventory.ID][]*inventory.Resource{}
	for _, r := range g.Resources() {
		if !asked[r] && !detaching[r] {
			continue
		}
		f.findRootCause(r)
		for _, id := range r.Cascades {
			takers[id] = append(takers[id], r)
		}
		if r.Follows != "" {
			riders[r.Follows] = append(riders[r.Follows], r)
		}
	}

	// Breadth first, so that each hold names its nearest root cause.
	for ; len(f.queue) > 0; f.queue = f.queue[1:] {
		held := f.queue[0]
		for _, r := range g.Blocks(held.Resource.ID) {
			f.follow(r, held, held.Resource.String()+" "+inventory.Relation(held.Resource, r)+" it and stays")
		}
		for _, r := range takers[held.Resource.ID] {
			f.follow(r, held, "it would take along "+held.Resource.String())
		}
		for _, r := range riders[held.Resource.ID] {
			f.follow(r, held, "it goes only with "+held.Resource.String())
		}
	}
	return f.holds
}

func (f *holdFinder) findRootCause(r *inventory.Resource) {
	switch {
	case r.Protection != nil:
		f.add(r, nil, "protected: "+r.Protection.String(), r.String()+" is protected: "+r.Protection.String())
	case r.Obstacle != nil:
		f.add(r, nil, r.Obstacle.String(), r.Obstacle.String())
	}
	for _, id := range r.Cascades {
		if taken := f.graph.Get(id); taken == nil {
			f.addStaying(r, nil, "would take along "+string(id)+", which could not be read")
		} else if !f.asked[taken] {
			f.addStaying(r, taken, "would take along "+taken.String()+", which "+standing(taken))
		}
	}
	if machine := f.graph.Get(r.Follows); machine != nil && !f.asked[machine] {
		f.addStaying(r, machine, "goes only with "+machine.String()+", which "+standing(machine))
	}
	for _, blocker := range f.graph.Blockers(r.ID) {
		if !f.asked[blocker] && f.holds[r] == nil && !f.releases(blocker, r) {
			holds, stays := blocker.String()+" "+inventory.Relation(blocker, r), " and "+standing(blocker)
			f.add(r, blocker, holds+" it"+stays, holds+" "+r.String()+stays)
		}
	}
}

func (f *holdFinder) releases(blocker, r *inventory.Resource) bool {
	return f.detaching[blocker] && slices.ContainsFunc(blocker.Associations, func(a inventory.Association) bool { return a.Target == r.ID })
}

func (f *holdFinder) addStaying(r, by *inventory.Resource, predicate string) {
	f.add(r, by, "it "+predicate, r.String()+" "+predicate)
}

func (f *holdFinder) follow(r *inventory.Resource, held *Hold, link string) {
	if f.holds[r] == nil && (f.asked[r] || f.detaching[r]) {
		f.add(r, held.Resource, link+", because "+held.cause, held.cause)
	}
}

// add keeps the first reason found for a resource.
func (f *holdFinder) add(r, by *inventory.Resource, reason, cause string) {
	if f.holds[r] == nil {
		f.holds[r] = &Hold{Note{r, reason}, by, cause}
		f.queue = append(f.queue, f.holds[r])
	}
}
