package scaleway

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"unmoor/inventory"
)

// Scan implements inventory.Cloud.
func (c *cloud) Scan(ctx context.Context, search inventory.Search) []inventory.Scanned {
	scanned := make([]inventory.Scanned, len(search.Queries))
	for i, query := range search.Queries {
		scanned[i].Snapshots, scanned[i].Err = c.scanOne(ctx, search, query)
	}
	return scanned
}

func (c *cloud) Names(ctx context.Context, skip inventory.Skipped) (names []inventory.Cluster, err error) {
	rows, err := c.Clusters(ctx, skip, nil)
	for _, row := range rows {
		names = append(names, row.Cluster)
	}
	return names, err
}

func (c *cloud) Costs(context.Context) (*inventory.Costs, error) {
	return nil, &inventory.Error{Message: "costs are not known"}
}

func (c *cloud) scanOne(ctx context.Context, search inventory.Search, query inventory.Query) ([]*inventory.Snapshot, error) {
	s := c.newScan(ctx, search, query)
	objects, gaps, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	snapshots := s.assemble(objects, gaps)
	if len(snapshots) == 0 {
		return nil, cmp.Or(managedRefusal(objects, query.Name), inventory.FirstFailure(gaps))
	}
	c.noteCrowds(objects, snapshots)
	return snapshots, nil
}

// Clusters implements inventory.Cloud.
func (c *cloud) Clusters(ctx context.Context, skip inventory.Skipped, early func([]inventory.Summary)) ([]inventory.Summary, error) {
	search := inventory.Search{Skip: skip}
	if early != nil {
		search.Progress = func(p inventory.Progress) {
			if len(p.Snapshots) > 0 {
				early(collect(p.Snapshots, func(s *inventory.Snapshot) inventory.Summary {
					return inventory.Summary{Cluster: s.Cluster, Location: s.Summary().Location}
				}))
			}
		}
	}
	s := c.newScan(ctx, search, inventory.Query{})
	objects, gaps, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	return collect(s.assemble(objects, gaps), (*inventory.Snapshot).Summary), inventory.FirstFailure(gaps)
}

// scan is one reading of a project, for the clusters of one name or, without a name, for all.
type scan struct {
	cloud  *cloud
	search inventory.Search
	query  inventory.Query
	loader *inventory.Loader[*object]
	gone   map[inventory.ID]bool
}

func (c *cloud) newScan(ctx context.Context, search inventory.Search, query inventory.Query) *scan {
	return &scan{cloud: c, search: search, query: query, loader: inventory.NewLoader[*object](ctx, search.Skip)}
}

func (s *scan) wants(who owner) bool {
	q, c := s.query, who.cluster(s.cloud.account)
	return cmp.Or(q.Name, c.Name) == c.Name && cmp.Or(q.Installer, c.Installer.Name) == c.Installer.Name && cmp.Or(q.Namespace, c.Namespace) == c.Namespace
}

// owners returns the wanted ones that are marked on an object or remembered. kOps is
// always among them, since it can leave behind records that only their name gives away.
func (s *scan) owners(objects []*object) []owner {
	found := map[owner]bool{}
	if s.query.Name != "" {
		found[kops{s.query.Name}] = true
	}
	for _, o := range objects {
		for _, who := range o.owners {
			found[who] = true
		}
	}
	for _, m := range s.query.Memory {
		if who := ownerOf(m.Cluster); who != nil && !m.Gone {
			found[who] = true
		}
	}
	return slices.SortedFunc(slices.Values(filter(slices.Collect(maps.Keys(found)), s.wants)), func(a, b owner) int {
		return cmp.Compare(a.cluster(s.cloud.account).Key(), b.cluster(s.cloud.account).Key())
	})
}

// load fails only if the key is refused, which is one error and not a gap for every listing.
func (s *scan) load(ctx context.Context) ([]*object, []inventory.Gap, error) {
	s.readDNS(s.owners(nil), nil)
	// Load balancers are first in the queue because most follows from them.
	for _, k := range slices.Concat([]*kind{loadBalancer}, kinds) {
		if k != dnsZone && k != dnsRecord && k != occupant {
			s.read(k.listings("")...)
		}
	}
	objects, gaps := s.loader.Wait(s.search.Progress, s.assemble)
	if s.readDNS(s.owners(objects), objects) {
		objects, gaps = s.loader.Wait(s.search.Progress, s.assemble)
	}
	for _, gap := range gaps {
		if errors.Is(gap.Err, errUnauthenticated) {
			return nil, nil, gap.Err
		}
	}

	// A user that cannot be read goes on holding what it uses, which is the safe side.
	s.gone, _ = s.cloud.goneUsers(ctx, filter(objects, func(o *object) bool {
		return len(o.users) > 0 && !slices.ContainsFunc(gaps, func(gap inventory.Gap) bool { return gap.Kind == &o.kind.holder.Kind && gap.Place == o.Place })
	}), among(objects))
	return objects, gaps, nil
}

func (s *scan) read(listings ...listing) {
	for _, l := range listings {
		s.loader.Go(l.name(), func(ctx context.Context) ([]*object, error) {
			result, err := s.cloud.list(ctx, l)
			if l.kind != loadBalancer && l.kind != privateNetwork {
				return result.objects, err
			}
			objects, followErr := readEach(ctx, result.objects, s.follow)
			return filter(objects, func(o *object) bool { return o != nil }), cmp.Or(err, followErr)
		})
	}
}

// follow reads who is behind a load balancer or in a network that may be a wanted cluster's. It returns nil for one that is gone.
func (s *scan) follow(ctx context.Context, o *object) (_ *object, err error) {
	if !slices.ContainsFunc(o.owners, s.wants) && (!o.hasTag(controllerTag) || o.hasTag("kapsule")) {
		return o, nil
	}
	if o.kind == loadBalancer {
		if o, err = s.cloud.withBackends(ctx, o); inventory.IsGone(err) {
			return nil, nil
		} else if err != nil {
			o.Obstacle = inventory.Unknown("the backends of " + o.String() + " could not be read: " + err.Error())
		}
	}
	s.read(leasesOf(o)...)
	return o, err
}

// readDNS starts reading the DNS zones that the owners may have written to, among those
// that are loaded or have yet to be listed. It reports whether any owner uses DNS.
func (s *scan) readDNS(owners []owner, loaded []*object) bool {
	written := func(zone string) bool {
		return slices.ContainsFunc(owners, func(who owner) bool { return who.writesDNS(zone) })
	}
	readRecords := func(objects []*object) {
		zones := filter(objects, func(o *object) bool { return o.kind == dnsZone && written(o.Name) })
		s.read(collect(zones, func(zone *object) listing { return listing{kind: dnsRecord, place: zone.Name} })...)
	}
	switch zones := (listing{kind: dnsZone}); {
	case !written(""):
		return false
	case s.search.Skip.Has(&dnsRecord.Kind): // the zones are of no use then, but the gap has to be noted
		s.read(listing{kind: dnsRecord})
	default:
		s.loader.Go(zones.name(), func(ctx context.Context) ([]*object, error) {
			result, err := s.cloud.list(ctx, zones)
			readRecords(result.objects)
			return result.objects, err
		})
		readRecords(loaded)
	}
	return true
}

func (s *scan) assemble(objects []*object, gaps []inventory.Gap) (snapshots []*inventory.Snapshot) {
	e := link(s.cloud.account.ID, objects, s.gone)
	for _, who := range s.owners(objects) {
		for _, side := range e.sides(who, s.query.Group) {
			if found := judge(e, side, s.cloud.account, s.query, gaps); found != nil {
				snapshots = append(snapshots, found)
			}
		}
	}
	return snapshots
}
