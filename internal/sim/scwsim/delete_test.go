package scwsim_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/scaleway/scaleway-sdk-go/api/block/v1"
	domain "github.com/scaleway/scaleway-sdk-go/api/domain/v2beta1"
	iam "github.com/scaleway/scaleway-sdk-go/api/iam/v1alpha1"
	"github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/api/lb/v1"
	"github.com/scaleway/scaleway-sdk-go/api/vpc/v2"
	"github.com/scaleway/scaleway-sdk-go/api/vpcgw/v2"
	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/internal/sim/scwsim"
)

func TestTerminateDestroysLocalVolumesAndDetachesSBS(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		k := b.cloud.AddKOps(scwsim.KOpsOptions{Etcd: scwsim.BlockSSD, FlexibleIPs: true})
		s := k.ControlPlane[0]
		b.succeeds(b.terminate(s.ID))
		wantError[*scw.TransientStateError](b, b.terminate(s.ID))

		time.Sleep(5 * time.Second)
		wantError[*scw.ResourceNotFoundError](b, errOf(b.instance.GetServer(&instance.GetServerRequest{ServerID: s.ID})))
		equal(b, b.cloud.Has(k.Volumes[0]), false)
		equal(b, b.cloud.Has(s.IP), true)
		equal(b, must(b.block.GetVolume(&block.GetVolumeRequest{VolumeID: s.Root})).References[0].Status, block.ReferenceStatusDetaching)
		wantError[*scw.PreconditionFailedError](b, b.block.DeleteVolume(&block.DeleteVolumeRequest{VolumeID: s.Root}))

		time.Sleep(3 * time.Second)
		b.succeeds(b.block.DeleteVolume(&block.DeleteVolumeRequest{VolumeID: s.Root}))
	})
}

func TestProtectionDoesNotCoverAStoppedServer(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		s := b.cloud.AddServer(scwsim.ServerOptions{Root: scwsim.LocalSSD})
		b.cloud.Protect(s.ID)
		equal(b, errorAs[*scw.PreconditionFailedError](b, b.terminate(s.ID)).Precondition, "protected_resource")
		writes := b.cloud.Writes()
		equal(b, writes[len(writes)-1].Status, http.StatusBadRequest)
		wantError[*scw.PreconditionFailedError](b, b.instance.DeleteServer(&instance.DeleteServerRequest{ServerID: s.ID}))

		b.cloud.SetState(s.ID, scwsim.Stopping)
		time.Sleep(36 * time.Second)
		b.succeeds(b.instance.DeleteServer(&instance.DeleteServerRequest{ServerID: s.ID}))
		equal(b, b.cloud.Has(s.Root), true)
	})
}

func TestHungTerminateEndsAfterHeal(t *testing.T) {
	run(t, scwsim.Options{TimeScale: 0.1}, func(b bench) {
		s := b.cloud.AddServer(scwsim.ServerOptions{})
		b.cloud.HangTerminate(s.ID)
		b.succeeds(b.terminate(s.ID))
		time.Sleep(time.Hour)
		equal(b, b.cloud.Has(s.ID), true)
		b.cloud.Heal()
		time.Sleep(500 * time.Millisecond)
		equal(b, b.cloud.Has(s.ID), false)
	})
}

func TestLoadBalancerLeavesItsIPAndCanComeBack(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		api := b.cloud.AddKOps(scwsim.KOpsOptions{}).API
		b.cloud.RecreateLB(api.ID)
		b.succeeds(b.lb.DeleteLB(&lb.ZonedAPIDeleteLBRequest{LBID: api.ID}))
		wantError[*scw.PreconditionFailedError](b, b.lb.ReleaseIP(&lb.ZonedAPIReleaseIPRequest{IPID: api.IP}))

		time.Sleep(2 * time.Second)
		gone := errorAs[*scw.ResponseError](b, errOf(b.lb.GetLB(&lb.ZonedAPIGetLBRequest{LBID: api.ID})))
		equal(b, gone.StatusCode, http.StatusNotFound)
		b.succeeds(b.lb.ReleaseIP(&lb.ZonedAPIReleaseIPRequest{IPID: api.IP}))
		equal(b, len(b.cloud.Named("api.dev.k8s.local")), 1)
	})
}

func TestNetworkIsFreeOnlyAtItsFloor(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		k := b.cloud.AddCAPS(scwsim.CAPSOptions{Nodes: -1, GatewayIP: scwsim.Own})
		floor := b.cloud.Floor([]string{k.Network})
		b.succeeds(b.terminate(k.ControlPlane[0].ID))
		b.succeeds(b.lb.DeleteLB(&lb.ZonedAPIDeleteLBRequest{LBID: k.API.ID, ReleaseIP: true}))
		must(vpcgw.NewAPI(b.client).DeleteGateway(&vpcgw.DeleteGatewayRequest{GatewayID: k.Gateway.ID, DeleteIP: true}))

		networks, req := vpc.NewAPI(b.client), &vpc.DeletePrivateNetworkRequest{PrivateNetworkID: k.Network}
		time.Sleep(floor - time.Millisecond)
		wantError[*scw.PreconditionFailedError](b, networks.DeletePrivateNetwork(req))
		time.Sleep(time.Millisecond)
		b.succeeds(networks.DeletePrivateNetwork(req))
		equal(b, slices.ContainsFunc([]string{k.API.IP, k.Gateway.IP, k.Gateway.Attachment}, b.cloud.Has), false)
	})
}

func TestFloorIncludesTheBlockRateLimit(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		equal(b, b.cloud.Floor(b.cloud.AddServers(scwsim.Place{}, 8)), 8*time.Second)
		equal(b, b.cloud.Floor(b.cloud.AddServers(scwsim.Place{}, 195)).Round(time.Millisecond), 10*time.Second)
	})
}

func TestRecordsAndKeysCanBeRestored(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		const zone = "example.com"
		k := b.cloud.AddKOps(scwsim.KOpsOptions{Name: "a.dev.example.com", DNSZone: zone, ExternalDNS: true})
		records, keys := b.cloud.Records(zone), b.cloud.SSHKeys()
		patch := func(zone string, change domain.RecordChange) error {
			return errOf(b.dns.UpdateDNSZoneRecords(&domain.UpdateDNSZoneRecordsRequest{
				DNSZone: zone, Changes: []*domain.RecordChange{&change}, DisallowNewZoneCreation: true,
			}))
		}
		api := must(b.dns.ListDNSZoneRecords(&domain.ListDNSZoneRecordsRequest{DNSZone: zone, Name: "api.a.dev", Type: "A"})).Records
		equal(b, api[0].Data, b.cloud.Address(k.API.ID))

		remove := domain.RecordChange{Delete: &domain.RecordChangeDelete{ID: &api[0].ID}}
		b.succeeds(patch(zone, remove))
		wantError[*scw.ResourceNotFoundError](b, patch(zone, remove))
		equal(b, errorAs[*scw.ResponseError](b, patch("example.org", remove)).StatusCode, http.StatusForbidden)
		b.succeeds(patch(zone, domain.RecordChange{Add: &domain.RecordChangeAdd{Records: api}}))
		equal(b, slices.Equal(b.cloud.Records(zone), records), true)

		identity := iam.NewAPI(b.client)
		b.succeeds(identity.DeleteSSHKey(&iam.DeleteSSHKeyRequest{SSHKeyID: k.SSHKey}))
		must(identity.CreateSSHKey(&iam.CreateSSHKeyRequest{Name: keys[0].Name, PublicKey: keys[0].PublicKey}))
		equal(b, slices.Equal(b.cloud.SSHKeys(), keys), true)
	})
}
