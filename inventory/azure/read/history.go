package read

import (
	"slices"
	"sync"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// history remembers the last observation of each resource from each source, so that lists which lag do not bring back
// what has gone. An absence speaks of one incarnation, and ends with any sign of a successor. The zero value is ready.
type history struct {
	mu   sync.Mutex
	byID map[inventory.ID][]sighting // in the order in which they were noted
	// remade is when a resource was first seen again after an absence.
	remade map[inventory.ID]time.Time
}

// sighting is an observation of one incarnation.
type sighting struct {
	model.Observation
	incarnation string
}

func isAbsence(o sighting) bool { return o.Absent }

// replace drops a resource's observations that are outdated, and adds the newer ones. The caller holds mu.
func (h *history) replace(id inventory.ID, outdated func(sighting) bool, newer ...sighting) {
	if h.byID == nil {
		h.byID, h.remade = map[inventory.ID][]sighting{}, map[inventory.ID]time.Time{}
	}
	h.byID[id] = append(slices.DeleteFunc(h.byID[id], outdated), newer...)
}

// last returns the latest observation of a resource that matches. The caller holds mu.
func (h *history) last(id inventory.ID, matches func(sighting) bool) (_ sighting, found bool) {
	for _, o := range slices.Backward(h.byID[id]) {
		if matches(o) {
			return o, true
		}
	}
	return sighting{}, false
}

// NoteGone takes note of an answer that nothing has this ID.
func (h *history) NoteGone(id inventory.ID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.replace(id, isAbsence, sighting{Observation: model.Observation{Source: model.FromGet, At: time.Now(), Absent: true}})
}

// note takes note of a resource, and of the children in its body, in the answer to a request that was sent at that time.
func (h *history) note(r *model.Resource, sent time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, shown := range r.WithInline() {
		if gone, wasGone := h.last(shown.ID, isAbsence); wasGone && h.succeeds(shown, sent, gone.At) {
			h.replace(shown.ID, isAbsence)
			h.remade[shown.ID] = sent
		}
		if now := (sighting{model.Observation{Source: shown.Seen.Source, At: sent}, shown.Incarnation}); !shown.Unconfirmed() {
			h.replace(shown.ID, func(o sighting) bool { return !o.Absent && o.Source == now.Source }, now)
		}
	}
}

// succeeds reports whether an answer shows a successor to what had its ID and was gone at that time.
func (h *history) succeeds(r *model.Resource, sent, gone time.Time) bool {
	if r.Unconfirmed() {
		return r.Created.After(gone) // which is all that /resources can tell
	}
	before, _ := h.last(r.ID, func(o sighting) bool { return !o.Absent })
	current := r.Seen.Source == model.FromGet || r.Is(model.Group)
	return r.Incarnation != before.incarnation || current && !sent.Before(gone)
}

// GoneSince reports whether id was seen absent at or after t, and nothing has shown a successor to it or to its group.
func (h *history) GoneSince(id inventory.ID, t time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	gone, wasGone := h.last(id, isAbsence)
	return wasGone && !gone.At.Before(t) && gone.At.After(h.remade[arm.GroupOf(id)])
}

// KnownGone is GoneSince for any time.
func (h *history) KnownGone(id inventory.ID) bool { return h.GoneSince(id, time.Time{}) }

// OnceListed reports whether a resource is of a kind that a group is asked for, and its provider's own list has shown it.
func (h *history) OnceListed(id inventory.ID) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, listed := h.last(id, func(o sighting) bool { return o.Source == model.FromList || o.Source == model.FromLaggingList })
	return listed && model.KindOf(id).ListedInGroups()
}

// hasShown reports whether a source's last word on a resource was this very incarnation.
func (h *history) hasShown(from model.Source, r *inventory.Resource) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	o, shown := h.last(r.ID, func(o sighting) bool { return !o.Absent && o.Source == from })
	return shown && o.incarnation == r.Incarnation
}

// noteShown also ends what is known of a deleted group once another has its name.
func (c *Reader) noteShown(r *model.Resource) {
	if r.Is(model.Group) && !r.Deleting {
		c.deletedGroups.Delete(r.ID)
	}
	c.note(r, r.Seen.At)
}
