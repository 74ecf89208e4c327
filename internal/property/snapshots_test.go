package property

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
)

func TestNoVolumeGoesWithoutAWholeCopyAndARestoreReturnsIt(t *testing.T) { check(t, snapshotTeardown) }

// savedVolumes is the ground truth about the volumes of an account's clusters.
type savedVolumes struct {
	*account
	sim.Volumes
	ids, before []string
}

func snapshotTeardown(d *dice, generate generator) {
	a := generate.varied(d)
	v := savedVolumes{account: a, Volumes: a.Cloud.(sim.Volumes), before: a.IDs()}
	// Without --include data, any data that goes must have been saved.
	for _, c := range a.clusters {
		v.ids = append(v.ids, slices.DeleteFunc(slices.Clone(c.Data), func(id string) bool { return v.Content(id) == "" })...)
	}
	failing := v.makeTrouble()
	teardown := command{words: append(deleting(a.clusters...), "--snapshot", "--yes"), flags: plan.Criteria{Likely: true}}

	for range d.roll(3) {
		ctx, kill := context.WithTimeout(a.Context(), time.Duration(d.roll(300_000))*time.Millisecond/time.Duration(1+9*d.roll(2)))
		a.execute(ctx, teardown)
		kill()
		v.checkCopies()
	}
	a.Heal()
	a.execute(a.Context(), teardown)
	time.Sleep(15 * time.Minute) // whatever the cloud had accepted ends
	v.checkCopies()
	for _, id := range v.ids {
		if copies := v.holding(v.Content(id), v.before); len(copies) > 1 && !failing {
			d.Fatalf("%s has the snapshots %v", id, copies)
		}
	}
	v.checkRestore()
}

// makeTrouble reports whether a copy is to fail.
func (v savedVolumes) makeTrouble() (failing bool) {
	for _, id := range v.ids {
		if !strings.Contains(id, "/snapshots/") && v.maybe("a slow copy") {
			v.Write(id)
			v.CopySlowly(id, 3*time.Minute)
			if v.seldom("it fails") {
				failing = true
				v.FailNextCopy(id)
			}
		}
	}
	v.Seed(uint64(v.roll(1 << 20)))
	if v.maybe("lost replies") {
		v.Inject(sim.Fault{Rate: 0.3, AfterWork: true, Match: func(req *http.Request) bool { return sim.IsWrite(req.Method, req.URL.Path) }})
	}
	return failing
}

// holding returns what exists, is not among the IDs and has that content.
func (v savedVolumes) holding(content string, except []string) []string {
	return slices.DeleteFunc(sim.Without(v.IDs(), except), func(id string) bool { return v.Content(id) != content })
}

func (v savedVolumes) gone() []string { return slices.DeleteFunc(slices.Clone(v.ids), v.Has) }

func (v savedVolumes) checkCopies() {
	for _, id := range v.gone() {
		if len(v.holding(v.Content(id), v.before)) == 0 {
			v.Fatalf("%s has gone without a whole copy", id)
		}
	}
}

// checkRestore undoes every delete, the newest first.
func (v savedVolumes) checkRestore() {
	contents, afterDelete := map[string]string{}, v.IDs()
	for _, id := range v.gone() {
		contents[id] = v.Content(id)
	}
	runs, err := v.process().Runs()
	v.must(err)
	for _, past := range runs {
		if len(contents) > 0 {
			v.execute(v.Context(), command{words: []string{"restore", past.ID, "--only=verdict=data", "--yes"}})
		}
	}
	for id, content := range contents {
		if back := v.holding(content, afterDelete); len(back) != 1 {
			v.Fatalf("%s has come back as %v", id, back)
		}
	}
}
