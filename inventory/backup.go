package inventory

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"
)

// A backup is a cloud snapshot that unmoor takes of a volume before that goes. Users read "snapshot", which in this package is a cluster's scan.

// The defaults of a BackupPolicy.
const (
	DefaultBackupGroup    = "unmoor-snapshots"
	DefaultBackupLifetime = 30 * 24 * time.Hour
)

// BackupPolicy is the user's choice to have volumes go only once they have a backup. Empty fields mean the defaults.
type BackupPolicy struct {
	Group    string // the resource group, where a cloud has those
	Lifetime time.Duration
}

var groupName = regexp.MustCompile(`^[-\p{L}\p{N}_.()]{0,89}[-\p{L}\p{N}_()]$`)

// WithDefaults fills in the empty fields.
func (p BackupPolicy) WithDefaults() BackupPolicy {
	return BackupPolicy{cmp.Or(p.Group, DefaultBackupGroup), cmp.Or(p.Lifetime, DefaultBackupLifetime)}
}

// Check refuses a policy that cannot be followed. The error is ErrUsage.
func (p BackupPolicy) Check() error {
	switch p = p.WithDefaults(); {
	case !groupName.MatchString(p.Group):
		return Usage(fmt.Sprintf("%q cannot be the name of a resource group", p.Group), "use up to 90 letters, digits and -_.()")
	case p.Lifetime < time.Hour:
		return Usage("snapshots must be kept for an hour at least", "")
	}
	return nil
}

// BackupTraits describe the backups of one kind of volume.
type BackupTraits struct {
	Typical time.Duration // how long the cloud usually takes over one
	// InGroup says that they lie in the policy's group.
	InGroup bool
	// Rate, followed by "/" and the volume's place, is the key of the rate for a gigabyte. ListPrice serves a cloud that has no such rate.
	Rate      string
	ListPrice Money
	Caveat    string // what else the data may need
}

// CanBackUp reports whether the resource is data of which unmoor can take a backup.
func (r *Resource) CanBackUp() bool { return r.Data && r.Kind.Backups != nil && !r.Scratch }

// BacksUpIntoGroup reports whether the resource's backup would lie in the policy's group.
func (r *Resource) BacksUpIntoGroup() bool { return r.Kind.Backups != nil && r.Kind.Backups.InGroup }

// OfBackups returns the most that backups of the volumes cost: what they would if the volumes were full.
func (c *Costs) OfBackups(volumes ...*Resource) (total Cost) {
	const gigabyte = 1e9
	for _, r := range volumes {
		traits := cmp.Or(r.Kind.Backups, &BackupTraits{})
		price := traits.ListPrice
		if c != nil {
			price = cmp.Or(c.Rates[traits.Rate+"/"+r.Place].Money, price)
		}
		if price.Currency == "" || r.Bytes == 0 {
			total.Partial = true
		} else {
			total.add(Money{price.Amount * float64(r.Bytes) / gigabyte, price.Currency})
		}
	}
	return total
}

// BackupQuery asks for the backups of one incarnation of a volume.
type BackupQuery struct {
	Volume *Resource
	Group  string
	// ID, if set, asks for just that one.
	ID ID
	// Since is the time after which the reads must be sent.
	Since time.Time
}

// Backup is one backup as it is now. One that has failed or is being deleted is none.
type Backup struct {
	ID               ID
	Created, Expires time.Time
	// Whole says that the copy has ended, so that it no longer needs its volume.
	Whole bool
	// Percent is how far the copy is, if the cloud says.
	Percent *float64
	// ReadAt is when the request for it was sent.
	ReadAt time.Time
}

// Outdated reports whether the volume has come to a machine or left one since the backup, and so may hold more than that.
func (b Backup) Outdated(volume *Resource) bool {
	return !b.Created.IsZero() && volume.Detached.After(b.Created)
}

// ErrCopyFailed is a backup that the cloud has given up. It is final, since each further attempt would leave another.
var ErrCopyFailed = &Error{Message: "the cloud did not finish its snapshot", Advice: "run this again to take another"}

// BackupFinder is the part of a Cloud that reads backups.
type BackupFinder interface {
	// Backups returns those of the query's volume, and never one of a namesake.
	Backups(ctx context.Context, query BackupQuery) ([]Backup, error)
}

// WatchBackup returns the operation that ends once the query's one backup is whole. It needs nothing of the request that made that.
func WatchBackup(cloud BackupFinder, query BackupQuery) Operation {
	return &backupWatch{cloud: cloud, query: query, began: time.Now()}
}

type backupWatch struct {
	cloud BackupFinder
	query BackupQuery
	began time.Time
	seen  bool
}

// backupShowsWithin is how long a cloud may deny a snapshot that it has just accepted.
const backupShowsWithin = 20 * time.Second

func (w *backupWatch) Poll(ctx context.Context) (OperationStatus, error) {
	// A crowd of long copies shares its reads.
	w.query.Since = time.Now().Add(-min(time.Since(w.began), WatchInterval(time.Since(w.began))))
	status := OperationStatus{Result: Result{Made: w.query.ID}}
	switch found, trouble := w.cloud.Backups(ctx, w.query); {
	case trouble != nil:
		status.Trouble = "it cannot be watched: " + trouble.Error()
	case len(found) == 0 && !w.seen && time.Since(w.began) < backupShowsWithin:
	case len(found) == 0:
		return status, ErrCopyFailed
	default:
		if w.seen, status.Done = true, found[0].Whole; !status.Done && found[0].Percent != nil {
			status.Progress = fmt.Sprintf("%d%% copied", int(*found[0].Percent))
		}
	}
	return status, nil
}

// Mount is how Kubernetes reaches a volume.
type Mount struct {
	Driver, Handle string // of the CSI driver
	// ZoneKey is the node label that must have the value Zone. Both are empty for a volume in no zone.
	ZoneKey, Zone string
	Attributes    map[string]string
	// Shared says that several nodes can have the volume at once, and so as a raw device.
	Shared bool
}
