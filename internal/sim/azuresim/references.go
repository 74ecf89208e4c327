package azuresim

import (
	"slices"
	"strings"
)

// reference is an ID in a definition. Back-references, refusals and cascades all derive from these.
type reference struct {
	user     *resource
	from     string // the user's ID, or that of its part which holds the reference
	to       string // the key referred to, which may be that of an inline part
	target   string // the key of the resource that has that part
	cascades bool   // deleteOption is Delete
	dropped  bool   // its user has gone or changed
}

var referringFields = []string{"id", "privateLinkServiceId", "targetResourceId", "dataCollectionRuleId", "dataCollectionEndpointId"}

func referencesIn(r *resource, definition object) []*reference {
	if r.kind.inert {
		return nil
	}
	var found []*reference
	var walk func(o object, from string, cascades bool)
	walk = func(o object, from string, cascades bool) {
		for field, value := range o {
			switch value := value.(type) {
			case string:
				if slices.Contains(referringFields, field) && strings.HasPrefix(value, "/") {
					to := strings.ToLower(value)
					found = append(found, &reference{user: r, from: from, to: to, target: ownerOf(to), cascades: cascades || deletes(child(o, "properties"))})
				}
			case object:
				walk(value, from, field == "managedDisk" && deletes(o))
			case array:
				for _, item := range items(o, field) {
					if name := text(item, "name"); name != "" && hasPartIDs(r, field) {
						walk(item, from+"/"+r.kind.partSegment(field)+"/"+name, false)
					} else {
						walk(item, from, false)
					}
				}
			}
		}
	}
	walk(child(definition, "properties"), r.id, false)
	slices.SortStableFunc(found, func(a, b *reference) int { return strings.Compare(a.to, b.to) })
	return found
}

func deletes(o object) bool {
	return text(o, "deleteOption") == "Delete"
}

func hasPartIDs(r *resource, field string) bool {
	if r.is(TypeInstance) {
		return field == "networkInterfaceConfigurations" || field == "ipConfigurations"
	}
	return slices.Contains(r.kind.inline, field)
}

// ownerOf cuts a key down to the stored resource: the top-level one, unless it is a subnet or an instance.
func ownerOf(key string) string {
	segments := strings.Split(key, "/")
	length := 9
	if len(segments) > 10 && (segments[9] == "subnets" || segments[9] == "virtualmachines") {
		length = 11
	}
	if len(segments) <= length {
		return key
	}
	return strings.Join(segments[:length], "/")
}

// unlink drops r's references. They leave the index at its next read, since a subnet can have thousands.
func (c *Cloud) unlink(r *resource) {
	for _, ref := range r.references {
		ref.dropped = true
	}
}

// referencesTo returns every reference to r. The caller must not change the slice.
func (c *Cloud) referencesTo(r *resource) []*reference {
	refs := c.users[r.key]
	if slices.ContainsFunc(refs, isDropped) {
		refs = slices.DeleteFunc(slices.Clone(refs), isDropped)
		c.users[r.key] = refs
	}
	return refs
}

func isDropped(ref *reference) bool {
	return ref.dropped
}

// usersOf returns the references to r from resources of the given types.
func (c *Cloud) usersOf(r *resource, types ...string) []*reference {
	var found []*reference
	for _, ref := range c.referencesTo(r) {
		if ref.user.is(types...) {
			found = append(found, ref)
		}
	}
	return found
}

// dropReferencesTo takes a removed resource out of its users' definitions, as when a load balancer
// goes from under its NICs. Peerings and DNS links go on naming a network that is gone.
func (c *Cloud) dropReferencesTo(r *resource) {
	if r.is(TypeVnet) {
		return
	}
	for _, ref := range c.referencesTo(r) {
		if ref.dropped {
			continue
		}
		c.define(ref.user, rewritten(ref.user.definition, func(o object) bool {
			_, isDiskSlot := o["lun"]
			emptied := isDiskSlot && o["managedDisk"] == nil && r.is(TypeDisk) && text(o, "name") == r.name
			return !emptied && !within(strings.ToLower(text(o, "id")), r.key)
		}))
	}
}

// takenAlong lists what a delete of r destroys directly. Whether a Flexible scale set destroys
// its members or refuses is not on record, so it does the more dangerous of the two.
func (c *Cloud) takenAlong(r *resource) []*resource {
	along := slices.DeleteFunc(slices.Concat(r.children, r.managed), func(part *resource) bool {
		return part.gone() || part.kind.holdsParent
	})
	for _, ref := range r.references {
		if target := c.resources[ref.target]; ref.cascades && target != nil {
			along = append(along, target)
		}
	}
	if r.is(TypeScaleSet) {
		for _, member := range c.usersOf(r, TypeVM) {
			along = append(along, member.user)
		}
	}
	if r.is(TypeNSG) {
		for _, log := range c.usersOf(r, TypeFlowLog) {
			along = append(along, log.user)
		}
	}
	return along
}

// cascade lists r and everything that goes with it, and returns the same as a set.
func (c *Cloud) cascade(r *resource) ([]*resource, map[*resource]bool) {
	return reachable(r, c.takenAlong)
}

// reachable lists start and then all that next leads to in any number of steps, and returns the same as a set.
func reachable(start *resource, next func(*resource) []*resource) ([]*resource, map[*resource]bool) {
	found, seen := []*resource{start}, map[*resource]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, r := range next(found[i]) {
			if r != nil && !seen[r] {
				found, seen[r] = append(found, r), true
			}
		}
	}
	return found, seen
}

// otherHalf returns the peering that points back at r's network, if r is a peering and has one.
func (c *Cloud) otherHalf(r *resource) *resource {
	if !r.is(TypePeering) {
		return nil
	}
	remote := text(child(r.properties(), "remoteVirtualNetwork"), "id")
	for _, ref := range c.usersOf(r.container, TypePeering) {
		if strings.EqualFold(ref.user.parent, remote) {
			return ref.user
		}
	}
	return nil
}
