package scan

import (
	"context"
	"slices"
	"strings"
	"sync"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
)

// The lists of a subscription show nothing of the tenant's others. So Resource Graph nominates what lies there,
// and each hit is then read, judged and followed like anything else.

// tenantSearch is what a scan has asked Resource Graph about the other subscriptions.
type tenantSearch struct {
	// principals and dnsValues have been searched for. Only the loop's own goroutine uses them.
	principals, dnsValues []string
	// shutOut are the gaps that are only a missing role in one of them. It is set when the loop ends.
	shutOut []inventory.Gap

	mu   sync.Mutex
	hits []read.Hit
}

func (t *tenantSearch) note(hits ...read.Hit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hits = append(t.hits, hits...)
}

func (s *scan) searchesTenant() bool {
	return s.HasNeighbours() && !s.skip.Has(&model.ResourceGraphKind.Kind)
}

// cluesOf returns what a role assignment or a public record would say if it were the cluster's.
func cluesOf(l owner.Ledger) (principals, dnsValues []string) {
	for _, r := range l.Ours() {
		principals = append(principals, r.Principals()...)
		if r.Is(model.Address) {
			dnsValues = append(dnsValues, r.DNSValues()...)
		}
	}
	return principals, dnsValues
}

// searchTenant asks about all of the clusters at once. A failure is a gap in the kind that is searched for, and so holds the same.
func (s *scan) searchTenant(ledgers []owner.Ledger) {
	if !s.searchesTenant() {
		return
	}
	var principals, dnsValues []string
	for _, l := range ledgers {
		p, v := cluesOf(l)
		principals, dnsValues = append(principals, p...), append(dnsValues, v...)
	}
	for _, query := range s.queries {
		principals = append(principals, lists.Map(query.Memory, func(m inventory.Remembered) string { return m.Resource.Principal })...)
		if !s.verifies {
			dnsValues = append(dnsValues, owner.ReleasedAddresses(query.Memory)...)
		}
	}
	s.searchFor(model.AssignmentKind, news(&s.tenant.principals, principals), s.SearchRolesElsewhere, s.readHit)
	s.searchFor(model.PublicDNSRecordKind, news(&s.tenant.dnsValues, dnsValues), s.SearchRecordsElsewhere, s.readZoneOf)
}

// news returns the values that are not yet in a sorted list, and adds them to it.
func news(known *[]string, values []string) []string {
	values = lists.Filter(lists.SortedSet(values), func(value string) bool {
		_, found := slices.BinarySearch(*known, value)
		return !found && value != ""
	})
	*known = lists.SortedSet(append(*known, values...))
	return values
}

func (s *scan) searchFor(kind *model.Kind, values []string, search func(context.Context, []string) ([]read.Hit, error), then func(ref string)) {
	if len(values) == 0 {
		return
	}
	s.Go(inventory.Listing{Kind: &kind.Kind, Key: "elsewhere " + values[0]}, func(ctx context.Context) ([]*model.Resource, error) {
		hits, err := search(ctx, values)
		s.tenant.note(hits...)
		for _, hit := range hits {
			then(hit.ID)
		}
		return nil, err
	})
}

// readHit reads a resource together with what could protect it, which saves a round of following.
func (s *scan) readHit(ref string) {
	s.Confirm(ref)
	s.Confirm(arm.GroupOf(ref))
	s.LoadLocksAround(ref)
}

// readZoneOf reads all of the zone in which a record or a link lies, since owner records tell whose a record is.
func (s *scan) readZoneOf(ref string) {
	if zone := arm.TopLevel(ref); s.Reaches(zone) {
		s.readHit(zone)
		for _, kind := range model.Lead(zone).ChildKinds() {
			s.Load(read.Below(zone, kind), nil)
		}
	}
}

// readZonesElsewhere reads the private zones of other subscriptions that serve a network.
func (s *scan) readZonesElsewhere(network inventory.ID) {
	s.loadUsers(model.Network)
	if users, searched := s.users.Load(model.Network); searched {
		for _, link := range users.(read.FoundUsers).LeadsTo(network) {
			if link.Is(model.ZoneLink) && !s.IsHome(link.Ref) && !isPrivateLinkZone(arm.NameOf(link.Parent)) {
				s.readZoneOf(link.Ref)
			}
		}
	}
}

// followDeletedPeerings reads the networks of other subscriptions in which a run may have left a far half that it could not see.
func (s *scan) followDeletedPeerings(g *model.Graph, memory []inventory.Remembered) {
	for _, m := range memory {
		near := m.Resource
		if !m.Gone || near.Kind.Name != model.Peering || near.Account.IsSet() {
			continue
		}
		for _, remote := range near.Uses {
			if s.AccountOf(string(remote)).IsSet() {
				s.readUnknown(g, remote, near.Parent)
			}
		}
	}
}

// unfollowed returns the IDs outside the subscription that are tied to a cluster, and of which the scan could learn nothing.
func (s *scan) unfollowed(l owner.Ledger) []inventory.ID {
	var ids, used []inventory.ID
	for _, r := range l.Ours() {
		used = append(used, r.Uses...)
		if r.ManagedCluster() != nil {
			ids = append(ids, r.ManagedCluster().Made...)
		}
	}
	ids = slices.Concat(ids, used, l.Recorded())
	clues := slices.Concat(cluesOf(l))
	s.tenant.mu.Lock()
	defer s.tenant.mu.Unlock()
	unknown := func(id inventory.ID) bool {
		if !strings.HasPrefix(string(id), "/") || s.IsHome(string(id)) {
			return false
		}
		// What lies in a network or a zone is read with it.
		readWithParent := l.ByID[arm.ParentOf(id)] != nil && id != arm.TopLevel(id) && !model.KindOf(id).Extension
		// An opaque kind is not asked for, and nothing of the cluster's can be in it.
		unasked := s.Reaches(string(id)) && model.KindOf(id).IsOpaque()
		// A link service that the cluster connects to is somebody else's service, as ARO's gateway is Microsoft's.
		connectedTo := model.KindOf(id).Name == model.LinkService && slices.Contains(used, id)
		return l.ByID[id] == nil && !l.IsAbsent(id) && !readWithParent && !unasked && !connectedTo
	}
	for _, hit := range s.tenant.hits {
		if id := arm.ID(hit.ID); unknown(id) && hit.Mentions(clues) {
			ids = append(ids, id)
		}
	}
	return lists.SortedSet(lists.Filter(ids, unknown))
}
