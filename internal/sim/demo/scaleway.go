package demo

import (
	"time"

	"unmoor/internal/sim/scwsim"
)

// Scaleway returns a project whose clusters go in about 15 seconds each.
func Scaleway() *scwsim.Cloud {
	cloud := scwsim.New(scwsim.Options{})

	lab := cloud.AddKOps(scwsim.KOpsOptions{
		Place: scwsim.Place{Created: daysAgo(150)}, Name: "lab.example.org", DNSZone: "example.org",
		Groups: []scwsim.Group{{Name: "nodes", Size: 3}}, FlexibleIPs: true,
	})
	cloud.AddServiceLB(lab, "shop/web")
	cloud.AddCSIVolume(lab, scwsim.CSIVolumeOptions{})
	cloud.HoldVolume(lab.Nodes[0].Root, 4*time.Second)

	neighbour := cloud.AddKOps(scwsim.KOpsOptions{Place: scwsim.Place{Created: daysAgo(20)}, Name: "my-lab.example.org", DNSZone: "example.org"})
	cloud.Protect(neighbour.ControlPlane[0].ID)

	place := scwsim.Place{Zone: "nl-ams-1", Created: daysAgo(33)}
	network := cloud.AddNetwork(place, "office")
	cloud.AddServer(scwsim.ServerOptions{Place: place, Name: "vpn", Network: network})
	cloud.AddCAPS(scwsim.CAPSOptions{Place: place, Namespace: "team-a", Name: "edge", NetworkID: network, SecurityGroup: scwsim.Own})
	cloud.AddKapsule(scwsim.KapsuleOptions{Name: "analytics"})
	return cloud
}
