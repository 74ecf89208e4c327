package judge

import (
	"slices"
	"strings"
	"sync"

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

// defaultOwnerID is the name of every installation that was given none, so it names no cluster.
const defaultOwnerID = "default"

// OwnerRecords returns the owner records that give an ID.
func (d *DNS) OwnerRecords(ownerID string) []*inventory.Resource { return d.byOwner[ownerID] }

// OwnerRecordsOf returns the owner records that are proven to be about a record.
func (d *DNS) OwnerRecordsOf(record *inventory.Resource) []*inventory.Resource {
	return d.ownerRecords[record]
}

// HasOwnerRecord reports whether external-dns manages a record, for whichever cluster.
func (d *DNS) HasOwnerRecord(record *inventory.Resource) bool { return len(d.ownerRecords[record]) > 0 }

// judgeOwnerRecords judges the owner records of one of the cluster's records, and the record by them.
func (d *DNS) judgeOwnerRecords(l *Ledger, record *inventory.Resource, namesCluster func(*inventory.Resource) bool) {
	for _, ownerRecord := range d.ownerRecords[record] {
		d.judgeTogether(l, ownerRecord, namesCluster)
	}
	for _, ownerRecord := range d.guesses[record] {
		if namesCluster(ownerRecord) || ownerIDOf(ownerRecord) == defaultOwnerID {
			l.Adopt(ownerRecord, record, inventory.Likely, "it seems to be external-dns's owner record for "+record.String()+", but its name does not prove that")
		} else if !strings.HasPrefix(record.DNS.Name, "*") { // any leftover in the zone would fit a wildcard
			l.Raise(ownerRecord, inventory.Shared, "it seems to be external-dns's owner record for "+record.String()+", but neither its name nor its owner proves that")
		}
	}
}

// judgeTogether makes an owner record a part of what it claims, once all of that is the cluster's.
func (d *DNS) judgeTogether(l *Ledger, ownerRecord *inventory.Resource, namesCluster func(*inventory.Resource) bool) {
	records := d.claimed[ownerRecord]
	if slices.ContainsFunc(records, func(r *inventory.Resource) bool { return !l.Verdict(r).Deletable() }) {
		return
	}
	l.Adopt(ownerRecord, records[0], inventory.Likely, "it is external-dns's owner record for "+records[0].String())
	inDoubt := func(r *inventory.Resource) bool {
		hasRival := slices.ContainsFunc(d.ownerRecords[r], func(other *inventory.Resource) bool { return !namesCluster(other) })
		return hasRival || d.Verdict(l, r) != inventory.Owned
	}
	if !slices.ContainsFunc(records, inDoubt) {
		for _, r := range append([]*inventory.Resource{ownerRecord}, records...) {
			l.Raise(r, inventory.Owned, "external-dns names the cluster as the owner of "+records[0].DNS.Name+", which points only at the cluster's addresses")
		}
	}
}

// mention gives a verdict to each owner record that names the cluster, so that none is left without a word.
// One whose record points elsewhere may be the living record of a cluster of the same name.
func (d *DNS) mention(l *Ledger, ownerID string) {
	if ownerID == defaultOwnerID || len(l.Ours()) == 0 {
		return
	}
	holders := sync.OnceValue(func() map[string]*inventory.Resource { return privateHolders(l) })
	for _, ownerRecord := range d.byOwner[ownerID] {
		if records := d.claimed[ownerRecord]; len(records) > 0 {
			for _, record := range records {
				d.judgeByPrivateAddress(l, record, holders)
			}
			l.Raise(ownerRecord, inventory.Shared, "it names the cluster as the owner of "+records[0].DNS.Name+", but nothing shows that this leads only to the cluster")
		} else {
			l.Raise(ownerRecord, inventory.Likely, "external-dns names the cluster as its owner, but no record is proven to go with it")
		}
	}
}

// ByOwner makes the records that external-dns wrote under ownerID likely, wherever they point: the address
// may be released already. It is for an ID that the installer gives, which no unrelated cluster would have.
func (d *DNS) ByOwner(ownerID string) Rule {
	return func(l *Ledger) {
		for _, ownerRecord := range d.byOwner[ownerID] {
			if records := d.claimed[ownerRecord]; len(records) > 0 && !IsPointer(records[0]) {
				continue // a record of another type, such as MX, is never deleted
			}
			for _, r := range append([]*inventory.Resource{ownerRecord}, d.claimed[ownerRecord]...) {
				l.Raise(r, inventory.Likely, "external-dns names the cluster as its owner, but no address of the cluster's proves that, and a successor would write the same")
			}
		}
	}
}
