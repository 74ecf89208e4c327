package scaleway

import (
	"cmp"
	"net/netip"
	"time"

	ipam "github.com/scaleway/scaleway-sdk-go/api/ipam/v1"
	vpc "github.com/scaleway/scaleway-sdk-go/api/vpc/v2"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

var privateNetwork = &kind{
	Kind:   inventory.Kind{Name: "private-network", Label: "private network", Role: inventory.RoleNetwork, Typical: 3 * time.Second},
	places: placeNames(new(vpc.API).Regions()), console: "vpc/{place}/pn/{id}/overview",
	list: func(c call) (page, error) {
		r, err := byValue(c.vpc.ListPrivateNetworks(&vpc.ListPrivateNetworksRequest{
			Region: c.region, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: vpc.ListPrivateNetworksRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.PrivateNetworks, r.TotalCount, readPrivateNetwork), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.vpc.GetPrivateNetwork(&vpc.GetPrivateNetworkRequest{Region: c.region, PrivateNetworkID: c.id}, c.ctx)
		return readOne(r, readPrivateNetwork), err
	},
	remove: func(c call, _ []*resource) error {
		return c.vpc.DeletePrivateNetwork(&vpc.DeletePrivateNetworkRequest{Region: c.region, PrivateNetworkID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.vpc.UpdatePrivateNetwork(&vpc.UpdatePrivateNetworkRequest{Region: c.region, PrivateNetworkID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readPrivateNetwork(n *vpc.PrivateNetwork) *resource {
	o := newResource(n, n.ID, n.Name, n.ProjectID, n.Tags, n.CreatedAt)
	o.vpc, o.defaultRoute = idOf(n.VpcID), n.DefaultRoutePropagationEnabled
	for _, subnet := range lists.Map(n.Subnets, optional.Value) {
		if prefix, err := netip.ParsePrefix(subnet.Subnet.String()); err == nil {
			o.subnets = append(o.subnets, prefix)
		}
		if subnet.Subnet.IP.To4() != nil {
			o.Addresses = []string{subnet.Subnet.String()}
		}
	}
	return o
}

// occupant is whatever has an address in a private network and is of no other kind here: a database,
// another project's server or reservation. Its listing has a row per address, from every project.
var occupant = &kind{
	Kind:   inventory.Kind{Name: "occupant", Label: "network occupant", Role: inventory.RoleOther},
	places: placeNames(new(ipam.API).Regions()), console: "ipam", nested: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.ipam.ListIPs(&ipam.ListIPsRequest{
			Region: c.region, PrivateNetworkID: &c.id, Page: c.page, PageSize: c.size, OrderBy: ipam.ListIPsRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.IPs, r.TotalCount, func(ip *ipam.IP) *resource { return readLease(ip, idOf(c.id)) }), err
	},
}

// privateIP is an address that the project has reserved in a private network. A scan finds it among the occupants.
var privateIP = &kind{
	Kind:   inventory.Kind{Name: "private-ip", Label: "reserved address", Role: inventory.RoleNetwork, Typical: 200 * time.Millisecond},
	places: occupant.places, console: "ipam", nested: true,
	get: func(c call) (*resource, error) {
		r, err := c.ipam.GetIP(&ipam.GetIPRequest{Region: c.region, IPID: c.id}, c.ctx)
		return readOne(r, readPrivateIP), err
	},
	remove: func(c call, _ []*resource) error {
		return c.ipam.ReleaseIP(&ipam.ReleaseIPRequest{Region: c.region, IPID: c.id}, c.ctx)
	},
	setTags: func(c call, now *resource, tags *[]string) error {
		_, err := c.ipam.UpdateIP(&ipam.UpdateIPRequest{Region: c.region, IPID: c.id, Tags: tags, Reverses: now.source.(*ipam.IP).Reverses}, c.ctx)
		return err
	},
}

func readPrivateIP(ip *ipam.IP) *resource {
	o := newResource(ip, ip.ID, addressText(ip.Address.IP), ip.ProjectID, ip.Tags, ip.CreatedAt)
	switch holder := optional.Value(ip.Resource); holder.Type {
	case ipam.ResourceTypeLBServer, ipam.ResourceTypeVpcGatewayNetwork: // IPAM goes on naming one that has just gone
		o.MarkBusy("it is still attached to " + cmp.Or(optional.Value(holder.Name), holder.ID))
	default:
		o.UsedBy = idsOf(holder.ID)
	}
	return o
}
