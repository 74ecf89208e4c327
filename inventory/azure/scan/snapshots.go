package scan

import (
	"fmt"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
)

// groupsFailure is the error for a reading without the groups' tags, in which neither a copied tag nor a keep tag would be noticed.
func groupsFailure(gaps []inventory.Gap) error {
	switch i := slices.IndexFunc(gaps, func(g inventory.Gap) bool { return g.Kind == &model.GroupKind.Kind && g.Place == "" }); {
	case i < 0:
		return nil
	case gaps[i].Err == nil:
		return inventory.Usage("resource groups cannot be skipped", "")
	default:
		return gaps[i].Err
	}
}

// gapsFor leaves out the gaps in groups that were read only for other names, and those in kinds that nothing of the clusters' ties.
func (s *scan) gapsFor(name string, ledgers []owner.Ledger, gaps []inventory.Gap) []inventory.Gap {
	// One gap in Resource Graph says all that its other queries' would.
	gaps = slices.CompactFunc(slices.Clone(gaps), func(a, b inventory.Gap) bool { return a.Kind == &model.ResourceGraphKind.Kind && b.Kind == a.Kind })
	return slices.DeleteFunc(gaps, func(gap inventory.Gap) bool {
		if kind := model.KindNamed(gap.Kind.Name); len(kind.TiedBy) > 0 {
			return !slices.ContainsFunc(ledgers, func(l owner.Ledger) bool { return l.IsTiedTo(kind) || l.Groups[l.GroupID(gap.Place)] })
		}
		names := s.readFor[strings.ToLower(gap.Place)]
		readOnlyForOthers := !gap.Account.IsSet() && len(names) > 0 && !slices.Contains(names, name)
		return readOnlyForOthers && !slices.ContainsFunc(ledgers, func(l owner.Ledger) bool { return l.Reaches(l.GroupID(gap.Place)) })
	})
}

func (s *scan) snapshots(ledgers []owner.Ledger, gaps []inventory.Gap, orphans map[inventory.ID][]*inventory.Resource) (snapshots []*inventory.Snapshot) {
	for _, l := range ledgers {
		l.HoldWhereShutOut(s.tenant.shutOut)
		if snapshot := l.Snapshot(gaps, s.portal); snapshot != nil {
			snapshot.Orphans = l.OrphansNearby(orphans)
			s.noteSearches(l, snapshot)
			if l.Living() != nil {
				snapshot.Unsearched = s.unsearched()
			}
			if s.assignmentsByGroup.Load() || s.confined.Load() {
				snapshot.Advice = append(snapshot.Advice, inventory.Advice{
					When: inventory.BeforeDeleting,
					Text: "These credentials can read only some resource groups, so any role, DNS record or alert that the cluster has elsewhere stays. With Reader on the subscription, unmoor finds those",
				})
			}
			snapshots = append(snapshots, snapshot)
		}
	}
	return snapshots
}

func (s *scan) conclude(x *owner.Index, query inventory.Query, ledgers []owner.Ledger, gaps []inventory.Gap, orphans map[inventory.ID][]*inventory.Resource) inventory.Scanned {
	if len(ledgers) == 1 && ledgers[0].Inseparable && query.Group == "" {
		group := ledgers[0].GroupName
		return inventory.Scanned{Err: inventory.Usage(
			fmt.Sprintf("several clusters named %s share the group %s, and their tags cannot tell them apart", query.Name, group),
			"").WithTip(inventory.PickGroup, group)}
	}
	if snapshots := s.snapshots(ledgers, gaps, orphans); len(snapshots) > 0 {
		return inventory.Scanned{Snapshots: snapshots}
	}
	err := inventory.FirstFailure(slices.DeleteFunc(gaps, func(g inventory.Gap) bool { return g.Kind == &model.LockKind.Kind }))
	return inventory.Scanned{Err: err, Meant: x.KnownAs(query.Name)}
}

// noteSearches tells the plan whether Resource Graph has answered, and the guards what they must ask again.
func (s *scan) noteSearches(l owner.Ledger, snapshot *inventory.Snapshot) {
	isGap := func(gap inventory.Gap) bool { return gap.Kind == &model.ResourceGraphKind.Kind }
	if len(l.Ours(model.Group)) > 0 && !slices.ContainsFunc(snapshot.Gaps, isGap) {
		snapshot.SearchedWith = &model.ResourceGraphKind.Kind
	}
	snapshot.AccountsSearched, snapshot.Unfollowed = 1, s.unfollowed(l)
	if s.searchesTenant() {
		snapshot.AccountsSearched = s.Subscriptions()
	} else if s.HasNeighbours() {
		snapshot.Advice = append(snapshot.Advice, inventory.Advice{
			When: inventory.BeforeDeleting,
			Text: "Without Resource Graph, no other subscription was searched. The cluster's roles and DNS records there stay, and a record may be left pointing at a released address",
		})
	}
	for _, r := range snapshot.Resources() {
		r.GuardPlan.Skipped = s.skip
		if r.Kind.Name == model.Address {
			r.GuardPlan.DNSZones, r.GuardPlan.DNSValues = s.publicZones, s.tenant.dnsValues
		}
	}
}

// mayBeHiddenBy reports whether a listing that the overview could not read may have had the cluster's machines.
func mayBeHiddenBy(s *inventory.Snapshot, gaps []inventory.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap inventory.Gap) bool {
		inPlace := func(r *inventory.Resource) bool { return arm.OneOf(gap.Place, "", r.Place) }
		return gap.MayHideCompute() && slices.ContainsFunc(s.Resources(), inPlace)
	})
}
