package azure

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// census finds every cluster in a subscription. /resources only says where to look,
// since it lags: what is counted comes from the providers' own lists.
type census struct {
	scan

	mu     sync.Mutex
	groups map[string]map[inventory.ID]bool // by cluster name
}

// markedKinds are listed in every group with a mark, even if /resources does not show them yet.
var markedKinds = []string{kindNetwork, kindBalancer, kindScaleSet, kindVM}

func (c *cloud) Clusters(ctx context.Context, skip inventory.Skipped, early func([]inventory.Summary)) ([]inventory.Summary, error) {
	s := &census{scan: scan{cloud: c, Loader: inventory.NewLoader[*resource](ctx, skip)}, groups: map[string]map[inventory.ID]bool{}}
	s.load(inventory.Listing{}, groupRow, c.groups(), nil, func(groups []*resource) {
		if rows := c.byGroupAlone(groups); early != nil && len(rows) > 0 {
			early(rows)
		}
		s.survey(groups)
	})
	s.load(inventory.Listing{}, otherRow, resourcesIn(c.root), url.Values{"$expand": {"createdTime"}}, s.survey)
	read, _ := s.Wait(nil, nil)
	s.listWhatIsShown(read)
	read, gaps := s.Wait(nil, nil)
	// The parts only complete the counts, so their gaps are no failure here.
	s.listParts(read)
	read, _ = s.Wait(nil, nil)

	byGroup, partsOf := map[inventory.ID][]*resource{}, map[string][]*resource{}
	for _, it := range read {
		switch {
		case it.is(kindDisk) && len(it.UsedBy) == 1:
			it.UsedBy[0] = arm.TopLevel(it.UsedBy[0]) // instances are not read, so their scale set stands in
		case it.row == assignmentRow && it.principal != "":
			partsOf[it.principal] = append(partsOf[it.principal], it)
		case it.row == peeringRow && it.remote != "":
			partsOf[string(it.remote)] = append(partsOf[string(it.remote)], it)
		}
		byGroup[arm.GroupOf(it.ID)] = append(byGroup[arm.GroupOf(it.ID)], it)
	}
	var summaries []inventory.Summary
	for name, groups := range s.groups {
		var own []*resource
		for group := range groups {
			own = append(own, byGroup[group]...)
		}
		for _, it := range own {
			own = append(append(own, partsOf[it.Principal]...), partsOf[string(it.ID)]...)
		}
		for _, k := range c.candidates(inventory.Query{Name: name}, withoutStale(own)) {
			if summary := k.summary(); summary.Resources > 0 {
				summaries = append(summaries, summary)
			}
		}
	}
	return summaries, inventory.FirstFailure(gaps)
}

func (c *cloud) byGroupAlone(groups []*resource) []inventory.Summary {
	var summaries []inventory.Summary
	for _, group := range groups {
		eachMark(group, func(in *installer, name string) {
			cluster := inventory.Cluster{Account: c.account, Installer: in.name, Name: name}
			listed := slices.ContainsFunc(summaries, func(s inventory.Summary) bool { return s.Cluster == cluster })
			if in.ownsGroup(name, group) && !listed {
				summaries = append(summaries, inventory.Summary{Cluster: cluster, Location: group.Location})
			}
		})
	}
	return summaries
}

func eachMark(it *resource, visit func(in *installer, cluster string)) {
	for _, tag := range it.Tags {
		for _, in := range installers {
			if name := in.clusterOf(tag); name != "" {
				visit(in, name)
			}
		}
	}
}

// survey notes in which groups each name is marked, and starts to list them.
func (s *census) survey(resources []*resource) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, it := range resources {
		eachMark(it, func(_ *installer, name string) {
			if s.groups[name] == nil {
				s.groups[name] = map[inventory.ID]bool{}
			}
			if group := arm.GroupOf(it.ID); group != "" && !s.groups[name][group] {
				s.groups[name][group] = true
				for _, r := range rows {
					if slices.Contains(markedKinds, r.Name) {
						s.listIn(it.Place, r)
					}
				}
			}
		})
	}
}

// listWhatIsShown checks the rest of what /resources shows in the marked groups that still exist.
func (s *census) listWhatIsShown(read []*resource) {
	marked, exists := map[inventory.ID]bool{}, map[inventory.ID]bool{}
	for _, groups := range s.groups {
		for group := range groups {
			marked[group] = true
		}
	}
	for _, it := range read {
		exists[it.ID] = it.row == groupRow
	}
	for _, it := range read {
		if group := arm.GroupOf(it.ID); it.presence != cached || !marked[group] || !exists[group] {
			continue
		}
		if it.row.place == inGroup {
			s.listIn(it.Place, it.row)
		} else {
			eachMark(it, func(*installer, string) { s.readOne(it.Ref, false) })
		}
	}
}

// listParts reads what /resources never shows: role assignments, DNS links and records, and far peerings.
func (s *census) listParts(read []*resource) {
	s.allAssignments.Store(true)
	for _, it := range read {
		eachMark(it, func(*installer, string) {
			s.loadAssignments([]string{it.Principal})
			if it.is(kindZone) && it.presence == present {
				s.loadBelow(it)
			}
			for _, child := range it.inline {
				if child.is(kindPeering) {
					s.readOne(string(child.remote), false)
				}
			}
		})
	}
}

func (s *census) listIn(group string, r *row) {
	s.load(inventory.Listing{Place: strings.ToLower(group)}, r, collectionIn(s.groupRef(group), r), nil, nil)
}

// withoutStale drops what only /resources shows. It keeps the entries that were confirmed, for their creation times.
func withoutStale(resources []*resource) []*resource {
	confirmed := map[inventory.ID]bool{}
	for _, it := range resources {
		confirmed[it.ID] = confirmed[it.ID] || it.presence == present
	}
	return slices.DeleteFunc(resources, func(it *resource) bool { return !confirmed[it.ID] })
}

// summary counts a candidate. Uniform instances are taken from their scale set's capacity.
func (k candidate) summary() inventory.Summary {
	for _, set := range k.ofKind(kindScaleSet) {
		if !set.flexible {
			set.UnlistedMachines, set.Running = set.capacity, true
		}
	}
	return (&inventory.Snapshot{Graph: k.Graph, Cluster: k.cluster, Partial: true}).Summary()
}
