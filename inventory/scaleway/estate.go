package scaleway

import (
	"cmp"
	"net/netip"
	"slices"

	"unmoor/inventory"
)

// estate is a set of objects whose references run both ways. Nothing changes it once it is linked.
type estate struct {
	byID    map[inventory.ID]*object
	byKind  map[*kind][]*object
	byOwner map[owner][]*object
	// answering has the server or load balancer at an address, and reserving the IP that it is.
	answering, reserving map[netip.Addr]*object
}

// link copies objects and joins their references. gone has the users that are known to exist no more.
func link(project string, objects []*object, gone map[inventory.ID]bool) *estate {
	e := &estate{
		byID: make(map[inventory.ID]*object, len(objects)), byKind: map[*kind][]*object{}, byOwner: map[owner][]*object{},
		answering: map[netip.Addr]*object{}, reserving: map[netip.Addr]*object{},
	}
	var leases []*object
	for _, o := range objects {
		if o.lease != nil {
			leases = append(leases, o)
		} else if e.byID[o.ID] == nil {
			e.add(o.clone())
		}
	}
	endpoints := e.seat(project, leases)
	for _, balancer := range e.byKind[loadBalancer] {
		e.linkBackends(balancer, endpoints)
	}
	for _, o := range e.byID {
		e.linkReferences(o, gone)
	}
	for _, o := range e.byID {
		o.Uses, o.UsedBy = sortedSet(o.Uses), sortedSet(o.UsedBy)
	}
	for _, s := range e.byKind[server] {
		// Terminating destroys the Instance API's volumes. Deleting a stopped server destroys none.
		if !s.stopped {
			s.Cascades = filter(s.Uses, func(id inventory.ID) bool { return s.local[id] || e.is(id, volume) })
		}
	}
	return e
}

func (e *estate) add(o *object) {
	e.byID[o.ID], e.byKind[o.kind] = o, append(e.byKind[o.kind], o)
	for _, who := range o.owners {
		e.byOwner[who] = append(e.byOwner[who], o)
	}
	index := e.reserving
	if o.kind == server || o.kind == loadBalancer {
		index = e.answering
	}
	for _, address := range o.addresses {
		index[address] = o
	}
}

func (e *estate) is(id inventory.ID, k *kind) bool { return e.byID[id] != nil && e.byID[id].kind == k }

// resolve returns those of the objects that are of one of the kinds.
func (e *estate) resolve(ids []inventory.ID, wanted ...*kind) (objects []*object) {
	for _, id := range ids {
		if o := e.byID[id]; o != nil && slices.Contains(wanted, o.kind) {
			objects = append(objects, o)
		}
	}
	return objects
}

// seat finds the holder of each private address, and makes an occupant of any that no listing showed.
func (e *estate) seat(project string, leases []*object) map[endpoint]*object {
	byPort := map[inventory.ID]*object{}
	for _, o := range e.byID {
		for _, port := range o.ports {
			byPort[port] = o
		}
	}
	endpoints := map[endpoint]*object{}
	for _, o := range leases {
		l := o.lease
		holder := cmp.Or(byPort[o.ID], byPort[l.holder], e.byID[cmp.Or(l.holder, o.ID)])
		switch {
		case holder != nil:
		case l.listable && o.project == project:
			if network := e.byID[l.network]; network != nil {
				network.Busy = o.Name + " has not given its address back yet"
			}
			continue
		default:
			holder = o.clone()
			holder.ID = cmp.Or(l.holder, o.ID)
			holder.Ref, holder.Incarnation = string(holder.ID), string(holder.ID)
			e.add(holder)
		}
		holder.Uses, endpoints[l.endpoint] = append(holder.Uses, l.network), holder
	}
	return endpoints
}

// linkBackends has each machine use the load balancer whose pool it is in, never the reverse.
func (e *estate) linkBackends(balancer *object, endpoints map[endpoint]*object) {
	for _, address := range balancer.pool {
		backend := e.answering[address]
		for _, network := range balancer.networks {
			backend = cmp.Or(endpoints[endpoint{network, address}], backend)
		}
		if backend == nil {
			balancer.strays++
		} else if backend != balancer {
			balancer.UsedBy = append(balancer.UsedBy, backend.ID)
		}
	}
}

func (e *estate) linkReferences(o *object, gone map[inventory.ID]bool) {
	o.Uses = append(o.Uses, o.networks...)
	for _, id := range o.users {
		if gone[id] {
			o.Busy = "it is still attached to a " + o.kind.holder.Label + " that is gone"
		} else {
			o.UsedBy = append(o.UsedBy, id)
		}
	}
	for _, id := range o.Uses {
		if used := e.byID[id]; used != nil {
			used.UsedBy = append(used.UsedBy, o.ID)
		}
	}
	for _, id := range o.UsedBy {
		if user := e.byID[id]; user != nil && user.Parent != o.ID {
			user.Uses = append(user.Uses, o.ID)
		}
	}
	if parent := e.byID[o.Parent]; parent != nil {
		o.project = parent.project
		if o.Name == o.Ref { // it has none of its own
			o.Name = parent.Name
		}
		if parent.Protection != nil {
			o.Protection = cmp.Or(o.Protection, parent.Inherited())
		}
	}
}

func sortedSet(ids []inventory.ID) []inventory.ID {
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}
