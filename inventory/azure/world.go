package azure

import (
	"cmp"
	"maps"
	"slices"

	"unmoor/inventory"
)

// world is a private, linked copy of what has been read, ready to be judged.
type world struct {
	byID   map[inventory.ID]*item
	items  []*item // by ID, so a parent comes before its children
	absent map[inventory.ID]bool
	graph  *inventory.Graph
}

func newWorld(read []*item) *world {
	w := &world{byID: make(map[inventory.ID]*item, len(read)), absent: map[inventory.ID]bool{}}
	var locks []*item
	for _, it := range read {
		if it.row == lockRow {
			locks = append(locks, it)
		} else {
			w.merge(it)
		}
	}
	keptDetails := w.prune()
	w.items = slices.SortedFunc(maps.Values(w.byID), func(a, b *item) int { return cmp.Compare(a.ID, b.ID) })
	w.link()
	for _, it := range w.items {
		it.Protection = cmp.Or(ownProtection(it), keptDetails[it.ID])
	}
	w.applyLocks(locks)
	w.graph = inventory.NewGraph(w.resources())
	return w
}

func (w *world) merge(read *item) {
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
func (w *world) prune() map[inventory.ID]*inventory.Protection {
	for id, it := range w.byID {
		if it.presence == confirmedAbsent {
			w.absent[id] = true
		}
	}
	keptDetails := map[inventory.ID]*inventory.Protection{}
	maps.DeleteFunc(w.byID, func(id inventory.ID, it *item) bool {
		// The children of a kind with references, such as a VM's extensions, are details of it.
		detail := it.row.references == nil && it.row.place == apart && id != topLevel(id) && rowOf(topLevel(id)).references != nil
		if keep := inventory.KeepTag(it.Tags); detail && keep != nil {
			keep.On, keptDetails[topLevel(id)] = nameOf(it.Ref), keep
		}
		return detail || w.isAbsent(id)
	})
	return keptDetails
}

// link gives each item references of its own: none to what is absent, and all that its delete takes along.
func (w *world) link() {
	for _, it := range w.items {
		it.UsedBy, it.Cascades = slices.DeleteFunc(slices.Clone(it.UsedBy), w.isAbsent), slices.DeleteFunc(slices.Clone(it.Cascades), w.isAbsent)
		it.Facts = slices.Clip(it.Facts)
	}
	for _, it := range w.items {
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
func (w *world) isAbsent(id inventory.ID) bool {
	if len(w.absent) == 0 {
		return false
	}
	if it := w.byID[id]; it != nil && it.row == assignmentRow {
		return w.absent[id] // it may outlive its scope
	}
	return w.absent[id] || w.absent[parentOf(id)] || w.absent[topLevel(id)] || w.absent[groupOf(id)]
}

// goesWithParent reports whether deleting parent takes it along. Peerings, DNS links and VMs that were added
// to a Flexible scale set are deleted first instead: Azure refuses, or nobody has measured what it does.
func goesWithParent(it, parent *item) bool {
	return it.is(kindSubnet, kindInstance, kindRecord) || madeByScaleSet(it, parent) || it.row.references == nil && parent.row.references == nil
}

func (w *world) resources() []*inventory.Resource {
	resources := make([]*inventory.Resource, len(w.items))
	for i, it := range w.items {
		resources[i] = &it.Resource
	}
	return resources
}

// group returns the group that it is or lies in, or an empty one if that was not read.
func (w *world) group(it *item) *item {
	if group := w.byID[groupOf(it.ID)]; group != nil {
		return group
	}
	return &item{}
}

// users returns what uses it or lies in it. What was never read comes as a stub.
func (w *world) users(it *item) []*item {
	var users []*item
	for _, r := range w.graph.Blockers(it.ID) {
		users = append(users, w.byID[r.ID])
	}
	for _, id := range it.UsedBy {
		if w.byID[id] == nil {
			users = append(users, &item{Resource: *inventory.Stub(id)})
		}
	}
	return users
}

// used returns what it refers to, as far as that was read.
func (w *world) used(it *item) []*item {
	var used []*item
	for _, r := range w.graph.Blocks(it.ID) {
		if r.ID != it.Parent {
			used = append(used, w.byID[r.ID])
		}
	}
	return used
}

func (w *world) ofKind(kinds ...string) []*item {
	var found []*item
	for _, it := range w.items {
		if it.is(kinds...) {
			found = append(found, it)
		}
	}
	return found
}
