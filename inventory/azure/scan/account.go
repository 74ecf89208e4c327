package scan

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
)

const (
	// fewGroups is in how many groups a kind is listed one by one, before the whole subscription is.
	fewGroups = 8
	// fewDetails is how many reads are spent on one sort of detail. A larger account is counted without it.
	fewDetails = 40
)

// seedAccount reads enough to count every cluster and orphan, in a number of requests that grows only with pages.
// /resources only says where to look, since it lags. The gaps that it returns leave out those in details.
func (s *scan) seedAccount(withGroups func([]*model.Resource)) []inventory.Gap {
	s.Load(read.In(s.Subscription(), model.GroupKind), func(groups []*model.Resource) {
		withGroups(groups)
		// Among many clusters every kind will be wanted, and need not wait for the pages of /resources.
		marked := slices.DeleteFunc(slices.Clone(groups), func(group *model.Resource) bool { return len(s.book.MarksOf(group)) == 0 })
		for _, kind := range model.Kinds {
			if kind.Listed == model.InGroup && (len(marked) > fewGroups || slices.Contains(freshKinds, kind.Name)) {
				s.loadKindIn(kind, idsOf(marked))
			}
		}
	})
	s.Load(read.In(s.Subscription(), model.OtherKind).WithDates(), nil)
	found, _ := s.Wait(nil, nil)
	s.listWhatIsShown(found)
	found, gaps := s.Wait(nil, nil)
	s.loadDetails(found)
	return gaps
}

func (s *scan) loadKindIn(kind *model.Kind, groups map[inventory.ID]bool) {
	if len(groups) > fewGroups {
		s.Load(read.In(s.Subscription(), kind), nil)
		return
	}
	for group := range groups {
		s.Load(read.In(string(group), kind), nil)
	}
}

// listWhatIsShown checks what /resources shows in the clusters' groups, and anywhere what could be an orphan.
func (s *scan) listWhatIsShown(found []*model.Resource) {
	exists, inhabited := map[inventory.ID]bool{}, map[inventory.ID]bool{}
	for _, r := range found {
		exists[r.ID] = exists[r.ID] || r.Is(model.Group)
		if len(s.book.MarksOf(r)) > 0 || owner.ControllerTag(r) != "" {
			inhabited[arm.GroupOf(r.ID)] = true
		}
		if cluster := owner.ClusterBehind(r); cluster != "" {
			s.loadEverywhere(model.KindOf(cluster), nil)
		}
		if r.Is(owner.MonitoringKinds...) && !r.AzureKind.Extension {
			s.loadEverywhere(r.AzureKind, nil)
		}
	}
	wanted := map[*model.Kind]map[inventory.ID]bool{}
	want := func(kind *model.Kind, group inventory.ID) {
		if wanted[kind] == nil {
			wanted[kind] = map[inventory.ID]bool{}
		}
		wanted[kind][group] = true
	}
	for _, r := range found {
		switch group := arm.GroupOf(r.ID); {
		case !exists[group]:
		case r.Is(model.Group) && inhabited[group]:
			for _, kind := range freshKinds {
				want(model.KindNamed(kind), group)
			}
		case r.Unconfirmed() && r.AzureKind.Listed == model.InGroup && (inhabited[group] || r.Is(owner.OrphanKinds...)):
			want(r.AzureKind, group)
		}
	}
	for kind, groups := range wanted {
		s.loadKindIn(kind, groups)
	}
}

// loadDetails reads what /resources does not show, or what no listing has confirmed.
func (s *scan) loadDetails(found []*model.Resource) {
	halted := groupsWithStoppedMachines(found)
	var unconfirmed, managers, farNetworks, watched []string
	var zones, publicZones, sets []*model.Resource
	confirmed := map[inventory.ID]bool{}
	for _, r := range found {
		confirmed[r.ID] = confirmed[r.ID] || r.Exists() && r.Raw != nil
	}
	s.allAssignments.Store(true)
	for _, r := range found {
		if backends := r.Balancer().BackendAddresses; len(backends) > 0 {
			farNetworks = append(farNetworks, string(backends[0].Network))
		}
		switch {
		case r.Is(model.PublicZone):
			publicZones = append(publicZones, r)
		case r.Manager() != "" && !confirmed[r.Manager()]:
			managers = append(managers, string(r.Manager()))
		}
		for _, cluster := range owner.WatchedClusters(r) {
			if !confirmed[cluster] {
				watched = append(watched, string(cluster))
			}
		}
		if len(s.book.MarksOf(r)) == 0 {
			continue
		}
		s.loadAssignments([]string{r.Principal})
		switch {
		case r.Unconfirmed() && r.AzureKind.Listed != model.InGroup && !confirmed[r.ID]:
			unconfirmed = append(unconfirmed, r.Ref)
		case r.Exists() && r.Is(model.PrivateZone):
			zones = append(zones, r)
		case r.Exists() && r.Is(model.ScaleSet) && halted[arm.GroupOf(r.ID)]:
			sets = append(sets, r)
		}
		for _, child := range r.Inline {
			if child.Is(model.Peering) {
				farNetworks = append(farNetworks, string(child.LinkedNetwork()))
			}
		}
	}
	for _, refs := range [][]string{unconfirmed, managers, lists.SortedSet(farNetworks), lists.SortedSet(watched)} {
		ifFew(refs, s.TryConfirm)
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
func groupsWithStoppedMachines(found []*model.Resource) map[inventory.ID]bool {
	groups := map[inventory.ID]bool{}
	for _, r := range found {
		if r.Is(model.Disk) && r.Reserved() && len(r.UsedBy) > 0 {
			groups[arm.GroupOf(r.UsedBy[0])] = true
		}
	}
	return groups
}

// believable leaves out what only a lagging list shows, and lets a scale set stand in for instances that were not read.
func (s *scan) believable(found []*model.Resource) []*model.Resource {
	confirmed, hasInstances, halted := map[inventory.ID]bool{}, map[inventory.ID]bool{}, groupsWithStoppedMachines(found)
	for _, r := range found {
		confirmed[r.ID] = confirmed[r.ID] || r.Exists()
		hasInstances[r.Parent] = hasInstances[r.Parent] || r.Is(model.Instance)
	}
	kept := make([]*model.Resource, 0, len(found))
	for _, r := range found {
		doubtful := r.Unconfirmed() || r.Lags()
		missingFromItsList := r.AzureKind.Listed == model.InGroup && !confirmed[r.ID]
		if doubtful && (!confirmed[arm.GroupOf(r.ID)] || s.KnownGone(r.ID) || missingFromItsList) {
			continue
		}
		switch changed := *r; {
		case r.Is(model.ScaleSet) && !r.ScaleSet().Flexible && !hasInstances[r.ID]:
			changed.UnlistedMachines, changed.Running = r.ScaleSet().Capacity, !halted[arm.GroupOf(r.ID)]
			r = &changed
		case r.Is(model.Disk) && len(r.UsedBy) == 1 && !confirmed[r.UsedBy[0]]:
			changed.UsedBy = []inventory.ID{arm.TopLevel(r.UsedBy[0])}
			r = &changed
		}
		kept = append(kept, r)
	}
	return kept
}
