package acceptance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"time"

	block "github.com/scaleway/scaleway-sdk-go/api/block/v1"
	"github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/api/k8s/v1"
	"github.com/scaleway/scaleway-sdk-go/api/lb/v1"
	"github.com/scaleway/scaleway-sdk-go/scw"
)

const unusedID = "00000000-0000-4000-8000-000000000000"

// assumptions are what unmoor relies on, though no recording shows it.
func (a *scalewayAccount) assumptions() []check {
	return []check{
		{"an update of a server's tags changes nothing else", a.checkServerUpdate},
		{"an update of a volume's tags changes nothing else", a.checkVolumeUpdate},
		{"a new snapshot is in its zone's list at once", a.checkSnapshotIsListed},
		{"a volume on a server cannot be deleted", a.checkVolumeInUse},
		{"a root volume outlives its server, and says when it was detached", a.checkDetachedRoot},
		{"a deleted address answers a typed 404", a.checkDeletedAddress},
		{"an absent Kapsule cluster answers a typed 404", func(ctx context.Context) error {
			_, err := a.clusters.GetCluster(&k8s.GetClusterRequest{ClusterID: unusedID}, scw.WithContext(ctx))
			return wantNotFound(err)
		}},
		{"Milan either has load balancers, or answers 501 to a list and to a read", a.checkMissingProduct},
	}
}

func (a *scalewayAccount) checkServerUpdate(ctx context.Context) error {
	server, err := a.find(ctx, "lookalike's server")
	if err != nil {
		return err
	}
	before, err := a.instances.GetServer(&instance.GetServerRequest{ServerID: server.id}, scw.WithContext(ctx))
	if err != nil {
		return err
	}
	after, err := a.instances.UpdateServer(&instance.UpdateServerRequest{ServerID: server.id, Tags: withNewTag(before.Server.Tags)}, scw.WithContext(ctx))
	if err != nil {
		return err
	}
	return wantOnlyTagsChanged(before.Server, after.Server)
}

func (a *scalewayAccount) checkVolumeUpdate(ctx context.Context) error {
	volume, err := a.find(ctx, "lookalike's etcd volume")
	if err != nil {
		return err
	}
	before, err := a.blocks.GetVolume(&block.GetVolumeRequest{VolumeID: volume.id}, scw.WithContext(ctx))
	if err != nil {
		return err
	}
	after, err := a.blocks.UpdateVolume(&block.UpdateVolumeRequest{VolumeID: volume.id, Tags: withNewTag(before.Tags)}, scw.WithContext(ctx))
	if err != nil {
		return err
	}
	return wantOnlyTagsChanged(before, after)
}

func withNewTag(tags []string) *[]string { return new(append(slices.Clone(tags), newTag)) }

// wantOnlyTagsChanged compares two bodies of one resource, field by field. Any update moves its date, and may show in its status.
func wantOnlyTagsChanged(before, after any) error {
	var fields [2]map[string]any
	for i, body := range []any{before, after} {
		encoded, err := json.Marshal(body)
		if err = cmp.Or(err, json.Unmarshal(encoded, &fields[i])); err != nil {
			return err
		}
	}
	maps.DeleteFunc(fields[0], func(name string, was any) bool { return reflect.DeepEqual(was, fields[1][name]) })
	changed := without(slices.Sorted(maps.Keys(fields[0])), []string{"modification_date", "updated_at", "status"})
	return compare(changed, []string{"tags"}, "changed", "unchanged")
}

func (a *scalewayAccount) checkSnapshotIsListed(ctx context.Context) error {
	volume, err := a.find(ctx, "stranger")
	if err != nil {
		return err
	}
	made, err := a.blocks.CreateSnapshot(&block.CreateSnapshotRequest{VolumeID: volume.id, Name: "listed." + a.cluster, ProjectID: a.project}, scw.WithContext(ctx))
	if err != nil {
		return err
	}
	listed, err := a.blocks.ListSnapshots(&block.ListSnapshotsRequest{ProjectID: &a.project}, scw.WithContext(ctx), scw.WithAllPages())
	if err == nil && !slices.ContainsFunc(listed.Snapshots, func(s *block.Snapshot) bool { return s.ID == made.ID }) {
		return finding("the list lacks it")
	}
	return err
}

// checkMissingProduct asks in a zone for which neither the SDK nor the documentation has load balancers.
func (a *scalewayAccount) checkMissingProduct(ctx context.Context) error {
	const zone = scw.Zone("it-mil-1")
	is501 := func(err error) bool {
		refusal, ok := errors.AsType[*scw.ResponseError](err)
		return ok && refusal.StatusCode == http.StatusNotImplemented
	}
	if _, err := a.balancers.ListLBs(&lb.ZonedAPIListLBsRequest{Zone: zone, ProjectID: &a.project}, scw.WithContext(ctx)); !is501(err) {
		return err
	}
	if _, err := a.balancers.GetLB(&lb.ZonedAPIGetLBRequest{Zone: zone, LBID: unusedID}, scw.WithContext(ctx)); !is501(err) {
		return findingf("a list answers 501, but a read %s", publishable(err))
	}
	return nil
}

func wantNotFound(err error) error {
	if _, typed := errors.AsType[*scw.ResourceNotFoundError](err); typed {
		return nil
	}
	return cmp.Or(err, error(finding("Scaleway still has it")))
}

func (a *scalewayAccount) checkVolumeInUse(ctx context.Context) error {
	root, err := a.find(ctx, "lookalike's root volume")
	if err != nil {
		return err
	}
	err = root.delete()
	if refusal, ok := errors.AsType[*scw.PreconditionFailedError](err); ok && refusal.Precondition == "resource_still_in_use" {
		return nil
	}
	return cmp.Or(err, error(finding("Scaleway deleted it")))
}

func (a *scalewayAccount) checkDetachedRoot(ctx context.Context) error {
	root, err := a.find(ctx, "lookalike's root volume")
	if err != nil {
		return err
	}
	if _, err := a.delete(ctx, "lookalike's server"); err != nil {
		return err
	}
	return eventually(ctx, 2*time.Minute, func() error {
		volume, err := a.blocks.GetVolume(&block.GetVolumeRequest{VolumeID: root.id}, scw.WithContext(ctx))
		if err == nil && volume.LastDetachedAt == nil {
			return finding("it has no last_detached_at")
		}
		return err
	})
}

func (a *scalewayAccount) checkDeletedAddress(ctx context.Context) error {
	id, err := a.delete(ctx, "lookalike's address")
	if err != nil {
		return err
	}
	_, err = a.instances.GetIP(&instance.GetIPRequest{IP: id}, scw.WithContext(ctx))
	return wantNotFound(err)
}
