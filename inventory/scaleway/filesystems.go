package scaleway

import (
	"time"

	file "github.com/scaleway/scaleway-sdk-go/api/file/v1alpha1"

	"unmoor/inventory"
)

// fileSystem is a volume of File Storage, which any number of a region's servers can mount.
var fileSystem = &kind{
	Kind:   inventory.Kind{Name: "file-system", Label: "file system", Role: inventory.RoleData, Typical: time.Second, Billed: true},
	places: placeNames(new(file.API).Regions()), console: "file-storage", holder: server, optional: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.file.ListFileSystems(&file.ListFileSystemsRequest{
			Region: c.region, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: file.ListFileSystemsRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.Filesystems, r.TotalCount, readFileSystem), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.file.GetFileSystem(&file.GetFileSystemRequest{Region: c.region, FilesystemID: c.id}, c.ctx)
		return readOne(r, readFileSystem), err
	},
	remove: func(c call, _ []*resource) error {
		return c.file.DeleteFileSystem(&file.DeleteFileSystemRequest{Region: c.region, FilesystemID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.file.UpdateFileSystem(&file.UpdateFileSystemRequest{Region: c.region, FilesystemID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

// readFileSystem has it busy while it is mounted: it counts its servers, and only they name it.
func readFileSystem(f *file.FileSystem) *resource {
	o := sized(newResource(f, f.ID, f.Name, f.ProjectID, f.Tags, f.CreatedAt), f.Size, "")
	o.pvName = persistentVolume.FindString(f.Name)
	o.chargeBySize(fileSystemRate)
	setStatus(o, f.Status, file.FileSystemStatusCreating, file.FileSystemStatusUpdating, file.FileSystemStatusSnapshotting)
	if f.NumberOfAttachments > 0 {
		o.MarkBusy("it is still attached to a server")
	}
	return o
}

// fileStorageTag on a managed cluster turns on the CSI driver for File Storage.
const fileStorageTag = "scw-filestorage-csi"

// usesFileStorage reports whether a cluster is seen to have file systems, so that it cannot be judged without their listing.
func (j *judgement) usesFileStorage() bool {
	for _, o := range j.byOwner[j.owner] {
		if len(o.mounts) > 0 || o.kind == managedCluster && o.hasTag(fileStorageTag) {
			return true
		}
	}
	for _, m := range j.memory {
		if m.Resource.Kind.Name == fileSystem.Name && m.Resource.Verdict.Deletable() && !m.Gone {
			return true
		}
	}
	return false
}
