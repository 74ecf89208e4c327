package azuresim

import (
	"strings"
)

// Deallocate stops a VM, an instance, or every instance of a scale set. Only an instance view says
// so, and the machine's disks, which turn from Attached to Reserved.
func (c *Cloud) Deallocate(ids ...string) {
	c.lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		r := c.mustFind(id)
		r.deallocated = true
		for _, instance := range c.members(r.key, TypeInstance) {
			instance.deallocated = true
		}
	}
}

// Stop deallocates every machine of the cluster.
func (in *Installation) Stop() {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	for _, machine := range in.machines {
		machine.deallocated = true
	}
}

// SetState makes a resource report a provisioningState, such as "Failed" or "Deleting", while no operation runs on it.
func (c *Cloud) SetState(id, state string) {
	c.lock()
	defer c.mu.Unlock()
	c.mustFind(id).stuck = state
}

func (r *resource) instanceView() object {
	power := "running"
	if r.deallocated {
		power = "deallocated"
	}
	return object{"statuses": array{
		object{"code": "ProvisioningState/" + strings.ToLower(r.state()), "level": "Info", "time": timestamp(r.created)},
		object{"code": "PowerState/" + power, "level": "Info", "displayStatus": "VM " + power},
	}}
}

// Start starts a VM, an instance or a managed cluster again. The nodes that a stopped AKS cluster lost come back with Recreate.
func (c *Cloud) Start(id string) {
	c.lock()
	defer c.mu.Unlock()
	c.mustFind(id).deallocated = false
}
