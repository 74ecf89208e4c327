package owner

import (
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// adviseOnNodeGroup says how to save what the cluster's delete would destroy, and passes on the advice of whoever made the cluster.
func adviseOnNodeGroup(l Ledger) (advice []inventory.Advice) {
	cluster := l.Living()
	if cluster == nil {
		return nil
	}
	for _, m := range l.outranked[cluster] {
		if m.Installer.advice != nil {
			advice = append(advice, slices.DeleteFunc(m.Installer.advice(l), func(a inventory.Advice) bool { return a.When != inventory.BeforeDeleting })...)
		}
	}
	data := slices.DeleteFunc(l.Ours(), func(r *model.Resource) bool {
		return r.Parent != l.Managed.nodeGroup || !l.entries.Ownership(r.Common()).Data && r.Protection == nil
	})
	if len(data) == 0 {
		return advice
	}
	slices.SortFunc(data, func(a, b *model.Resource) int { return strings.Compare(string(a.ID), string(b.ID)) })
	return append(advice, adviseOnSaving(cluster, data)...)
}

// adviseOnSaving gives only the ways of saving data that the node group's deny assignment, if any, leaves open.
func adviseOnSaving(cluster *model.Resource, data []*model.Resource) (advice []inventory.Advice) {
	say := func(text string, command ...string) {
		advice = append(advice, inventory.Advice{When: inventory.WhenHeld, Text: text, Command: inventory.Command(command...)})
	}
	group, danger, snapshot := cluster.ManagedCluster(), "Deleting the cluster destroys everything in "+data[0].Place, "Or snapshot"
	subscription := arm.NameOf(arm.SubscriptionOf(cluster.ID))
	if group.Locked && group.Unlockable {
		say("Its node group is locked down. Unlock it before you move anything out",
			"az", "aks", "update", "--subscription", subscription, "--resource-group", cluster.Place, "--name", cluster.Name,
			"--nrg-lockdown-restriction-level", "Unrestricted")
	}
	if group.Locked && !group.Unlockable {
		say(danger + ", and Azure lets nothing be moved out of that group. Copy what you want to keep")
		snapshot = "Snapshot"
	} else {
		say(danger+". To keep something, first move it to another group (a disk must be detached)",
			"az", "resource", "move", "--destination-group", cluster.Place, "--ids", data[0].Ref, "--subscription", subscription)
	}
	if i := slices.IndexFunc(data, func(r *model.Resource) bool { return r.Is(model.Disk) }); i >= 0 {
		say(snapshot+" each disk into another group, and then delete the cluster with its data",
			"az", "snapshot", "create", "--resource-group", cluster.Place, "--name", data[i].Name, "--source", data[i].Ref, "--subscription", subscription)
		advice[len(advice)-1].BacksUpByHand = true
	}
	return advice
}
