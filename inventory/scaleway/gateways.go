package scaleway

import (
	"time"

	vpcgw "github.com/scaleway/scaleway-sdk-go/api/vpcgw/v2"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

var gatewayZones = placeNames(new(vpcgw.API).Zones())

var gateway = &kind{
	Kind:   inventory.Kind{Name: "gateway", Label: "public gateway", Role: inventory.RoleNetwork, Typical: time.Second, Billed: true},
	places: gatewayZones, console: "public-gateway/public-gateways/{place}/{id}/overview", holder: gatewayNetwork, asyncDelete: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.gateways.ListGateways(&vpcgw.ListGatewaysRequest{
			Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: vpcgw.ListGatewaysRequestOrderByCreatedAtAsc, IncludeLegacy: new(true),
		}, c.ctx))
		return pageOf(r.Gateways, r.TotalCount, readGateway), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.gateways.GetGateway(&vpcgw.GetGatewayRequest{Zone: c.zone, GatewayID: c.id}, c.ctx)
		return readOne(r, readGateway), err
	},
	remove: func(c call, _ []*resource) error {
		_, err := c.gateways.DeleteGateway(&vpcgw.DeleteGatewayRequest{Zone: c.zone, GatewayID: c.id, DeleteIP: false}, c.ctx)
		return err
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.gateways.UpdateGateway(&vpcgw.UpdateGatewayRequest{Zone: c.zone, GatewayID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

// readGateway has its networks hold it, since a delete would detach them without asking.
func readGateway(g *vpcgw.Gateway) *resource {
	o := newResource(g, g.ID, g.Name, g.ProjectID, g.Tags, g.CreatedAt)
	o.Size, o.Uses = g.Type, idsOf(optional.Value(g.IPv4).ID)
	o.charge(gatewaySKU+g.Type, 1)
	o.users = idsOf(lists.Map(g.GatewayNetworks, func(n *vpcgw.GatewayNetwork) string { return optional.Value(n).ID })...)
	o.attachedTo = idsOf(lists.Map(g.GatewayNetworks, func(n *vpcgw.GatewayNetwork) string { return optional.Value(n).PrivateNetworkID })...)
	setStatus(o, g.Status, vpcgw.GatewayStatusAllocating, vpcgw.GatewayStatusConfiguring, vpcgw.GatewayStatusStopping, vpcgw.GatewayStatusDeleting)
	return o
}

var gatewayNetwork = &kind{
	Kind:   inventory.Kind{Name: "gateway-network", Label: "gateway network", Role: inventory.RoleNetwork, Typical: 3 * time.Second},
	places: gatewayZones, console: "public-gateway/public-gateways", asyncDelete: true, anyProject: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.gateways.ListGatewayNetworks(&vpcgw.ListGatewayNetworksRequest{
			Zone: c.zone, Page: c.page, PageSize: c.size, OrderBy: vpcgw.ListGatewayNetworksRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.GatewayNetworks, r.TotalCount, readGatewayNetwork), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.gateways.GetGatewayNetwork(&vpcgw.GetGatewayNetworkRequest{Zone: c.zone, GatewayNetworkID: c.id}, c.ctx)
		return readOne(r, readGatewayNetwork), err
	},
	remove: func(c call, _ []*resource) error {
		_, err := c.gateways.DeleteGatewayNetwork(&vpcgw.DeleteGatewayNetworkRequest{Zone: c.zone, GatewayNetworkID: c.id}, c.ctx)
		return err
	},
}

func readGatewayNetwork(n *vpcgw.GatewayNetwork) *resource {
	o := newResource(n, n.ID, "", "", nil, n.CreatedAt)
	o.Parent, o.networks, o.ports = idOf(n.GatewayID), idsOf(n.PrivateNetworkID), idsOf(n.IpamIPID)
	o.defaultRoute = n.PushDefaultRoute && n.MasqueradeEnabled
	setStatus(o, n.Status, vpcgw.GatewayNetworkStatusAttaching, vpcgw.GatewayNetworkStatusConfiguring, vpcgw.GatewayNetworkStatusDetaching)
	return o
}

var gatewayIP = &kind{
	Kind:   inventory.Kind{Name: "gateway-ip", Label: "gateway IP", Role: inventory.RoleNetwork, Typical: 400 * time.Millisecond, Billed: true, Lossy: true},
	places: gatewayZones, console: "public-gateway/ips", holder: gateway,
	list: func(c call) (page, error) {
		r, err := byValue(c.gateways.ListIPs(&vpcgw.ListIPsRequest{
			Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: vpcgw.ListIPsRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.IPs, r.TotalCount, readGatewayIP), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.gateways.GetIP(&vpcgw.GetIPRequest{Zone: c.zone, IPID: c.id}, c.ctx)
		return readOne(r, readGatewayIP), err
	},
	remove: func(c call, _ []*resource) error {
		return c.gateways.DeleteIP(&vpcgw.DeleteIPRequest{Zone: c.zone, IPID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.gateways.UpdateIP(&vpcgw.UpdateIPRequest{Zone: c.zone, IPID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readGatewayIP(ip *vpcgw.IP) *resource {
	return asAddress(newResource(ip, ip.ID, addressText(ip.Address), ip.ProjectID, ip.Tags, ip.CreatedAt), optional.Value(ip.GatewayID), gatewaySKU+"ip")
}
