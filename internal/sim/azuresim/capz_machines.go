package azuresim

import (
	"cmp"
	"fmt"
)

func (b *capzBuilder) addMachines() {
	if b.options.IdentityGroup != "" {
		b.addIdentity()
	}
	b.addControlPlanes(cmp.Or(b.options.ControlPlanes, 1))
	b.addWorkers(cmp.Or(b.options.Workers, 2))
	if b.options.UniformPool > 0 {
		b.inPool(b.Name+"-mp-0", b.addUniformPool)
	}
	if b.options.FlexiblePool > 0 {
		b.inPool(b.Name+"-mp-1", b.addFlexiblePool)
	}
}

func (b *capzBuilder) addIdentity() {
	const name = "cloud-provider-user-identity"
	s := b.theirs(b.options.IdentityGroup)
	b.identity = b.borrow(s.ensurePlain(TypeIdentity, name))
	role := s.cloud.assignRole(b.subscriptionScope(), b.identity.principalID(), roleContributor, s.created)
	b.Identity, b.IdentityRole = b.identity.key, b.borrow(role).key
}

func (b *capzBuilder) subscriptionScope() string {
	return b.home.cloud.spellScope(b.home.group.subscription)
}

func (b *capzBuilder) spec(name, role string, ipConfiguration object) machineSpec {
	m := machineSpec{name: name, ipConfiguration: ipConfiguration}
	m.tags, m.nicTags = b.machineTags(name, role), b.machineTags(name+"-nic", "")
	if b.options.TaggedDisks {
		m.diskTags = m.tags
	}
	if !b.options.AvailabilitySets {
		m.zones = allZones
	}
	if b.options.SystemIdentities {
		m.identity = systemIdentity()
	}
	if b.identity != nil {
		identityType := "UserAssigned"
		if b.options.SystemIdentities {
			identityType = "SystemAssigned, UserAssigned"
		}
		m.identity = object{"identity": object{"type": identityType, "userAssignedIdentities": assigned(b.identity)}}
	}
	return m
}

func (b *capzBuilder) nodeSpec(name string) machineSpec {
	configuration := object{"subnet": link(b.nodeSubnet.id)}
	if b.outbound != nil {
		configuration["loadBalancerBackendAddressPools"] = array{firstPool(b.outbound)}
	}
	return b.spec(name, "node", configuration)
}

func (b *capzBuilder) machineName(prefix string) string {
	return prefix + "-" + b.home.cloud.guid()[:8]
}

// placement makes a deployment's availability set, where there are any, and returns the VM's reference to it.
func (b *capzBuilder) placement(deployment string, count int) object {
	if !b.options.AvailabilitySets || count <= 0 {
		return nil
	}
	name := b.Name + "_" + deployment + "-as"
	set := b.home.add(TypeAvailabilitySet, name, b.machineTags(name, "common"), object{"platformFaultDomainCount": 3}, sku("Aligned"))
	b.AvailabilitySets = append(b.AvailabilitySets, set.key)
	return object{"availabilitySet": link(set.id)}
}

func (b *capzBuilder) addControlPlanes(count int) {
	c, placement := b.home.cloud, b.placement("control-plane", count)
	b.inPool("control-plane", func() {
		for i := range count {
			name := b.machineName(b.Name + "-control-plane")
			c.edit(b.api, func(definition object) {
				appendTo(child(definition, "properties"), "inboundNatRules", named(name, object{
					"frontendIPConfiguration": link(b.api.id + "/frontendIPConfigurations/" + b.api.name + "-frontEnd"),
					"protocol":                "Tcp", "frontendPort": 2200 + i, "backendPort": 22,
				}))
			})
			m := b.spec(name, "control-plane", object{
				"subnet":                          link(b.controlSubnet.id),
				"loadBalancerBackendAddressPools": array{firstPool(b.api)},
				"loadBalancerInboundNatRules":     array{link(b.api.id + "/inboundNatRules/" + name)},
			})
			vm, nic := b.addVM(m, i, placement)
			etcd := b.home.disk(name+"_etcddisk", m.diskTags, 256, m.zone(i))
			c.attach(vm, etcd, object{"createOption": "Empty", "deleteOption": "Detach"})
			b.ControlPlanes, b.EtcdDisks = append(b.ControlPlanes, describeVM(vm, nic)), append(b.EtcdDisks, etcd.key)
		}
	})
}

func (b *capzBuilder) addWorkers(count int) {
	deployment := b.Name + "-md-0"
	placement := b.placement(deployment, count)
	b.inPool(deployment, func() {
		for i := range count {
			vm, nic := b.addVM(b.nodeSpec(b.machineName(deployment)), i, placement)
			b.Workers, b.backends = append(b.Workers, describeVM(vm, nic)), append(b.backends, nic)
		}
	})
}

func (b *capzBuilder) addVM(m machineSpec, index int, placement object) (vm, nic *resource) {
	m.zones = []string{m.zone(index)}
	vm, nic = b.home.vm(m, "Detach", placement)
	b.home.create(vm.id+"/extensions/CAPZ.Linux.Bootstrapping", object{"location": vm.location(), "properties": object{
		"publisher": "Microsoft.Azure.ContainerUpstream", "type": "CAPZ.Linux.Bootstrapping", "typeHandlerVersion": "1.0",
	}})
	b.grantRole(vm)
	b.machines = append(b.machines, vm)
	return vm, nic
}

func (b *capzBuilder) grantRole(machine *resource) {
	if b.options.SystemIdentities {
		b.assignRole(b.subscriptionScope(), machine, roleContributor)
	}
}

func (b *capzBuilder) addUniformPool() {
	set, instances := b.home.uniformScaleSet(b.nodeSpec(b.pool), b.options.UniformPool)
	b.grantRole(set)
	b.UniformPool, b.machines = set.key, append(b.machines, instances...)
	b.backends = append(append(b.backends, set), instances...)
}

// addFlexiblePool makes members that are ordinary VMs. Azure gives them the scale set's tags.
func (b *capzBuilder) addFlexiblePool() {
	m := b.nodeSpec(b.pool)
	set := b.home.scaleSet(m, "Flexible")
	b.grantRole(set)
	b.FlexiblePool = set.key
	for i := range b.options.FlexiblePool {
		member := machineSpec{
			name: fmt.Sprintf("%s_%.8s", m.name, b.home.cloud.guid()), tags: m.tags, nicTags: m.tags, diskTags: m.diskTags,
			zones: []string{m.zone(i)}, ipConfiguration: m.ipConfiguration,
		}
		vm, nic := b.home.vm(member, "Delete", object{"virtualMachineScaleSet": link(set.id)})
		b.FlexibleMembers = append(b.FlexibleMembers, describeVM(vm, nic))
		b.machines, b.backends = append(b.machines, vm), append(b.backends, nic)
	}
}
