package scwsim

import (
	"cmp"
	"time"

	"unmoor/internal/sim"
)

var _ sim.Volumes = (*Cloud)(nil)

type snapshot struct {
	meta
	source  *volume
	content string
	// The copy ends at copied, or fails then if it is broken.
	copied time.Time
	broken bool
}

// AddSnapshot adds a snapshot that belongs to no cluster, in the API of its volume, and returns its ID.
func (c *Cloud) AddSnapshot(volumeID, name string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.addSnapshot(mustFind[*volume](c, volumeID), name).id
}

func (c *Cloud) addSnapshot(v *volume, name string) *snapshot {
	return store(c, &snapshot{meta: c.newMeta(v.snapshotKind(), v.Place, name), source: v, content: v.held()})
}

func (v *volume) snapshotKind() *kind {
	if v.volumeType == SBS {
		return blockSnapKind
	}
	return instanceSnapKind
}

func (v *volume) held() string { return cmp.Or(v.content, v.id) }

// Write implements sim.Volumes.
func (c *Cloud) Write(id string) (written bool) {
	change(c, id, func(v *volume) {
		if written = v.server != nil && v.server.exists(); written {
			v.content = c.newID()
		}
	})
	return written
}

// Content implements sim.Volumes.
func (c *Cloud) Content(id string) string {
	c.lock()
	defer c.mu.Unlock()
	switch r := c.byID[id].(type) {
	case *volume:
		return r.held()
	case *snapshot:
		if r.isWhole(c) {
			return r.content
		}
	}
	return ""
}

// CopySlowly implements sim.Volumes.
func (c *Cloud) CopySlowly(id string, takes time.Duration) {
	change(c, id, func(v *volume) { v.copyTime = takes })
}

// FailNextCopy implements sim.Volumes.
func (c *Cloud) FailNextCopy(id string) { change(c, id, func(v *volume) { v.failsCopy = true }) }

// isWhole is false if the volume went while it was copied. What Scaleway does then is not on record, so this is the worst.
func (s *snapshot) isWhole(c *Cloud) bool {
	return !s.broken && !c.now.Before(s.copied) && (s.source.exists() || !s.source.goneAt.Before(s.copied))
}

// createSnapshot makes another snapshot for each request: nothing in one says that it is a repeat.
func (c *Cloud) createSnapshot(r call, at Place, body creation) reply {
	v, ok := find[*volume](c, body.VolumeID)
	switch {
	case !ok || v.snapshotKind() != r.kind || v.locality != r.locality:
		return notFound(blockVolumeKind, body.VolumeID)
	case v.volumeType == Scratch:
		return invalidArgument("volume_id", "constraint", "cannot create a snapshot from a scratch volume")
	case v.inUse(c) && !v.server.exists():
		return transientState(&v.meta, "detaching")
	}
	takes := c.takes.blockSnapshot
	if r.kind == instanceSnapKind {
		takes = c.takes.instanceSnapshot
	}
	s := store(c, &snapshot{
		meta: c.newMeta(r.kind, at, body.Name, body.Tags...), source: v, content: v.held(), copied: c.now.Add(cmp.Or(v.copyTime, takes)), broken: v.failsCopy,
	})
	v.failsCopy = false
	return c.created(s)
}

// createFromSnapshot makes a volume in the snapshot's own API and zone.
func (c *Cloud) createFromSnapshot(r call, at Place, body creation) reply {
	id := cmp.Or(body.FromSnapshot.ID, body.BaseSnapshot)
	s, ok := find[*snapshot](c, id)
	switch {
	case !ok || s.kind.product != r.kind.product || s.locality != r.locality:
		return notFound(blockSnapKind, id)
	case !s.isWhole(c):
		return transientState(&s.meta, s.status(c))
	}
	v := c.addVolume(VolumeOptions{Place: at, Name: body.Name, Tags: body.Tags, Type: cmp.Or(body.VolumeType, s.source.volumeType), SizeGB: s.source.size / gigabyte})
	v.content, v.iops, v.filled = s.content, body.IOPS, c.now.Add(c.takes.blockSnapshot)
	return c.created(v)
}

func (s *snapshot) status(c *Cloud) string {
	switch copying := c.now.Before(s.copied); {
	case copying && s.kind == instanceSnapKind:
		return "snapshotting"
	case copying:
		return "creating"
	case !s.isWhole(c):
		return "error"
	}
	return "available"
}

func (s *snapshot) matches(_ *Cloud, q query) bool {
	return q.allows("volume_id", s.source.id) && q.allows("base_volume_id", s.source.id)
}

func (s *snapshot) render(c *Cloud) object {
	v := s.source
	if s.kind == instanceSnapKind {
		o := s.fields().with(object{"volume_type": v.volumeType, "size": v.size, "state": s.status(c), "base_volume": nil})
		if v.exists() {
			o["base_volume"] = v.summary()
		}
		return o
	}
	o := s.fieldsWithout("organization_id").with(object{
		"class": "sbs", "size": v.size, "status": s.status(c), "public": false, "references": []object{}, "parent_volume": nil,
	})
	if v.exists() {
		o["parent_volume"] = v.summary().with(object{"type": "sbs_5k", "status": v.status(c)})
	}
	return o
}
