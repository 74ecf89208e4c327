package behaviour

import (
	"time"

	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

var scalewayLayouts = []layout{
	{"kOps", scalewayKOps(scwsim.KOpsOptions{Name: "dev.example.com", DNSZone: "example.com"})},
	{"kOps on local disks", scalewayKOps(scwsim.KOpsOptions{
		Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD, FlexibleIPs: true, Groups: []scwsim.Group{{Name: "nodes", Size: 2}, {Name: "nodes-gpu", Size: 1}},
	})},
	{"Cluster API", caps(scwsim.CAPSOptions{})},
	{"Cluster API with every kind", caps(scwsim.CAPSOptions{
		ControlPlane: 3, ExtraVolumes: 1, ExtraLBs: []scwsim.Origin{scwsim.Own, scwsim.Users}, GatewayIP: scwsim.Own,
		SecurityGroup: scwsim.Own, PlacementGroup: scwsim.Own, DNSZone: "example.com",
	})},
	{"Cluster API in the user's network", caps(scwsim.CAPSOptions{
		Network: scwsim.Users, GatewayIP: scwsim.Users, SecurityGroup: scwsim.Users, PlacementGroup: scwsim.Users, NoPublicIPs: true,
	})},
	{"Kapsule", onScaleway(func(c *scwsim.Cloud) *scwsim.Cluster {
		return c.AddKapsule(scwsim.KapsuleOptions{Pools: []scwsim.Group{{Name: "default", Size: 2}, {Name: "apps", Size: 1}}})
	})},
}

func scalewayKOps(options scwsim.KOpsOptions) func(*fixture) {
	return onScaleway(func(c *scwsim.Cloud) *scwsim.Cluster { return c.AddKOps(options) })
}

func caps(options scwsim.CAPSOptions) func(*fixture) {
	return onScaleway(func(c *scwsim.Cloud) *scwsim.Cluster { return c.AddCAPS(options) })
}

func onScaleway(add func(*scwsim.Cloud) *scwsim.Cluster) func(*fixture) {
	return func(f *fixture) {
		cloud := scwsim.New(scwsim.Options{})
		k := add(cloud)
		cloud.AddServiceLB(k, "shop/web")
		f.volume, f.api, f.service = cloud.AddCSIVolume(k, scwsim.CSIVolumeOptions{}), k.API.ID, k.KapsuleID
		cloud.AddCSISnapshot(k, f.volume)
		cloud.AddCSIVolume(k, scwsim.CSIVolumeOptions{})
		cloud.AddCAPS(scwsim.CAPSOptions{Name: k.Name + "-2", Network: scwsim.Own, DNSZone: "example.com"})
		f.Cloud, f.driver, f.cluster = cloud, scaleway{cloud}, &k.Cluster
	}
}

type scaleway struct{ *scwsim.Cloud }

func (s scaleway) source(options transport.Options) inventory.Source {
	return rig.Scaleway(s.Cloud, rig.ScalewayLatency, options)
}

func (s scaleway) tagForAnother(volume string) {
	s.Tag(volume, "noprefix=kops.k8s.io/cluster", "prod.k8s.local")
}
func (s scaleway) hang(machine string) { s.HangTerminate(machine) }
func (s scaleway) throttle()           { s.ThrottleFor(90 * time.Second) }
func (s scaleway) throttled() int      { return s.Throttled() }

func (s scaleway) attachToStranger(volume string) {
	s.AttachVolume(volume, s.AddServer(scwsim.ServerOptions{}).ID)
}

func (s scaleway) addManaged(name string) *sim.Cluster {
	return &s.AddKapsule(scwsim.KapsuleOptions{Name: name}).Cluster
}

func (s scaleway) denyDeletes() string {
	s.Deny(scwsim.LB, scwsim.Writes, scwsim.Everywhere)
	return "LoadBalancersFullAccess"
}
