package azuresim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"unmoor/internal/lists"
)

// AgentPool is a pool of an AKS cluster. The first is a system pool, whatever System says.
type AgentPool struct {
	Name        string
	Size        int
	System      bool
	MachineSize string
}

const systemMode = "System"

func (b *aksBuilder) addPools(lb *resource) {
	pools := b.options.AgentPools
	if len(pools) == 0 {
		pools = []AgentPool{{Name: "system", Size: 2}}
	}
	configuration := object{"subnet": link(b.subnet.id), "loadBalancerBackendAddressPools": array{firstPool(lb)}}
	for i, pool := range pools {
		pool.System = pool.System || i == 0
		b.inPool(pool.Name, func() { b.addPool(pool, configuration) })
	}
	b.NodeScaleSet = b.ScaleSets[pools[0].Name]
	for range b.options.KarpenterNodes {
		tags := with(b.tags, object{"karpenter.azure.com_cluster": b.Name, "karpenter.sh_nodepool": "default", "compute.aks.billing": "linux"})
		vm, nic := b.home.vm(machineSpec{
			name: "aks-default-" + b.home.cloud.hex(5), tags: tags, identity: userIdentities(b.nodeIdentities...), ipConfiguration: configuration,
		}, "Delete", nil)
		b.KarpenterNodes, b.machines, b.backends = append(b.KarpenterNodes, describeVM(vm, nic)), append(b.machines, vm), append(b.backends, nic)
	}
}

func (b *aksBuilder) addPool(options AgentPool, configuration object) {
	properties := object{"mode": "User", "vmSize": cmp.Or(options.MachineSize, machineSize), "type": "VirtualMachineScaleSets", "osType": "Linux"}
	if options.System {
		properties["mode"] = systemMode
	}
	if b.options.UsersVnet {
		properties["vnetSubnetID"] = b.subnet.id
	}
	pool := b.home.addChild(b.cluster, "agentPools", options.Name, properties)
	name := "aks-" + options.Name + "-" + b.suffix + "-vmss"
	set, instances := b.home.uniformScaleSet(machineSpec{
		name: name, size: options.MachineSize, identity: userIdentities(b.nodeIdentities...), ipConfiguration: configuration,
		tags: with(b.tags, object{
			"aks-managed-poolName": options.Name, "aks-managed-orchestrator": "Kubernetes:1.33.5", "aks-managed-resourceNameSuffix": b.suffix,
			"aks-managed-creationSource": "vmssclient-" + name, "aks-managed-createOperationID": b.home.cloud.guid(),
		}),
	}, options.Size)
	pool.manage(set)
	b.AgentPools[options.Name], b.ScaleSets[options.Name] = pool.key, set.key
	b.machines, b.backends = append(b.machines, instances...), slices.Concat(b.backends, []*resource{set}, instances)
}

// Stop stops the cluster as AKS does: its nodes are removed, which detaches their volumes, and its scale sets stay.
func (k *AKS) Stop() {
	c := k.home.cloud
	c.lock()
	defer c.mu.Unlock()
	c.mustFind(k.ID).deallocated = true
	for _, machine := range k.machines {
		c.remove(machine)
	}
	k.forgetGone()
}

func (c *Cloud) checkPoolCanGo(pool *resource) *reply {
	isSystem := func(r *resource) bool { return text(r.properties(), "mode") == systemMode }
	switch {
	case pool.container.deallocated:
		return failure(http.StatusBadRequest, "OperationNotAllowed", "Operations are not allowed when the managed cluster is not in the Running power state.")
	case isSystem(pool) && len(lists.Filter(c.members(pool.parent, TypeAgentPool), isSystem)) == 1:
		return failure(http.StatusBadRequest, "OperationNotAllowed", "There has to be at least one system agent pool.")
	}
	return nil
}

func (c *Cloud) addAKSFields(r *resource, body, properties object) {
	switch r.kind.name {
	case TypeAKS:
		profiles := array{}
		for _, pool := range c.members(r.key, TypeAgentPool) {
			profiles = append(profiles, with(child(c.render(pool), "properties"), object{"name": pool.name}))
		}
		body["type"] = "Microsoft.ContainerService/ManagedClusters"
		properties["agentPoolProfiles"], properties["powerState"] = profiles, powerState(r)
		properties["resourceUID"] = strings.ReplaceAll(r.guid, "-", "")[:24]
	case TypeAgentPool:
		properties["powerState"] = powerState(r.container)
		if text(properties, "type") == "VirtualMachines" {
			return // it has no count, but one for each size
		}
		count := 0
		for _, set := range r.managed {
			count += len(c.members(set.key, TypeInstance))
		}
		properties["count"] = count
	}
}

func powerState(cluster *resource) object {
	if cluster.deallocated {
		return object{"code": "Stopped"}
	}
	return object{"code": "Running"}
}

// BlockDrain gives a pool's pods a disruption budget that allows no eviction, so that the pool's own delete fails.
func (k *AKS) BlockDrain(pool string) {
	c := k.home.cloud
	c.lock()
	defer c.mu.Unlock()
	c.mustFind(k.AgentPools[pool]).undrainable = true
}

func drainFailure(pool *resource) object {
	return problem("DeleteVMSSAgentPoolFailed", `VMSSAgentPoolReconciler retry failed: {"code": "PodDrainFailure", "message": "Node 'aks-`+pool.name+
		`-vmss000000' failed to be drained with error: 'Drain did not complete pods [web-0] within 10m0s'"}`)
}
