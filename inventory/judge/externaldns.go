package judge

import (
	"slices"
	"strings"

	"unmoor/inventory"
)

// ownerIDOf returns whom one of external-dns's owner records names. It is empty for any other resource.
func ownerIDOf(r *inventory.Resource) string {
	// A record set with further values holds more than external-dns wrote.
	if r.DNS == nil || r.DNS.Type != "TXT" || len(r.DNS.Values) != 1 {
		return ""
	}
	labels := strings.Split(strings.Trim(r.DNS.Values[0], `"`), ",")
	for _, label := range labels {
		if id, ok := strings.CutPrefix(label, "external-dns/owner="); ok && slices.Contains(labels, "heritage=external-dns") {
			return id
		}
	}
	return ""
}

// linkClaims finds the records that an owner record is about. It has their name or, in newer versions, their type before that.
func (d *DNS) linkClaims(ownerRecord *inventory.Resource) {
	id := ownerIDOf(ownerRecord)
	d.byOwner[id] = append(d.byOwner[id], ownerRecord)
	recordType, name, _ := strings.Cut(ownerRecord.DNS.Name, "-")
	for _, record := range slices.Concat(d.byName[ownerRecord.DNS.Name], d.byName[name]) {
		if record.Parent == ownerRecord.Parent && (record.DNS.Name != name || strings.EqualFold(record.DNS.Type, recordType)) {
			d.claimed[ownerRecord], d.ownerRecords[record] = append(d.claimed[ownerRecord], record), append(d.ownerRecords[record], ownerRecord)
			ownerRecord.StaysWith = append(slices.Clip(ownerRecord.StaysWith), record.ID)
		}
	}
}

// OwnerRecords returns the owner records that give an ID.
func (d *DNS) OwnerRecords(ownerID string) []*inventory.Resource { return d.byOwner[ownerID] }

// HasOwnerRecord reports whether external-dns manages a record, for whichever cluster.
func (d *DNS) HasOwnerRecord(record *inventory.Resource) bool { return len(d.ownerRecords[record]) > 0 }

// judgeTogether makes an owner record a part of what it claims, once all of that is the cluster's.
func (d *DNS) judgeTogether(l *Ledger, ownerRecord *inventory.Resource, namesCluster bool) {
	records := d.claimed[ownerRecord]
	if slices.ContainsFunc(records, func(r *inventory.Resource) bool { return !l.Verdict(r).Deletable() }) {
		return
	}
	l.Adopt(ownerRecord, records[0], inventory.Likely, "it is external-dns's owner record for "+records[0].String())
	if namesCluster && !slices.ContainsFunc(records, func(r *inventory.Resource) bool { return d.Verdict(l, r) != inventory.Owned }) {
		for _, r := range append([]*inventory.Resource{ownerRecord}, records...) {
			l.Raise(r, inventory.Owned, "external-dns names the cluster as the owner of "+records[0].DNS.Name+", which points only at the cluster's addresses")
		}
	}
}

// ByOwner makes the records that external-dns wrote under ownerID likely, wherever they point: the address
// may be released already. It is for an ID that the installer gives, which no unrelated cluster would have.
func (d *DNS) ByOwner(ownerID string) Rule {
	return func(l *Ledger) {
		for _, ownerRecord := range d.byOwner[ownerID] {
			for _, r := range append([]*inventory.Resource{ownerRecord}, d.claimed[ownerRecord]...) {
				l.Raise(r, inventory.Likely, "external-dns names the cluster as its owner, but no address of the cluster's proves that, and a successor would write the same")
			}
		}
	}
}
