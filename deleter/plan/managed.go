package plan

import "unmoor/inventory"

// examineManaged ties what a managed cluster runs to the one request that may delete it. That is the
// cluster's if the cluster was asked for, so that the cluster goes or stays whole, and otherwise a pool's.
func (f *holdFinder) examineManaged() {
	poolOf := map[*inventory.Resource]*inventory.Resource{}
	for _, pool := range f.graph.Resources() {
		if pool.Kind.ViaService {
			for _, r := range cascadesOf(f.graph, pool) {
				poolOf[r] = pool
			}
		}
	}
	for _, r := range f.graph.Resources() {
		if r.RunBy == "" || r.RunBy == r.ID {
			continue
		}
		switch service := f.graph.Get(r.RunBy); {
		case f.asked[service]:
			f.cascades(service, r)
			f.goesOnlyWith(r, service)
		case !f.asked[r] && !f.detaching[r], r.Kind.ViaService, r.Separable:
		case f.asked[poolOf[r]]:
			f.goesOnlyWith(r, poolOf[r])
		case service == nil:
			f.add(holdBecause(r, "is run by "+string(r.RunBy)+", and only that cluster may change it", Managed, inventory.Stub(r.RunBy), nil))
		case f.kept[service.ID]:
			f.goesOnlyWith(r, service)
		default:
			f.holdForService(r, service, poolOf[r] != nil)
		}
	}
}

// holdForService holds what was asked for without its managed cluster. That outranks a blocker which was merely
// not selected, since selecting it would delete more and still free nothing.
func (f *holdFinder) holdForService(r, service *inventory.Resource, inPool bool) {
	goesWith := ", and goes only with that cluster"
	if inPool {
		goesWith += " or with its pool"
	}
	hold := holdBecause(r, "is run by "+service.String()+goesWith, Managed, service, service)
	hold.InPool = inPool
	if earlier := f.holds[r]; earlier != nil && earlier.Cause == Unselected {
		*earlier = *hold
	}
	f.add(hold)
}

// holdLastEssentials leaves each managed cluster that stays one of the resources that it cannot do without.
func (f *holdFinder) holdLastEssentials() {
	last, provided := map[inventory.ID]*inventory.Resource{}, Set{}
	var services []inventory.ID
	for _, r := range f.graph.Resources() {
		if !r.Essential || f.asked[f.graph.Get(r.RunBy)] {
			continue
		}
		if last[r.RunBy] == nil {
			services = append(services, r.RunBy)
		}
		last[r.RunBy], provided[r.RunBy] = r, provided[r.RunBy] || !f.asked[r] || f.holds[r] != nil
	}
	for _, service := range services {
		if r := last[service]; !provided[service] {
			f.add(holdBecause(r, "is the last system pool of a cluster that stays", LastEssential, r, nil))
		}
	}
}

// cascadesOf returns all that the cloud deletes with r, at any depth.
func cascadesOf(g *inventory.Graph, r *inventory.Resource) []*inventory.Resource {
	reached, seen := []*inventory.Resource{r}, resourceSet{r: true, nil: true}
	for i := 0; i < len(reached); i++ {
		for _, id := range reached[i].Cascades {
			if next := g.Get(id); !seen[next] {
				seen[next], reached = true, append(reached, next)
			}
		}
	}
	return reached[1:]
}
