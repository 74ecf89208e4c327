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

// follow reads what the verdicts so far make worth reading, and reports whether there was any.
func (s *scan) follow(x *owner.Index, ledgers []owner.Ledger) bool {
	before := s.Started()
	for _, r := range x.All {
		if s.anyWanted(x.Marks[r]) && r.Exists() && r.Parent == arm.GroupOf(r.ID) && !r.Is(model.Identity) {
			s.loadGroup(r.Place, false)
		}
		// Only a cluster's own answer shows that what watches it is an orphan.
		if len(s.queries) == 0 {
			s.readUnknown(x.Graph, owner.WatchedClusters(r)...)
		}
		if s.wanted[x.ControllerCluster(r)] {
			s.verify(r, s.TryConfirm)
			// Only a network that is gone shows that backends by IP are dead, and so that these are leftovers.
			for _, balancer := range slices.Concat(x.Used(r, model.Balancer), x.Users(r, model.Balancer)) {
				s.readBackendsNetworks(x.Graph, balancer)
			}
		}
	}
	if slices.ContainsFunc(ledgers, func(l owner.Ledger) bool { return len(l.Ours(model.Address)) > 0 }) {
		// The whole account's seeds leave many zones unread, and a group's list has a new one first.
		for _, zone := range x.All {
			if zone.Is(model.PublicZone) {
				s.loadBelow(zone)
			}
		}
	}
	var principals []string
	var groups []inventory.ID
	if s.nominates() {
		groups = s.groupsRead()
	}
	for _, l := range ledgers {
		groups = append(groups, lists.Map(l.Ours(model.Group), idOf)...)
		for _, r := range l.Ours() {
			principals = append(principals, r.Principals()...)
			s.verify(r, s.Confirm)
			s.followFrom(x, r)
			s.LoadLocksAround(r.Ref)
			s.loadNeeds(l.Installer, r)
		}
		if l.IsManaged() && l.HasTraces() {
			s.followService(l)
		}
		for group := range l.Groups {
			s.loadAssignmentsIn(group)
		}
		// Whoever lives in a shared subnet decides whether it can be detached.
		for _, subnet := range l.Detachable() {
			s.readUnknown(x.Graph, subnet.UsedBy...)
			s.LoadLocksAround(subnet.Ref)
		}
	}
	s.loadAssignments(principals)
	s.searchGroups(groups)
	s.searchTenant(ledgers)
	s.followNewcomers(x.Graph)
	for _, query := range s.queries {
		s.followMemory(x.Graph, query.Memory)
		s.followDeletedPeerings(x.Graph, query.Memory)
	}
	return s.Started() > before
}

// followService asks for a managed cluster itself, since no listing's word proves it there or gone.
func (s *scan) followService(l owner.Ledger) {
	s.Confirm(string(l.Managed.Cluster))
	s.readUnknown(l.Graph, l.WatchedWith()...)
	var made []inventory.ID
	if cluster := l.Living(); cluster != nil {
		s.loadDependents(cluster)
		made = cluster.ManagedCluster().Made
	}
	for _, identity := range l.Ours(model.Identity) {
		if l.RestsOnCredentials(identity) {
			s.Load(read.Below(identity.Ref, model.KindNamed(model.Credential)), nil)
		}
	}
	for _, id := range made {
		switch {
		case l.ByID[id] != nil:
		case model.KindOf(id).Listed == model.UnderParent:
			s.Confirm(string(id))
		default:
			s.TryConfirm(string(id))
		}
	}
}

// verify reads a resource again if a listing may have shown it wrongly.
func (s *scan) verify(r *model.Resource, get func(ref string)) {
	onlyLaggingListHasIt := r.Lags() && r.Incarnation != "" || r.Unconfirmed() && r.AzureKind.Listed == model.InGroup
	switch gone := s.KnownGone(r.ID); {
	case r.AzureKind.Listed == model.InParent || r.Kind.Service:
	case gone && onlyLaggingListHasIt:
		// This process has seen it gone, and no list that is up to date has it.
		s.AddAbsence(r)
	case gone || r.Unconfirmed():
		get(r.Ref)
	}
}

// followFrom reads the neighbours of something that is the cluster's.
func (s *scan) followFrom(x *owner.Index, r *model.Resource) {
	g := x.Graph
	s.loadBelow(r)
	s.followDNS(x, r)
	s.followUsers(g, r)
	s.readUnknown(g, r.UsedBy...)
	s.readUnknown(g, r.Cascades...)
	if g.ByID[r.Parent] == nil && r.Parent != "" {
		s.Confirm(string(r.Parent))
	}
	if group := arm.GroupOf(r.ID); g.ByID[group] == nil && group != "" && (!r.Is(model.Assignment) || r.Account.IsSet()) {
		s.Confirm(string(group))
	}
	if r.Is(model.Group) {
		s.loadGroup(r.Name, true)
		for _, content := range x.InGroup[r.ID] {
			s.verify(content, s.TryConfirm)
		}
	}
	s.readBackendsNetworks(g, r)
	for _, id := range r.Uses {
		switch used := arm.TopLevel(id); {
		case g.ByID[used] != nil || model.KindOf(id).IsOpaque():
		case r.Is(model.Peering, model.VM, model.Instance):
			s.Confirm(string(used)) // a peered network may hold the far half, and a disk or NIC may be a part
		default:
			s.TryConfirm(string(used))
		}
	}
	if r.Is(model.Network) {
		for _, zone := range x.InGroup[arm.GroupOf(r.ID)] {
			if zone.Is(model.PrivateZone) && !zone.Unlinked() {
				s.Load(read.Below(zone.Ref, model.ZoneLinkKind), nil)
			}
		}
	}
}

// followMemory reads the recorded resources that no provider's listing has shown.
func (s *scan) followMemory(g *model.Graph, memory []inventory.Remembered) {
	for _, m := range memory {
		then := m.Resource
		switch kind, now := then.Kind.Name, g.ByID[then.ID]; {
		case m.Gone || now != nil && now.Exists() || g.IsAbsent(then.ID):
		case kind == model.Assignment && then.Account.IsSet(): // this scan's search may have missed it
			s.Confirm(then.Ref)
		case kind == model.Assignment && owner.FollowedManagedCluster(then) && g.IsAbsent(then.Follows):
			s.Confirm(then.Ref)
		case kind == model.Assignment || kind == model.Instance || kind != model.Peering && model.KindOf(then.ID).Listed == model.InParent:
			// Their principal or their parent finds them.
		case g.ByID[arm.GroupOf(then.ID)] == nil:
			s.Confirm(arm.GroupOf(then.Ref))
		case kind == model.Peering && g.ByID[then.Parent] == nil:
			s.Confirm(arm.ParentOf(then.Ref))
		case kind != model.Peering:
			s.Confirm(then.Ref)
		}
	}
}

func (s *scan) readBackendsNetworks(g *model.Graph, balancer *model.Resource) {
	for _, backend := range balancer.Balancer().UnknownBackends {
		s.readUnknown(g, backend.Network)
	}
}

// readUnknown tries to read the resources that are only known by ID. One that cannot be read still holds.
func (s *scan) readUnknown(g *model.Graph, ids ...inventory.ID) {
	for _, id := range ids {
		if r := g.ByID[id]; r == nil || r.Unconfirmed() {
			if model.KindOf(id).Listed == model.InParent {
				id = arm.ParentOf(id)
			}
			s.TryConfirm(string(id))
		}
	}
}
