package inventory

import (
	"slices"
	"strings"
)

var separators = strings.NewReplacer("-", "", "_", "", " ", "", ".", "")

// plainKey is equal for the spellings of one key, such as DO-NOT-DELETE and DoNotDelete.
func plainKey(key string) string { return separators.Replace(strings.ToLower(key)) }

// split reads a tag without a value as key:value. Scaleway's tags are plain strings, and people also write them that way.
func (t Tag) split() Tag {
	if t.Value == "" {
		t.Key, t.Value, _ = strings.Cut(t.Key, ":")
	}
	return t
}

// GroupsOf returns the groups in which the resources lie, each once.
func (s *Snapshot) GroupsOf(resources []*Resource) (groups []*Resource) {
	for _, r := range resources {
		if parent := s.Get(r.Parent); parent != nil && parent.Kind.Role == RolePlace && !slices.Contains(groups, parent) {
			groups = append(groups, parent)
		}
	}
	return groups
}

// Retagged returns a copy of the snapshot in which each resource that was found again has today's tags.
func (s *Snapshot) Retagged(found map[ID]*Resource) *Snapshot {
	today := *s
	today.Graph = s.edited(func(r *Resource) {
		if now := found[r.ID]; now != nil {
			r.Tags = now.Tags
		}
	})
	return &today
}

// edited returns a graph of copies, since others may be reading the resources.
func (g *Graph) edited(edit func(*Resource)) *Graph {
	copies := make([]*Resource, len(g.resources))
	for i, r := range g.resources {
		copies[i] = new(*r)
		edit(copies[i])
	}
	return NewGraph(copies)
}
