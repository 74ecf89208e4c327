package behaviour

import (
	"slices"
	"time"

	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

var azureLayouts = []layout{
	{"kOps", azureKOps(azuresim.KOpsOptions{NodeRoles: true, InstanceGroups: []azuresim.InstanceGroup{{Name: "nodes-gpu", Size: 1}, {Name: "nodes", Size: 3}}})},
	{"kOps in the user's group", azureKOps(azuresim.KOpsOptions{Group: "team"})},
	{"kOps in the user's network", azureKOps(azuresim.KOpsOptions{Group: "team", Vnet: "team-net"})},
	{"CAPZ", capz(azuresim.CAPZOptions{SystemIdentities: true})},
	{"CAPZ in the user's group", capz(azuresim.CAPZOptions{Group: "team", UsersGroup: true, SystemIdentities: true})},
	{"CAPZ with every kind", capz(azuresim.CAPZOptions{
		Private: true, UsersDNSGroup: "dns", NetworkGroup: "net", HubGroup: "hub", OutboundLB: true, Bastion: true, PrivateEndpoint: true,
		Workers: 1, UniformPool: 2, FlexiblePool: 2, IdentityGroup: "identities", SystemIdentities: true,
	})},
	{"AKS", onAzure(func(f *fixture, c *azuresim.Cloud) *azuresim.Installation {
		k := c.AddAKSWith(azuresim.AKSOptions{Registry: true, AgentPools: []azuresim.AgentPool{{Name: "system", Size: 1}, {Name: "apps", Size: 2}}})
		k.AddMonitoring(azuresim.MonitoringOptions{})
		f.service = k.ID
		return &k.Installation
	})},
	{"ARO", onAzure(func(f *fixture, c *azuresim.Cloud) *azuresim.Installation {
		o := c.AddARO(azuresim.AROOptions{Workers: 1})
		f.service = o.ID
		return &o.Installation
	})},
	{"OpenShift", onAzure(func(_ *fixture, c *azuresim.Cloud) *azuresim.Installation {
		return &c.AddOpenShift(azuresim.OpenShiftOptions{Workers: 1}).Installation
	})},
}

func azureKOps(options azuresim.KOpsOptions) func(*fixture) {
	return onAzure(func(_ *fixture, c *azuresim.Cloud) *azuresim.Installation { return &c.AddKOps(options).Installation })
}

func capz(options azuresim.CAPZOptions) func(*fixture) {
	return onAzure(func(_ *fixture, c *azuresim.Cloud) *azuresim.Installation { return &c.AddCAPZ(options).Installation })
}

func onAzure(add func(*fixture, *azuresim.Cloud) *azuresim.Installation) func(*fixture) {
	return func(f *fixture) {
		cloud := azuresim.New(azuresim.Options{})
		in := add(f, cloud)
		in.AddService(azuresim.ServiceOptions{})
		in.AddVolume(azuresim.VolumeOptions{})
		f.volume, f.api = in.AddVolume(azuresim.VolumeOptions{}), in.APILoadBalancer
		if slices.Contains(in.Made, in.Group) {
			f.group = in.Group
		}
		cloud.AddKOps(azuresim.KOpsOptions{Name: in.Name + "-2"}).AddService(azuresim.ServiceOptions{})
		f.Cloud, f.driver, f.cluster = cloud, azure{cloud}, &in.Cluster
	}
}

type azure struct{ *azuresim.Cloud }

func (a azure) source(options transport.Options) inventory.Source {
	return rig.Azure(a.Cloud, rig.AzureLatency, options)
}

func (a azure) tagForAnother(volume string) { a.Tag(volume, "KubernetesCluster", "prod.k8s.local") }
func (a azure) hang(machine string)         { a.EndNextDelete(machine, azuresim.Never) }
func (a azure) throttle()                   { a.Throttle(90*time.Second, 90*time.Second) }
func (a azure) throttled() int              { return a.Counters().Throttled }

func (a azure) attachToStranger(volume string) {
	a.AttachDisk(volume, a.AddVM(azuresim.VMOptions{Group: "ops", Name: "jump"}).ID, false)
}

func (a azure) addManaged(name string) *sim.Cluster { return &a.AddAKS("other", name).Cluster }

func (a azure) denyDeletes() string {
	a.DenyDeletes(azuresim.TypeLoadBalancer)
	return "the permission Microsoft.Network/loadBalancers/delete is missing"
}
