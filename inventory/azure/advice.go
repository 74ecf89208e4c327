package azure

import (
	"slices"
	"strings"
	"unmoor/inventory"
)

// adviseOnNodeGroup says how to save what the cluster's delete would destroy, and passes on the advice of whoever made the cluster.
func adviseOnNodeGroup(l ledger) (advice []inventory.Advice) {
	cluster := l.living()
	if cluster == nil {
		return nil
	}
	for _, m := range cluster.outranked {
		if m.installer.advice != nil {
			advice = append(advice, slices.DeleteFunc(m.installer.advice(l), func(a inventory.Advice) bool { return a.When != inventory.BeforeDeleting })...)
		}
	}
	data := slices.DeleteFunc(l.ours(), func(r *resource) bool {
		return r.Parent != l.site.nodeGroup || !l.entries.Ownership(r.plain()).Data && r.Protection == nil
	})
	if len(data) == 0 {
		return advice
	}
	slices.SortFunc(data, func(a, b *resource) int { return strings.Compare(string(a.ID), string(b.ID)) })
	advice = append(advice, inventory.Advice{
		When: inventory.WhenHeld, Command: inventory.Command("az", "resource", "move", "--destination-group", cluster.Place, "--ids", data[0].Ref),
		Text: "The cluster's delete destroys all in " + data[0].Place + ". To keep something, first move it to another group (a disk must be detached), as in",
	})
	if i := slices.IndexFunc(data, func(r *resource) bool { return r.is(kindDisk) }); i >= 0 {
		advice = append(advice, inventory.Advice{
			When: inventory.WhenHeld, Text: "Or snapshot each disk into another group, and then delete the cluster with its data, as in",
			Command: inventory.Command("az", "snapshot", "create", "--resource-group", cluster.Place, "--name", data[i].Name, "--source", data[i].Ref),
		})
	}
	return advice
}
