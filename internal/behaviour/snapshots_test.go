package behaviour

import (
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// withSnapshots takes all of the cluster, its volumes after their snapshots.
func (f *fixture) withSnapshots() plan.Criteria {
	criteria := f.everything()
	criteria.Backups = &inventory.BackupPolicy{}
	return criteria
}

// onTwoKinds runs a test on one managed and one self-managed layout of each cloud.
func onTwoKinds(t *testing.T, test func(*fixture)) {
	t.Helper()
	onEach(t, layoutIs("Azure/kOps", "Azure/AKS", "Scaleway/kOps", "Scaleway/Kapsule"), test)
}

func (f *fixture) volumes() sim.Volumes { return f.Cloud.(sim.Volumes) }

// copies returns what has appeared since before, and holds what the fixture's volume does.
func (f *fixture) copies(before []string) []string {
	return slices.DeleteFunc(sim.Without(f.IDs(), before), func(id string) bool { return f.volumes().Content(id) != f.volumes().Content(f.volume) })
}

func isSnapshotRequest(req *http.Request) bool {
	return (req.Method == http.MethodPut || req.Method == http.MethodPost) && strings.Contains(req.URL.Path, "/snapshots")
}

func (f *fixture) restoreVolume() *run.Report {
	f.Helper()
	p, err := f.restart().PlanRestore(f.Context(), inventory.Scope{}, f.cluster.Name, []plan.Selector{plan.Exactly(plan.Set{inventory.ID(f.volume): true})})
	f.must(err)
	return f.start(p).Wait()[0]
}

func TestAVolumeGoesAfterItsSnapshotAndComesBack(t *testing.T) {
	onEach(t, always, func(f *fixture) {
		before, p := f.IDs(), f.plan(f.withSnapshots())
		live := p.LosesLaterWrites(p.Snapshot.Get(inventory.ID(f.volume)))
		f.expect("it is copied while in use", live, f.service != "" && p.Snapshot.Cluster.Account.Provider == inventory.Azure)
		f.Before(func(*http.Request) {
			if !live {
				f.volumes().Write(f.volume)
			}
		})
		f.runs(p, done, f.cluster.Made)
		f.expect("whole copies", len(f.copies(before)), 1)

		gone, want := f.IDs(), f.volumes().Content(f.volume)
		f.expect("the restore", notes(f.restoreVolume()), "[]")
		f.expect("restored volumes", len(slices.DeleteFunc(sim.Without(f.IDs(), gone), func(id string) bool { return f.volumes().Content(id) != want })), 1)
		writes := len(f.Writes())
		f.restoreVolume()
		f.expect("writes of a second restore", len(f.Writes()), writes)
		volumes, err := f.engine.RestoredVolumes(f.Context(), inventory.Scope{}, record.Last)
		f.must(err)
		f.expect("volumes for Kubernetes", len(volumes), 1)
	})
}

func TestAFailedCopyKeepsItsVolumeAndTheNextRunTakesAnother(t *testing.T) {
	onTwoKinds(t, func(f *fixture) {
		before := f.IDs()
		f.volumes().CopySlowly(f.volume, time.Minute)
		f.volumes().FailNextCopy(f.volume)
		report := f.start(f.plan(f.withSnapshots())).Wait()[0]
		f.expect("the outcome, and the volume stays", []any{report.Outcome, f.Has(f.volume)}, []any{failed, true})
		f.expectText(notes(report), "did not finish its snapshot")
		f.deletes(f.withSnapshots(), done, f.existing(f.cluster.Made))
		f.expect("whole copies", len(f.copies(before)), 1)
	})
}

func TestARefusedSnapshotKeepsItsVolumeInASavedPlanAndARetry(t *testing.T) {
	onTwoKinds(t, func(f *fixture) {
		path, p := filepath.Join(f.TempDir(), "plan.json"), f.plan(f.withSnapshots())
		f.must(f.engine.Save(path, p))
		saved, err := record.LoadPlan(path)
		f.must(err)
		// Even a file that has lost its snapshot steps keeps the choice.
		saved.Steps = slices.DeleteFunc(saved.Steps, func(s record.Step) bool { return s.Action == inventory.TakeBackup })
		plans, err := f.restart().Reopen(f.Context(), inventory.Scope{}, saved, true)
		f.must(err)
		f.Inject(sim.Fault{Match: isSnapshotRequest, Status: http.StatusForbidden})
		report := f.start(plans[0]).Wait()[0]
		report = f.start(report.Retry()).Wait()[0]
		f.expect("the outcome, and the volume stays", []any{report.Outcome, f.Has(f.volume)}, []any{failed, true})
	})
}

func TestNeitherALostReplyNorAKilledRunMakesASecondSnapshot(t *testing.T) {
	onTwoKinds(t, func(f *fixture) {
		before := f.IDs()
		f.volumes().CopySlowly(f.volume, 10*time.Minute)
		f.Inject(sim.Fault{Match: isSnapshotRequest, AfterWork: true, Times: 2})
		ongoing := f.start(f.plan(f.withSnapshots()))
		time.Sleep(8 * time.Minute)
		ongoing.Stop()
		ongoing.Wait()
		f.expect("the volume stays during its copy", f.Has(f.volume), true)
		showsPercent := slices.ContainsFunc(ongoing.Next(), func(e run.Event) bool {
			step, _ := e.(run.StepEvent)
			return strings.HasSuffix(step.Reason, "% copied")
		})
		f.expect("a percentage is shown", showsPercent, strings.HasPrefix(f.layout, "Azure"))
		f.deletes(f.withSnapshots(), done, f.existing(f.cluster.Made))
		time.Sleep(time.Hour)
		f.expect("whole copies", len(f.copies(before)), 1)
	})
}

func TestASnapshotThatVanishesBeforeTheDeleteKeepsItsVolume(t *testing.T) {
	onTwoKinds(t, func(f *fixture) {
		f.volumes().CopySlowly(f.volume, time.Minute)
		ongoing := f.start(f.plan(f.withSnapshots()))
		for events := ongoing.Next(); len(events) > 0; events = ongoing.Next() {
			for _, e := range events {
				if step, _ := e.(run.StepEvent); step.State == run.Done && step.Result.Made != "" {
					f.Remove(string(step.Result.Made))
				}
			}
		}
		f.expectText(notes(ongoing.Wait()[0]), "has no finished snapshot")
		f.expect("the volume stays", f.Has(f.volume), true)
	})
}

func TestAnOldSnapshotOfAVolumeInUseDoesNotCount(t *testing.T) {
	onAKS(t, func(f *fixture, _ azure) {
		before := f.IDs()
		f.Inject(sim.Fault{Method: http.MethodDelete, Status: http.StatusForbidden})
		f.deletes(f.withSnapshots(), failed, nil)
		f.Heal()
		time.Sleep(24 * time.Hour)
		f.expect("the cluster writes", f.volumes().Write(f.volume), true)
		f.deletes(f.withSnapshots(), done, f.cluster.Made)
		f.expect("whole copies", len(f.copies(before)), 1)
	})
}

func TestSnapshotsCannotGoIntoAGroupThatGoes(t *testing.T) {
	onEach(t, layoutIs("Azure/kOps"), func(f *fixture) {
		criteria := f.withSnapshots()
		criteria.Backups.Group = strings.ToUpper(filepath.Base(f.group))
		p := f.plan(criteria)
		_, err := f.engine.Start(f.Context(), p)
		f.expect("refused, and writes", []any{errors.Is(err, inventory.ErrUsage), len(f.Writes())}, []any{true, 0})
	})
}

func TestSnapshotsAreProtectedUntilTheirDateAndThenSwept(t *testing.T) {
	onTwoKinds(t, func(f *fixture) {
		before := f.IDs()
		f.deletes(f.withSnapshots(), done, f.cluster.Made)
		snapshots := slices.DeleteFunc(sim.Without(f.IDs(), before), func(id string) bool { return f.volumes().Content(id) == "" })
		f.options.Store = record.Store{Dir: f.TempDir()} // another machine
		sweep := func(criteria plan.Criteria) []*plan.Plan {
			planned, err := f.restart().PlanSweep(f.Context(), inventory.Scope{}, deleter.Sweep{Expired: true, Limit: 20, Criteria: criteria})
			f.must(errors.Join(append(planned.Problems, err)...))
			return planned.Plans
		}

		time.Sleep(29 * 24 * time.Hour)
		f.expect("plans before the date", len(sweep(plan.Criteria{Data: true, Likely: true})), 0)
		orphans, _ := f.engine.FindOrphans(f.Context(), inventory.Scope{})
		f.expectText(orphans[0].Get(inventory.ID(snapshots[0])).Protection, "kept until 2000-01-31")
		f.expectText(orphans[0].Get(inventory.ID(snapshots[0])).Evidence, f.cluster.Name)

		time.Sleep(2 * 24 * time.Hour)
		f.expect("plans without data", len(sweep(plan.Criteria{})), 0)
		f.runs(sweep(plan.Criteria{Data: true, Likely: true})[0], done, snapshots)
	})
}

func TestARestorePointsToTheKilledRunThatSavedAVolume(t *testing.T) {
	onAKS(t, func(f *fixture, _ azure) {
		ongoing := f.start(f.plan(f.withSnapshots()))
		time.Sleep(time.Minute)
		ongoing.Stop()
		killed := ongoing.Wait()[0].RunID
		time.Sleep(time.Hour)
		f.deletes(f.withSnapshots(), done, f.existing(f.cluster.Made))
		p, err := f.engine.PlanRestore(f.Context(), inventory.Scope{}, f.cluster.Name, nil)
		f.must(err)
		f.expect("the advice", p.OtherRuns(), []plan.Advice{{Kind: plan.RestoreFormerRun, Run: killed}})
	})
}

func onAKS(t *testing.T, test func(*fixture, azure)) {
	t.Helper()
	onEach(t, layoutIs("Azure/AKS"), func(f *fixture) { test(f, f.driver.(azure)) })
}

func TestADiskComesBackBesideItsSnapshotWithItsTypeAndKey(t *testing.T) {
	onAKS(t, func(f *fixture, cloud azure) {
		set := cloud.Add(strings.Split(f.volume, "/")[4], "Microsoft.Compute/diskEncryptionSets", "keys", "{}")
		cloud.EncryptDisk(f.volume, set)
		cloud.CopySlowly(f.volume, time.Minute)
		time.Sleep(time.Hour)
		criteria, want := f.withSnapshots(), cloud.Definition(f.volume)
		criteria.Likely = true
		p := f.plan(criteria)
		f.expectText(text.Advice(p.Warnings()), "cannot be read without", "keys")
		f.runs(p, done, append(f.cluster.Made, set))
		f.restoreVolume()
		got := cloud.Definition(strings.Replace(f.volume, strings.Split(f.volume, "/")[4], inventory.DefaultBackupGroup, 1))
		for _, definition := range []map[string]any{got, want} {
			properties, _ := definition["properties"].(map[string]any)
			delete(properties, "creationData")
		}
		f.expect("the disk", got, want)
	})
}

func TestNoSnapshotGoesIntoANodeGroupOrIsTakenWithoutPermission(t *testing.T) {
	onAKS(t, func(f *fixture, cloud azure) {
		criteria := f.withSnapshots()
		criteria.Backups.Group = filepath.Base(cloud.AddAKS("other", "other").NodeGroup)
		f.expectText(notes(f.deletes(criteria, failed, nil)), "which a service runs")
		cloud.DenyDiskAccess()
		f.expectText(notes(f.deletes(f.withSnapshots(), failed, nil)), "beginGetAccess")
	})
}

// addVolumeThatGoesAlong makes the fixture's volume one that its machine takes along, and returns that machine.
func (f *fixture) addVolumeThatGoesAlong() (machine string) {
	resources := f.plan(plan.Criteria{}).Snapshot.Deletable()
	machine = string(resources[slices.IndexFunc(resources, func(r *inventory.Resource) bool { return r.Kind.Machine })].ID)
	switch cloud := f.driver.(type) {
	case azure:
		f.volume = cloud.AddOrphanVolume(azuresim.OrphanOptions{Group: filepath.Base(f.group)})
		cloud.AttachDisk(f.volume, machine, true)
	case scaleway:
		f.volume = cloud.AddVolume(scwsim.VolumeOptions{Name: "pvc-00000000-0000-4000-8000-000000000000", Type: scwsim.LocalSSD, Server: machine})
	}
	f.cluster.Made = append(f.cluster.Made, f.volume)
	return machine
}

func TestAMachineThatTakesItsVolumeAlongWaitsForTheSnapshot(t *testing.T) {
	onEach(t, layoutIs("Azure/CAPZ", "Scaleway/Cluster API"), func(f *fixture) {
		machine := f.addVolumeThatGoesAlong()
		before, criteria := f.IDs(), f.withSnapshots()
		criteria.Likely = true
		f.volumes().CopySlowly(f.volume, time.Minute)
		f.volumes().FailNextCopy(f.volume)
		p := f.plan(criteria)
		f.expect("later writes are lost", p.LosesLaterWrites(p.Snapshot.Get(inventory.ID(f.volume))), true)
		f.start(p).Wait()
		f.expect("the machine and its volume stay", len(f.existing([]string{machine, f.volume})), 2)

		f.deletes(criteria, done, f.existing(f.cluster.Made))
		f.expect("whole copies", len(f.copies(before)), 1)
		f.expect("the restore", notes(f.restoreVolume()), "[]")
		time.Sleep(time.Minute)
		f.expect("copies with the restored volume", len(f.copies(nil)), 2)
	})
}

func TestAVolumeThatChangesMachinesDuringItsCopyStays(t *testing.T) {
	onAKS(t, func(f *fixture, cloud azure) {
		f.volumes().CopySlowly(f.volume, 10*time.Minute)
		p := f.plan(f.withSnapshots())
		ongoing := f.start(p)
		time.Sleep(time.Minute)
		cloud.Remove(string(p.Snapshot.Blockers(inventory.ID(f.volume))[0].ID))
		f.expectText(notes(ongoing.Wait()[0]), "has been attached or detached since its snapshot")
		f.expect("the volume stays", f.Has(f.volume), true)
	})
}
