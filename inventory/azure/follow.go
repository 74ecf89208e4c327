package azure

import (
	"context"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// follow reads what the verdicts so far make worth reading, and reports whether there was any.
func (s *scan) follow(candidates []candidate) bool {
	before := s.Started()
	for _, k := range candidates {
		var principals []string
		for _, it := range k.resources {
			s.verify(k.graph, it)
			if s.marked(it) && it.presence == present && it.Parent == arm.GroupOf(it.ID) && !it.is(kindIdentity) {
				s.loadGroup(it.Place, false)
			}
			if it.Verdict.Deletable() {
				principals = append(principals, it.Principal)
				s.followFrom(k.graph, it)
				s.loadLocksAround(it)
			}
			// Whoever lives in a shared subnet decides whether it can be detached.
			if slices.ContainsFunc(it.Associations, func(a inventory.Association) bool { return k.deletable(a.Target) }) {
				s.readUnknown(k.graph, it.UsedBy...)
				s.loadLocksAround(it)
			}
		}
		s.loadAssignments(principals)
		s.followMemory(k.graph)
	}
	return s.Started() > before
}

func (w *graph) deletable(id inventory.ID) bool {
	return w.byID[id] != nil && w.byID[id].Verdict.Deletable()
}

// verify reads an resource again if a listing may have shown it wrongly, and that would matter.
func (s *scan) verify(w *graph, it *resource) {
	matters := it.Verdict.Deletable() || w.group(it).Verdict.Deletable() || controllerCluster(it) == s.query.Name
	switch gone := s.knownGone(it.ID); {
	case !matters || it.row.place == inParent:
	case it.presence == cached && gone && it.row.place == inGroup:
		// The provider's own list agrees with what this process has seen.
		s.Go(inventory.Listing{Kind: &otherRow.Kind, Key: string(it.ID)}, func(context.Context) ([]*resource, error) { return []*resource{absent(it.Ref)}, nil })
	case it.presence == cached || gone:
		s.readOne(it.Ref, it.Verdict.Deletable())
	}
}

// followFrom reads the neighbours of something that is the cluster's.
func (s *scan) followFrom(w *graph, it *resource) {
	s.loadBelow(it)
	s.readUnknown(w, it.UsedBy...)
	s.readUnknown(w, it.Cascades...)
	if w.byID[it.Parent] == nil && it.Parent != "" {
		s.readOne(string(it.Parent), true)
	}
	if group := arm.GroupOf(it.ID); w.byID[group] == nil && group != "" && it.row != assignmentRow {
		s.readOne(string(group), true)
	}
	if it.row == groupRow {
		s.loadGroup(it.Name, true)
	}
	for _, id := range it.Uses {
		if w.byID[arm.TopLevel(id)] == nil && rowOf(id).references != nil {
			// A peered network may hold the far half, and a disk or NIC may be a part.
			s.readOne(string(arm.TopLevel(id)), it.is(kindPeering, kindVM, kindInstance))
		}
	}
	if it.is(kindNetwork) {
		for _, zone := range w.ofKind(kindZone) {
			if arm.GroupOf(zone.ID) == arm.GroupOf(it.ID) && !zone.idle {
				s.load(listingBelow(zone), zoneLinkRow, collectionBelow(zone.Ref, zoneLinkRow), nil, nil)
			}
		}
	}
}

// followMemory reads the recorded resources that no listing has shown.
func (s *scan) followMemory(w *graph) {
	for _, m := range s.query.Memory {
		r := m.Resource
		switch kind := r.Kind.Name; {
		case m.Gone || w.byID[r.ID] != nil || w.isAbsent(r.ID):
		case kind == kindAssignment || kind == kindInstance || kind == kindInstanceDisk || kind == kindSubnet:
			// Their principal or their parent finds them.
		case w.byID[arm.GroupOf(r.ID)] == nil:
			s.readOne(arm.GroupOf(r.Ref), true)
		case kind == kindPeering && w.byID[r.Parent] == nil:
			s.readOne(arm.ParentOf(r.Ref), true)
		case kind != kindPeering:
			s.readOne(r.Ref, true)
		}
	}
}

// readUnknown tries to read the resources that are only known by ID. One that cannot be read still holds.
func (s *scan) readUnknown(w *graph, ids ...inventory.ID) {
	for _, id := range ids {
		if it := w.byID[id]; it == nil || it.presence == cached {
			if rowOf(id).place == inParent {
				id = arm.ParentOf(id)
			}
			s.readOne(string(id), false)
		}
	}
}

// readOne starts a GET. If needed is set, its failure is a gap.
func (s *scan) readOne(ref string, needed bool) {
	r := rowOf(ref)
	if !s.owns(ref) || s.skip.Has(&r.Kind) {
		return
	}
	id := arm.ID(ref)
	s.Go(inventory.Listing{Kind: r.listedAs(), Place: arm.NameOf(arm.GroupOf(id)), Key: "one " + string(id)}, func(ctx context.Context) ([]*resource, error) {
		found, err := s.read(ctx, ref)
		if !needed {
			err = nil
		}
		return found.resources, err
	})
}
