package text

import (
	"maps"
	"slices"
	"strings"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// backups says how many snapshots there are, where, for how long, and the most that they cost.
func backups(p *plan.Plan, volumes []*inventory.Resource, costs *inventory.Costs) string {
	return backupsCosting(p.BackupPolicy(), volumes, costs.OfBackups(volumes...))
}

func backupsCosting(policy inventory.BackupPolicy, volumes []*inventory.Resource, cost inventory.Cost) string {
	count := Number(len(volumes))
	switch inGroup := len(lists.Filter(volumes, (*inventory.Resource).BacksUpIntoGroup)); inGroup {
	case 0:
	case len(volumes):
		count += " in " + policy.Group
	default:
		count += " (" + Number(inGroup) + " in " + policy.Group + ")"
	}
	return when(len(volumes) > 0, join(", ", count, "kept for "+lifetime(policy.Lifetime), when(!cost.Partial, "at most "+amounts(cost)+" a month at list prices")))
}

// volumePlaces counts volumes by their place, as in "2 restored into unmoor-snapshots".
func volumePlaces(verb string, places []string) string {
	counts := map[string]int{}
	for _, place := range places {
		counts[strings.ToLower(place)]++
	}
	return join(", ", lists.Map(slices.Sorted(maps.Keys(counts)), func(place string) string { return Number(counts[place]) + " " + verb + " " + place })...)
}

// MountCommand prints what Kubernetes needs for the restored volumes of a run.
func MountCommand(runID string) string {
	return inventory.Command("unmoor", "runs", runID, "-o", "kubernetes")
}

func lifetime(d time.Duration) string {
	const day = 24 * time.Hour
	if d%day == 0 {
		return Count(int(d/day), "day")
	}
	return Duration(d)
}

// netSaving is what is saved while the snapshots are paid for. It is empty if the two are in different currencies.
func netSaving(saving, snapshots inventory.Cost) string {
	refund := inventory.Cost{Amounts: lists.Map(snapshots.Amounts, func(m inventory.Money) inventory.Money {
		return inventory.Money{Amount: -m.Amount, Currency: m.Currency}
	})}
	net := saving.Plus(refund)
	if len(snapshots.Amounts) == 0 || snapshots.Partial || len(net.Amounts) != len(saving.Amounts) {
		return ""
	}
	return Monthly(net) + " while the snapshots are kept"
}

func backupRows(p *plan.Plan, volumes []*inventory.Resource) []Row {
	return lists.Map(volumes, func(r *inventory.Resource) Row {
		return Row{Resource: r, Remark: remark(Size(r), when(p.LosesLaterWrites(r), "later writes are lost"))}
	})
}

// BackupsEnd says when the first of unmoor's snapshots among an account's orphans expires. It is empty if there is none, and for nil.
func BackupsEnd(s *inventory.Snapshot) string {
	if s == nil {
		return ""
	}
	dated := lists.Filter(s.Deletable(), func(r *inventory.Resource) bool { return r.BackupLabel != nil && !r.BackupLabel.Expires.IsZero() })
	if len(dated) == 0 {
		return ""
	}
	first := slices.MinFunc(dated, func(a, b *inventory.Resource) int { return a.BackupLabel.Expires.Compare(b.BackupLabel.Expires) })
	return Count(len(dated), "snapshot") + when(len(dated) > 1, ", the first") + " kept until " + first.BackupLabel.Expires.UTC().Format(time.DateOnly)
}
