package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// checkBackups is the one place that keeps a volume from going without a whole copy. Every request that deletes passes it,
// with all that the request takes along. It trusts no step's state: it asks the cloud. at is that of the oldest read, or zero.
func checkBackups(ctx context.Context, job *job, step *plan.Step, found map[inventory.ID]*inventory.Resource, since time.Time) (refused *refusal, at time.Time, err error) {
	volumes := lists.Filter(step.Members(), func(r *inventory.Resource) bool {
		return step.Action.Destroys() && found[r.ID] != nil && job.Plan.BacksUp(r)
	})
	backups := make([]inventory.Backup, len(volumes))
	var reading errgroup.Group
	for i, r := range volumes {
		if taken := job.backups[r.ID]; taken != nil && taken.result.Made != "" {
			reading.Go(func() error {
				now, err := job.Cloud.Backups(ctx, inventory.BackupQuery{Volume: found[r.ID], ID: taken.result.Made, Since: since})
				backups[i] = cmp.Or(now...)
				return err
			})
		}
	}
	if err := reading.Wait(); err != nil {
		return nil, at, err
	}
	for i, r := range volumes {
		switch now := found[r.ID]; {
		case !backups[i].Whole:
			return &refusal{reason: r.String() + " has no finished snapshot; run this again to take one", cause: plan.Data, root: r}, at, nil
		case backups[i].Outdated(now) && !now.Deleting:
			return &refusal{reason: r.String() + " has been attached or detached since its snapshot; run this again to take another", cause: plan.Changed, root: r}, at, nil
		}
		at = earlier(at, backups[i].ReadAt)
	}
	return nil, at, nil
}

// guardNotBackedUp passes a volume that is still what was reviewed, and has no backup that will do. It takes up one that is under way.
func guardNotBackedUp(ctx context.Context, job *job, findings []finding, since time.Time) (inventory.Change, time.Time) {
	f, p := &findings[0], job.Plan // no volume has a BatchKey
	reviewed, policy := f.task.step.Resource, p.BackupPolicy()
	seen, err := job.Cloud.Refresh(ctx, []*inventory.Resource{reviewed}, since)
	if err != nil {
		f.err = checkFailed(ctx, err)
		return inventory.Change{}, seen.At
	}
	volume := seen.Found[reviewed.ID]
	if volume == nil || volume.Deleting {
		f.result.Made, f.err = lastBackup(ctx, job.Cloud, inventory.BackupQuery{Volume: reviewed, Group: policy.Group, Since: since})
		return inventory.Change{}, seen.At
	}
	// What takes the volume along has its own guard for who uses that.
	if refused := checkResource(p, reviewed, volume, func(inventory.ID) bool { return p.GoesAlong(reviewed) }); refused != nil {
		f.refused = refused.about(reviewed, f.task.step)
		return inventory.Change{}, seen.At
	}
	query := inventory.BackupQuery{Volume: volume, Group: policy.Group, Since: since}
	taken, err := job.Cloud.Backups(ctx, query)
	order := inventory.BackupOrder{
		Group: policy.Group,
		BackupLabel: inventory.BackupLabel{
			Source: volume.Ref, Claim: reviewed.Workload, Cluster: p.Snapshot.Cluster.FullName(), Run: job.Journal.ID, Expires: time.Now().Add(policy.Lifetime),
		},
	}
	switch i := slices.IndexFunc(taken, func(b inventory.Backup) bool { return job.willDo(b, volume) }); {
	case err != nil:
		f.err = checkFailed(ctx, err)
	case i >= 0 && endsTooSoon(taken[i], policy):
		f.sent, order.Renews = true, taken[i].ID
	case i >= 0:
		if query.ID, f.result.Made = taken[i].ID, taken[i].ID; !taken[i].Whole {
			f.operation = inventory.WatchBackup(job.Cloud, query)
		}
	case volume.Busy:
		f.busy = volume
	default:
		f.sent = true
	}
	if !f.sent {
		return inventory.Change{}, seen.At
	}
	return inventory.Change{Action: inventory.TakeBackup, Resources: []*inventory.Resource{volume}, Backup: order}, seen.At
}

// lastBackup finds the newest whole backup of a volume whose delete an earlier run has sent, so that this run's record has it too.
func lastBackup(ctx context.Context, cloud inventory.Cloud, query inventory.BackupQuery) (inventory.ID, error) {
	backups, err := cloud.Backups(ctx, query)
	if err != nil {
		return "", checkFailed(ctx, err)
	}
	var last inventory.Backup
	for _, b := range backups {
		if b.Whole && !b.Created.Before(last.Created) {
			last = b
		}
	}
	return last.ID, nil
}

// liveBackupLasts is how long an interrupted run's backup stands for a volume that a machine may have written to since.
const liveBackupLasts = time.Hour

// willDo reports whether an earlier attempt's backup can serve in place of a new one.
func (j *job) willDo(b inventory.Backup, volume *inventory.Resource) bool {
	mayBeWritten := len(volume.UsedBy) > 0 || volume.Detached.IsZero()
	stale := b.Whole && (j.EndedBackups[b.ID] || time.Since(b.Created) > liveBackupLasts)
	mayLackWrites := b.Outdated(volume) || mayBeWritten && stale
	return !mayLackWrites && !b.Expires.IsZero()
}

// endsTooSoon reports whether a backup would last noticeably less than the plan has promised.
func endsTooSoon(b inventory.Backup, policy inventory.BackupPolicy) bool {
	return time.Until(b.Expires) < policy.Lifetime-min(time.Hour, policy.Lifetime/4)
}
