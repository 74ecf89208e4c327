package acceptance

import (
	"context"
	"crypto/ed25519"
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"strings"

	block "github.com/scaleway/scaleway-sdk-go/api/block/v1"
	iam "github.com/scaleway/scaleway-sdk-go/api/iam/v1alpha1"
	"github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/api/lb/v1"
	"github.com/scaleway/scaleway-sdk-go/scw"
)

func kopsTag(key, value string) string { return "noprefix=kops.k8s.io/" + key + "=" + value }

// create makes a kOps cluster whose one server is never started, the same without a load balancer
// under a longer name, and a stranger's volume.
func (a *scalewayAccount) create(ctx context.Context) error {
	for _, cluster := range []string{a.cluster, lookalikeOf(a.cluster)} {
		if err := a.createCluster(ctx, cluster); err != nil {
			return err
		}
	}
	if err := a.createVolume(ctx, "stranger."+a.cluster, nil); err != nil {
		return err
	}
	balancer, err := a.balancers.CreateLB(&lb.ZonedAPICreateLBRequest{
		Name: "api." + a.cluster, Type: "LB-S", ProjectID: &a.project, AssignFlexibleIP: new(true),
		Tags: []string{kopsTag("cluster", a.cluster), kopsTag("role", "ControlPlane")},
	}, scw.WithContext(ctx))
	if err == nil {
		_, err = a.balancers.WaitForLb(&lb.ZonedAPIWaitForLBRequest{LBID: balancer.ID, Zone: balancer.Zone}, scw.WithContext(ctx))
	}
	return err
}

func (a *scalewayAccount) createCluster(ctx context.Context, cluster string) error {
	ownership := kopsTag("cluster", cluster)
	tags := []string{ownership, kopsTag("instance-group", "control-plane"), kopsTag("role", "ControlPlane")}
	address, err := a.instances.CreateIP(&instance.CreateIPRequest{Project: &a.project, Type: instance.IPTypeRoutedIPv4, Tags: []string{ownership}}, scw.WithContext(ctx))
	if err != nil {
		return err
	}
	if _, err := a.instances.CreateServer(&instance.CreateServerRequest{
		Name: "control-plane-0", Project: &a.project, Tags: tags, CommercialType: "PLAY2-PICO", Image: new("ubuntu_noble"),
		PublicIPs: &[]string{address.IP.ID}, DynamicIPRequired: new(false),
		Volumes: map[string]*instance.VolumeServerTemplate{"0": {Boot: new(true), VolumeType: instance.VolumeVolumeTypeSbsVolume}},
	}, scw.WithContext(ctx)); err != nil {
		return err
	}
	if err := a.createVolume(ctx, "etcd-1.etcd-main."+cluster, append(tags, kopsTag("etcd", "main"))); err != nil {
		return err
	}
	return a.createKey(ctx, cluster)
}

func (a *scalewayAccount) createVolume(ctx context.Context, name string, tags []string) error {
	_, err := a.blocks.CreateVolume(&block.CreateVolumeRequest{
		Name: name, ProjectID: a.project, Tags: tags, PerfIops: new(uint32(5000)), FromEmpty: &block.CreateVolumeRequestFromEmpty{Size: 5 * scw.GB},
	}, scw.WithContext(ctx))
	return err
}

// persistentVolume is named as the CSI driver would, and so is an orphan.
func (a *scalewayAccount) persistentVolume() string {
	return a.cluster + "_pvc-" + unusedID
}

func (a *scalewayAccount) createPersistentVolume(ctx context.Context) error {
	if err := a.createVolume(ctx, a.persistentVolume(), nil); err != nil {
		return err
	}
	created, err := a.find(ctx, "persistent volume")
	if err == nil {
		_, err = a.blocks.WaitForVolume(&block.WaitForVolumeRequest{VolumeID: created.id}, scw.WithContext(ctx))
	}
	return err
}

// createKey registers a key whose private half is thrown away. kOps names it by its MD5 fingerprint.
func (a *scalewayAccount) createKey(ctx context.Context, cluster string) error {
	public, _, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	wire := append([]byte("\x00\x00\x00\x0bssh-ed25519\x00\x00\x00\x20"), public...)
	_, err = a.keys.CreateSSHKey(&iam.CreateSSHKeyRequest{
		Name:      "kubernetes." + cluster + "-" + strings.ReplaceAll(fmt.Sprintf("% x", md5.Sum(wire)), " ", ":"),
		PublicKey: "ssh-ed25519 " + base64.StdEncoding.EncodeToString(wire), ProjectID: a.project,
	}, scw.WithContext(ctx))
	return err
}
