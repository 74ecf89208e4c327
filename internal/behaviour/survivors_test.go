package behaviour

import (
	"net/http"
	"os"
	"path"
	"path/filepath"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
)

func TestAManagedClusterThatStaysLosesNothing(t *testing.T) {
	t.Parallel()
	onManaged(t, map[string]func(*managed){
		"held in the plan": func(m *managed) {
			m.Tag(m.service, "unmoor-keep", "")
			m.losesNothing(held, nil, m.plan(all))
			m.expect("the writes", m.Writes(), "[]")
		},
		"kept": func(m *managed) {
			m.losesNothing(done, nil, m.plan(plan.Criteria{Data: true, Likely: true, Keep: m.selecting("kind=*-cluster")}))
		},
		"held at its first guard": func(m *managed) {
			p := m.plan(all)
			m.Tag(m.service, "unmoor-keep", "")
			m.losesNothing(held, nil, p)
			m.expect("the writes", m.Writes(), "[]")
		},
		"held at its last guard": func(m *managed) {
			m.at(m.isRecordDelete, func() { m.Tag(m.service, "unmoor-keep", "") })
			m.expectText(notes(m.losesNothing(held, nil, m.plan(all))), "it was put back")
		},
		"refused, and then retried": func(m *managed) {
			m.Inject(sim.Fault{Match: m.isClusterDelete, Status: http.StatusForbidden})
			report := m.losesNothing(failed, nil, m.plan(all))
			m.Heal()
			m.finishes(report.Retry())
		},
		"timed out": func(m *managed) {
			m.options.Timeout = time.Minute
			m.Inject(sim.Fault{Match: m.isClusterDelete, Status: http.StatusServiceUnavailable})
			m.losesNothing(failed, nil, m.plan(all))
		},
		"stopped": func(m *managed) {
			reached := make(chan struct{})
			m.at(m.isRecordDelete, func() { close(reached) })
			m.losesNothing(run.OutcomeInterrupted, func(ongoing *run.Run) { <-reached; ongoing.Stop() }, m.plan(all))
			m.finishes(m.plan(all))
		},
		"a record's delete is refused": func(m *managed) {
			m.Inject(sim.Fault{Match: m.isRecordDelete, Status: http.StatusForbidden})
			m.losesNothing(failed, nil, m.plan(all))
		},
	})
}

func TestRecordsStayGoneOnceTheClustersDeleteIsAccepted(t *testing.T) {
	t.Parallel()
	stopped := func(m *managed) {
		reached := make(chan struct{})
		m.at(m.isClusterDelete, func() { close(reached) })
		ongoing := m.start(m.plan(all))
		<-reached
		ongoing.Stop()
		id := ongoing.Wait()[0].RunID
		m.expect("the records", m.records(), "[]")
		m.restore(id)
		m.expect("the records after a restore, while the address is still there", m.records(), "[]")
		time.Sleep(time.Hour)
		if m.outside != "" {
			m.finishes(m.plan(all))
		}
	}
	onManaged(t, map[string]func(*managed){
		"and the run is stopped": stopped,
		"and its reply is lost too": func(m *managed) {
			m.Inject(sim.Fault{Match: m.isClusterDelete, AfterWork: true})
			stopped(m)
		},
	})
}

func TestWhatCannotBePutBackIsReportedAndRestored(t *testing.T) {
	t.Parallel()
	onManaged(t, map[string]func(*managed){"DNS refuses": func(m *managed) {
		records := m.records()
		m.Inject(sim.Fault{Match: m.isClusterDelete, Status: http.StatusForbidden})
		m.at(m.isClusterDelete, func() { m.Inject(sim.Fault{Match: m.isRecordDelete, Status: http.StatusForbidden}) })
		report := m.start(m.plan(all)).Wait()[0]
		m.expectText(notes(report), "could not be put back")
		m.Heal()
		m.restore(report.RunID)
		m.expect("the records", m.records(), records)
	}})
}

func TestWhatIsNamedGoesWithoutItsManagedCluster(t *testing.T) {
	t.Parallel()
	onManaged(t, map[string]func(*managed){"and comes back while its address is there": func(m *managed) {
		records := m.records()
		report := m.start(m.plan(plan.Criteria{Only: m.selecting("kind=dns-record")})).Wait()[0]
		m.expect("the outcome and the records", []any{report.Outcome, m.records()}, "[done []]")
		m.expect("the restore", m.restore(report.RunID).Outcome, done)
		m.expect("the records", m.records(), records)
	}})
}

func TestANewNodeDoesNotHoldItsCluster(t *testing.T) {
	t.Parallel()
	onManaged(t, map[string]func(*managed){
		"at the guard": func(m *managed) {
			p := m.plan(all)
			m.scaleUp()
			m.finishes(p)
		},
		"in a saved plan": func(m *managed) {
			reopen := m.saved(m.plan(all))
			m.scaleUp()
			m.finishes(reopen())
		},
		"unless a part of it is protected": func(m *managed) {
			p := m.plan(all)
			m.Tag(m.scaleUp(), "unmoor-keep", "")
			m.expectText(notes(m.losesNothing(held, nil, p)), "unmoor-keep")
		},
		"but a new volume does": func(m *managed) {
			p := m.plan(all)
			m.scaleUp()
			m.addData()
			m.losesNothing(held, nil, p)
		},
		"in a saved plan too": func(m *managed) {
			reopen := m.saved(m.plan(all))
			m.scaleUp()
			m.addData()
			m.losesNothing(held, nil, reopen())
		},
	})
}

func TestARestoreBuildsNothingAroundAClusterThatIsGone(t *testing.T) {
	t.Parallel()
	makesNothing := func(m *managed, runID string) {
		before := m.IDs()
		report := m.restore(runID)
		m.expect("made", sim.Without(m.IDs(), before), "[]")
		m.expect("the outcome", report.Outcome, held)
		m.expectText(notes(report), "does not hold any more")
	}
	onManaged(t, map[string]func(*managed){
		"after one run": func(m *managed) {
			m.finishes(m.plan(all))
			makesNothing(m, record.Last)
		},
		// The code of commit 76a62cf wrote these records, as it deleted each cluster whole.
		"from a released version's record": func(m *managed) {
			m.finishes(m.plan(all))
			m.options.Store.Dir = m.TempDir()
			m.must(os.CopyFS(m.options.Store.Dir, os.DirFS(filepath.Join("testdata", "format1", path.Base(m.Name())))))
			makesNothing(m, record.Last)
		},
		"after the records went in an earlier one": func(m *managed) {
			first := m.start(m.plan(plan.Criteria{Only: m.selecting("kind=dns-record")})).Wait()[0]
			m.finishes(m.plan(all))
			makesNothing(m, first.RunID)
		},
	})
}

func TestARunThatIsKilledBetweenTheRecordsAndTheClusterIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	onManaged(t, map[string]func(*managed){"with the record as it was then": func(m *managed) {
		onDisk := m.TempDir()
		m.at(m.isClusterDelete, func() {
			m.must(os.CopyFS(onDisk, os.DirFS(m.options.Store.Dir)))
			m.Inject(sim.Fault{Status: http.StatusForbidden}) // nothing more of this process reaches the cloud
		})
		m.start(m.plan(all)).Wait()
		m.Heal()
		m.expect("the cluster and its records", []any{m.Has(m.service), m.records()}, "[true []]")
		m.options.Store.Dir = onDisk
		m.finishes(m.plan(all))
	}})
}
