package scaleway

import (
	"errors"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// siblings returns the A records that share a record's zone and name. They answer together, so installers' rules judge them together.
func (p *reading) siblings(record *inventory.Resource) []*inventory.Resource {
	return lists.Filter(p.dns.Named(record.DNS.Name), func(r *inventory.Resource) bool { return r.Parent == record.Parent && r.DNS.Type == "A" })
}

// checkDNSRecords demotes the records that someone has added to, and those in another project that only a name ties
// to the cluster: a namesake may live there, and this reading would not show it.
func (j *judgement) checkDNSRecords(l *judge.Ledger) {
	for _, o := range j.ours(l, dnsRecord) {
		leadsElsewhere := judge.IsPointer(&o.Resource) && !j.dns.Verdict(l, &o.Resource).Deletable() && l.Remembered(&o.Resource) == nil
		if o.Account.IsSet() && leadsElsewhere {
			l.Limit(&o.Resource, inventory.Shared, "it is named for the cluster, but lies in another project and does not point only at the cluster")
		} else if o.record.steered() {
			l.Limit(&o.Resource, inventory.Likely, "it is for the cluster, but someone has added other addresses to it")
		}
	}
}

// danglingWith names the records that are left pointing at a server's dynamic address. Nothing can hold that: any stop releases it.
func (j *judgement) danglingWith(l *judge.Ledger, o *resource) (effects []string) {
	if o.kind != server {
		return nil
	}
	for _, r := range j.dns.PointingAt(&o.Resource) {
		for _, address := range r.DNS.Values {
			if mayStay := !l.Owned(r) || r.Account.IsSet(); mayStay && slices.Contains(o.addresses, addressOf(address)) && j.dns.Resolve(address).Address == nil {
				effects = append(effects, r.String()+" points at "+address+", which is released with the server")
			}
		}
	}
	return effects
}

// deniedDNS returns the first listing of DNS that the key may not read, or nil.
func (p *reading) deniedDNS() *inventory.Gap {
	for _, gap := range p.gaps {
		if isDNS(gap.Listing) && errors.Is(gap.Err, inventory.ErrDenied) {
			return &gap
		}
	}
	return nil
}

// holdForDeniedDNS holds every reserved address but a managed node's, which its service gives back whenever it likes.
func (j *judgement) holdForDeniedDNS(l *judge.Ledger) {
	if gap := j.deniedDNS(); gap != nil {
		obstacle := &inventory.Obstacle{Cause: inventory.Unreadable, Detail: "a DNS record may point at it, and " + gap.String()}
		if !j.owner.needs(gap.Listing) {
			obstacle.Tip = inventory.Tip{Kind: inventory.SkipKind, Subject: dnsRecord.Name}
		}
		for _, o := range lists.Filter(j.ours(l, serverIP, lbIP, gatewayIP), func(o *resource) bool { return o.RunBy == "" }) {
			l.Hold(&o.Resource, obstacle)
		}
	}
}
