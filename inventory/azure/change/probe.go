package change

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

const stillDeleting = "Azure is still deleting it; restore again when that is done"

// Probe implements inventory.Cloud.
func (c *Changer) Probe(ctx context.Context, change inventory.Change) (inventory.Comparison, error) {
	recorded := change.Resources[0]
	if recorded.SavedAs != "" {
		_, _, comparison, err := c.placeDisk(ctx, recorded)
		return comparison, err
	}
	live, comparison, err := c.compare(ctx, change)
	for _, objection := range []func(context.Context, *inventory.Resource) (inventory.Comparison, error){c.checkNodeGroup, c.checkDangling, c.checkZones} {
		if err == nil && live == nil && !comparison.Conflicts() {
			comparison, err = objection(ctx, recorded)
		}
	}
	comparison.Readdressed = readdressed(recorded, live)
	return comparison, err
}

// compare checks a Create or Attach against the live resource, which is nil if there is none.
func (c *Changer) compare(ctx context.Context, change inventory.Change) (live *model.Resource, comparison inventory.Comparison, err error) {
	recorded := change.Resources[0]
	source := recorded.Ref
	if model.KindOf(source).Listed == model.InParent {
		source = arm.ParentOf(source) // which has its incarnation
	}
	found, err := c.reader.Get(ctx, source)
	if err != nil {
		return nil, comparison, err
	}
	if i := slices.IndexFunc(found.WithInline(), func(r *model.Resource) bool { return r.ID == recorded.ID && r.Exists() }); i >= 0 {
		live = found.WithInline()[i]
	}
	switch {
	case live != nil && live.State == model.StateDeleting:
		comparison = inventory.Conflicting(stillDeleting)
	case change.Action == inventory.Attach:
		comparison = compareAssociations(recorded, live, change.Associations)
	case live != nil:
		comparison, err = compareDefinitions(recorded, live)
	}
	return live, comparison, err
}

func compareAssociations(recorded *inventory.Resource, live *model.Resource, wanted []inventory.Association) inventory.Comparison {
	switch {
	case live == nil:
		return inventory.Conflicting("it is gone")
	case live.Incarnation != recorded.Incarnation:
		return inventory.Conflicting(inventory.NameTaken("resource"))
	}
	inPlace := true
	for _, a := range wanted {
		i := slices.IndexFunc(live.Associations, func(has inventory.Association) bool { return has.Slot == a.Slot })
		if i >= 0 && live.Associations[i].Target != a.Target {
			return inventory.Conflicting("it has since been given " + arm.NameOf(live.Associations[i].Target) + " instead")
		}
		inPlace = inPlace && i >= 0
	}
	return inventory.Comparison{InPlace: inPlace}
}

func compareDefinitions(recorded *inventory.Resource, live *model.Resource) (inventory.Comparison, error) {
	if live.Incarnation != "" && live.Incarnation == recorded.Incarnation && live.AzureKind.Listed != model.InParent {
		return inventory.Comparison{InPlace: true}, nil // it was never deleted
	}
	want, err := model.Definition(recorded)
	if err != nil {
		return inventory.Comparison{}, err
	}
	if have, err := model.Definition(&live.Resource); err != nil || !reflect.DeepEqual(canonical(want), canonical(have)) {
		return inventory.Conflicting(inventory.NameTaken("resource")), err
	}
	return inventory.Comparison{InPlace: live.State != model.StateFailed && !live.Provisioning()}, nil
}

// canonical evens out what Azure varies between two reads of one definition:
// the case of IDs, and whether empty things are spelled out.
func canonical(value any) any {
	switch v := value.(type) {
	case string:
		if strings.HasPrefix(strings.ToLower(v), "/subscriptions/") {
			return strings.ToLower(v)
		}
	case []any:
		var list []any
		for _, element := range v {
			list = append(list, canonical(element))
		}
		if list == nil {
			return nil
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for key, field := range v {
			if field = canonical(field); field != nil {
				object[key] = field
			}
		}
		if len(object) == 0 {
			return nil
		}
		return object
	}
	return value
}

// readdressed reports whether a resource has lost an address that it had: today, or else once it is made from its definition.
func readdressed(recorded *inventory.Resource, live *model.Resource) bool {
	if live != nil {
		return slices.ContainsFunc(recorded.Addresses, func(address string) bool { return !slices.Contains(live.Addresses, address) })
	}
	body, _ := model.Definition(recorded) // a damaged one names no address
	text, _ := json.Marshal(body)
	return slices.ContainsFunc(recorded.Addresses, func(address string) bool { return !bytes.Contains(text, []byte(strconv.Quote(address))) })
}
