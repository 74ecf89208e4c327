package scaleway

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"

	lb "github.com/scaleway/scaleway-sdk-go/api/lb/v1"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

var lbBackend = &kind{
	Kind: inventory.Kind{Name: "lb-backend"}, places: lbZones, nested: true, detail: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.lb.ListBackends(&lb.ZonedAPIListBackendsRequest{Zone: c.zone, LBID: c.id, Page: c.page, PageSize: c.size}, c.ctx))
		return pageOf(r.Backends, r.TotalCount, func(b *lb.Backend) *resource {
			return &resource{Resource: inventory.Resource{ID: idOf(b.ID)}, backends: addressesOf(b.Pool...)}
		}), err
	},
}

var lbAttachment = &kind{
	Kind: inventory.Kind{Name: "lb-network"}, places: lbZones, nested: true, detail: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.lb.ListLBPrivateNetworks(&lb.ZonedAPIListLBPrivateNetworksRequest{Zone: c.zone, LBID: c.id, Page: c.page, PageSize: c.size}, c.ctx))
		return pageOf(r.PrivateNetwork, r.TotalCount, func(n *lb.PrivateNetwork) *resource {
			row := inventory.Resource{ID: idOf(n.PrivateNetworkID), Created: optional.Value(n.CreatedAt)}
			return &resource{Resource: row, networks: idsOf(n.PrivateNetworkID), ports: idsOf(n.IpamIDs...)}
		}), err
	},
}

// lbHealth is all that shows a machine outside the project: one of another project, a bare-metal server, one on premises.
var lbHealth = &kind{
	Kind: inventory.Kind{Name: "lb-health"}, places: lbZones, nested: true, detail: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.lb.ListBackendStats(&lb.ZonedAPIListBackendStatsRequest{Zone: c.zone, LBID: c.id, Page: c.page, PageSize: c.size}, c.ctx))
		return pageOf(r.BackendServersStats, r.TotalCount, func(s *lb.BackendServerStats) *resource {
			row := &resource{Resource: inventory.Resource{ID: idOf(s.InstanceID + s.BackendID + s.IP)}}
			// The last check says nothing: it reads unknown whenever the next one has begun.
			if s.ServerState == lb.BackendServerStatsServerStateStopped {
				row.down = addressesOf(s.IP)
			} else {
				row.up = addressesOf(s.IP)
			}
			return row
		}), err
	},
}

func healthOf(balancer *resource) listing { return listing{lbHealth, balancer.Place, balancer.ID} }

// addDetails gives a copy of a load balancer the rows of its backends, their health and its networks.
func (o *resource) addDetails(rows []*resource) {
	o.ports, o.joined = slices.Clip(o.ports), map[inventory.ID]time.Time{}
	for _, row := range rows {
		o.backends, o.up, o.down = append(o.backends, row.backends...), append(o.up, row.up...), append(o.down, row.down...)
		o.networks, o.ports = append(o.networks, row.networks...), append(o.ports, row.ports...)
		o.servesNobody = o.servesNobody || row.servesNobody
		for _, lease := range row.ports {
			o.joined[lease] = row.Created
		}
	}
}

// linkBackends has each machine use the load balancer that sends it traffic, never the reverse.
func (p *reading) linkBackends(balancer *resource) {
	for _, address := range slices.Compact(slices.SortedFunc(slices.Values(balancer.backends), netip.Addr.Compare)) {
		backend := p.answering[address]
		for _, network := range balancer.networks {
			backend = cmp.Or(p.holderOf(network, address), backend)
		}
		if backend == nil {
			balancer.unknownBackends = append(balancer.unknownBackends, address)
			if !address.IsPrivate() {
				p.sendingTo[address] = append(p.sendingTo[address], balancer)
			}
		} else if backend != balancer {
			balancer.UsedBy = append(balancer.UsedBy, backend.ID)
			if backend.kind == server && !slices.Contains(backend.Addresses, address.String()) { // only IPAM knows a private one
				backend.Addresses = append(slices.Clip(backend.Addresses), address.String())
			}
		}
	}
}

// isDead reports whether every check of one of the load balancer's backends has given it up.
func (o *resource) isDead(backend netip.Addr) bool {
	return o.servesNobody || slices.Contains(o.down, backend) && !slices.Contains(o.up, backend)
}

// outsiders returns the load balancer's backends that are nothing of the project's, and are not shown to be dead.
func (o *resource) outsiders() []string {
	return lists.Map(lists.Filter(o.unknownBackends, func(address netip.Addr) bool { return !o.isDead(address) }), netip.Addr.String)
}

// servesOutsiders returns the obstacle that such backends are, or nil if there are none.
func servesOutsiders(addresses []string) *inventory.Obstacle {
	if len(addresses) == 0 {
		return nil
	}
	return &inventory.Obstacle{
		Cause: inventory.InUse, Remedy: "remove that from its backends, or wait until it fails its health check",
		Detail: "it may still be serving " + strings.Join(addresses, ", ") + ", where this project has no server",
	}
}

// healthLag is how long a deleted server may go on passing its health check.
const healthLag = 2 * time.Minute

// holdForOutsiders does not count the servers that a run has just deleted.
func (j *judgement) holdForOutsiders(l *judge.Ledger) {
	justDeleted := map[string]bool{}
	for _, m := range j.memory {
		if j.byID[m.Resource.ID] == nil && time.Since(m.DetachedBy) < healthLag {
			for _, address := range m.Resource.Addresses {
				justDeleted[address] = true
			}
		}
	}
	for _, o := range j.ours(l, loadBalancer) {
		if j.lacks(healthOf(o)) { // the gap holds it, and gives the better reason
			continue
		}
		if obstacle := servesOutsiders(lists.Filter(o.outsiders(), func(address string) bool { return !justDeleted[address] })); obstacle != nil {
			l.Hold(&o.Resource, obstacle)
		}
	}
}

// outsidersSinceReview does not ask about the cluster's own backends, which still pass their checks when just deleted.
func (f *freshReader) outsidersSinceReview(ctx context.Context, o *resource, reviewed []netip.Addr) (*inventory.Obstacle, error) {
	added := &resource{unknownBackends: lists.Filter(o.unknownBackends, func(address netip.Addr) bool { return !slices.Contains(reviewed, address) })}
	if len(added.unknownBackends) == 0 {
		return nil, nil
	}
	health, err := f.listing(ctx, healthOf(o))
	added.addDetails(health.rows)
	return servesOutsiders(added.outsiders()), err
}
