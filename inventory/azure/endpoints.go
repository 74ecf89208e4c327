package azure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func readAddress(r *resource, address armnetwork.PublicIPAddress) {
	p := val(address.Properties)
	r.addAddress(p.IPAddress)
	r.hostName = strings.ToLower(val(val(p.DNSSettings).Fqdn))
	r.usedBy(val(p.IPConfiguration).ID)
	r.usedBy(val(p.NatGateway).ID)
	r.uses(val(p.PublicIPPrefix).ID)
	r.remote, r.Workload = referent(val(p.PublicIPPrefix).ID), cmp.Or(r.tag("k8s-azure-service"), r.tag("service"))
}

// serviceName matches what the cloud provider names after a Service: "a" and 31 digits of its UID.
var serviceName = regexp.MustCompile(`^a[0-9a-f]{31}(-|$)`)

// frontend is a private address. Those repeat from network to network.
type frontend struct {
	network inventory.ID
	ip      string
}

func readBalancer(r *resource, balancer armnetwork.LoadBalancer) {
	p := val(balancer.Properties)
	r.byController = len(p.FrontendIPConfigurations) > 0
	for _, configuration := range p.FrontendIPConfigurations {
		f := val(val(configuration).Properties)
		r.uses(val(f.PublicIPAddress).ID)
		r.uses(val(f.PublicIPPrefix).ID)
		r.uses(val(f.Subnet).ID)
		r.addAddress(f.PrivateIPAddress)
		if ip := val(f.PrivateIPAddress); ip != "" {
			r.frontends = append(r.frontends, frontend{arm.TopLevel(referent(val(f.Subnet).ID)), ip})
		}
		r.byController = r.byController && serviceName.MatchString(val(val(configuration).Name))
		if len(r.Zones) == 0 {
			r.Zones = values(val(configuration).Zones)
		}
	}
	for _, pool := range p.BackendAddressPools {
		b := val(val(pool).Properties)
		for _, member := range b.BackendIPConfigurations {
			r.usedBy(val(member).ID)
		}
		for _, member := range b.LoadBalancerBackendAddresses {
			if m := val(val(member).Properties); m.NetworkInterfaceIPConfiguration != nil {
				r.usedBy(m.NetworkInterfaceIPConfiguration.ID)
			} else if val(m.IPAddress) != "" {
				network := cmp.Or(val(m.VirtualNetwork).ID, val(m.Subnet).ID, val(b.VirtualNetwork).ID)
				r.backendAddresses = append(r.backendAddresses, backendAddress{arm.TopLevel(referent(network)), *m.IPAddress, strings.ToLower(val(member.Name)), val(pool.Name)})
			}
		}
	}
	slices.SortFunc(r.backendAddresses, func(a, b backendAddress) int { return cmp.Compare(a.ip, b.ip) })
	for _, address := range r.backendAddresses {
		r.addToFingerprint(address.ip)
	}
	for _, rule := range p.InboundNatRules {
		r.usedBy(val(val(val(rule).Properties).BackendIPConfiguration).ID)
	}
}

func readNIC(r *resource, nic armnetwork.Interface) {
	p := val(nic.Properties)
	r.usedBy(val(p.VirtualMachine).ID)
	r.usedBy(val(p.PrivateEndpoint).ID)
	r.usedBy(val(p.PrivateLinkService).ID)
	r.uses(val(p.NetworkSecurityGroup).ID)
	for _, configuration := range p.IPConfigurations {
		c := val(val(configuration).Properties)
		r.uses(val(c.Subnet).ID)
		r.addAddress(c.PrivateIPAddress)
		r.usesAppGroups(c.ApplicationSecurityGroups)
		if address := val(c.PublicIPAddress); val(val(address.Properties).DeleteOption) == armnetwork.DeleteOptionsDelete {
			r.cascadesTo(address.ID)
		} else {
			r.uses(address.ID)
		}
		for _, pool := range c.LoadBalancerBackendAddressPools {
			r.uses(val(pool).ID)
		}
		for _, rule := range c.LoadBalancerInboundNatRules {
			r.uses(val(rule).ID)
		}
	}
}

func readEndpoint(r *resource, endpoint armnetwork.PrivateEndpoint) {
	p := val(endpoint.Properties)
	r.uses(val(p.Subnet).ID)
	r.usesAppGroups(p.ApplicationSecurityGroups)
	for _, connection := range slices.Concat(p.PrivateLinkServiceConnections, p.ManualPrivateLinkServiceConnections) {
		r.uses(val(val(connection).Properties).PrivateLinkServiceID)
	}
	r.hasManagedNICs(p.NetworkInterfaces)
}

func readLinkService(r *resource, service armnetwork.PrivateLinkService) {
	p := val(service.Properties)
	r.Workload = r.tag("k8s-azure-owner-service")
	for _, frontend := range p.LoadBalancerFrontendIPConfigurations {
		r.uses(val(frontend).ID)
	}
	for _, configuration := range p.IPConfigurations {
		r.uses(val(val(val(configuration).Properties).Subnet).ID)
	}
	r.hasManagedNICs(p.NetworkInterfaces)
}

// hasManagedNICs notes the NICs that Azure makes and deletes with the resource. They are not among its uses, which a restore needs first.
func (r *resource) hasManagedNICs(nics []*armnetwork.Interface) {
	for _, nic := range nics {
		r.Cascades = appendID(r.Cascades, referent(val(nic).ID))
	}
}

func readBastion(r *resource, bastion armnetwork.BastionHost) {
	p := val(bastion.Properties)
	r.Incarnation = cmp.Or(r.Incarnation, val(p.DNSName)) // it holds a GUID
	for _, configuration := range p.IPConfigurations {
		c := val(val(configuration).Properties)
		r.uses(val(c.Subnet).ID)
		r.uses(val(c.PublicIPAddress).ID)
	}
}
