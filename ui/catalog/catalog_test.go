package catalog

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"unmoor/inventory"
)

func TestEveryResourceHasOneRowWhateverItsReferences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 12).Draw(t, "resources")
		id := rapid.Map(rapid.IntRange(0, n+2), func(i int) inventory.ID { return inventory.ID(fmt.Sprint(i)) })
		var resources []*inventory.Resource
		for i := range n {
			role := rapid.SampledFrom(roleOrder[:len(roleOrder)-1]).Draw(t, "role")
			resources = append(resources, &inventory.Resource{
				ID: inventory.ID(fmt.Sprint(i)), Name: fmt.Sprint(i % 3), Place: fmt.Sprint(i % 2),
				Kind: &inventory.Kind{Name: string(role), Label: string(role), Role: role},
				Ownership: inventory.Ownership{
					Verdict: inventory.Verdict(rapid.IntRange(0, 3).Draw(t, "verdict")), Data: rapid.Bool().Draw(t, "data"), Role: role, PartOf: id.Draw(t, "whole"),
				},
				Links: inventory.Links{Parent: id.Draw(t, "parent"), Uses: rapid.SliceOfN(id, 0, 3).Draw(t, "uses")},
			})
		}
		c := New(inventory.NewSnapshot(inventory.Cluster{}, resources, nil))
		for a, layout := range c.Layouts {
			for i, e := range c.Entries {
				rows := len(slices.DeleteFunc(slices.Clone(layout.Nodes), func(n Node) bool { return n.Entry != i }))
				if rows != 1 || layout.Nodes[layout.Find(string(e.ID))].Entry != i {
					t.Fatalf("by %s, %s has %d rows", Arrangements[a], e.ID, rows)
				}
			}
		}
	})
}
