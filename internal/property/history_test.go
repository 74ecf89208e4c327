package property

import (
	"maps"
	"slices"
	"time"

	"unmoor/deleter"
	"unmoor/internal/lists"
)

// history is a model of what a user has said to keep, over a sequence of commands.
//
// A --keep is remembered unless its command is a dry run or is declined. A kept cluster goes only by a `delete` that names
// it afterwards, and a kept resource only by an --only. A cluster that is built again is another cluster.
type history struct {
	*account
	screens *deleter.Engine
	// now counts the commands, from one. keptAt says which of them last kept a cluster.
	now           int
	keptAt        map[*cluster]int
	keptResources map[string]bool
	// inDoubt are the clusters that a command may take and need not, since they were kept once or a part of them was.
	inDoubt map[*cluster]bool
	saved   []savedPlan
}

// request is a command, and what the user means by it.
type request struct {
	words []string
	// mode is --yes, --out, --dry-run or declined.
	mode string
	// seen are the clusters that its --keep can cover, and takes those that it asks to delete.
	seen, takes []*cluster
	// named says that it names its clusters, and reviewed that it carries a saved plan out.
	named, reviewed bool
	keeps           []*cluster
	keptResource    string
}

const declined = "declined at the prompt"

type savedPlan struct {
	request
	path string
	at   int
}

func newHistory(a *account) *history {
	return &history{account: a, screens: a.process(), keptAt: map[*cluster]int{}, keptResources: map[string]bool{}, inDoubt: map[*cluster]bool{}}
}

// sweepable returns the clusters that a sweep may take.
func (h *history) sweepable(olderThan time.Duration, installers []string) []*cluster {
	return lists.Filter(h.clusters, func(c *cluster) bool {
		return c.admittedBy(installers) && time.Since(c.born) >= olderThan && h.keptAt[c] == 0
	})
}

// take runs a command, checks that it has deleted just what the model allows, and updates the model.
func (h *history) take(r request) {
	r.takes = slices.DeleteFunc(slices.Clone(r.takes), func(c *cluster) bool { return slices.Contains(r.keeps, c) })
	c := command{words: append(r.words, r.mode), flags: everything}
	h.allowOnly()
	switch r.mode {
	case "--yes":
		h.allowOnly(r.takes...)
		h.restrict(never, "this command keeps it", r.keptResource)
	case "--out":
		c.words = append(c.words, h.nextPlanFile())
	case declined:
		c.words, c.answer = r.words, func() string { return "no" }
	}
	mustWork := !r.reviewed && !slices.ContainsFunc(r.seen, func(c *cluster) bool { return !h.isWhole(c) })
	ambiguous := h.hasNamesakes() && !r.named && len(h.left(h.clusters[0])) > 0 && len(h.left(h.clusters[1])) > 0
	exit := h.unmoor(c).exit
	switch {
	case exit == exitFailed && !r.reviewed || exit == exitUsage && mustWork:
		h.Fatalf("the command exits %d on a healthy cloud", exit)
	case exit == exitUsage || exit == exitDeclined || r.mode == "--dry-run":
		return
	}

	h.remember(r)
	if r.mode == "--out" && len(r.takes) > 0 {
		h.saved = append(h.saved, savedPlan{r, h.nextPlanFile(), h.now})
	} else if r.mode == "--yes" && !ambiguous {
		h.settle(r, r.takes...)
	}
}

func (h *history) remember(r request) {
	for _, c := range r.keeps {
		h.keptAt[c] = h.now
	}
	for _, c := range h.clusters {
		if slices.Contains(c.Made, r.keptResource) {
			h.keptResources[r.keptResource], h.inDoubt[c] = true, true
		}
	}
}

// settle requires that the clusters which a command has taken are gone.
func (h *history) settle(r request, taken ...*cluster) {
	for _, c := range taken {
		// A saved plan has only what could go when it was made.
		if !h.inDoubt[c] && !r.reviewed {
			h.checkGone(c, "nothing keeps it")
		}
		if r.named {
			h.keptAt[c], h.inDoubt[c] = 0, true
		}
	}
}

// allowOnly lets these clusters go, but for their kept resources.
func (h *history) allowOnly(allowed ...*cluster) {
	for _, c := range h.clusters {
		h.release(c)
		if h.keptAt[c] > 0 && !slices.Contains(allowed, c) {
			h.restrict(never, "its cluster was kept", c.Made...)
		} else if !slices.Contains(allowed, c) {
			h.restrict(never, "the command does not take its cluster", c.Made...)
		}
	}
	h.restrict(never, "it was kept", slices.Collect(maps.Keys(h.keptResources))...)
}

func (h *history) anyCluster() *cluster { return h.clusters[h.roll(len(h.clusters))] }

func (h *history) hasNamesakes() bool { return h.clusters[0].Name == h.clusters[1].Name }
