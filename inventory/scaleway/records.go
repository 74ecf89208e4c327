package scaleway

import (
	"cmp"
	"slices"
	"strings"

	domain "github.com/scaleway/scaleway-sdk-go/api/domain/v2beta1"

	"unmoor/inventory"
)

func (j *judgement) judgeRecords() {
	for _, o := range j.byKind[dnsRecord] {
		verdict, evidence := j.owner.record(o, j)
		if verdict == inventory.Owned && o.record.steered() {
			verdict, evidence = inventory.Likely, evidence+", but someone has given it further values"
		}
		if verdict != inventory.Foreign {
			j.give(o, verdict, evidence)
		}
	}
}

// target returns what a record's value leads to: whatever answers there, or else the idle IP, or nil.
func (e *estate) target(data string) *object {
	address := addressOf(data)
	return cmp.Or(e.answering[address], e.reserving[address])
}

func (j *judgement) verdictAt(data string) inventory.Verdict {
	if target := j.target(data); target != nil {
		return j.verdict(target.ID)
	}
	return inventory.Foreign
}

// values returns the addresses of all A records of the name. They answer together, so they are judged together.
func (d *dnsDefinition) values() (values []string) {
	for _, content := range d.Neighbours {
		if address, ok := strings.CutPrefix(content, "A "); ok {
			values = append(values, address)
		}
	}
	return values
}

// tieRecords has each owned record go before the IP that it points at, so that the name never leads
// to the address's next holder. The reference is on the IP's side, since a restore does not need the IP.
// It runs after Recall, and takes back the verdict of a remembered record that now leads to a stranger.
func (j *judgement) tieRecords() {
	for _, o := range j.ours(dnsRecord) {
		if o.Verdict != inventory.Owned || o.record.Record.Type != domain.RecordTypeA {
			continue
		}
		address := addressOf(o.record.Record.Data)
		if target := j.answering[address]; target != nil && !j.verdict(target.ID).Deletable() {
			o.Judge(inventory.Likely, "it was the cluster's, but its address now leads to "+target.String())
		} else if ip := j.reserving[address]; ip != nil && j.copies[ip.ID] != nil {
			j.copies[ip.ID].UsedBy = slices.Concat(j.copies[ip.ID].UsedBy, []inventory.ID{o.ID})
		}
	}
}

// claimedName returns the name that one of external-dns's owner records is about. Newer versions put the type first.
func claimedName(o *object) string { return strings.TrimPrefix(o.Name, "a-") }

// doubtOwnerRecords makes an owner record no surer than the addresses that it claims, whatever
// was remembered: a successor of the same name writes the very same text.
func (j *judgement) doubtOwnerRecords() {
	for _, o := range j.ours(dnsRecord) {
		if o.Verdict == inventory.Owned && o.record.Record.Type == domain.RecordTypeTXT && slices.ContainsFunc(j.byKind[dnsRecord], func(claimed *object) bool {
			return claimed.Place == o.Place && claimed.Name == claimedName(o) &&
				claimed.record.Record.Type == domain.RecordTypeA && j.verdict(claimed.ID) != inventory.Owned
		}) {
			o.Judge(inventory.Likely, "external-dns names the cluster as its owner, but the address under "+claimedName(o)+" may be its successor's")
		}
	}
}
