package azuresim

import "strings"

const openShiftAPIAddress = "10.0.0.100"

func (b *openShiftBuilder) addNetwork() {
	c, nsgTags := b.home.cloud, b.networkTags
	if b.options.UsersVnet {
		nsgTags = b.installerTags
	}
	nsg := b.home.add(TypeNSG, b.Name+"-nsg", nsgTags, object{"securityRules": array{
		allowRule("apiserver_in", 101, "6443", object{"sourceAddressPrefix": "*", "destinationAddressPrefix": "*"}),
	}})
	if b.options.UsersVnet {
		b.master, b.worker = b.usersSubnet(b.PlainName+"-masters", "10.0.0.0/17"), b.usersSubnet(b.PlainName+"-workers", "10.0.128.0/17")
		if b.options.Minor >= 15 {
			c.tag(b.master.container, "kubernetes.io_cluster."+b.Name, "shared")
		}
	} else {
		vnet, secured := b.home.vnet(b.Name+"-vnet", b.networkTags, "10.0.0.0/16"), object{"networkSecurityGroup": link(nsg.id)}
		b.master = b.home.subnet(vnet, b.Name+"-master-subnet", "10.0.0.0/17", secured)
		b.worker = b.home.subnet(vnet, b.Name+"-worker-subnet", "10.0.128.0/17", secured)
		if name := b.Name + "-node-routetable"; b.options.Minor >= 17 {
			c.set(b.worker, object{"routeTable": link(b.home.add(TypeRouteTable, name, b.namedByCAPZ(name), object{}).id)})
		}
	}
	b.Vnet, b.NodeSubnet, b.NodeNSG = b.master.parent, b.worker.key, nsg.key
}

// addLoadBalancers makes both, and puts the default ingress on the public one as the cloud provider does.
func (b *openShiftBuilder) addLoadBalancers() {
	c := b.home.cloud
	ip := b.home.publicIP(b.Name+"-pip-v4", b.installerTags)
	c.label(ip, strings.ToLower(b.Name))
	b.public = b.home.loadBalancer(b.Name, b.installerTags, named("public-lb-ip-v4", publicFrontend(ip)), b.Name, 6443)
	b.internal = b.home.loadBalancer(b.Name+"-internal", b.networkTags, named("internal-lb-ip-v4", privateFrontend(b.master, openShiftAPIAddress)), b.Name, 6443)
	if name := "pip-" + b.Name + "-controlplane-outbound"; b.options.Minor >= 17 {
		c.addFrontend(b.public, b.Name+"-frontEnd", publicFrontend(b.home.publicIP(name, b.namedByCAPZ(name))), b.Name)
	}

	frontend := "a" + c.hex(31)
	ingress := b.home.publicIP(b.Name+"-"+frontend, object{"k8s-azure-cluster-name": b.Name, "k8s-azure-service": "openshift-ingress/router-default"})
	c.addFrontend(b.public, frontend, publicFrontend(ingress), b.Name)
	b.APILoadBalancer, b.APIPublicIP, b.IngressIP = b.public.key, ip.key, ingress.key
}

func (b *openShiftBuilder) addDNS() {
	private := b.home.add(TypeDNSZone, b.PlainName+"."+b.options.BaseDomain, b.networkTags, object{}, global)
	linkName := b.Name + "-network-link"
	if b.options.Minor >= 17 {
		linkName = b.master.container.name + "-link"
		b.home.recordSet(private, "A", "apiserver", nil, openShiftAPIAddress)
	}
	b.home.dnsLink(private, linkName, b.networkTags, b.master.container)
	for _, name := range []string{"api", "api-int"} {
		b.home.recordSet(private, "A", name, b.installerTags, openShiftAPIAddress)
	}
	b.home.recordSet(private, "A", "*.apps", b.installerTags, b.IngressIP)

	public := b.borrow(b.theirs("dns").ensurePlain(TypePublicZone, b.options.BaseDomain, global))
	b.APIRecord = b.home.recordSet(public, "CNAME", "api."+b.PlainName, b.installerTags, b.APIPublicIP).key
	b.AppsRecord = b.home.recordSet(public, "A", "*.apps."+b.PlainName, b.installerTags, b.IngressIP).key
}
