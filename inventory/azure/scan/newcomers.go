package scan

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

// The lists of a whole subscription miss what is new, and so would make a growing cluster look old. A wide scan therefore
// lists freshKinds group by group. Among very many groups it does so for machines, and has Resource Graph nominate the rest.

// freshKinds show that a cluster is being built.
var (
	machineKinds = []string{model.ScaleSet, model.VM}
	freshKinds   = append([]string{model.Network, model.Address, model.Balancer}, machineKinds...)
)

// nominates reports whether the scan asks Resource Graph for what the subscription's lists miss.
func (s *scan) nominates() bool {
	return len(s.queries) > manyQueries && !s.skip.Has(&model.ResourceGraphKind.Kind)
}

// listsByGroup reports whether a kind is listed in each group, and not once for the subscription.
func (s *scan) listsByGroup(kind *model.Kind) bool {
	if s.nominates() {
		return slices.Contains(machineKinds, kind.Name)
	}
	return !s.wide || slices.Contains(freshKinds, kind.Name)
}

// groupsRead returns those that loadGroup has been called for.
func (s *scan) groupsRead() (groups []inventory.ID) {
	for group := range s.indexed.Range {
		groups = append(groups, group.(inventory.ID))
	}
	return groups
}

// followNewcomers lists a kind in each group where Resource Graph has shown something that is not known.
func (s *scan) followNewcomers(g *model.Graph) {
	s.mu.Lock()
	leads := s.nominated
	s.nominated = nil
	s.mu.Unlock()
	for _, lead := range leads {
		known := g.ByID[lead.ID]
		if isNew := known == nil || known.Unconfirmed(); isNew && !s.KnownGone(lead.ID) {
			s.Load(read.In(arm.GroupOf(lead.Ref), lead.AzureKind), s.loadChildren)
		}
	}
}

// nominate keeps for followNewcomers the leads of the kinds that the scan lists in every group.
func (s *scan) nominate(leads []*model.Resource) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.nominated = append(s.nominated, lists.Filter(leads, func(lead *model.Resource) bool { return lead.AzureKind.Listed == model.InGroup })...)
}

// seedMade reads what runs have just made: one by one if that is little, since even a group's list takes a moment to show it.
func (s *scan) seedMade(made []inventory.ID) {
	made = lists.Filter(made, func(id inventory.ID) bool { return arm.Within(id, arm.ID(s.Subscription())) })
	for _, id := range made {
		if ref := string(id); len(made) <= fewDetails {
			s.TryConfirm(ref)
		} else {
			s.Load(read.In(arm.GroupOf(ref), model.KindOf(ref)), nil)
		}
	}
}
