package property

import (
	"slices"
	"time"

	"unmoor/internal/lists"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
)

// afterItsInstaller may let the installer's own delete run first, and returns the clusters that are left to delete.
// installed is what the installer made, as opposed to the workloads.
func (p *project) afterItsInstaller(k *scwsim.Cluster, c *cluster, installed []string) []*cluster {
	ownsNetwork := slices.Contains(k.Made, k.Network)
	// Without the cluster, its file systems and the network that scw made are among the orphans.
	leavesOrphans := p.mounts[k] || slices.Contains(k.Unproven, k.Network)
	switch {
	case c.service != "" && !leavesOrphans && p.seldom("Scaleway's own command has deleted it"):
		return p.deleteKapsule(k, installed)
	case c.installer == "cluster-api" && ownsNetwork && p.maybe("Cluster API's own delete is stuck on the network"):
		p.strand(k, installed)
		c.faint, c.manifest = true, nil // a manifest that brought the network would leave no cluster
	}
	return []*cluster{c}
}

// deleteKapsule leaves what has the cluster's ID and, under Cluster API's name, the network and gateway that this made.
func (p *project) deleteKapsule(k *scwsim.Cluster, installed []string) []*cluster {
	p.sim.AddCSIVolume(k, scwsim.CSIVolumeOptions{})
	p.Remove(k.KapsuleID)
	time.Sleep(time.Minute)
	k.Name, k.Pools, k.Made = k.KapsuleID, nil, lists.Filter(k.Made, p.Has)
	untied := lists.Filter(k.Made, among(p.tiedByName...))
	p.untraceable, k.Unproven = append(p.untraceable, untied...), append(k.Unproven, untied...)
	left := []*cluster{{Cluster: &k.Cluster, blueprint: blueprint{installer: "kapsule"}}}

	networking := lists.Filter(installed, among(k.Network, k.Gateway.ID, k.Gateway.Attachment, k.Gateway.IP))
	if len(networking) > 0 {
		k.Made = sim.Without(k.Made, networking)
		left = append(left, &cluster{Cluster: &sim.Cluster{Name: p.objectName[k], Made: networking}, faint: true, blueprint: blueprint{installer: "cluster-api"}})
	}
	return left
}

// strand removes all that Cluster API made but its network. No node is left to prove whose the workloads' things are.
func (p *project) strand(k *scwsim.Cluster, installed []string) {
	for _, id := range sim.Without(installed, append([]string{k.Network}, k.Unproven...)) {
		p.Remove(id)
	}
	p.Remove(k.API.IP)
	time.Sleep(time.Minute)
	k.Unproven = append(k.Unproven, sim.Without(k.Made, installed)...)
	p.untraceable = append(p.untraceable, lists.Filter(k.Made, among(p.tiedByNodes...))...)
	k.Made, k.Data = lists.Filter(k.Made, p.Has), lists.Filter(k.Data, p.Has)
}
