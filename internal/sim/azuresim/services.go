package azuresim

import (
	"cmp"
	"strings"

	"unmoor/internal/lists"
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
	// IPPrefix names the user's prefix in the group "addresses". The address comes from it, and ends with its name.
	IPPrefix string
	// IPGroup names a group of the user's in which the cloud provider makes the address.
	IPGroup string
	// DNSLabel gives the address the name LABEL.LOCATION.cloudapp.azure.com.
	DNSLabel string
	// Internal puts the frontend in the nodes' subnet, on the "-internal" load balancer.
	Internal bool
	// PrivateLink publishes the frontend through a private link service, and implies Internal.
	PrivateLink bool
	// BackendsByIP has a new pool list the nodes' computer names and addresses. No NIC or scale set then refers to it.
	BackendsByIP bool
}

// Service names what the cloud provider made for a Service.
type Service struct {
	LoadBalancer, PublicIP, PrivateLinkService string
}

const (
	defaultClusterName = "kubernetes"
	maxServiceIPName   = 75
)

// AddService adds a frontend to the cloud provider's untagged load balancer, whose backends are
// the nodes. The first Service makes that load balancer. Without nodes it is Unproven.
func (in *Installation) AddService(options ServiceOptions) Service {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	cluster, service := cmp.Or(in.providerName, in.Name), cmp.Or(options.Name, "shop/web")
	if options.DefaultClusterName {
		cluster = defaultClusterName
	}
	options.DefaultClusterName = cluster == defaultClusterName
	var made Service
	frontendName := "a" + c.hex(31)
	subnet := c.mustFind(in.NodeSubnet)
	lbName, frontend := cluster+"-internal", object{"subnet": link(subnet.id), "privateIPAllocationMethod": "Dynamic", "privateIPAddress": privateAddress(c.serial)}
	if !options.Internal && !options.PrivateLink {
		ip := in.serviceIP(options, cluster+"-"+frontendName)
		c.tag(ip, "k8s-azure-cluster-name", cluster)
		c.tag(ip, "k8s-azure-service", service)
		if options.DNSLabel != "" {
			c.tag(ip, "k8s-azure-dns-label-service", service)
			c.label(ip, options.DNSLabel)
		}
		lbName, frontend, made.PublicIP = cluster, publicFrontend(ip), ip.key
	}
	lb := in.serviceLoadBalancer(lbName)
	if !lb.has(lb.id + "/backendAddressPools/" + cluster) {
		in.addNodePool(lb, cluster, subnet.container, options.BackendsByIP)
	}
	c.addFrontend(lb, frontendName, frontend, cluster)
	made.LoadBalancer = lb.key

	if options.PrivateLink {
		pls := in.home.add(TypePrivateLinkService, "pls-"+frontendName, object{"k8s-azure-cluster-name": cluster, "k8s-azure-owner-service": service}, object{
			"loadBalancerFrontendIpConfigurations": array{link(lb.id + "/frontendIPConfigurations/" + frontendName)},
			"ipConfigurations":                     array{named("pls-"+frontendName+"-ipconfig", omit(frontend, "privateIPAddress"))},
		})
		made.PrivateLinkService = pls.key
		if options.DefaultClusterName {
			in.doubt(pls, pls.managed[0])
		}
	}
	return made
}

// addFrontend gives a load balancer a Service's frontend, and a rule from that to a pool.
func (c *Cloud) addFrontend(lb *resource, name string, frontend object, pool string) {
	c.edit(lb, func(definition object) {
		properties := child(definition, "properties")
		appendTo(properties, "frontendIPConfigurations", named(name, frontend))
		appendTo(properties, "loadBalancingRules", balancingRule(lb.id, name+"-TCP-80", name, pool, 80))
	})
}

func (in *Installation) serviceIP(options ServiceOptions, name string) *resource {
	if options.UsersIP != "" {
		return in.borrow(in.theirs(in.home.group.name).ensurePublicIP(options.UsersIP))
	}
	home := in.home
	if options.IPGroup != "" {
		home.group = in.borrow(in.theirs(options.IPGroup).group)
	}
	if options.IPPrefix != "" {
		name += "-" + options.IPPrefix
	}
	ip := home.publicIP(cutTo(name, maxServiceIPName), nil)
	if options.IPPrefix != "" {
		s := in.theirs("addresses")
		prefix := in.borrow(s.ensure(TypePublicIPPrefix, options.IPPrefix, func() *resource {
			return s.add(TypePublicIPPrefix, options.IPPrefix, nil, object{"prefixLength": 30}, sku("Standard"))
		}))
		s.cloud.set(ip, object{"publicIPPrefix": link(prefix.id)})
	}
	if options.DefaultClusterName {
		in.doubt(ip)
	}
	return ip
}

// label gives a public address a name in Azure's own zone, and returns that name.
func (c *Cloud) label(ip *resource, label string) string {
	fqdn := label + "." + ip.location() + ".cloudapp.azure.com"
	c.set(ip, object{"dnsSettings": object{"domainNameLabel": label, "fqdn": fqdn}})
	return fqdn
}

func (in *Installation) serviceLoadBalancer(name string) *resource {
	return in.home.ensure(TypeLoadBalancer, name, func() *resource {
		lb := in.home.add(TypeLoadBalancer, name, nil, object{}, sku("Standard"))
		if len(in.backends) == 0 {
			in.doubt(lb)
		}
		return lb
	})
}

// addNodePool gives a load balancer a backend pool of the nodes.
func (in *Installation) addNodePool(lb *resource, name string, vnet *resource, byIP bool) {
	c, members, pool := in.home.cloud, lists.Filter(in.backends, isAlive), object{}
	if byIP {
		pool = object{"virtualNetwork": link(vnet.id), "loadBalancerBackendAddresses": c.backendAddresses(members)}
	}
	c.edit(lb, func(definition object) {
		appendTo(child(definition, "properties"), "backendAddressPools", named(name, pool))
	})
	if !byIP {
		for _, member := range members {
			c.joinPool(member, lb.id+"/backendAddressPools/"+name)
		}
	}
}

// backendAddresses names each NIC or instance after its node, which is its machine's computer name.
func (c *Cloud) backendAddresses(members []*resource) (addresses array) {
	for _, member := range members {
		machine, address := member, privateAddress(member.serial)
		for _, ref := range c.usersOf(member, TypeVM) {
			machine = ref.user
		}
		if member.is(TypeNIC) {
			address = text(child(items(member.properties(), "ipConfigurations")[0], "properties"), "privateIPAddress")
		}
		if !member.is(TypeScaleSet) {
			node := strings.ToLower(text(child(machine.properties(), "osProfile"), "computerName"))
			addresses = append(addresses, named(node, object{"ipAddress": address}))
		}
	}
	return addresses
}
