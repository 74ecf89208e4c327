package deleter

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"unmoor/inventory"
)

// Selector picks resources: a glob on name or ID, or kind=, tag= or pool= with an exact value.
type Selector struct {
	text    string
	matches func(*inventory.Resource) bool
}

func (s Selector) String() string { return s.text }

// ParseSelector reads a selector as the command line takes it.
func ParseSelector(text string) (Selector, error) {
	field, value, exact := strings.Cut(text, "=")
	switch {
	case text == "" || exact && value == "":
		return Selector{}, inventory.Usage(fmt.Sprintf("the selector %q has no value", text), "")
	case exact && field == "kind":
		return Selector{text, func(r *inventory.Resource) bool { return strings.EqualFold(r.Kind.Name, value) }}, nil
	case exact && field == "pool":
		return Selector{text, func(r *inventory.Resource) bool { return r.Pool == value }}, nil
	case exact && field == "tag":
		return Selector{text, tagMatcher(value)}, nil
	}
	name, err := Glob(text)
	if err != nil {
		return Selector{}, err
	}
	id, err := Glob(strings.ToLower(text))
	return Selector{text, func(r *inventory.Resource) bool { return name(r.Name) || id(string(r.ID)) }}, err
}

// tagMatcher matches "key" whatever its value, and "key=value" exactly. Keys ignore case.
func tagMatcher(tag string) func(*inventory.Resource) bool {
	key, value, withValue := strings.Cut(tag, "=")
	return func(r *inventory.Resource) bool {
		return slices.ContainsFunc(r.Tags, func(t inventory.Tag) bool {
			return strings.EqualFold(t.Key, key) && (!withValue || t.Value == value)
		})
	}
}

// Glob compiles a pattern with *, ? and [a-z], in which * also matches "/".
func Glob(pattern string) (func(string) bool, error) {
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	compiled := flat(pattern)
	if _, err := path.Match(compiled, ""); err != nil {
		return nil, inventory.Usage(fmt.Sprintf("%q is not a valid pattern", pattern), `close each [ and write \[ for a plain one`)
	}
	return func(s string) bool {
		matched, _ := path.Match(compiled, flat(s))
		return matched
	}, nil
}

func matching(resources []*inventory.Resource, selectors []Selector) []*inventory.Resource {
	var matched []*inventory.Resource
	for _, r := range resources {
		if slices.ContainsFunc(selectors, func(s Selector) bool { return s.matches(r) }) {
			matched = append(matched, r)
		}
	}
	return matched
}

// covered returns what the selectors match, with its parts. That includes the
// parts which a match has left behind, unless they have become a part of something else.
func covered(s *inventory.Snapshot, selectors ...Selector) Set {
	if len(selectors) == 0 {
		return Set{}
	}
	matched, gone := matching(s.Resources(), selectors), Set{}
	for _, r := range matching(departed(s), selectors) {
		gone[r.ID] = true
	}
	for _, m := range s.Memory {
		then, now := m.Resource, s.Get(m.Resource.ID)
		if gone[then.PartOf] && now != nil && now.Incarnation == then.Incarnation && s.Get(now.PartOf) == nil {
			matched = append(matched, now)
		}
	}
	return WithParts(s.Graph, matched...)
}

// departed returns what earlier runs recorded, and the cluster has no more.
func departed(s *inventory.Snapshot) []*inventory.Resource {
	var resources []*inventory.Resource
	for _, m := range s.Memory {
		if s.Get(m.Resource.ID) == nil {
			resources = append(resources, m.Resource)
		}
	}
	return resources
}

func (s Selector) resourcesIn(snapshots []*inventory.Snapshot) []*inventory.Resource {
	var resources []*inventory.Resource
	for _, snapshot := range snapshots {
		ids := covered(snapshot, s)
		for _, r := range snapshot.Resources() {
			if ids[r.ID] {
				resources = append(resources, r)
			}
		}
	}
	return resources
}
