package property

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"unmoor/internal/lists"
)

func TestWhatWasKeptStaysUntilItIsNamed(t *testing.T) { check(t, keepsAndCommands) }

// keepsAndCommands runs some commands on two clusters. Then every saved plan and a sweep try to take what is left.
func keepsAndCommands(d *dice, generate generator) {
	h := newHistory(generate(d))
	first, second := h.anyBlueprint("dev"), h.anyBlueprint("qa")
	if d.seldom("namesakes") {
		first.installer, first.site = "kops", 1
		second = first
		second.site = 2
	}
	h.build(first)
	h.build(second)
	for range 2 + d.roll(3) {
		h.now++
		steps := []func(){h.sweepSome, h.deleteSome, h.sweepSome, h.deleteSome, h.sweepSome, h.deleteInScreens, h.deleteWhatWasKept, h.rebuildOne, h.carryOutOne}
		steps[d.roll(len(steps))]()
	}
	h.now++
	for len(h.saved) > 0 {
		h.carryOutOne()
	}
	h.take(request{words: sweeping("24h", h.installers()...), seen: h.clusters, takes: h.sweepable(24*time.Hour, h.installers()), mode: "--yes"})
}

func (h *history) sweepSome() {
	olderThan, installers := either(h.dice, "--older-than", 24*time.Hour, 24*time.Hour, 720*time.Hour), h.installers()
	if h.seldom("no --installer") {
		installers = nil
	}
	h.take(h.withKeep(request{
		words: sweeping(olderThan.String(), installers...), seen: h.clusters, takes: h.sweepable(olderThan, installers),
		mode: either(h.dice, "mode", "--yes", "--out", "--out", "--dry-run"),
	}))
}

func (h *history) deleteSome() {
	named := slices.Clone(h.clusters)
	if h.hasNamesakes() || h.maybe("one name") {
		named = []*cluster{h.anyCluster()}
	}
	h.take(h.withKeep(h.naming(either(h.dice, "mode", "--yes", "--out", "--out", "--dry-run", declined), named...)))
}

// deleteWhatWasKept names a kept resource to --only.
func (h *history) deleteWhatWasKept() {
	c := h.anyCluster()
	if id := h.pick(func(id string) bool { return h.keptResources[id] && slices.Contains(c.Made, id) }); id != "" {
		delete(h.keptResources, id)
		r := h.naming("--yes", c)
		r.words, h.partial, h.inDoubt[c] = append(r.words, "--only", id), true, true
		h.take(r)
		h.partial = false
	}
}

func (h *history) naming(mode string, named ...*cluster) request {
	r := request{words: deleting(named...), seen: named, takes: named, named: true, mode: mode}
	if h.hasNamesakes() {
		r.words = append(r.words, "--group", named[0].group)
	}
	return r
}

// deleteInScreens deletes a cluster in a process that outlives all the commands.
func (h *history) deleteInScreens() {
	c := h.anyCluster()
	if h.hasNamesakes() || !h.isWhole(c) {
		return
	}
	h.Logf("the screens delete %s", c.Name)
	h.allowOnly(c)
	h.deleteWith(h.screens, everything, c)
	h.settle(request{named: true}, c)
}

func (h *history) rebuildOne() {
	old := h.anyCluster()
	for _, id := range old.Made {
		delete(h.keptResources, id)
	}
	h.rebuild(old, old.blueprint)
	time.Sleep(either(h.dice, "pause", 48*time.Hour, 48*time.Hour, time.Hour))
}

func (h *history) carryOutOne() {
	if len(h.saved) == 0 {
		return
	}
	i := h.roll(len(h.saved))
	p := h.saved[i]
	h.saved = slices.Delete(h.saved, i, i+1)
	r := request{words: []string{"delete", "--plan", p.path}, named: p.named, mode: "--yes", reviewed: true}
	for _, installer := range h.installers() {
		r.words = append(r.words, "--installer", installer)
	}
	for _, c := range h.clusters {
		if slices.Contains(p.takes, c) && h.keptAt[c] < p.at {
			r.takes = append(r.takes, c)
		}
	}
	h.take(r)
}

// withKeep mostly adds a --keep for one of the clusters that the command sees, or for something of it.
func (h *history) withKeep(r request) request {
	c := r.seen[h.roll(len(r.seen))]
	if !h.isWhole(c) {
		return r
	}
	selector, covers := c.Name, func(other *cluster) bool { return other.Name == c.Name }
	switch how := either(h.dice, "--keep", "nothing", "its name", "a pattern", "a tag", "a resource"); {
	case how == "nothing":
		return r
	case how == "a pattern":
		selector = c.Name[:len(c.Name)-1] + "*"
	case how == "a tag" && len(c.places) > 0:
		place, value := c.places[h.roll(len(c.places))], fmt.Sprint(h.now)
		h.Tag(place, "ticket"+value, value)
		selector, covers = "tag=ticket"+value+"="+value, func(other *cluster) bool { return slices.Contains(other.places, place) }
	case how == "a resource":
		r.keptResource = h.pick(func(id string) bool {
			return slices.Contains(c.Made, id) && !slices.Contains(c.Unproven, id) && wholeOf(id) == ""
		})
		selector, covers = r.keptResource, func(*cluster) bool { return false }
		if standsForCluster := slices.Contains(c.places, selector) || selector == c.nodeGroup; standsForCluster {
			r.keptResource, covers = "", func(other *cluster) bool { return other == c }
		}
	}
	r.words = append(r.words, "--keep", selector)
	r.keeps = lists.Filter(r.seen, covers)
	return r
}

func (h *history) nextPlanFile() string {
	return filepath.Join(h.dir, fmt.Sprint("plan", h.now, ".json"))
}
