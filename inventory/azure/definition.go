package azure

import (
	"encoding/json"
	"slices"
	"strings"

	"unmoor/inventory"
)

// definition returns the part of a resource's API object that its maker chose, in a form
// that can be sent to create it and compared with another's.
func definition(r *inventory.Resource) (map[string]any, error) {
	var body map[string]any
	if err := json.Unmarshal(r.Raw, &body); err != nil || body == nil {
		return nil, &inventory.Error{Message: "its recorded definition is damaged"}
	}
	for _, key := range []string{"id", "name", "type", "managedBy"} {
		delete(body, key)
	}
	strip(body, append([]string{"etag", "provisioningState", "resourceGuid", "systemData"}, rowOf(r.Ref).generated...))
	return body, nil
}

func strip(value any, generated []string) {
	switch v := value.(type) {
	case []any:
		for _, element := range v {
			strip(element, generated)
		}
	case map[string]any:
		if v["privateIPAllocationMethod"] == "Dynamic" {
			delete(v, "privateIPAddress")
		}
		for key, field := range v {
			switch {
			case slices.Contains(generated, key):
				delete(v, key)
			case key != "tags" && key != "metadata": // their keys are the user's
				strip(field, generated)
			}
		}
	}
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
