package scaleway

import (
	"regexp"
	"slices"
	"strings"
	"time"

	lb "github.com/scaleway/scaleway-sdk-go/api/lb/v1"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

// controllerTag is on the load balancer of every cluster's Services alike.
const controllerTag = "managed-by-scaleway-cloud-controller-manager"

var (
	lbZones = placeNames(new(lb.ZonedAPI).Zones())
	// Scaleway's documentation offers load balancers in a zone that its SDK leaves out.
	otherLBZones = lists.Filter(instanceZones, func(zone string) bool { return !slices.Contains(lbZones, zone) })

	// serviceName matches the controller's name for a load balancer: any prefix, and the Service's UID.
	serviceName = regexp.MustCompile(uuidPattern + `$`)
)

var loadBalancer = &kind{
	Kind:   inventory.Kind{Name: "load-balancer", Label: "load balancer", Role: inventory.RoleNetwork, Typical: 2 * time.Second, Billed: true},
	places: lbZones, unannounced: otherLBZones, console: "load-balancer/lbs/{place}/{id}/overview", holder: server, asyncDelete: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.lb.ListLBs(&lb.ZonedAPIListLBsRequest{
			Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: lb.ListLBsRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.LBs, r.TotalCount, readLoadBalancer), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.lb.GetLB(&lb.ZonedAPIGetLBRequest{Zone: c.zone, LBID: c.id}, c.ctx)
		return readOne(r, readLoadBalancer), err
	},
	// Its address has a verdict and guards of its own.
	remove: func(c call, _ []*resource) error {
		return c.lb.DeleteLB(&lb.ZonedAPIDeleteLBRequest{Zone: c.zone, LBID: c.id, ReleaseIP: false}, c.ctx)
	},
	// Its update replaces every field.
	setTags: func(c call, now *resource, tags *[]string) error {
		b := now.source.(*lb.LB)
		_, err := c.lb.UpdateLB(&lb.ZonedAPIUpdateLBRequest{
			Zone: c.zone, LBID: c.id, Name: b.Name, Description: b.Description, SslCompatibilityLevel: b.SslCompatibilityLevel, Tags: *tags,
		}, c.ctx)
		return err
	},
}

func readLoadBalancer(b *lb.LB) *resource {
	o := newResource(b, b.ID, b.Name, b.ProjectID, b.Tags, b.CreatedAt)
	o.Size, o.renamed = b.Type, o.hasTag(controllerTag) && !serviceName.MatchString(b.Name)
	o.charge(balancerRate+b.Type, 1)
	if service, ok := strings.CutPrefix(b.Description, "kubernetes service "); ok && o.hasTag(controllerTag) {
		o.Workload = service
	}
	for _, ip := range lists.Map(b.IP, optional.Value) {
		o.Uses, o.addresses = append(o.Uses, idsOf(ip.ID)...), append(o.addresses, addressesOf(ip.IPAddress)...)
	}
	o.ports = idsOf(lists.Map(b.Instances, func(i *lb.Instance) string { return optional.Value(i).ID })...)
	setStatus(o, b.Status, lb.LBStatusToCreate, lb.LBStatusCreating, lb.LBStatusMigrating, lb.LBStatusToDelete, lb.LBStatusDeleting)
	return o
}

var lbIP = &kind{
	Kind:   inventory.Kind{Name: "lb-ip", Label: "load balancer IP", Role: inventory.RoleNetwork, Typical: 500 * time.Millisecond, Billed: true, Lossy: true},
	places: lbZones, unannounced: otherLBZones, console: "load-balancer/ips", holder: loadBalancer,
	list: func(c call) (page, error) {
		r, err := byValue(c.lb.ListIPs(&lb.ZonedAPIListIPsRequest{Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size}, c.ctx))
		return pageOf(r.IPs, r.TotalCount, readLBIP), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.lb.GetIP(&lb.ZonedAPIGetIPRequest{Zone: c.zone, IPID: c.id}, c.ctx)
		return readOne(r, readLBIP), err
	},
	remove: func(c call, _ []*resource) error {
		return c.lb.ReleaseIP(&lb.ZonedAPIReleaseIPRequest{Zone: c.zone, IPID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.lb.UpdateIP(&lb.ZonedAPIUpdateIPRequest{Zone: c.zone, IPID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readLBIP(ip *lb.IP) *resource {
	return asAddress(newResource(ip, ip.ID, ip.IPAddress, ip.ProjectID, ip.Tags, nil), optional.Value(ip.LBID), balancerIPRate)
}
