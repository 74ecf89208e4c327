package choice_test

import (
	"slices"
	"strings"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/choice"
)

// cluster has one resource of each sort that a question can be about.
func cluster() *inventory.Snapshot {
	disk, share := &inventory.Kind{Name: "disk", Label: "disk", Backups: &inventory.BackupTraits{}}, &inventory.Kind{Name: "share", Label: "share"}
	var all []*inventory.Resource
	add := func(name string, kind *inventory.Kind, verdict inventory.Verdict, data bool) {
		r := &inventory.Resource{ID: inventory.ID(name), Name: name, Kind: kind}
		r.Verdict, r.Data = verdict, data
		all = append(all, r)
	}
	add("plain", disk, inventory.Owned, false)
	add("volume", disk, inventory.Owned, true)
	add("kept-volume", disk, inventory.Owned, true)
	add("share", share, inventory.Owned, true)
	add("likely", disk, inventory.Likely, false)
	add("likely-volume", disk, inventory.Likely, true)
	add("foreign-volume", disk, inventory.Foreign, true)
	s := inventory.NewSnapshot(inventory.Cluster{Name: "dev"}, all, nil)
	s.Kept = map[inventory.ID]bool{"kept-volume": true}
	return s
}

func TestAResourceGoesOnlyIfEveryQuestionAboutItAgrees(t *testing.T) {
	t.Parallel()
	volumes, otherData, unproven := choice.Questions[0], choice.Questions[1], choice.Questions[2]
	for _, c := range []struct {
		marked       string
		answers      choice.Answers
		going, saved string
	}{
		{"plain", nil, "plain", ""},
		{"plain", choice.Answers{volumes: choice.Snapshot}, "plain volume", "volume"},
		{"plain", choice.Answers{volumes: choice.Proceed}, "plain volume", ""},
		{"plain", choice.Answers{otherData: choice.Proceed}, "plain share", ""},
		{"plain", choice.Answers{unproven: choice.Proceed}, "likely plain", ""},
		{"plain", choice.Answers{volumes: choice.Snapshot, unproven: choice.Proceed}, "likely likely-volume plain volume", "likely-volume volume"},
		{"plain volume", choice.Answers{unproven: choice.Proceed}, "likely plain volume", "volume"},
		{"plain volume", nil, "plain volume", "volume"},
		{"plain volume", choice.Answers{volumes: choice.Proceed}, "plain volume", ""},
		{"plain volume", choice.Answers{volumes: choice.Keep}, "plain", ""},
		{"plain likely-volume", choice.Answers{volumes: choice.Snapshot}, "likely-volume plain", "likely-volume"},
		{"likely", choice.Answers{volumes: choice.Proceed, otherData: choice.Proceed}, "likely", ""},
	} {
		selection := plan.Selection{Delete: plan.Set{}}
		for name := range strings.FieldsSeq(c.marked) {
			selection.Delete[inventory.ID(name)] = true
		}
		plans, _, err := choice.Delete([]choice.Request{{Snapshot: cluster(), Selection: selection}}, c.answers)
		if err != nil {
			t.Fatal(err)
		}
		if going, saved := names(plans[0].Targets()), names(plans[0].BackedUp()); going != c.going || saved != c.saved {
			t.Errorf("marking %q takes %q and saves %q, want %q and %q", c.marked, going, saved, c.going, c.saved)
		}
	}
}

func names(resources []*inventory.Resource) string {
	return strings.Join(slices.Sorted(slices.Values(lists.Map(resources, func(r *inventory.Resource) string { return r.Name }))), " ")
}
