package scaleway

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Names implements inventory.Cloud. Scaleway lists one kind in one zone at a time, so this takes one request for each.
func (c *cloud) Names(ctx context.Context, skip inventory.Skipped) ([]inventory.Cluster, error) {
	s := c.newScan(ctx, inventory.Search{Skip: skip})
	for _, k := range []*kind{managedCluster, server, loadBalancer, volume, blockVolume, fileSystem, serverIP, gateway, privateNetwork, securityGroup, placementGroup, sshKey} {
		s.read(k.listings("")...)
	}
	p, err := s.wait(nil)
	if err != nil {
		return nil, err
	}
	clusters, _ := p.possibleClusters(inventory.Query{})
	names := lists.Map(clusters, func(c possibleCluster) inventory.Cluster {
		c.cluster.Group = ""
		return c.cluster
	})
	slices.SortFunc(names, compareClusters)
	return slices.Compact(names), p.failure(nil)
}

// Scan implements inventory.Cloud.
func (c *cloud) Scan(ctx context.Context, search inventory.Search) []inventory.Scanned {
	s := c.newScan(ctx, search)
	var preview func(*reading) []*inventory.Snapshot
	if search.Progress != nil {
		preview = func(p *reading) []*inventory.Snapshot { return snapshotsOf(s.answer(p)) }
	}
	p, err := s.load(ctx, preview)
	if err != nil {
		return slices.Repeat([]inventory.Scanned{{Err: err}}, len(search.Queries))
	}
	scanned := s.answer(p)
	p.planGuards(snapshotsOf(scanned), search.Skip)
	c.nameProjects(ctx, snapshotsOf(scanned))
	return scanned
}

// Clusters implements inventory.Cloud.
func (c *cloud) Clusters(ctx context.Context, skip inventory.Skipped, early func([]inventory.Summary)) ([]inventory.Summary, error) {
	s := c.newScan(ctx, inventory.Search{Skip: skip, Queries: []inventory.Query{{}, {Installer: inventory.Orphans.Name}}})
	var preview func(*reading) []*inventory.Snapshot
	if early != nil {
		preview = func(p *reading) []*inventory.Snapshot {
			if rows := p.earlyRows(); len(rows) > 0 {
				early(rows)
			}
			return nil
		}
	}
	p, err := s.load(ctx, preview)
	if err != nil {
		return nil, err
	}
	clusters, _ := p.possibleClusters(inventory.Query{})
	return lists.Map(snapshotsOf(s.answer(p)), func(snapshot *inventory.Snapshot) inventory.Summary {
		snapshot.Partial = true
		return snapshot.Summary()
	}), p.failure(lists.Filter(clusters, func(c possibleCluster) bool { return c.unlisted == "" }))
}

// earlyRows names the clusters whose marks have been seen so far.
func (p *reading) earlyRows() (rows []inventory.Summary) {
	clusters, _ := p.possibleClusters(inventory.Query{})
	for _, c := range clusters {
		marked := p.byOwner[c.owner]
		if i := slices.IndexFunc(marked, func(o *resource) bool { return o.Location != global }); i >= 0 && c.unlisted == "" {
			rows = append(rows, inventory.Summary{Cluster: c.cluster, Location: cmp.Or(c.anchor, marked[i]).Location})
		}
	}
	return rows
}

// answer judges one reading for every query.
func (s *scan) answer(p *reading) []inventory.Scanned {
	orphans := sync.OnceValue(func() []*inventory.Resource {
		if all := (&judgement{reading: p, possibleCluster: p.orphans(nil)}).snapshot(); all != nil {
			return all.Deletable()
		}
		return nil
	})
	return lists.Map(s.search.Queries, func(query inventory.Query) (scanned inventory.Scanned) {
		clusters, problem := p.possibleClusters(query)
		for _, c := range clusters {
			j := &judgement{reading: p, possibleCluster: c, declared: query.Declared, unproven: s.unproven(p, c)}
			problem = cmp.Or(j.unproven, problem)
			// Without the proof, what a managed cluster has left is not leftovers. Its machines still show that it is there.
			if found := j.snapshot(); found != nil && (j.unproven == nil || found.Summary().Machines > 0) {
				if !c.cluster.Traits().Remainder {
					found.Orphans = p.orphansNear(found, orphans())
					found.Advice = append(found.Advice, p.adviseOnLostBackends(found)...)
				}
				scanned.Snapshots = append(scanned.Snapshots, found)
			}
		}
		slices.SortFunc(scanned.Snapshots, func(a, b *inventory.Snapshot) int { return compareClusters(a.Cluster, b.Cluster) })
		if len(scanned.Snapshots) == 0 {
			scanned.Err = cmp.Or(problem, p.failure(clusters))
		}
		return scanned
	})
}

// failure returns the first failed listing that could hide a cluster, or a part of one of the clusters.
func (p *reading) failure(clusters []possibleCluster) error {
	return inventory.FirstFailure(lists.Filter(p.gaps, func(gap inventory.Gap) bool {
		matters := func(c possibleCluster) bool { return (&judgement{reading: p, possibleCluster: c}).isRelevant(gap) }
		return gap.Kind != &lbHealth.Kind && (!isOptional(gap) || slices.ContainsFunc(clusters, matters))
	}))
}

func snapshotsOf(scanned []inventory.Scanned) []*inventory.Snapshot {
	return slices.Concat(lists.Map(scanned, func(s inventory.Scanned) []*inventory.Snapshot { return s.Snapshots })...)
}

func compareClusters(a, b inventory.Cluster) int {
	return cmp.Or(cmp.Compare(a.Key(), b.Key()), cmp.Compare(a.Group, b.Group))
}
