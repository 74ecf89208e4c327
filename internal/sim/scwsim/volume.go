package scwsim

import (
	"cmp"
	"time"
)

// VolumeType says which API holds a volume, and what terminate does to it.
type VolumeType string

// SBS volumes are in the Block API and outlive terminate. The others are in the Instance API, and do not.
const (
	SBS      VolumeType = "sbs_volume"
	LocalSSD VolumeType = "l_ssd"
	BlockSSD VolumeType = "b_ssd"
	Scratch  VolumeType = "scratch"
)

const gigabyte int64 = 1e9

type volume struct {
	meta
	volumeType  VolumeType
	size        int64
	server      *server // the last one that it was attached to
	referenceID string
	extraHold   time.Duration
	spared      bool // by terminate
	iops        int  // zero for 5000
	// content is empty until something is written, and filled is when a snapshot's has arrived.
	content string
	filled  time.Time
	// copyTime, if set, is how long its snapshots take, and failsCopy fails the next of them.
	copyTime  time.Duration
	failsCopy bool
}

// VolumeOptions describes a volume. The zero value is a detached SBS volume of 20 GB.
type VolumeOptions struct {
	Place
	Name   string
	Tags   []string
	Type   VolumeType
	SizeGB int64
	Server string // the ID of the server that it is attached to
}

// AddVolume adds a volume that belongs to no cluster and returns its ID.
func (c *Cloud) AddVolume(opts VolumeOptions) string {
	c.lock()
	defer c.mu.Unlock()
	return c.addVolume(opts).id
}

func (c *Cloud) addVolume(opts VolumeOptions) *volume {
	volumeType, k := cmp.Or(opts.Type, SBS), instanceVolumeKind
	if volumeType == SBS {
		k = blockVolumeKind
	}
	v := store(c, &volume{
		meta:       c.newMeta(k, opts.Place, cmp.Or(opts.Name, "vol-quiet-otter"), opts.Tags...),
		volumeType: volumeType, size: cmp.Or(opts.SizeGB, 20) * gigabyte, referenceID: c.newID(),
	})
	if opts.Server != "" {
		mustFind[*server](c, opts.Server).attach(v)
	}
	return v
}

// releaseDelay is how long the volume stays in use after its server is gone.
func (v *volume) releaseDelay(c *Cloud) time.Duration {
	if v.volumeType != SBS {
		return 0
	}
	return c.takes.volumeRelease + v.extraHold
}

func (v *volume) inUse(c *Cloud) bool {
	return v.server != nil && (v.server.exists() || c.now.Sub(v.server.goneAt) < v.releaseDelay(c))
}

func (v *volume) status(c *Cloud) string {
	if c.now.Before(v.filled) {
		return "creating"
	}
	if v.inUse(c) {
		return "in_use"
	}
	return "available"
}

func (v *volume) delete(c *Cloud, _ query) reply {
	if v.inUse(c) {
		return stillInUse(&v.meta, "a server is attached to this volume")
	}
	return c.deleteNow(v)
}

func (v *volume) matches(c *Cloud, q query) bool {
	if v.volumeType != SBS {
		return q.allows("volume_type", string(v.volumeType))
	}
	user := ""
	if v.inUse(c) {
		user = v.server.id
	}
	return q.allows("product_resource_id", user) && q.allows("volume_ids", v.id)
}

func (v *volume) render(c *Cloud) object {
	if v.volumeType == SBS {
		return v.renderBlock(c)
	}
	o := v.fields().with(object{"volume_type": v.volumeType, "size": v.size, "state": "available", "export_uri": nil, "server": nil})
	if v.inUse(c) {
		o["server"] = v.server.summary()
	}
	return o
}

func (v *volume) renderBlock(c *Cloud) object {
	o := v.fieldsWithout("organization_id").with(object{
		"type": "sbs_5k", "size": v.size, "status": v.status(c), "specs": object{"perf_iops": cmp.Or(v.iops, 5000), "class": "sbs"},
		"references": []object{}, "parent_snapshot_id": nil, "last_detached_at": nil,
	})
	switch {
	case v.inUse(c):
		status := "attached"
		if !v.server.exists() {
			status = "detaching"
		}
		o["references"] = []object{{
			"id": v.referenceID, "product_resource_type": "instance_server", "product_resource_id": v.server.id,
			"type": "exclusive", "status": status, "created_at": timestamp(v.Created),
		}}
	case v.server != nil:
		o["last_detached_at"] = timestamp(v.server.goneAt.Add(v.releaseDelay(c)))
	}
	return o
}
