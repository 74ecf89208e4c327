package property

import (
	"slices"
	"strings"

	"unmoor/internal/sim/scwsim"
)

// publish has external-dns write a name for a Service's load balancer, which is in network, and a neighbour's beside it.
func (p *project) publish(k *scwsim.Cluster, service scwsim.LoadBalancer, network string) {
	in, record := zone, scwsim.Record{Name: p.publishedName(p.strangerName()), Type: "A", Data: p.sim.Address(service.IP)}
	registry, ownerID := p.registry(), either(p.dice, "owner ID", "default", k.Name)
	switch where := either(p.dice, "record", "A", "CNAME", "private", "private, in the public zone"); {
	case where == "CNAME":
		record.Type, record.Data = where, p.sim.HostName(service.ID)
	case where == "private" && network != "" && !slices.Contains(k.Made, network):
		in, record.Data = p.sim.PrivateZone(network), p.sim.PrivateAddress(service.ID)
	case where == "private, in the public zone" && network != "" && ownerID == k.Name:
		record.Data = p.sim.PrivateAddress(service.ID)
		defer func(first int) {
			p.tiedByName = append(p.tiedByName, k.Made[first:]...)
			if network != k.Network {
				p.tiedByNodes = append(p.tiedByNodes, k.Made[first:]...)
			}
		}(len(k.Made))
	}
	k.Made = append(k.Made, p.sim.AddRecord(scwsim.Place{}, in, record), p.sim.AddOwnerRecord(in, registry.OwnerName(record.Name, record.Type), ownerID))
	if record.Type == "A" && p.seldom("two owner records") {
		k.Made = append(k.Made, p.sim.AddOwnerRecord(in, registry.OwnerName(record.Name, ""), ownerID))
	}
	if in == zone && !strings.HasPrefix(record.Name, "*") && p.seldom("a second name for it") {
		alias := scwsim.Record{Name: p.strangerName(), Type: "CNAME", Data: record.Name + "." + zone + "."}
		k.Made = append(k.Made, p.sim.AddRecord(scwsim.Place{}, in, alias), p.sim.AddOwnerRecord(in, registry.OwnerName(alias.Name, alias.Type), ownerID))
	}
	p.sim.AddRecord(scwsim.Place{}, in, scwsim.Record{Name: record.Name + "-2", Data: "198.51.100.7"})
	p.sim.AddOwnerRecord(in, registry.OwnerName(record.Name+"-2", "A"), either(p.dice, "the neighbour's owner ID", "default", k.Name+"-2"))
}
