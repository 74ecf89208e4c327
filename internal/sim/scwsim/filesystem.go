package scwsim

import "slices"

// fileSystem is a volume of File Storage. It counts its attachments, and only its servers name it.
type fileSystem struct {
	meta
	servers []*server
}

// AddFileSystem adds a file system of 100 GB that belongs to no cluster, attaches it to servers, and returns its ID.
func (c *Cloud) AddFileSystem(at Place, name string, serverIDs ...string) string {
	c.lock()
	id := store(c, &fileSystem{meta: c.newMeta(fileSystemKind, at, name)}).id
	c.mu.Unlock()
	for _, server := range serverIDs {
		c.Mount(id, server)
	}
	return id
}

// Mount attaches a file system to one more server.
func (c *Cloud) Mount(fileSystemID, serverID string) bool {
	return change(c, fileSystemID, func(f *fileSystem) {
		s := mustFind[*server](c, serverID)
		f.servers, s.fileSystems = append(f.servers, s), append(s.fileSystems, f)
	})
}

// AddCSIFileSystem adds an untagged file system named after its PersistentVolume, on every node, as Data, and returns its ID.
// No source says that Kapsule prefixes such a name, so a detached one is Unproven under every installer.
func (c *Cloud) AddCSIFileSystem(k *Cluster, detached bool) string {
	c.lock()
	name, nodes := "pvc-"+c.newID(), serverIDs(k.workers())
	if cluster, ok := find[*kapsule](c, k.KapsuleID); ok && !slices.Contains(cluster.tags, fileStorageTag) {
		cluster.tags = append(cluster.tags, fileStorageTag)
	}
	c.mu.Unlock()
	if detached {
		nodes = nil
	}
	id := c.AddFileSystem(k.Place, name, nodes...)
	if k.madeData(id); detached {
		k.unproven(id)
	}
	return id
}

const fileStorageTag = "scw-filestorage-csi"

// attachments outlast their servers for a moment, as a Block volume's do.
func (f *fileSystem) attachments(c *Cloud) (count int) {
	for _, s := range f.servers {
		if s.exists() || c.now.Sub(s.goneAt) < c.takes.volumeRelease {
			count++
		}
	}
	return count
}

// delete is accepted whatever is attached. No recording shows a refusal, so none can be counted on.
func (f *fileSystem) delete(c *Cloud, _ query) reply { return c.deleteNow(f) }

func (f *fileSystem) render(c *Cloud) object {
	return f.fields().with(object{"size": 100 * gigabyte, "status": "available", "number_of_attachments": f.attachments(c)})
}
