package azure

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const (
	// fewGroups is in how many groups a census lists a kind one by one, before it lists the whole subscription.
	fewGroups = 8
	// fewDetails is how many reads a census spends on one sort of detail. A larger account is counted without it.
	fewDetails = 40
)

// takeCensus reads enough to count every cluster and orphan, in a number of requests that grows only with pages.
// /resources only says where to look, since it lags. The gaps that it returns leave out those in details.
func (s *scan) takeCensus(withGroups func([]*resource)) []inventory.Gap {
	s.load(inventory.Listing{}, groupRow, s.groups(), nil, func(groups []*resource) {
		withGroups(groups)
		// Among many clusters every kind will be wanted, and need not wait for the pages of /resources.
		marked := slices.DeleteFunc(slices.Clone(groups), func(group *resource) bool { return len(group.marks) == 0 })
		for _, kind := range rows {
			if kind.place == inGroup && (len(marked) > fewGroups || slices.Contains(freshKinds, kind.Name)) {
				s.loadKindIn(kind, idsOf(marked))
			}
		}
	})
	s.load(inventory.Listing{}, otherRow, resourcesIn(s.root), withDates, nil)
	read, _ := s.Wait(nil, nil)
	s.listWhatIsShown(read)
	read, gaps := s.Wait(nil, nil)
	s.loadDetails(read)
	return gaps
}

func (s *scan) loadKindIn(kind *row, groups map[inventory.ID]bool) {
	for group := range groups {
		s.loadKind(kind, arm.NameOf(group), len(groups) > fewGroups, nil)
	}
}

// listWhatIsShown checks what /resources shows in the clusters' groups, and anywhere what could be an orphan.
func (s *scan) listWhatIsShown(read []*resource) {
	exists, inhabited := map[inventory.ID]bool{}, map[inventory.ID]bool{}
	for _, r := range read {
		exists[r.ID] = exists[r.ID] || r.row == groupRow
		if len(r.marks) > 0 || controllerCluster(r) != "" {
			inhabited[arm.GroupOf(r.ID)] = true
		}
		if r.Kind.Service || r.manager != "" {
			s.loadEverywhere(r.marks[0].installer.service.row, nil)
		}
	}
	wanted := map[*row]map[inventory.ID]bool{}
	want := func(kind *row, group inventory.ID) {
		if wanted[kind] == nil {
			wanted[kind] = map[inventory.ID]bool{}
		}
		wanted[kind][group] = true
	}
	for _, r := range read {
		switch group := arm.GroupOf(r.ID); {
		case !exists[group]:
		case r.row == groupRow && inhabited[group]:
			for _, kind := range freshKinds {
				want(rowsByName[kind], group)
			}
		case r.presence == cached && r.row.place == inGroup && (inhabited[group] || r.is(orphanKinds...)):
			want(r.row, group)
		}
	}
	for kind, groups := range wanted {
		s.loadKindIn(kind, groups)
	}
}

// loadDetails reads what /resources does not show, or what no listing has confirmed.
func (s *scan) loadDetails(read []*resource) {
	halted := groupsWithStoppedMachines(read)
	var unconfirmed, managers, farNetworks []string
	var zones, publicZones, sets []*resource
	confirmed := map[inventory.ID]bool{}
	for _, r := range read {
		confirmed[r.ID] = confirmed[r.ID] || r.presence == present && r.Raw != nil
	}
	s.allAssignments.Store(true)
	for _, r := range read {
		for _, backend := range r.backendAddresses[:min(len(r.backendAddresses), 1)] {
			farNetworks = append(farNetworks, string(backend.network))
		}
		switch {
		case r.is(kindPublicZone):
			publicZones = append(publicZones, r)
		case r.manager != "" && !confirmed[r.manager]:
			managers = append(managers, string(r.manager))
		}
		if len(r.marks) == 0 {
			continue
		}
		s.loadAssignments([]string{r.Principal})
		switch {
		case r.presence == cached && r.row.place != inGroup && !confirmed[r.ID]:
			unconfirmed = append(unconfirmed, r.Ref)
		case r.presence == present && r.is(kindZone):
			zones = append(zones, r)
		case r.presence == present && r.is(kindScaleSet) && halted[arm.GroupOf(r.ID)]:
			sets = append(sets, r)
		}
		for _, child := range r.inline {
			if child.is(kindPeering) {
				farNetworks = append(farNetworks, string(child.remote))
			}
		}
	}
	for _, refs := range [][]string{unconfirmed, managers, slices.Compact(slices.Sorted(slices.Values(farNetworks)))} {
		ifFew(refs, func(ref string) { s.readOne(ref, false) })
	}
	ifFew(zones, s.loadBelow)
	ifFew(publicZones, s.loadBelow)
	ifFew(sets, s.loadBelow)
}

func ifFew[T any](details []T, load func(T)) {
	if len(details) <= fewDetails {
		for _, detail := range details {
			load(detail)
		}
	}
}

// groupsWithStoppedMachines goes by the disks, which are Reserved while their machine is deallocated.
func groupsWithStoppedMachines(read []*resource) map[inventory.ID]bool {
	groups := map[inventory.ID]bool{}
	for _, r := range read {
		if r.is(kindDisk) && r.reserved && len(r.UsedBy) > 0 {
			groups[arm.GroupOf(r.UsedBy[0])] = true
		}
	}
	return groups
}

// indexCensus leaves out what only a lagging list shows, and lets a scale set stand in for instances that were not read.
func (s *scan) indexCensus(read []*resource) *index {
	confirmed, hasInstances, halted := map[inventory.ID]bool{}, map[inventory.ID]bool{}, groupsWithStoppedMachines(read)
	for _, r := range read {
		confirmed[r.ID] = confirmed[r.ID] || r.presence == present
		hasInstances[r.Parent] = hasInstances[r.Parent] || r.is(kindInstance)
	}
	kept := make([]*resource, 0, len(read))
	for _, r := range read {
		doubtful := r.presence == cached || r.lagging
		if doubtful && (!confirmed[arm.GroupOf(r.ID)] || s.knownGone(r.ID) || r.row.place == inGroup && !confirmed[r.ID]) {
			continue
		}
		switch changed := *r; {
		case r.is(kindScaleSet) && !r.flexible && !hasInstances[r.ID]:
			changed.UnlistedMachines, changed.Running = r.capacity, !halted[arm.GroupOf(r.ID)]
			r = &changed
		case r.is(kindDisk) && len(r.UsedBy) == 1 && !confirmed[r.UsedBy[0]]:
			changed.UsedBy = []inventory.ID{arm.TopLevel(r.UsedBy[0])}
			r = &changed
		}
		kept = append(kept, r)
	}
	return newIndex(s.account, kept)
}
