package azure

import (
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const (
	claimTagPrefix  = "kubernetes.io-created-for-"
	sourceVolumeTag = "source_volume_id"
	veleroTag       = "velero.io-backup"
)

func claimOf(r *resource, object string) string {
	if name := r.tag(claimTagPrefix + object + "-name"); name != "" {
		return r.tag(claimTagPrefix+object+"-namespace") + "/" + name
	}
	return ""
}

// hasDriversTags reports whether a disk or snapshot is the disk CSI driver's, or a copy of one that is.
func hasDriversTags(r *resource) bool {
	return r.tag(createdByTag) == "kubernetes-azure-dd" || r.tag(claimTagPrefix+"pv-name") != ""
}

// backupEvidence says why a snapshot with the driver's tags is a backup, which is meant to outlive its cluster; or "".
// Backup tools copy a disk's tags, while the driver gives its own snapshots others.
func backupEvidence(snapshot *resource) string {
	switch backup := snapshot.tag(veleroTag); {
	case backup != "":
		return "a backup of a persistent volume, made by Velero as " + backup
	case snapshot.tag(sourceVolumeTag) == "" && claimOf(snapshot, "snapshot") == "":
		return "a backup of a persistent volume: it has the disk's tags, and not those of a VolumeSnapshot"
	}
	return ""
}

func judgeVolumes(l ledger) {
	for _, machine := range l.ours(kindVM, kindInstance, kindScaleSet) {
		for _, disk := range l.used(machine, kindDisk) {
			if hasDriversTags(disk) {
				if most := l.weakest(l.users(disk)); most.Deletable() {
					l.entries.Adopt(disk.plain(), machine.plain(), most, "a persistent volume attached to "+machine.String())
				}
			}
		}
	}
	l.eachInOwnGroups(kindDisk, func(disk *resource, group inventory.Verdict) {
		switch volume := disk.tag(claimTagPrefix + "pv-name"); {
		case !hasDriversTags(disk) || len(l.Blockers(disk.ID)) > 0:
		case strings.Contains(disk.Name, volume):
			l.raise(disk, group, "a persistent volume in the cluster's own group")
		default:
			l.raise(disk, inventory.Likely, "tagged as the persistent volume "+volume+", but not named after it, so it may be a copy")
		}
	})
}

func judgeSnapshots(l ledger) {
	claim := func(snapshot *resource, verdict inventory.Verdict, evidence string) {
		switch backup := backupEvidence(snapshot); {
		case !hasDriversTags(snapshot):
		case backup != "":
			l.raise(snapshot, inventory.Likely, backup)
		default:
			l.raise(snapshot, verdict, evidence)
		}
	}
	l.eachInOwnGroups(kindSnapshot, func(snapshot *resource, group inventory.Verdict) {
		claim(snapshot, group, "a volume snapshot in the cluster's own group")
	})
	for _, disk := range l.ours(kindDisk) {
		for _, snapshot := range l.snapshotsOf[disk.ID] {
			if l.groups[arm.GroupOf(snapshot.ID)] {
				claim(snapshot, inventory.Likely, "a volume snapshot of the cluster's "+disk.String())
			}
		}
	}
}

// doubtBackups overrules a record, or a rule of an installer's, that has a backup as proven.
func doubtBackups(l ledger) {
	for _, snapshot := range l.ours(kindSnapshot) {
		if evidence := backupEvidence(snapshot); evidence != "" {
			l.doubt(snapshot, evidence)
		}
	}
}
