package azuresim

import (
	"cmp"
	"fmt"
	"time"
)

// AROOptions describes an Azure Red Hat OpenShift cluster.
type AROOptions struct {
	// Name defaults to "aro". The cluster lies in the user's group "NAME-rg", and is three days old.
	Name string
	// Workers defaults to three.
	Workers int
}

// ARO is such a cluster. Its node group has a deny assignment, and looks like an installer-provisioned
// cluster named InfraID. Its subnets are the user's, in "shared-vnet" in the group "network". It has no Pools.
type ARO struct {
	Managed
	InfraID     string
	Workers     []VM
	BootStorage string
}

// AddARO builds one. Deleting it detaches its security group from the subnets, and destroys its node group.
func (c *Cloud) AddARO(options AROOptions) *ARO {
	c.lock()
	defer c.mu.Unlock()
	name, domain := cmp.Or(options.Name, "aro"), c.hex(8)
	a := &ARO{InfraID: c.infraID(name)}
	a.begin(c, name, c.groupID("", name+"-rg"), "", time.Time{}, false)
	cluster := a.home.add(TypeARO, name, nil, object{})
	a.ID = cluster.key
	a.beginNodeGroup("aro-"+domain, nil)

	// The installer's builder fills the group, under the infraID.
	o := &OpenShift{Installation: a.Installation, PlainName: name}
	o.Name, o.home.record = a.InfraID, o.record
	b := openShiftBuilder{OpenShift: o, options: OpenShiftOptions{Minor: 13, UsersVnet: true, Workers: options.Workers}}
	b.chooseTags()
	b.owned, b.installerTags, b.networkTags, b.masterTags = nil, nil, nil, nil // only the machine API tags anything
	b.addNetwork()
	for _, subnet := range []*resource{b.master, b.worker} {
		c.set(subnet, object{"networkSecurityGroup": link(c.mustFind(o.NodeNSG).id)})
	}
	b.addLoadBalancers()
	b.addMachines()
	b.addServiceLinks()
	b.addStorage("image-registry", "aro", "ignition")
	a.Installation = o.Installation
	a.Name, a.providerName, a.Pools, a.home.record = name, a.InfraID, map[string][]string{}, a.record
	a.Workers, a.BootStorage = o.Workers, o.BootStorage
	a.lockDown(c.guid())

	base, api := domain+"."+cluster.location()+".aroapp.io", c.mustFind(a.APIPublicIP)
	workers := object{"name": "worker", "vmSize": "Standard_D4s_v3", "subnetId": b.worker.id, "count": len(a.Workers)}
	c.set(cluster, object{
		"clusterProfile":          object{"domain": domain, "version": "4.13.40", "resourceGroupId": cluster.subscription + "/resourcegroups/" + a.home.group.name},
		"servicePrincipalProfile": object{"clientId": c.guid()},
		"networkProfile":          object{"outboundType": "Loadbalancer", "loadBalancerProfile": object{"effectiveOutboundIps": array{link(api.id)}}},
		"masterProfile":           object{"vmSize": "Standard_D4s_v3", "subnetId": b.master.id},
		"workerProfiles":          array{workers},
		"workerProfilesStatus":    array{with(workers, object{"name": fmt.Sprintf("%s-worker-%s1", a.InfraID, cluster.location())})},
		"apiserverProfile":        object{"visibility": "Public", "url": "https://api." + base + ":6443/", "ip": api.ipAddress()},
		"ingressProfiles":         array{object{"name": "default", "visibility": "Public", "ip": c.mustFind(o.IngressIP).ipAddress()}},
	})
	return a
}

// microsoftsGroup is in a subscription that no user can read.
const microsoftsGroup = "/subscriptions/55555555-5555-4555-8555-555555555555/resourceGroups/aro-service"

// addServiceLinks makes the link service by which ARO reaches the API, and the endpoint by which the cluster reaches ARO.
func (b *openShiftBuilder) addServiceLinks() {
	b.home.add(TypePrivateLinkService, b.Name+"-pls", nil, object{
		"loadBalancerFrontendIpConfigurations": array{link(b.internal.id + "/frontendIPConfigurations/internal-lb-ip-v4")},
		"ipConfigurations":                     array{named(b.Name+"-pls-nic", object{"subnet": link(b.master.id)})},
		"privateEndpointConnections": array{named("rp-pe", object{
			"privateEndpoint": link(microsoftsGroup + "/providers/" + TypePrivateEndpoint + "/rp-pe-" + b.home.cloud.guid()),
		})},
	})
	b.home.add(TypePrivateEndpoint, b.Name+"-pe", nil, object{
		"subnet": link(b.master.id),
		"manualPrivateLinkServiceConnections": array{named("gateway-plsconnection", object{
			"privateLinkServiceId": microsoftsGroup + "/providers/" + TypePrivateLinkService + "/gateway-pls-001",
		})},
	})
}

// detachSecurityGroups takes the security groups in a node group off the subnets outside it.
func (c *Cloud) detachSecurityGroups(group *resource) {
	for _, nsg := range c.members(group.key, TypeNSG) {
		for _, ref := range c.usersOf(nsg, TypeSubnet) {
			c.edit(ref.user, func(definition object) { delete(child(definition, "properties"), "networkSecurityGroup") })
		}
	}
}
