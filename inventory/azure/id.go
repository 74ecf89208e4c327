package azure

import (
	"path"
	"strings"

	"unmoor/inventory"
)

// A resource ID has these segments, and then a type and a name for each level of nesting:
//
//	subscriptions/{id}/resourceGroups/{group}/providers/{namespace}/{type}/{name}
const (
	groupSegments    = 4
	topLevelSegments = 8
)

// toID folds a reference's letter case, which ARM ignores and varies.
func toID(ref string) inventory.ID { return inventory.ID(strings.ToLower(ref)) }

func segments[S ~string](id S) []string { return strings.Split(strings.Trim(string(id), "/"), "/") }

// prefix returns the first n segments of id, or "" if it has fewer.
func prefix[S ~string](id S, n int) S {
	parts := segments(id)
	if len(parts) < n {
		return ""
	}
	return S("/" + strings.Join(parts[:n], "/"))
}

func subscriptionOf(id inventory.ID) string { return string(prefix(id, 2)) }

// groupOf returns the ID of the group that id is or lies in, or "".
func groupOf[S ~string](id S) S {
	if parts := segments(id); len(parts) < groupSegments || !strings.EqualFold(parts[2], "resourcegroups") {
		return ""
	}
	return prefix(id, groupSegments)
}

// topLevel returns the resource that a reference such as a backend pool or an IP configuration belongs to.
func topLevel[S ~string](ref S) S { return prefix(ref, topLevelSegments) }

// parentOf returns the resource or group directly above id, or "".
func parentOf[S ~string](id S) S {
	switch n := len(segments(id)); {
	case n > topLevelSegments:
		return prefix(id, n-2)
	case n == topLevelSegments:
		return groupOf(id)
	}
	return ""
}

func nameOf[S ~string](id S) string {
	if id == "" {
		return ""
	}
	return path.Base(string(id))
}

// typeOf returns the ARM type that a reference implies, such as Microsoft.Network/virtualNetworks/subnets.
func typeOf[S ~string](ref S) string {
	parts := segments(ref)
	if len(parts) == groupSegments && groupOf(ref) != "" {
		return groupType
	}
	// An extension resource, such as a lock, has a second "providers".
	var armType []string
	for i := 0; i+1 < len(parts); i += 2 {
		if strings.EqualFold(parts[i], "providers") {
			armType = []string{parts[i+1]}
		} else if armType != nil {
			armType = append(armType, parts[i])
		}
	}
	return strings.Join(armType, "/")
}

// within reports whether id is scope or lies below it.
func within(id, scope inventory.ID) bool {
	return strings.HasPrefix(string(id), string(scope)) && (len(id) == len(scope) || id[len(scope)] == '/')
}

// machineID reads a disk's managedBy, which spells instance 0 of scale set s as "s_0".
func machineID(ref string) inventory.ID {
	id := toID(ref)
	if set := parentOf(id); strings.EqualFold(typeOf(id), instanceType) {
		return set + "/virtualmachines/" + inventory.ID(strings.TrimPrefix(nameOf(id), nameOf(set)+"_"))
	}
	return id
}
