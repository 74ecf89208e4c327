// Package arm knows how Azure Resource Manager spells things: IDs, types and names. It sends nothing; package rest does.
package arm

import (
	"cmp"
	"path"
	"strings"

	"unmoor/inventory"
)

// A resource ID has these segments, and then a type and a name for each level of nesting:
//
//	subscriptions/{id}/resourceGroups/{group}/providers/{namespace}/{type}/{name}
const (
	groupSegments    = 4
	TopLevelSegments = 8
)

// The types whose IDs have a form of their own.
const (
	GroupType    = "Microsoft.Resources/resourceGroups"
	InstanceType = "Microsoft.Compute/virtualMachineScaleSets/virtualMachines"
)

// ID folds a reference's letter case, which ARM ignores and varies.
func ID(ref string) inventory.ID { return inventory.ID(strings.ToLower(ref)) }

// Segments splits an ID at its slashes.
func Segments[S ~string](id S) []string { return strings.Split(strings.Trim(string(id), "/"), "/") }

func countSegments[S ~string](id S) int { return strings.Count(strings.Trim(string(id), "/"), "/") + 1 }

// Prefix returns the first n segments of id, or "" if it has fewer. It allocates nothing, since every rule calls it.
func Prefix[S ~string](id S, n int) S {
	if id == "" || countSegments(id) < n {
		return ""
	}
	if id[0] != '/' {
		id = "/" + id
	}
	end := 0
	for range n {
		next := strings.IndexByte(string(id[end+1:]), '/')
		if next < 0 {
			return id
		}
		end += 1 + next
	}
	return id[:end]
}

// SubscriptionOf returns the path of the subscription that id lies in.
func SubscriptionOf(id inventory.ID) string { return string(Prefix(id, 2)) }

// GroupOf returns the ID of the group that id is or lies in, or "".
func GroupOf[S ~string](id S) S {
	group := Prefix(id, groupSegments)
	if !strings.EqualFold(NameOf(Prefix(group, groupSegments-1)), "resourcegroups") {
		return ""
	}
	return group
}

// TopLevel returns the resource that a reference such as a backend pool or an IP configuration belongs to.
func TopLevel[S ~string](ref S) S { return Prefix(ref, TopLevelSegments) }

// ParentOf returns the resource or group directly above id, or "".
func ParentOf[S ~string](id S) S {
	switch n := countSegments(id); {
	case n > TopLevelSegments:
		parent := Prefix(id, n-2)
		if service := NameOf(Prefix(id, n-3)); strings.EqualFold(service, "fileServices") || strings.EqualFold(service, "blobServices") {
			return ParentOf(parent) // a share or a container lies in its account, which has only one service of each sort
		}
		return parent
	case n == TopLevelSegments:
		return GroupOf(id)
	}
	return ""
}

// ScopeOf returns the resource or group whose members a collection lists, or "" for the subscription.
func ScopeOf(collection string) string {
	if namespace := path.Dir(collection); strings.EqualFold(NameOf(path.Dir(namespace)), "providers") {
		if scope := path.Dir(path.Dir(namespace)); GroupOf(scope) != "" {
			return scope
		}
		return ""
	}
	return cmp.Or(ParentOf(collection+"/member"), GroupOf(collection))
}

// NameOf returns the last segment of id.
func NameOf[S ~string](id S) string {
	if id == "" {
		return ""
	}
	return path.Base(string(id))
}

// TypeOf returns the ARM type that a reference implies, such as Microsoft.Network/virtualNetworks/subnets.
func TypeOf[S ~string](ref S) string {
	parts := Segments(ref)
	if len(parts) == groupSegments && GroupOf(ref) != "" {
		return GroupType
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

// Within reports whether id is scope or lies below it.
func Within(id, scope inventory.ID) bool {
	return strings.HasPrefix(string(id), string(scope)) && (len(id) == len(scope) || id[len(scope)] == '/')
}

// IsSubnet reports whether id is that of a subnet.
func IsSubnet(id inventory.ID) bool { return strings.Contains(string(id), "/subnets/") }

// MachineID reads a disk's managedBy, which spells instance 0 of scale set s as "s_0".
func MachineID(ref string) inventory.ID {
	id := ID(ref)
	if set := ParentOf(id); strings.EqualFold(TypeOf(id), InstanceType) {
		return set + "/virtualmachines/" + inventory.ID(strings.TrimPrefix(NameOf(id), NameOf(set)+"_"))
	}
	return id
}

// ExtensionScope cuts the likes of /providers/Microsoft.Authorization/locks/{name} from an ID.
func ExtensionScope[S ~string](id S) S { return Prefix(id, len(Segments(id))-4) }
