package model

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// takesBackups is for disks. Azure bills only a snapshot's used size, at a price that no API of a subscription gives.
func takesBackups(kind *Kind) {
	kind.Backups = &inventory.BackupTraits{Typical: time.Second, InGroup: true, ListPrice: inventory.Money{Amount: 0.05, Currency: "USD"}}
}

var (
	notInSnapshotName = regexp.MustCompile(`[^\w-]`)
	backupName        = regexp.MustCompile(`-[0-9a-f]{8}-\d+$`)
)

// BackupStem begins the names of a disk's backups, which end in a number. So a request that is sent twice makes one snapshot.
func BackupStem(disk *inventory.Resource) string {
	const longest = 64 // of a snapshot's 80 characters, to leave room for the rest
	name := notInSnapshotName.ReplaceAllString(disk.Name, "-")
	return fmt.Sprintf("%.*s-%.4x-", longest, name, sha256.Sum256([]byte(string(disk.ID)+disk.Incarnation)))
}

// IsRestored reports whether a disk was made from a snapshot that is named as a backup.
func (r *Resource) IsRestored() bool {
	source := r.CopiedFrom()
	return backupName.MatchString(string(source)) && KindOf(source).Name == Snapshot
}

// copying is what a disk or a snapshot says of the copy that made it.
type copying struct {
	CreationData        struct{ SourceResourceID, SourceUniqueID string }
	CompletionPercent   *float64
	SnapshotAccessState string
}

func (r *Resource) copying() (c copying, readable bool) {
	var body struct{ Properties copying }
	err := json.Unmarshal(r.Raw, &body)
	return body.Properties, err == nil
}

// CopiedFrom returns what a disk was made from, or "".
func (r *Resource) CopiedFrom() inventory.ID {
	c, _ := r.copying()
	return arm.ID(c.CreationData.SourceResourceID)
}

// AsBackupOf reports whether the resource is a backup of that very disk.
func (r *Resource) AsBackupOf(disk *inventory.Resource) (inventory.Backup, bool) {
	c, readable := r.copying()
	// A snapshot names its disk's incarnation only once it has been provisioned.
	sameDisk := disk.Incarnation != "" && strings.EqualFold(c.CreationData.SourceUniqueID, disk.Incarnation)
	mayBeOfDisk := r.Provisioning() && c.CreationData.SourceUniqueID == "" && arm.ID(c.CreationData.SourceResourceID) == disk.ID
	if !readable || r.BackupLabel == nil || r.Failed || r.Deleting || !sameDisk && !mayBeOfDisk {
		return inventory.Backup{}, false
	}
	// Succeeded comes long before a slow copy ends. A quick one has no percentage, and older API versions have no access state.
	copied := c.CompletionPercent == nil || *c.CompletionPercent >= 100
	standsAlone := slices.Contains([]string{"", "Available", "AvailableWithInstantAccess"}, c.SnapshotAccessState)
	return inventory.Backup{
		ID: r.ID, Created: r.Created, Expires: r.BackupLabel.Expires, Percent: c.CompletionPercent,
		Whole: r.State == StateSucceeded && copied && standsAlone,
	}, true
}
