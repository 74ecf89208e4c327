package deleter_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestADamagedRecordFailsOnlyItsOwnCluster(t *testing.T) {
	for name, damage := range map[string]func(lines []string) string{
		"cut off in its plan":   func(lines []string) string { return lines[0] + lines[1][:200] },
		"cut off before it":     func(lines []string) string { return lines[0] },
		"with a garbled header": func(lines []string) string { return "\x00\x00\n" + strings.Join(lines[1:], "") },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				other := w.cloud.AddCAPZ(azuresim.CAPZOptions{})
				path := w.recordPath(w.delete(plan.Criteria{Only: w.selectors("pool=nodes")}, deleter.OutcomeDone).RunID)
				w.must(os.WriteFile(path, []byte(damage(strings.SplitAfter(w.read(path), "\n"))), 0o600))

				_, err := w.review(plan.Criteria{})
				w.expectError(err, path, "move it away")
				w.expectPassed(w.sweep(everyCluster()), map[string]deleter.PassCause{w.cluster.Name: deleter.Unreadable})
				w.expectAll(false, other.Made...)
				runs, err := w.engine.Runs()
				if w.expectError(err, path); len(runs) != 1 {
					t.Errorf("the other cluster's run should be listed: %v", runs)
				}

				w.must(os.Remove(path))
				w.delete(plan.Criteria{}, deleter.OutcomeDone)
			})
		})
	}
}

func TestOtherFilesAmongTheRecordsBlockNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		dir := filepath.Join(w.options.Store.Dir, "runs")
		w.must(os.MkdirAll(filepath.Join(dir, "20240101-000000-abcd.jsonl"), 0o700))
		for _, name := range []string{"._20240101-000000-abcd.jsonl", "notes.jsonl"} {
			w.must(os.WriteFile(filepath.Join(dir, name), []byte("about dev.k8s.local\nand more\n"), 0o600))
		}
		id := w.delete(plan.Criteria{}, deleter.OutcomeDone).RunID
		if last, err := w.options.Store.Run(record.Last); err != nil || last.ID != id {
			t.Errorf("the last run is %v, %v", last, err)
		}
		_, err := w.engine.Runs()
		w.must(err)
	})
}

func TestARecordWithoutATallyIsSummedUpTheSame(t *testing.T) {
	inWorld(t, func(w *world) {
		report := w.delete(plan.Criteria{Only: w.selectors("pool=nodes")}, deleter.OutcomeDone)
		runs, err := w.engine.Runs()
		w.must(err)
		want := runs[0]
		if want.Done != len(report.Done) || want.Planned != want.Done || want.Left != len(report.Plan.Stays) {
			t.Errorf("the summary is %+v", want)
		}
		withoutTally, _, _ := strings.Cut(w.read(w.recordPath(want.ID)), `,"tally"`)
		w.must(os.WriteFile(w.recordPath(want.ID), []byte(withoutTally+"}\n"), 0o600))
		for range 2 { // the second time, the tally lies beside the record
			if runs, err = w.engine.Runs(); err != nil || runs[0] != want {
				t.Errorf("the summary is %+v, %v", runs, err)
			}
		}
	})
}

func TestALeftoverThatHasChangedIsLikelyAndData(t *testing.T) {
	for name, change := range map[string]func(w *world, disk string){
		"nothing": nil,
		"tagged":  func(w *world, disk string) { w.cloud.Tag(disk, "app", "customer-db") },
		"on a machine a minute after the run": func(w *world, disk string) {
			vm := w.cloud.AddVM(azuresim.VMOptions{Group: "others", Name: "borrower"})
			w.cloud.AttachDisk(disk, vm.ID, false)
			w.cloud.Remove(vm.ID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				z := w.cloud.AddCAPZ(azuresim.CAPZOptions{Group: "team", UsersGroup: true})
				disk := z.Workers[0].OSDisk
				snapshot := w.planAll(deleter.Wanted{Name: z.Name})[0].Snapshot
				selection := plan.Criteria{}.Select(snapshot)
				delete(selection.Delete, inventory.ID(disk))
				w.finish(w.start(plan.New(snapshot, selection)), deleter.OutcomeDone)

				time.Sleep(time.Minute)
				if change != nil {
					change(w, disk)
				}
				r := w.planAll(deleter.Wanted{Name: z.Name})[0].Snapshot.Get(inventory.ID(disk))
				if doubted := r.Verdict == inventory.Likely && r.Data; doubted != (change != nil) || !doubted && r.Verdict != inventory.Owned {
					t.Errorf("it is %s, data %v: %s", r.Verdict, r.Data, r.Evidence)
				}
			})
		})
	}
}

func TestAPlanOfEmptyEntriesIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plan.json")
	if err := os.WriteFile(path, []byte(`{"format":1,"steps":[`+strings.Repeat("{},", 500_000)+`{}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if saved, err := record.LoadPlan(path); err == nil || !strings.Contains(err.Error(), "limit of 500,000 objects") || saved.Steps != nil {
		t.Errorf("%d steps were read: %v", len(saved.Steps), err)
	}
}

func TestOpenRecordsCostRequestsOnlyWhereTheyAddSomething(t *testing.T) {
	inWorld(t, func(w *world) {
		requestsOf := func(command func()) int {
			time.Sleep(time.Hour)
			before := len(w.cloud.Requests())
			command()
			return len(w.cloud.Requests()) - before
		}
		list := func() { w.restart().Clusters(w.Context(), inventory.Scope{}, nil) }
		sweep := func() { w.sweep(everyCluster()) }

		w.cluster.AddVolume(azuresim.VolumeOptions{})
		unrecorded := requestsOf(list)
		w.delete(plan.Criteria{}, deleter.OutcomeHeld)
		if n := requestsOf(list); n > unrecorded {
			t.Errorf("the list shows the leftovers anyway, but took %d requests for %d", n, unrecorded)
		}
		w.cloud.Remove(w.cluster.Group)
		if first, second := requestsOf(sweep), requestsOf(sweep); second >= first {
			t.Errorf("the first sweep found nothing left in %d requests, and the second took %d", first, second)
		}
	})
}

func TestARecordThatNoLongerSaysWhoseItIsStopsEveryCluster(t *testing.T) {
	inWorld(t, func(w *world) {
		path := w.recordPath(w.delete(w.keepingTheAddress(), deleter.OutcomeDone).RunID)
		w.must(os.Truncate(path, 0))
		_, err := w.review(plan.Criteria{})
		w.expectError(err, path, "move it away")
	})
}
