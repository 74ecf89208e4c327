package azuresim

import (
	"cmp"
	"slices"
	"strings"
)

// ServiceOptions describes a Service of type LoadBalancer.
type ServiceOptions struct {
	// Name is "namespace/name", and defaults to "shop/web".
	Name string
	// DefaultClusterName has the cloud provider call the cluster "kubernetes" in names and tags.
	// That proves nothing, so the address or link service is Unproven.
	DefaultClusterName bool
	// UsersIP names the user's static address in the cluster's group, created if absent. The cloud
	// provider tags it like one of its own, but it is Borrowed.
	UsersIP string
	// Internal puts the frontend in the nodes' subnet, on the "-internal" load balancer.
	Internal bool
	// PrivateLink publishes the frontend through a private link service, and implies Internal.
	PrivateLink bool
}

// Service names what the cloud provider made for a Service.
type Service struct {
	LoadBalancer, PublicIP, PrivateLinkService string
}

// AddService adds a frontend to the cloud provider's untagged load balancer, whose backends are
// the nodes. The first Service makes that load balancer. Without nodes it is Unproven.
func (in *Installation) AddService(options ServiceOptions) Service {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	cluster, service := in.Name, cmp.Or(options.Name, "shop/web")
	if options.DefaultClusterName {
		cluster = "kubernetes"
	}
	var made Service
	frontendName := "a" + strings.ReplaceAll(c.guid(), "-", "")[:31]
	lbName, frontend := cluster+"-internal", object{"subnet": link(c.mustFind(in.NodeSubnet).id), "privateIPAllocationMethod": "Dynamic"}
	if !options.Internal && !options.PrivateLink {
		ip := in.serviceIP(options, cluster+"-"+frontendName)
		c.tag(ip, "k8s-azure-cluster-name", cluster)
		c.tag(ip, "k8s-azure-service", service)
		lbName, frontend, made.PublicIP = cluster, publicFrontend(ip), ip.key
	}
	lb := in.serviceLoadBalancer(lbName, cluster)
	c.edit(lb, func(definition object) {
		properties := child(definition, "properties")
		appendTo(properties, "frontendIPConfigurations", named(frontendName, frontend))
		appendTo(properties, "loadBalancingRules", balancingRule(lb.id, frontendName+"-TCP-80", frontendName, cluster, 80))
	})
	made.LoadBalancer = lb.key

	if options.PrivateLink {
		pls := in.home.add(TypePrivateLinkService, "pls-"+frontendName, object{"k8s-azure-cluster-name": cluster, "k8s-azure-owner-service": service}, object{
			"loadBalancerFrontendIpConfigurations": array{link(lb.id + "/frontendIPConfigurations/" + frontendName)},
			"ipConfigurations":                     array{named("pls-"+frontendName+"-ipconfig", frontend)},
		})
		made.PrivateLinkService = pls.key
		if options.DefaultClusterName {
			in.Unproven = slices.Concat(in.Unproven, []string{pls.key}, keys(pls.managed))
		}
	}
	return made
}

func (in *Installation) serviceIP(options ServiceOptions, generatedName string) *resource {
	if options.UsersIP != "" {
		s := in.theirs(in.home.group.name)
		return in.borrow(s.ensure(TypePublicIP, options.UsersIP, func() *resource { return s.publicIP(options.UsersIP, nil) }))
	}
	ip := in.home.publicIP(generatedName, nil)
	if options.DefaultClusterName {
		in.Unproven = append(in.Unproven, ip.key)
	}
	return ip
}

// serviceLoadBalancer returns the named load balancer, with a pool of the nodes.
func (in *Installation) serviceLoadBalancer(name, pool string) *resource {
	c := in.home.cloud
	lb := in.home.ensure(TypeLoadBalancer, name, func() *resource {
		lb := in.home.add(TypeLoadBalancer, name, nil, object{}, sku("Standard"))
		if len(in.backends) == 0 {
			in.Unproven = append(in.Unproven, lb.key)
		}
		return lb
	})
	if poolID := lb.id + "/backendAddressPools/" + pool; !lb.has(poolID) {
		c.edit(lb, func(definition object) {
			appendTo(child(definition, "properties"), "backendAddressPools", named(pool, object{}))
		})
		for _, member := range filter(in.backends, isAlive) {
			c.joinPool(member, poolID)
		}
	}
	return lb
}

func isAlive(r *resource) bool {
	return !r.gone()
}

// VolumeOptions describes a persistent volume.
type VolumeOptions struct {
	// Claim is "namespace/name", and defaults to "shop/postgres-0".
	Claim string
	// Detached leaves the disk on no machine. Otherwise it is on the newest one.
	Detached bool
	// GiB defaults to 256.
	GiB int
}

const (
	csiCreatedByTag = "k8s-azure-created-by"
	csiDiskDriver   = "kubernetes-azure-dd"
	csiTagPrefix    = "kubernetes.io-created-for-"
)

// AddVolume adds a CSI disk, and returns its ID. It is Data, and Unproven if detached in a shared group.
func (in *Installation) AddVolume(options VolumeOptions) string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	name := "pvc-" + c.guid()
	namespace, claim, _ := strings.Cut(cmp.Or(options.Claim, "shop/postgres-0"), "/")
	disk := in.home.disk(name, object{
		csiCreatedByTag: csiDiskDriver, csiTagPrefix + "pv-name": name,
		csiTagPrefix + "pvc-name": claim, csiTagPrefix + "pvc-namespace": namespace,
	}, cmp.Or(options.GiB, 256), "")
	machines := filter(in.machines, isAlive)
	attached := !options.Detached && len(machines) > 0
	if attached {
		machine := machines[len(machines)-1]
		c.attach(machine, disk, attachedLater(machine))
	}
	return in.holdsData(disk, attached)
}

// AddSnapshot adds a CSI snapshot of a disk, and returns its ID. It is Data, and Unproven in a shared group.
func (in *Installation) AddSnapshot(diskID string) string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	disk := c.mustFind(diskID)
	tags := child(disk.definition, "tags")
	return in.holdsData(in.home.add(TypeSnapshot, "snapshot-"+c.guid(), object{
		csiCreatedByTag: csiDiskDriver, "source_volume_id": disk.id,
		csiTagPrefix + "snapshot-name":      cmp.Or(text(tags, csiTagPrefix+"pvc-name"), disk.name) + "-backup",
		csiTagPrefix + "snapshot-namespace": cmp.Or(text(tags, csiTagPrefix+"pvc-namespace"), "default"),
	}, object{
		"creationData": object{"createOption": "Copy", "sourceResourceId": disk.id},
		"diskSizeGB":   disk.properties()["diskSizeGB"], "incremental": true,
	}, sku("Standard_ZRS")), false)
}

// AddFileStorage adds the file CSI driver's storage account, and returns its ID. It is Data,
// and Unproven even in the cluster's own group: the driver shares an account between clusters.
func (in *Installation) AddFileStorage() string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	name := "f" + strings.ReplaceAll(c.guid(), "-", "")[:22]
	account := in.home.storageAccount(name, object{csiCreatedByTag: "azure"}).key
	in.Data, in.Unproven = append(in.Data, account), append(in.Unproven, account)
	return account
}

func (in *Installation) holdsData(r *resource, attached bool) string {
	in.Data = append(in.Data, r.key)
	if !attached && (!in.ownsGroup() || slices.Contains(in.Unproven, in.Group)) {
		in.Unproven = append(in.Unproven, r.key)
	}
	return r.key
}
