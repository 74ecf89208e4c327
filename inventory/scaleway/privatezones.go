package scaleway

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// privateZoneName matches the name of a private network's own DNS zone, which has the IDs of the network and its VPC.
var privateZoneName = regexp.MustCompile(`^(` + uuidPattern + `)\.` + uuidPattern + `\.[^.]+$`)

// networkOfZone is empty for a public zone.
func networkOfZone(zone string) inventory.ID {
	if match := privateZoneName.FindStringSubmatch(zone); match != nil {
		return idOf(match[1])
	}
	return ""
}

// targetIn returns what a value leads to in a zone. A private address means something only in a network's own.
func (p *reading) targetIn(zone inventory.ID, value string) judge.Target {
	if address := addressOf(value); address.IsPrivate() {
		if network := networkOfZone(string(zone)); network != "" {
			return judge.Target{Server: p.holderOf(network, address).public()}
		}
	}
	return p.target(value)
}

// isAutomatic reports whether Scaleway itself keeps a record, for as long as its target is in the network.
func (p *reading) isAutomatic(o *resource) bool {
	if o.kind != dnsRecord || networkOfZone(o.Place) == "" || o.record.Record.Comment != nil && *o.record.Record.Comment != "" {
		return false
	}
	target, name := p.targetIn(o.Parent, o.record.Record.Data).Server, o.record.Record.Name
	return target != nil && (strings.EqualFold(name, target.Name) || idOf(name) == target.ID)
}

// linkPrivateZones has the records in a network's zone hold that network, since the zone goes with it.
func (p *reading) linkPrivateZones(records []*resource) {
	for _, o := range records {
		if network := p.byID[networkOfZone(o.Place)]; network != nil && o.record.Record.Type != "NS" && o.record.Record.Type != "SOA" {
			network.UsedBy = append(slices.Clip(network.UsedBy), o.ID)
		}
	}
}

// judgePrivateZones makes the records in the zone of a cluster's network likely, so that they go only if the user says so.
func (j *judgement) judgePrivateZones(l *judge.Ledger) {
	for _, network := range l.Ours(&privateNetwork.Kind) {
		for _, record := range j.resolve(network.UsedBy, dnsRecord) {
			l.Raise(&record.Resource, inventory.Likely, "it lies in the zone of "+network.String()+", which goes with that network, but anyone can write such a record")
		}
	}
}

// tieToNetwork leaves a record that does not lead to the cluster for as long as its network stays.
func (j *judgement) tieToNetwork(l *judge.Ledger, record *inventory.Resource) {
	network := j.byID[networkOfZone(record.Place)]
	if record.DNS != nil && network != nil && l.Verdict(network.public()).Deletable() && record.Verdict == inventory.Likely && !j.dns.Verdict(l, record).Deletable() {
		record.StaysWith = append(slices.Clip(record.StaysWith), network.ID)
	}
}

// mayHidePrivateRecord reports whether a DNS listing could have a record that only this server or load balancer ties to its cluster.
func mayHidePrivateRecord(gap inventory.Gap, o *resource) bool {
	if gap.Kind == &dnsZone.Kind {
		mayBePublishedPrivately := len(o.addresses) == 0 || len(o.networks) > 0 && o.hasTag(controllerTag)
		return o.kind == loadBalancer && mayBePublishedPrivately
	}
	return gap.Kind == &dnsRecord.Kind && (o.kind == server || o.kind == loadBalancer) && slices.Contains(o.networks, networkOfZone(gap.Place))
}
