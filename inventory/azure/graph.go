package azure

import (
	"cmp"
	"maps"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// graph is a private, linked copy of what has been read, ready to be judged.
type graph struct {
	byID      map[inventory.ID]*resource
	resources []*resource // by ID, so a parent comes before its children
	absent    map[inventory.ID]bool
	*inventory.Graph
}

func newGraph(read []*resource) *graph {
	w := &graph{byID: make(map[inventory.ID]*resource, len(read)), absent: map[inventory.ID]bool{}}
	var locks []*resource
	for _, it := range read {
		if it.row == lockRow {
			locks = append(locks, it)
		} else {
			w.merge(it)
		}
	}
	keptDetails := w.prune()
	w.resources = slices.SortedFunc(maps.Values(w.byID), func(a, b *resource) int { return cmp.Compare(a.ID, b.ID) })
	w.link()
	for _, it := range w.resources {
		it.Protection = cmp.Or(ownProtection(it), keptDetails[it.ID])
	}
	w.applyLocks(locks)
	w.Graph = inventory.NewGraph(w.plain())
	return w
}

func (w *graph) merge(read *resource) {
	it, earlier := *read, w.byID[read.ID]
	if earlier != nil {
		// An identity's own reading has its tags, and its machine's reference its principal.
		if earlier.presence > it.presence || earlier.presence == it.presence && it.Raw == nil {
			it, earlier = *earlier, read
		}
		it.Created, it.principal = cmp.Or(it.Created, earlier.Created), cmp.Or(it.principal, earlier.principal)
	}
	w.byID[it.ID] = &it
}

// prune drops what is absent, and the details of other resources. It returns the protection that a detail's keep tag gives its resource.
func (w *graph) prune() map[inventory.ID]*inventory.Protection {
	for id, it := range w.byID {
		if it.presence == confirmedAbsent {
			w.absent[id] = true
		}
	}
	keptDetails := map[inventory.ID]*inventory.Protection{}
	maps.DeleteFunc(w.byID, func(id inventory.ID, it *resource) bool {
		// The children of a kind with references, such as a VM's extensions, are details of it.
		detail := it.row.references == nil && it.row.place == apart && id != arm.TopLevel(id) && rowOf(arm.TopLevel(id)).references != nil
		if keep := inventory.KeepTag(it.Tags); detail && keep != nil {
			keep.On, keptDetails[arm.TopLevel(id)] = arm.NameOf(it.Ref), keep
		}
		return detail || w.isAbsent(id)
	})
	return keptDetails
}

// link gives each resource references of its own: none to what is absent, and all that its delete takes along.
func (w *graph) link() {
	for _, it := range w.resources {
		it.UsedBy, it.Cascades = slices.DeleteFunc(slices.Clone(it.UsedBy), w.isAbsent), slices.DeleteFunc(slices.Clone(it.Cascades), w.isAbsent)
		it.Facts = slices.Clip(it.Facts)
	}
	for _, it := range w.resources {
		if parent := w.byID[it.Parent]; parent != nil && goesWithParent(it, parent) {
			parent.Cascades = append(parent.Cascades, it.ID)
		}
		for _, disk := range it.disks {
			if disk.ephemeral && w.byID[disk.id] != nil {
				it.Cascades = append(it.Cascades, disk.id)
			}
		}
	}
}

// isAbsent reports whether id, or something that it lies in, is confirmed absent.
func (w *graph) isAbsent(id inventory.ID) bool {
	if len(w.absent) == 0 {
		return false
	}
	if it := w.byID[id]; it != nil && it.row == assignmentRow {
		return w.absent[id] // it may outlive its scope
	}
	return w.absent[id] || w.absent[arm.ParentOf(id)] || w.absent[arm.TopLevel(id)] || w.absent[arm.GroupOf(id)]
}

// goesWithParent reports whether deleting parent takes it along. Peerings, DNS links and VMs that were added
// to a Flexible scale set are deleted first instead: Azure refuses, or nobody has measured what it does.
func goesWithParent(it, parent *resource) bool {
	return it.is(kindSubnet, kindInstance, kindRecord) || madeByScaleSet(it, parent) || it.row.references == nil && parent.row.references == nil
}

func (w *graph) plain() []*inventory.Resource {
	resources := make([]*inventory.Resource, len(w.resources))
	for i, it := range w.resources {
		resources[i] = &it.Resource
	}
	return resources
}

// group returns the group that it is or lies in, or an empty one if that was not read.
func (w *graph) group(it *resource) *resource {
	if group := w.byID[arm.GroupOf(it.ID)]; group != nil {
		return group
	}
	return &resource{}
}

// users returns what uses it or lies in it. What was never read comes as a stub.
func (w *graph) users(it *resource) []*resource {
	var users []*resource
	for _, r := range w.Graph.Blockers(it.ID) {
		users = append(users, w.byID[r.ID])
	}
	for _, id := range it.UsedBy {
		if w.byID[id] == nil {
			users = append(users, &resource{Resource: *inventory.Stub(id)})
		}
	}
	return users
}

// used returns what it refers to, as far as that was read.
func (w *graph) used(it *resource) []*resource {
	var used []*resource
	for _, r := range w.Graph.Blocks(it.ID) {
		if r.ID != it.Parent {
			used = append(used, w.byID[r.ID])
		}
	}
	return used
}

func (w *graph) ofKind(kinds ...string) []*resource {
	var found []*resource
	for _, it := range w.resources {
		if it.is(kinds...) {
			found = append(found, it)
		}
	}
	return found
}
