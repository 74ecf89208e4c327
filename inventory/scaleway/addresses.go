package scaleway

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

const hostSuffix = ".scw.cloud"

// addressIn returns the address that a record's value is or, as a load balancer's host name, spells.
func addressIn(value string) netip.Addr {
	if label, rest, _ := strings.Cut(judge.PlainValue(value), "."); strings.HasSuffix(rest, hostSuffix) {
		value = strings.ReplaceAll(label, "-", ".")
	}
	return addressOf(value)
}

// target returns what a DNS record's value leads to. The host names of servers and managed clusters have their IDs in them.
func (p *reading) target(value string) judge.Target {
	address := addressIn(value)
	ip, answering := cmp.Or(p.reserving[address], p.reserving[blockOf(address)]), p.answering[address]
	if host, ok := strings.CutSuffix(value, hostSuffix); ok {
		for label := range strings.SplitSeq(host, ".") {
			answering = cmp.Or(answering, p.byID[inventory.ID(label)])
		}
	}
	return judge.Target{Address: ip.public(), Server: cmp.Or(answering, p.privateHost(value)).public()}
}

// privateHost returns what has the host name ID.NETWORK, which the cloud controller publishes for a private load balancer, or nil.
func (p *reading) privateHost(value string) *resource {
	id, name, _ := strings.Cut(strings.TrimSuffix(value, ".internal"), ".")
	o := p.byID[inventory.ID(id)]
	if o == nil || !slices.ContainsFunc(p.resolve(o.networks, privateNetwork), func(network *resource) bool { return strings.EqualFold(network.Name, name) }) {
		return nil
	}
	return o
}

// addressOf returns the zero address for text that is none.
func addressOf(text string) netip.Addr {
	address, _ := netip.ParseAddr(text)
	return address.Unmap()
}

// addressesOf leaves out whatever is not an address.
func addressesOf(texts ...string) (addresses []netip.Addr) {
	for _, text := range texts {
		if address := addressOf(text); address.IsValid() && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func addressText(ip net.IP) string {
	if ip == nil {
		return ""
	}
	return ip.String()
}

// asAddress completes an IP of any product, which is named after its address. IPv6 is free.
func asAddress(o *resource, user, rate string) *resource {
	o.addresses, o.users = addressesOf(o.Name), idsOf(user)
	if addressOf(o.Name).Is4() {
		o.charge(rate, 1)
	}
	return o
}

func (o *resource) isPublicIP() bool {
	return o.kind == serverIP || o.kind == lbIP || o.kind == gatewayIP
}

// blockOf returns the first address of an IPv6 address's /64, which is what a server reserves. That of any other is not valid.
func blockOf(address netip.Addr) netip.Addr { return netip.PrefixFrom(address, 64).Masked().Addr() }
