package scwsim

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"unmoor/internal/lists"
)

type server struct {
	meta
	state       State
	settlesAt   time.Time // when Starting or Stopping ends
	terminating bool
	protected   bool
	mac         string

	volumes        []*volume // by slot; a slot is empty once its volume is gone or elsewhere
	fileSystems    []*fileSystem
	ip             *serverIP
	nics           []*nic
	securityGroup  *securityGroup
	placementGroup *placementGroup
}

// ServerOptions describes a server. The zero value is a running one with an SBS root volume and a dynamic IP.
type ServerOptions struct {
	Place
	Name  string
	Tags  []string
	State State
	Root  VolumeType
	// FlexibleIP reserves an untagged address for it. NoPublicIP gives it none at all.
	FlexibleIP, NoPublicIP bool

	// The IDs of what it joins. Without a SecurityGroup it is in the project's default one.
	Network, SecurityGroup, PlacementGroup string
	// BackendOf is a load balancer that sends traffic to it.
	BackendOf string
}

// Server holds the IDs of a server and its parts. IP is empty unless the address is flexible.
type Server struct{ ID, Root, IP string }

// IDs lists the server and its parts.
func (s Server) IDs() []string {
	if s.IP == "" {
		return []string{s.ID, s.Root}
	}
	return []string{s.ID, s.Root, s.IP}
}

// AddServer adds a server that belongs to no cluster.
func (c *Cloud) AddServer(opts ServerOptions) Server {
	c.lock()
	defer c.mu.Unlock()
	return c.addServer(opts).ids()
}

// AddServers adds n unrelated servers, each with an SBS root volume, and returns the IDs of both.
func (c *Cloud) AddServers(at Place, n int) []string {
	c.lock()
	defer c.mu.Unlock()
	var ids []string
	for i := range n {
		s := c.addServer(ServerOptions{Place: at, Name: "batch-" + strconv.Itoa(i), Tags: []string{"team=analytics"}})
		ids = append(ids, s.ids().IDs()...)
	}
	return ids
}

func (c *Cloud) addServer(opts ServerOptions) *server {
	s := store(c, &server{meta: c.newMeta(serverKind, opts.Place, cmp.Or(opts.Name, "scw-quiet-otter"), opts.Tags...), mac: c.newMAC()})
	root := VolumeOptions{Place: s.Place, Name: imageName, Type: cmp.Or(opts.Root, SBS)}
	if root.Type == SBS {
		root.Name += "_sbs_volume_0"
	}
	s.attach(c.addVolume(root))

	switch {
	case opts.FlexibleIP:
		s.ip = c.addServerIP(s.Place)
		s.ip.server = s
	case !opts.NoPublicIP:
		// A dynamic address is no reservation, so the IP API does not know it.
		s.ip = &serverIP{publicIP: c.newPublicIP(serverIPKind, s.Place), server: s, dynamic: true}
	}
	if opts.Network != "" {
		c.addNIC(s, mustFind[*network](c, opts.Network))
	}
	if opts.SecurityGroup != "" {
		s.securityGroup = mustFind[*securityGroup](c, opts.SecurityGroup)
	} else {
		s.securityGroup = c.sharedSecurityGroup(s.Place, defaultGroupName)
	}
	s.securityGroup.servers = append(s.securityGroup.servers, s)
	if opts.PlacementGroup != "" {
		s.placementGroup = mustFind[*placementGroup](c, opts.PlacementGroup)
		s.placementGroup.servers = append(s.placementGroup.servers, s)
	}
	if opts.BackendOf != "" {
		for _, b := range mustFind[*loadBalancer](c, opts.BackendOf).backends {
			b.pool = append(b.pool, s.backendAddress())
		}
	}
	c.enter(s, cmp.Or(opts.State, Running))
	return s
}

func (s *server) ids() Server {
	ids := Server{ID: s.id, Root: s.volumes[0].id}
	if s.ip != nil && !s.ip.dynamic {
		ids.IP = s.ip.id
	}
	return ids
}

func (s *server) attach(v *volume) {
	v.server = s
	if !slices.Contains(s.volumes, v) {
		s.volumes = append(s.volumes, v)
	}
}

func (s *server) holds(v *volume) bool { return v.exists() && v.server == s }

// publicAddress is empty for a stopped server with a dynamic IP, which it has given back.
func (s *server) publicAddress() string {
	if s.ip == nil || !s.ip.exists() || s.ip.dynamic && s.state == Stopped {
		return ""
	}
	return s.ip.address
}

// backendAddress is where a load balancer reaches the server, or last did.
func (s *server) backendAddress() string {
	switch {
	case len(s.nics) > 0:
		return s.nics[0].address()
	case s.ip != nil:
		return s.ip.address
	}
	panic("scwsim: a load balancer cannot reach " + s.name + ", which has no address")
}

func (s *server) cascade(c *Cloud) { dropAll(c, s.nics) }

func (s *server) matches(_ *Cloud, q query) bool {
	if q.Has("private_network") || q.Has("private_networks") {
		networks := lists.Map(existing(s.nics), func(n *nic) string { return n.network.id })
		if !q.allows("private_network", networks...) || !q.allows("private_networks", networks...) {
			return false
		}
	}
	return q.allows("state", string(s.state)) && q.allows("servers", s.id) && q.allows("with_ip", s.publicAddress())
}

const imageName = "Ubuntu 24.04 Noble Numbat"

func (s *server) render(c *Cloud) object {
	o := s.fields().with(object{
		"hostname": s.name, "arch": "x86_64", "commercial_type": "PRO2-S", "boot_type": "local", "mac_address": s.mac,
		"state": s.state, "state_detail": s.stateDetail(), "allowed_actions": allowedActions[s.state], "protected": s.protected,
		"image":   object{"id": "1a9e0000-0000-4000-8000-000000000000", "name": imageName, "public": true},
		"volumes": s.renderVolumes(c), "private_nics": renderAll(c, existing(s.nics)),
		"filesystems": lists.Map(existing(s.fileSystems), func(f *fileSystem) object { return object{"filesystem_id": f.id, "state": "available"} }),
		"public_ip":   nil, "public_ips": []object{}, "private_ip": nil, "ipv6": nil,
		"routed_ip_enabled": true, "dynamic_ip_required": s.ip != nil && s.ip.dynamic,
		"security_group": nil, "placement_group": nil, "location": nil,
	})
	if s.publicAddress() != "" {
		o["public_ip"], o["public_ips"] = s.ip.renderOnServer(), []object{s.ip.renderOnServer()}
	}
	if s.securityGroup.exists() {
		o["security_group"] = s.securityGroup.summary()
	}
	if s.placementGroup != nil && s.placementGroup.exists() {
		o["placement_group"] = s.placementGroup.render(c)
	}
	if s.state != Stopped {
		o["location"] = object{"zone_id": s.Zone, "platform_id": "14"}
	}
	return o
}

// renderVolumes never flags the root volume as boot, which the real API seldom does.
func (s *server) renderVolumes(c *Cloud) object {
	slots := object{}
	for slot, v := range s.volumes {
		switch {
		case !s.holds(v):
		case v.volumeType == SBS:
			slots[strconv.Itoa(slot)] = object{"boot": false, "volume_type": SBS, "id": v.id, "state": "available", "zone": v.Zone}
		default:
			slots[strconv.Itoa(slot)] = v.render(c).with(object{"boot": false})
		}
	}
	return slots
}

type nic struct {
	meta
	port
	server *server
}

func (c *Cloud) addNIC(s *server, n *network) {
	card := &nic{meta: c.newMeta(nicKind, s.Place, ""), server: s}
	card.port = c.connect(n, card, holder{"instance_private_nic", card.id, s.name})
	s.nics = append(s.nics, store(c, card))
}

func (n *nic) render(*Cloud) object {
	return n.fieldsWithout("project", "organization").with(object{
		"server_id": n.server.id, "private_network_id": n.network.id, "mac_address": n.mac,
		"state": "available", "ipam_ip_ids": idsOf(n.leases),
	})
}
