package scaleway

import (
	"context"
	"slices"
	"strings"
	"time"

	lb "github.com/scaleway/scaleway-sdk-go/api/lb/v1"

	"unmoor/inventory"
)

// controllerTag is on the load balancer of every cluster's Services alike.
const controllerTag = "managed-by-scaleway-cloud-controller-manager"

var lbZones = placeNames(new(lb.ZonedAPI).Zones())

var loadBalancer = &kind{
	Kind:   inventory.Kind{Name: "load-balancer", Label: "load balancer", Role: inventory.RoleNetwork, Typical: 2 * time.Second, Billed: true},
	places: lbZones, console: "load-balancer/lbs/{place}/{id}/overview", holder: server, lingers: true,
	list: func(c call) (page, error) {
		r, err := plain(c.lb.ListLBs(&lb.ZonedAPIListLBsRequest{
			Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: lb.ListLBsRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.LBs, r.TotalCount, readLoadBalancer), err
	},
	get: func(c call) (*object, error) {
		r, err := c.lb.GetLB(&lb.ZonedAPIGetLBRequest{Zone: c.zone, LBID: c.id}, c.ctx)
		return one(r, readLoadBalancer), err
	},
	// Its address has a verdict and guards of its own.
	remove: func(c call, _ []*object) error {
		return c.lb.DeleteLB(&lb.ZonedAPIDeleteLBRequest{Zone: c.zone, LBID: c.id, ReleaseIP: false}, c.ctx)
	},
}

func readLoadBalancer(b *lb.LB) *object {
	o := newObject(b, b.ID, b.Name, b.ProjectID, b.Tags, b.CreatedAt)
	o.Size = b.Type
	if service, ok := strings.CutPrefix(b.Description, "kubernetes service "); ok && o.hasTag(controllerTag) {
		o.Workload = service
	}
	for _, ip := range collect(b.IP, value) {
		o.Uses, o.addresses = append(o.Uses, idsOf(ip.ID)...), append(o.addresses, addressesOf(ip.IPAddress)...)
	}
	o.ports = idsOf(collect(b.Instances, func(i *lb.Instance) string { return value(i).ID })...)
	setStatus(o, b.Status, lb.LBStatusToCreate, lb.LBStatusCreating, lb.LBStatusMigrating, lb.LBStatusToDelete, lb.LBStatusDeleting)
	return o
}

// withBackends returns a copy of a load balancer with its backends and networks, which no listing shows.
func (c *cloud) withBackends(ctx context.Context, balancer *object) (*object, error) {
	parts, err := readEach(ctx, []func(call) (page, error){listBackends, listAttachments},
		func(ctx context.Context, list func(call) (page, error)) ([]*object, error) {
			rows, _, err := c.pages(ctx, balancer.Place, balancer.ID, list)
			return rows, err
		})
	o := balancer.clone()
	for _, part := range slices.Concat(parts...) {
		o.pool, o.networks, o.ports = slices.Concat(o.pool, part.pool), slices.Concat(o.networks, part.networks), slices.Concat(o.ports, part.ports)
	}
	return o, err
}

func listBackends(c call) (page, error) {
	r, err := plain(c.lb.ListBackends(&lb.ZonedAPIListBackendsRequest{Zone: c.zone, LBID: c.id, Page: c.page, PageSize: c.size}, c.ctx))
	return pageOf(r.Backends, r.TotalCount, func(b *lb.Backend) *object {
		return &object{Resource: inventory.Resource{ID: idOf(b.ID)}, pool: addressesOf(b.Pool...)}
	}), err
}

func listAttachments(c call) (page, error) {
	r, err := plain(c.lb.ListLBPrivateNetworks(&lb.ZonedAPIListLBPrivateNetworksRequest{Zone: c.zone, LBID: c.id, Page: c.page, PageSize: c.size}, c.ctx))
	return pageOf(r.PrivateNetwork, r.TotalCount, func(n *lb.PrivateNetwork) *object {
		return &object{Resource: inventory.Resource{ID: idOf(n.PrivateNetworkID)}, networks: idsOf(n.PrivateNetworkID), ports: idsOf(n.IpamIDs...)}
	}), err
}

var lbIP = &kind{
	Kind:   inventory.Kind{Name: "lb-ip", Label: "load balancer IP", Role: inventory.RoleNetwork, Typical: 500 * time.Millisecond, Billed: true},
	places: lbZones, console: "load-balancer/ips", holder: loadBalancer,
	list: func(c call) (page, error) {
		r, err := plain(c.lb.ListIPs(&lb.ZonedAPIListIPsRequest{Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size}, c.ctx))
		return pageOf(r.IPs, r.TotalCount, readLBIP), err
	},
	get: func(c call) (*object, error) {
		r, err := c.lb.GetIP(&lb.ZonedAPIGetIPRequest{Zone: c.zone, IPID: c.id}, c.ctx)
		return one(r, readLBIP), err
	},
	remove: func(c call, _ []*object) error {
		return c.lb.ReleaseIP(&lb.ZonedAPIReleaseIPRequest{Zone: c.zone, IPID: c.id}, c.ctx)
	},
}

func readLBIP(ip *lb.IP) *object {
	return asAddress(newObject(ip, ip.ID, ip.IPAddress, ip.ProjectID, ip.Tags, nil), value(ip.LBID))
}
