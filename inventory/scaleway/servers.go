package scaleway

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	instance "github.com/scaleway/scaleway-sdk-go/api/instance/v1"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

var instanceZones = placeNames(new(instance.API).Zones())

var server = &kind{
	Kind:   inventory.Kind{Name: "server", Label: "server", Role: inventory.RoleNodes, Typical: 5 * time.Second, Machine: true, Billed: true},
	places: instanceZones, console: "instance/servers/{place}/{id}/overview", asyncDelete: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.instance.ListServers(&instance.ListServersRequest{
			Zone: c.zone, Project: c.project, Page: c.page, PerPage: c.size, Order: instance.ListServersRequestOrderCreationDateAsc,
		}, c.ctx))
		return pageOf(r.Servers, r.TotalCount, readServer), err
	},
	get: func(c call) (*resource, error) {
		r, err := byValue(c.instance.GetServer(&instance.GetServerRequest{Zone: c.zone, ServerID: c.id}, c.ctx))
		return readOne(r.Server, readServer), err
	},
	// A stopped server offers no terminate, and any other refuses a DELETE.
	remove: func(c call, servers []*resource) error {
		if servers[0].stopped {
			return c.instance.DeleteServer(&instance.DeleteServerRequest{Zone: c.zone, ServerID: c.id}, c.ctx)
		}
		_, err := c.instance.ServerAction(&instance.ServerActionRequest{Zone: c.zone, ServerID: c.id, Action: instance.ServerActionTerminate}, c.ctx)
		return err
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.instance.UpdateServer(&instance.UpdateServerRequest{Zone: c.zone, ServerID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readServer(s *instance.Server) *resource {
	s.AdminPasswordEncryptedValue = nil
	o := newResource(s, s.ID, s.Name, s.Project, s.Tags, s.CreationDate)
	o.Size, o.Running, o.stopped = s.CommercialType, s.State == instance.ServerStateRunning, s.State == instance.ServerStateStopped
	setStatus(o, s.State, instance.ServerStateStarting, instance.ServerStateStopping)
	o.Deleting = s.StateDetail == "terminating"
	if !o.stopped {
		o.charge(serverRate+s.CommercialType, 1)
	}
	if s.Protected { // the cloud itself would let a stopped one go
		o.Protection = &inventory.Protection{Cause: inventory.Flagged}
	}
	o.Uses = idsOf(optional.Value(s.SecurityGroup).ID, optional.Value(s.PlacementGroup).ID)

	addresses := []string{optional.Value(s.PrivateIP)}
	for _, ip := range append(s.PublicIPs, s.PublicIP) { //nolint:staticcheck // an older server has only this field
		addresses = append(addresses, optional.Value(ip).Address.String())
		if !optional.Value(ip).Dynamic {
			o.reserved = append(o.reserved, idsOf(optional.Value(ip).ID)...)
		}
	}
	o.Uses = append(o.Uses, o.reserved...)
	o.addresses = addressesOf(addresses...)
	o.isolated = !s.DynamicIPRequired && !slices.ContainsFunc(o.addresses, netip.Addr.Is4) // a stopped one gets its dynamic address again
	o.Addresses = lists.Map(o.addresses, netip.Addr.String)
	for _, address := range o.Addresses {
		o.AddFact("Address", address)
	}
	for _, nic := range lists.Map(s.PrivateNics, optional.Value) {
		o.networks = append(o.networks, idsOf(nic.PrivateNetworkID)...)
		o.ports = append(o.ports, idsOf(append(nic.IpamIPIDs, nic.ID)...)...)
	}
	readSlots(o, s.Volumes)
	o.mounts = idsOf(lists.Map(s.Filesystems, func(f *instance.ServerFilesystem) string { return optional.Value(f).FilesystemID })...)
	o.Uses = append(o.Uses, o.mounts...)
	return o
}

// readSlots takes slot 0 for the root volume, whose boot flag is seldom set. If the
// server boots from another slot, neither volume is proven to hold only a system.
func readSlots(o *resource, slots map[string]*instance.VolumeServer) {
	o.root, o.local = idOf(optional.Value(slots["0"]).ID), map[inventory.ID]bool{}
	for slot, v := range slots {
		if optional.Value(v).ID == "" {
			continue
		}
		o.Uses = append(o.Uses, idOf(v.ID))
		o.local[idOf(v.ID)] = v.VolumeType != instance.VolumeServerVolumeTypeSbsVolume
		if v.Boot && slot != "0" {
			o.root = ""
		}
	}
}

var serverIP = &kind{
	Kind:   inventory.Kind{Name: "ip", Label: "flexible IP", Role: inventory.RoleNetwork, Typical: 400 * time.Millisecond, Billed: true, Lossy: true},
	places: instanceZones, console: "instance/ips", holder: server,
	list: func(c call) (page, error) {
		r, err := byValue(c.instance.ListIPs(&instance.ListIPsRequest{Zone: c.zone, Project: c.project, Page: c.page, PerPage: c.size}, c.ctx))
		return pageOf(r.IPs, r.TotalCount, readServerIP), err
	},
	get: func(c call) (*resource, error) {
		r, err := byValue(c.instance.GetIP(&instance.GetIPRequest{Zone: c.zone, IP: c.id}, c.ctx))
		return readOne(r.IP, readServerIP), err
	},
	remove: func(c call, _ []*resource) error {
		return c.instance.DeleteIP(&instance.DeleteIPRequest{Zone: c.zone, IP: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.instance.UpdateIP(&instance.UpdateIPRequest{Zone: c.zone, IP: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readServerIP(ip *instance.IP) *resource {
	name := addressText(ip.Address)
	if ip.Prefix.IP != nil {
		name = cmp.Or(name, ip.Prefix.String())
	}
	o := asAddress(newResource(ip, ip.ID, name, ip.Project, ip.Tags, nil), optional.Value(ip.Server).ID, "/network/ipam/ipv4")
	if len(o.addresses) == 0 {
		o.addresses = addressesOf(addressText(ip.Prefix.IP))
	}
	return o
}
