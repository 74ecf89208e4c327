package owner

import (
	"regexp"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

const veleroTag = "velero.io-backup"

var snapshotName = regexp.MustCompile(`^snapshot-` + guid + `$`)

// hasDriversTags reports whether a disk or snapshot is the disk CSI driver's, or a copy of one that is.
func hasDriversTags(r *model.Resource) bool {
	return r.Tag(createdByTag) == "kubernetes-azure-dd" || r.Tag(model.ClaimTagPrefix+"pv-name") != ""
}

// backupEvidence says why a snapshot with the driver's tags is a backup, which is meant to outlive its cluster, if it is one.
// Backup tools copy a disk's tags, while the driver gives its own snapshots others.
func backupEvidence(snapshot *model.Resource) (evidence string, isBackup bool) {
	switch backup := snapshot.Tag(veleroTag); {
	case backup != "":
		return "a backup of a persistent volume, made by Velero as " + backup, true
	case !hasDriversTags(snapshot) && snapshotName.MatchString(snapshot.Name):
	case snapshot.Tag(model.SourceVolumeTag) == "" && model.ClaimOf(snapshot, "snapshot") == "":
		return "a backup of a persistent volume: it has the disk's tags, and not those of a VolumeSnapshot", true
	}
	return "", false
}

func judgeVolumes(l Ledger) {
	for _, machine := range l.Ours(model.VM, model.Instance, model.ScaleSet) {
		for _, disk := range l.Used(machine, model.Disk) {
			if most := l.weakest(l.Users(disk)); hasDriversTags(disk) && most.Deletable() {
				l.entries.Adopt(disk.Common(), machine.Common(), most, "a persistent volume attached to "+machine.String())
			}
		}
	}
	l.eachInOwnGroups(model.Disk, func(disk *model.Resource, group inventory.Verdict) {
		switch volume := disk.Tag(model.ClaimTagPrefix + "pv-name"); {
		case !hasDriversTags(disk) || len(l.Blockers(disk.ID)) > 0:
		case strings.Contains(disk.Name, volume):
			l.raise(disk, group, "a persistent volume in the cluster's own group")
		default:
			l.raise(disk, inventory.Likely, "tagged as the persistent volume "+volume+", but not named after it, so it may be a copy")
		}
	})
}

// judgeUntaggedVolumes goes by the names that the driver makes up. It is for installers whose group is the cluster's alone.
func judgeUntaggedVolumes(l Ledger) {
	l.eachInOwnGroups(model.Disk, func(disk *model.Resource, group inventory.Verdict) {
		if !hasDriversTags(disk) && volumeName.MatchString(disk.Name) && l.allOwned(l.Users(disk)) {
			l.raise(disk, group, "in the cluster's own group, and named as the CSI driver names a persistent volume")
		}
	})
	l.eachInOwnGroups(model.Snapshot, func(snapshot *model.Resource, group inventory.Verdict) {
		if _, isBackup := backupEvidence(snapshot); !isBackup && !hasDriversTags(snapshot) && snapshotName.MatchString(snapshot.Name) {
			l.raise(snapshot, group, "in the cluster's own group, and named as the CSI driver names a volume snapshot")
		}
	})
}

func judgeSnapshots(l Ledger) {
	claim := func(snapshot *model.Resource, verdict inventory.Verdict, evidence string) {
		switch backup, isBackup := backupEvidence(snapshot); {
		case !hasDriversTags(snapshot):
		case isBackup:
			l.raise(snapshot, inventory.Likely, backup)
		default:
			l.raise(snapshot, verdict, evidence)
		}
	}
	l.eachInOwnGroups(model.Snapshot, func(snapshot *model.Resource, group inventory.Verdict) {
		claim(snapshot, group, "a volume snapshot in the cluster's own group")
	})
	for _, disk := range l.Ours(model.Disk) {
		for _, snapshot := range l.snapshotsOf[disk.ID] {
			if l.Groups[arm.GroupOf(snapshot.ID)] {
				claim(snapshot, inventory.Likely, "a volume snapshot of the cluster's "+disk.String())
			}
		}
	}
}

// doubtBackups overrules a memory, or a rule of an installer's, that has a backup as proven.
func doubtBackups(l Ledger) {
	for _, snapshot := range l.Ours(model.Snapshot) {
		if evidence, isBackup := backupEvidence(snapshot); isBackup {
			l.doubt(snapshot, evidence)
		}
	}
}

// doubtRestoredDisks covers a disk that someone wanted back after its delete, perhaps for another cluster.
// Lying in its old group proves nothing then. A machine of the cluster's that has it, or had it in an earlier run, does.
func doubtRestoredDisks(l Ledger) {
	for _, disk := range l.Ours(model.Disk) {
		then := l.entries.Remembered(disk.Common())
		provenByUse := len(l.Users(disk)) > 0 || then != nil && then.Verdict == inventory.Owned
		if !provenByUse && disk.IsRestored() {
			l.doubt(disk, "unmoor restored it from a snapshot, and no machine of the cluster's uses it")
		}
	}
}
