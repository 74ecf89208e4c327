package plan

import (
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

// BacksUp reports whether the plan lets a resource go only once it has a whole backup.
func (p *Plan) BacksUp(r *inventory.Resource) bool {
	return p.Backups != nil && r.CanBackUp() || slices.ContainsFunc(p.preparationsOf[r], func(s *Step) bool { return s.Action == inventory.TakeBackup })
}

// BackedUp returns the volumes that go, each after its backup.
func (p *Plan) BackedUp() []*inventory.Resource { return lists.Filter(p.Targets(), p.BacksUp) }

// BackupPolicy returns where the plan's backups go, and for how long.
func (p *Plan) BackupPolicy() inventory.BackupPolicy {
	if p.Backups == nil {
		return inventory.BackupPolicy{}.WithDefaults()
	}
	return p.Backups.WithDefaults()
}

// GoesAlong reports whether another resource's request deletes r. A backup then has to precede that, while r may still be in use.
func (p *Plan) GoesAlong(r *inventory.Resource) bool {
	return p.stepOf[r] != nil && p.stepOf[r].Resource != r
}

// LosesLaterWrites reports whether a volume's backup is taken while a machine still has the volume.
func (p *Plan) LosesLaterWrites(r *inventory.Resource) bool {
	return p.BacksUp(r) && slices.ContainsFunc(p.Snapshot.Blockers(r.ID), func(user *inventory.Resource) bool { return p.stepOf[user] == p.stepOf[r] })
}

// CheckBackups refuses plans that would put backups into a group which one of them deletes. The error is inventory.ErrUsage.
func CheckBackups(plans ...*Plan) error {
	type place struct{ account, group string }
	placeOf := func(p *Plan, group string) place {
		return place{p.Snapshot.Cluster.Account.Key(), strings.ToLower(group)}
	}
	used := map[place]bool{}
	for _, p := range plans {
		if slices.ContainsFunc(p.BackedUp(), (*inventory.Resource).BacksUpIntoGroup) {
			used[placeOf(p, p.BackupPolicy().Group)] = true
		}
	}
	for _, p := range plans {
		for _, r := range p.Targets() {
			if p.Intent == ToDelete && r.Kind.Role == inventory.RolePlace && used[placeOf(p, r.Name)] {
				return inventory.Usage("the snapshots cannot go into "+r.String()+", which would be deleted", "").WithTip(inventory.PickBackupGroup, "")
			}
		}
	}
	return nil
}

// backupWarnings says what the backups will lack.
func (p *Plan) backupWarnings() (warnings []Advice) {
	volumes := p.BackedUp()
	if len(volumes) == 0 {
		return nil
	}
	if live := lists.Filter(volumes, p.LosesLaterWrites); len(live) > 0 {
		warnings = append(warnings, Advice{Kind: LaterWritesLost, Count: len(live)})
	}
	warnings = append(warnings, caveats(volumes, func(k *inventory.Kind) string { return optional.Value(k.Backups).Caveat })...)
	keys := Set{}
	for _, r := range volumes {
		if r.EncryptedWith != "" {
			keys[r.EncryptedWith] = true
		}
	}
	for _, r := range p.Targets() {
		switch {
		case keys[r.ID]:
			warnings = append(warnings, Advice{Kind: KeyGoes, Subject: r.String()})
		case len(keys) > 0 && r.Kind.HoldsKeys:
			warnings = append(warnings, Advice{Kind: KeyMayGo, Subject: r.String()})
		}
	}
	return warnings
}

// awaitBackups makes what only clears the way for a managed cluster wait for that cluster's backups, which can be slow or fail.
func (p *Plan) awaitBackups(cluster *Step) {
	backups := lists.Filter(p.Preparations(cluster), func(s *Step) bool { return len(s.Waits) == 0 })
	for _, step := range p.Steps {
		if step.Precedes != nil && len(step.Waits) == 0 && !p.Prepares(step) {
			step.Waits = slices.Clip(backups)
		}
	}
}
