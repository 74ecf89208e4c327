package azuresim

import (
	"fmt"
	"strings"
	"time"
)

// AddGroup makes an empty group, given as for Add, unless it exists. It returns the ID.
func (c *Cloud) AddGroup(group string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.siteAt(group, c.now).group.key
}

// Add makes a resource of any type, unchecked, from a JSON body that may be empty, and returns its ID.
// The group is an ID, or a name in the first subscription, and is created if absent. A child's name
// includes its parents', as in Add(group, TypeSubnet, "vnet/subnet", body). IDs in the body's
// properties hold what they refer to, as they would in Azure.
func (c *Cloud) Add(group, typ, name, body string) string {
	c.lock()
	defer c.mu.Unlock()
	s := c.siteAt(group, c.now)
	types, names := strings.Split(typ, "/"), strings.Split(name, "/")
	if len(types) != len(names)+1 {
		panic(fmt.Sprintf("azuresim: %q is not a name for a %s", name, typ))
	}
	id := s.group.id + "/providers/" + types[0]
	for i, name := range names {
		if i > 0 && !strings.HasSuffix(id, "/fileServices/default") {
			id = c.mustFind(id).id
		}
		id += "/" + types[i+1] + "/" + name
	}
	definition := mustDecode(body)
	if definition["location"] == nil && !c.kind(typ).untagged {
		definition["location"] = s.group.location()
	}
	return s.create(id, definition).key
}

// Edit lets change rewrite a copy of a resource's stored body, and stores the result unchecked.
// Objects in it are map[string]any and arrays []any. Change must not call the Cloud.
func (c *Cloud) Edit(id string, change func(body map[string]any)) {
	c.lock()
	defer c.mu.Unlock()
	c.edit(c.mustFind(id), change)
}

// VMOptions describes a stranger's VM.
type VMOptions struct {
	// Group is given as for Add.
	Group, Name string
	// Subnet is an ID. If empty, the VM gets a network of its own.
	Subnet string
	// LoadBalancer is the ID of one whose last pool the VM joins.
	LoadBalancer string
	// DeleteParts sets deleteOption Delete on its NIC and OS disk.
	DeleteParts bool
}

// AddVM makes an untagged VM with a NIC, an OS disk and a system-assigned identity.
func (c *Cloud) AddVM(options VMOptions) VM {
	c.lock()
	defer c.mu.Unlock()
	s := c.siteAt(options.Group, c.now)
	if options.Subnet == "" {
		options.Subnet = s.subnet(s.vnet(options.Name+"-vnet", nil, "192.168.0.0/16"), "default", "192.168.0.0/24", nil).id
	}
	deleteOption := "Detach"
	if options.DeleteParts {
		deleteOption = "Delete"
	}
	vm, nic := s.vm(machineSpec{
		name: options.Name, identity: systemIdentity(), ipConfiguration: object{"subnet": link(c.mustFind(options.Subnet).id)},
	}, deleteOption, nil)
	if options.LoadBalancer != "" {
		lb := c.mustFind(options.LoadBalancer)
		pools := items(lb.properties(), "backendAddressPools")
		c.joinPool(nic, lb.id+"/backendAddressPools/"+text(pools[len(pools)-1], "name"))
	}
	return describeVM(vm, nic)
}

// AttachDisk attaches a disk to a VM or an instance. With deleteWithMachine, its deleteOption is Delete.
func (c *Cloud) AttachDisk(diskID, machineID string, deleteWithMachine bool) {
	c.lock()
	defer c.mu.Unlock()
	machine := c.mustFind(machineID)
	options := attachedLater(machine)
	if deleteWithMachine {
		options["deleteOption"] = "Delete"
	}
	c.attach(machine, c.mustFind(diskID), options)
}

// AddDatabase makes a PostgreSQL server in a group, given as for Add, and returns its ID.
func (c *Cloud) AddDatabase(group, name string) string {
	return c.Add(group, TypeDatabase, name, `{"sku": {"name": "Standard_D2ds_v5"}, "properties": {"version": "16", "state": "Ready"}}`)
}

// AddStorageAccount makes one in a group, given as for Add, and returns its ID.
func (c *Cloud) AddStorageAccount(group, name string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.siteAt(group, c.now).storageAccount(name, nil).key
}

// AddDisk makes an untagged, detached disk in a group, given as for Add, and returns its ID.
func (c *Cloud) AddDisk(group, name string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.siteAt(group, c.now).disk(name, nil, 64, "").key
}

// AddUnrelated spreads resources of several kinds over new groups in the first subscription.
// It returns the IDs of both.
func (c *Cloud) AddUnrelated(resources, groups int) []string {
	c.lock()
	defer c.mu.Unlock()
	var ids []string
	sites := make([]site, groups)
	for i := range sites {
		sites[i] = c.siteAt(fmt.Sprintf("team-%d", c.next()), c.now)
		ids = append(ids, sites[i].group.key)
	}
	for i := range resources {
		s, name := sites[i%groups], fmt.Sprintf("app%d", i)
		tags := object{"team": s.group.name, "env": "prod"}
		var r *resource
		switch i / groups % 5 {
		case 0:
			r = s.disk(name, tags, 64, "")
		case 1:
			r = s.publicIP(name, tags)
		case 2:
			r = s.storageAccount(name, tags)
		case 3:
			r = s.add(TypeNSG, name, tags, object{})
		default:
			r = s.add("Microsoft.Web/sites", name, tags, object{"state": "Running"})
		}
		ids = append(ids, r.key)
	}
	return ids
}

// AddFlowLog logs the traffic of a security group or a network, and returns the log's ID. It lies
// under a watcher in "NetworkWatcherRG". A security group takes its log along; a network's loses its target.
func (c *Cloud) AddFlowLog(targetID string) string {
	c.lock()
	defer c.mu.Unlock()
	target := c.mustFind(targetID)
	s := c.siteAt(c.spellScope(target.subscription)+"/resourceGroups/NetworkWatcherRG", c.now)
	watcher := s.ensurePlain(TypeNetworkWatcher, "NetworkWatcher_"+target.location())
	storage := s.ensureStorageAccount("flowlogs")
	return s.create(watcher.id+"/flowLogs/"+target.name+"-"+c.hex(4)+"-flowlog", object{"location": target.location(), "properties": object{
		"enabled": true, "targetResourceId": target.id, "targetResourceGuid": target.guid, "storageId": storage.id,
	}}).key
}

// AddHandMade builds a living cluster that no installer marked, as kubeadm or Talos leave one: a
// network and three untagged VMs in the named group of the first subscription, which is the user's.
// Only the Services and volumes that are added to it show that it is a cluster.
func (c *Cloud) AddHandMade(group, name string) *Installation {
	c.lock()
	defer c.mu.Unlock()
	in := &Installation{}
	in.begin(c, name, c.groupID("", group), "", time.Time{}, false)
	s := in.unproven()
	subnet := s.subnet(s.vnet(name+"-net", nil, "10.8.0.0/16"), "nodes", "10.8.0.0/24", nil)
	in.Vnet, in.NodeSubnet = subnet.parent, subnet.key
	for _, machine := range []string{"cp-1", "node-1", "node-2"} {
		vm, nic := s.vm(machineSpec{name: name + "-" + machine, ipConfiguration: object{"subnet": link(subnet.id)}}, "Detach", nil)
		in.machines, in.backends = append(in.machines, vm), append(in.backends, nic)
	}
	return in
}
