package scaleway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	domain "github.com/scaleway/scaleway-sdk-go/api/domain/v2beta1"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// restorer makes resources of one kind again from their definitions.
type restorer struct {
	// probe compares a definition with the listing that it would appear in.
	probe  func(definition json.RawMessage, present []*resource) (inventory.Comparison, error)
	create func(c call, definitions []json.RawMessage) error
}

var errDefinition = &inventory.Error{Message: "the run record does not say enough to make it again"}

// Probe implements inventory.Cloud.
func (c *cloud) Probe(ctx context.Context, change inventory.Change) (inventory.Comparison, error) {
	l, err := batchListing(change.Resources)
	if err != nil {
		return inventory.Comparison{}, err
	}
	if r := change.Resources[0]; r.SavedAs != "" {
		return c.probeVolume(ctx, r)
	}
	if change.Action != inventory.Create || l.kind.restore == nil {
		return inventory.Comparison{}, unsupported(change.Action, l.kind)
	}
	comparisons, err := c.probe(ctx, l, change.Resources[:1])
	if err != nil {
		return inventory.Comparison{}, err
	}
	return comparisons[0], nil
}

// probe reuses no earlier read: Scaleway would store a duplicate without complaint.
func (c *cloud) probe(ctx context.Context, l listing, resources []*inventory.Resource) ([]inventory.Comparison, error) {
	listings := []listing{l}
	if l.kind == dnsRecord {
		listings = append(listings, listing{kind: dnsZone})
	}
	results, err := readEach(ctx, listings, c.readerSince(time.Now()).listing)
	if err != nil {
		return nil, err
	}
	comparisons := make([]inventory.Comparison, len(resources))
	for i, r := range resources {
		if l.kind == dnsRecord && optional.Value(results[1].find(idOf(l.place))).project != cmp.Or(r.Account.ID, c.account.ID) {
			comparisons[i] = inventory.Conflicting("the project has no DNS zone " + l.place)
		} else if comparisons[i], err = l.kind.restore.probe(r.Raw, results[0].rows); err != nil {
			return nil, err
		}
		if l.kind == dnsRecord && comparisons[i].Needed() {
			if comparisons[i], err = c.dangling(ctx, r); err != nil {
				return nil, err
			}
		}
	}
	return comparisons, nil
}

// addressesMaxAge lets the records of one restore share the listings of all that has an address.
const addressesMaxAge = 3 * time.Second

// dangling finds the conflict of a DNS record that would point at nothing. It rests on the record's definition
// and on today's project, so it holds however long ago that was stored.
func (c *cloud) dangling(ctx context.Context, r *inventory.Resource) (inventory.Comparison, error) {
	var definition dnsDefinition
	if json.Unmarshal(r.Raw, &definition) != nil {
		return inventory.Comparison{}, errDefinition
	}
	return judge.Dangling(readRecord(&definition.Record, r.Place).public(), func(value string) (bool, error) {
		p, err := c.readerSince(time.Now().Add(-addressesMaxAge)).addressHolders(ctx, networkOfZone(r.Place))
		if err != nil {
			return false, err
		}
		target := p.targetIn(idOf(r.Place), value)
		holder := cmp.Or(target.Address, target.Server)
		if holder == nil {
			return false, nil
		}
		// A node's address goes with its cluster, and a load balancer's outlives that.
		o := p.byID[holder.ID]
		cluster := p.byID[o.service]
		return !o.Deleting && (cluster == nil || !cluster.Deleting || o.kind == lbIP), nil
	})
}

// addressHolders reads all that a record can lead to, in public or in the network of its zone. What the key may not list is not shown to be the project's.
func (f *freshReader) addressHolders(ctx context.Context, network inventory.ID) (*reading, error) {
	listings := lists.Map([]*kind{serverIP, lbIP, gatewayIP, server, loadBalancer, managedCluster}, func(k *kind) []listing { return k.listings("") })
	if network != "" { // the zone's name does not give its region
		listings = append(listings, lists.Map(occupant.places, func(region string) listing { return listing{occupant, region, network} }))
	}
	rows, err := readEach(ctx, slices.Concat(listings...), func(ctx context.Context, l listing) ([]*resource, error) {
		result, err := f.listing(ctx, l)
		if errors.Is(err, inventory.ErrDenied) {
			return nil, nil
		}
		return result.rows, err
	})
	if err != nil {
		return nil, err
	}
	return link(f.account, slices.Concat(rows...), nil, nil), nil
}

// create sends what is still missing, and nothing at all if a name has been taken.
func (c *cloud) create(ctx context.Context, l listing, resources []*inventory.Resource) error {
	comparisons, err := c.probe(ctx, l, resources)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(comparisons, inventory.Comparison.Conflicts); i >= 0 {
		// The next attempt's probes set this one aside, and the rest goes on.
		return &inventory.Error{Class: inventory.Transient, Message: resources[i].String() + ": " + comparisons[i].Conflict.Error()}
	}
	var missing []json.RawMessage
	for i, r := range resources {
		if !comparisons[i].InPlace {
			missing = append(missing, r.Raw)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return explain(l.kind.restore.create(c.call(ctx, l.place, ""), missing))
}

func probeRecord(definition json.RawMessage, present []*resource) (inventory.Comparison, error) {
	var wanted dnsDefinition
	if json.Unmarshal(definition, &wanted) != nil || !wanted.writable() || wanted.Record.Data == "" {
		return inventory.Comparison{}, errDefinition
	}
	isSame := func(o *resource) bool { return o.record.content() == wanted.content() }
	namesakes := lists.Filter(present, func(o *resource) bool {
		wasBesideIt := !isSame(o) && slices.Contains(wanted.Neighbours, o.record.content())
		return strings.EqualFold(o.record.Record.Name, wanted.Record.Name) && !wasBesideIt
	})
	return judge.CompareNamesakes(namesakes, isSame, func(o *resource) string { return inventory.NameTaken("record") + ": " + o.record.content() }), nil
}

func createRecords(c call, definitions []json.RawMessage) error {
	var add domain.RecordChangeAdd
	for _, definition := range definitions {
		var d dnsDefinition
		if json.Unmarshal(definition, &d) != nil {
			return errDefinition
		}
		d.Record.ID, d.Record.UpdatedAt = "", nil
		add.Records = append(add.Records, &d.Record)
	}
	return patchZone(c, &domain.RecordChange{Add: &add})
}
