package acceptance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	block "github.com/scaleway/scaleway-sdk-go/api/block/v1"
	iam "github.com/scaleway/scaleway-sdk-go/api/iam/v1alpha1"
	"github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/api/lb/v1"
	"github.com/scaleway/scaleway-sdk-go/scw"
)

// scalewayResource is one of the trial's, with the request that deletes it.
type scalewayResource struct {
	label, id string
	delete    func() error
}

// label returns "" unless the resource's name or tags hold the trial's random name.
func (a *scalewayAccount) label(noun, name string, tags []string) string {
	words := name + " " + strings.Join(tags, " ") + " "
	switch {
	case name == "stranger."+a.cluster:
		return "stranger"
	case name == a.persistentVolume():
		return "persistent volume"
	case strings.Contains(words, lookalikeOf(a.cluster)+" "), strings.Contains(words, lookalikeOf(a.cluster)+"-"):
		return "lookalike's " + noun
	case strings.Contains(words, a.cluster):
		return noun
	}
	return ""
}

// list finds the trial's resources afresh, so it knows of one whose creation's reply was lost.
// They come in an order in which they can be deleted. A listing that fails spares the others.
func (a *scalewayAccount) list(ctx context.Context) (found []scalewayResource, _ error) {
	within, all := scw.WithContext(ctx), scw.WithAllPages()
	add := func(label, id string, remove func() error) {
		if label != "" {
			found = append(found, scalewayResource{label, id, remove})
		}
	}
	servers, serversErr := a.instances.ListServers(&instance.ListServersRequest{Project: &a.project}, within, all)
	for _, s := range orZero(servers).Servers {
		if label := a.label("root volume", s.Name, s.Tags); label != "" && s.Volumes["0"] != nil {
			a.parts[s.Volumes["0"].ID] = label
		}
		add(a.label("server", s.Name, s.Tags), s.ID, func() error { return a.instances.DeleteServer(&instance.DeleteServerRequest{ServerID: s.ID}, within) })
	}
	balancers, balancersErr := a.balancers.ListLBs(&lb.ZonedAPIListLBsRequest{ProjectID: &a.project}, within, all)
	for _, b := range orZero(balancers).LBs {
		for _, ip := range b.IP {
			if label := a.label("load balancer's address", b.Name, b.Tags); label != "" {
				a.parts[ip.ID] = label
			}
		}
		add(a.label("load balancer", b.Name, b.Tags), b.ID, func() error { return a.balancers.DeleteLB(&lb.ZonedAPIDeleteLBRequest{LBID: b.ID}, within) })
	}
	fronts, frontsErr := a.balancers.ListIPs(&lb.ZonedAPIListIPsRequest{ProjectID: &a.project}, within, all)
	for _, ip := range orZero(fronts).IPs {
		add(a.parts[ip.ID], ip.ID, func() error { return a.balancers.ReleaseIP(&lb.ZonedAPIReleaseIPRequest{IPID: ip.ID}, within) })
	}
	addresses, addressesErr := a.instances.ListIPs(&instance.ListIPsRequest{Project: &a.project}, within, all)
	for _, ip := range orZero(addresses).IPs {
		add(a.label("address", "", ip.Tags), ip.ID, func() error { return a.instances.DeleteIP(&instance.DeleteIPRequest{IP: ip.ID}, within) })
	}
	volumes, volumesErr := a.blocks.ListVolumes(&block.ListVolumesRequest{ProjectID: &a.project}, within, all)
	for _, v := range orZero(volumes).Volumes {
		add(cmp.Or(a.parts[v.ID], a.label("etcd volume", v.Name, v.Tags)), v.ID, func() error { return a.blocks.DeleteVolume(&block.DeleteVolumeRequest{VolumeID: v.ID}, within) })
	}
	snapshots, snapshotsErr := a.blocks.ListSnapshots(&block.ListSnapshotsRequest{ProjectID: &a.project}, within, all)
	for _, s := range orZero(snapshots).Snapshots {
		add(a.label("snapshot", s.Name, nil), s.ID, func() error { return a.blocks.DeleteSnapshot(&block.DeleteSnapshotRequest{SnapshotID: s.ID}, within) })
	}
	keys, keysErr := a.keys.ListSSHKeys(&iam.ListSSHKeysRequest{ProjectID: &a.project}, within, all)
	for _, key := range orZero(keys).SSHKeys {
		add(a.label("SSH key", key.Name, nil), key.ID, func() error { return a.keys.DeleteSSHKey(&iam.DeleteSSHKeyRequest{SSHKeyID: key.ID}, within) })
	}
	return found, errors.Join(serversErr, balancersErr, frontsErr, addressesErr, volumesErr, snapshotsErr, keysErr)
}

func orZero[T any](reply *T) *T { return cmp.Or(reply, new(T)) }

func (a *scalewayAccount) find(ctx context.Context, label string) (scalewayResource, error) {
	found, err := a.list(ctx)
	if i := slices.IndexFunc(found, func(r scalewayResource) bool { return r.label == label }); i >= 0 {
		return found[i], nil
	}
	return scalewayResource{}, cmp.Or(err, findingf("the %s is gone", label))
}

func (a *scalewayAccount) delete(ctx context.Context, label string) (id string, _ error) {
	r, err := a.find(ctx, label)
	if err != nil {
		return "", err
	}
	return r.id, r.delete()
}

func (a *scalewayAccount) existing(ctx context.Context) (map[string]string, error) {
	found, err := a.list(ctx)
	ids := map[string]string{}
	for _, r := range found {
		ids[r.label] = r.id
	}
	return ids, err
}

// cleanUp succeeds only once a listing shows nothing, so it takes several calls.
func (a *scalewayAccount) cleanUp(ctx context.Context) error {
	found, err := a.list(ctx)
	for _, r := range found {
		err = errors.Join(err, findingf("the %s is left", r.label), r.delete())
	}
	return err
}
