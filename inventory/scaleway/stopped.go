package scaleway

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// A stopped server gives its dynamic address back, and Scaleway keeps no trace of it. That address was all
// that tied a Service's load balancer to the cluster, so weaker evidence has to do, or else a word of warning.

func (o *resource) gaveAddressBack() bool {
	return o.kind == server && o.stopped && len(o.addresses) == 0 && len(o.networks) == 0
}

// isIdleService reports whether the cloud controller made a load balancer that has no living backend now.
// One whose health was not read counts too, since that gap holds it.
func (p *reading) isIdleService(o *resource) bool {
	return o.hasTag(controllerTag) && len(o.UsedBy) == 0 && (len(o.outsiders()) == 0 || p.lacks(healthOf(o)))
}

// judgeByLostBackends takes an idle load balancer that still sends to an address which one of the cluster's sends to.
func (j *judgement) judgeByLostBackends(l *judge.Ledger) {
	for _, ours := range j.ours(l, loadBalancer) {
		for _, address := range ours.unknownBackends {
			for _, o := range lists.Filter(j.sendingTo[address], func(o *resource) bool { return o != ours && j.isIdleService(o) }) {
				l.Raise(&o.Resource, inventory.Likely, "it still sends traffic to "+address.String()+", where nothing answers, and so does the cluster's "+ours.String())
			}
		}
	}
}

// judgeByOwnerRecords takes an idle load balancer whose address external-dns published for the cluster.
func (j *judgement) judgeByOwnerRecords(l *judge.Ledger) {
	if !j.cluster.Traits().Named || j.hasRival {
		return
	}
	for _, record := range l.Ours(&dnsRecord.Kind) {
		// What an earlier run recorded says nothing of who has the address now.
		published := j.dns.HasOwnerRecord(record) && l.Ownership(record).Evidence.Source == inventory.FromCloud
		for _, value := range record.DNS.Values {
			if o := j.dns.Resolve(value).Server; o != nil && published && j.isIdleService(j.byID[o.ID]) {
				l.Raise(o, inventory.Likely, "external-dns published its address for the cluster as "+record.DNS.Name+", but it has no backend left to prove whose it is")
			}
		}
	}
}

// adviseOnLostBackends names the orphaned load balancers that may be those of a cluster's stopped servers.
func (p *reading) adviseOnLostBackends(s *inventory.Snapshot) (advice []inventory.Advice) {
	if !slices.ContainsFunc(s.Deletable(), func(r *inventory.Resource) bool { return p.byID[r.ID].gaveAddressBack() }) {
		return nil
	}
	for _, r := range lists.Filter(s.Orphans, func(r *inventory.Resource) bool { return len(p.byID[r.ID].unknownBackends) > 0 }) {
		text := "The " + r.String() + " and its address stay as orphans. They may be this cluster's, whose stopped servers gave their addresses back"
		if r.Workload != "" {
			text += ". Its Service is " + r.Workload
		}
		for _, when := range []inventory.AdviceTime{inventory.BeforeDeleting, inventory.AfterTeardown} {
			advice = append(advice, inventory.Advice{When: when, Text: text})
		}
	}
	return advice
}
