package scwsim_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/scaleway/scaleway-sdk-go/api/account/v3"
	"github.com/scaleway/scaleway-sdk-go/api/block/v1"
	domain "github.com/scaleway/scaleway-sdk-go/api/domain/v2beta1"
	iam "github.com/scaleway/scaleway-sdk-go/api/iam/v1alpha1"
	"github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/api/ipam/v1"
	"github.com/scaleway/scaleway-sdk-go/api/k8s/v1"
	"github.com/scaleway/scaleway-sdk-go/api/lb/v1"
	"github.com/scaleway/scaleway-sdk-go/api/vpc/v2"
	"github.com/scaleway/scaleway-sdk-go/api/vpcgw/v2"
	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
)

func TestEveryListDecodes(t *testing.T) {
	run(t, scwsim.Options{MaxPageSize: 2}, func(b bench) {
		kops := b.cloud.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD})
		caps := b.cloud.AddCAPS(scwsim.CAPSOptions{GatewayIP: scwsim.Own, PlacementGroup: scwsim.Own, DNSZone: "k8s.example.com"})
		b.cloud.AddKapsule(scwsim.KapsuleOptions{})
		b.cloud.AddCSISnapshot(caps, b.cloud.AddCSIVolume(caps, scwsim.CSIVolumeOptions{}))
		b.cloud.AddSnapshot(kops.Nodes[0].Root, "backup")
		all, gateways := scw.WithAllPages(), vpcgw.NewAPI(b.client)
		for range 2 {
			equal(b, len(b.servers(instance.ListServersRequest{})), 8)
			equal(b, len(must(b.instance.ListVolumes(&instance.ListVolumesRequest{}, all)).Volumes), 3)
			equal(b, len(must(b.instance.ListSnapshots(&instance.ListSnapshotsRequest{}, all)).Snapshots), 1)
			equal(b, len(must(b.instance.ListIPs(&instance.ListIPsRequest{}, all)).IPs), 5)
			equal(b, len(must(b.instance.ListSecurityGroups(&instance.ListSecurityGroupsRequest{}, all)).SecurityGroups), 2)
			equal(b, len(must(b.instance.ListPlacementGroups(&instance.ListPlacementGroupsRequest{}, all)).PlacementGroups), 1)
			equal(b, len(must(b.block.ListVolumes(&block.ListVolumesRequest{}, all)).Volumes), 8)
			equal(b, len(must(b.block.ListSnapshots(&block.ListSnapshotsRequest{}, all)).Snapshots), 1)
			equal(b, len(must(b.lb.ListLBs(&lb.ZonedAPIListLBsRequest{}, all)).LBs), 2)
			equal(b, len(must(b.lb.ListIPs(&lb.ZonedAPIListIPsRequest{}, all)).IPs), 2)
			equal(b, len(must(b.lb.ListBackends(&lb.ZonedAPIListBackendsRequest{LBID: kops.API.ID}, all)).Backends), 2)
			equal(b, len(must(b.lb.ListLBPrivateNetworks(&lb.ZonedAPIListLBPrivateNetworksRequest{LBID: caps.API.ID})).PrivateNetwork), 1)
			equal(b, len(must(gateways.ListGateways(&vpcgw.ListGatewaysRequest{})).Gateways), 1)
			equal(b, len(must(gateways.ListGatewayNetworks(&vpcgw.ListGatewayNetworksRequest{})).GatewayNetworks), 1)
			equal(b, len(must(gateways.ListIPs(&vpcgw.ListIPsRequest{})).IPs), 1)
			equal(b, len(must(vpc.NewAPI(b.client).ListPrivateNetworks(&vpc.ListPrivateNetworksRequest{})).PrivateNetworks), 2)
			equal(b, len(must(ipam.NewAPI(b.client).ListIPs(&ipam.ListIPsRequest{PrivateNetworkID: &caps.Network}, all)).IPs), 10)
			equal(b, len(must(k8s.NewAPI(b.client).ListClusters(&k8s.ListClustersRequest{})).Clusters), 1)
			equal(b, len(must(iam.NewAPI(b.client).ListSSHKeys(&iam.ListSSHKeysRequest{})).SSHKeys), 1)
			equal(b, must(b.dns.ListDNSZones(&domain.ListDNSZonesRequest{})).DNSZones[0].Subdomain, "k8s")
			equal(b, len(must(b.dns.ListDNSZoneRecords(&domain.ListDNSZoneRecordsRequest{DNSZone: "k8s.example.com"}, all)).Records), 3)
			b.cloud.StripOptional()
		}
		equal(b, b.servers(instance.ListServersRequest{})[0].CreationDate, nil)
	})
}

func TestGroundTruthCoversTheAccount(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		kops := b.cloud.AddKOps(scwsim.KOpsOptions{ControlPlane: 3, FlexibleIPs: true, Stopped: 1})
		caps := b.cloud.AddCAPS(scwsim.CAPSOptions{
			ExtraVolumes: 1, ExtraLBs: []scwsim.Origin{scwsim.Own, scwsim.Users}, GatewayIP: scwsim.Users,
			SecurityGroup: scwsim.Own, PlacementGroup: scwsim.Users,
		})
		b.cloud.AddServiceLB(kops, "ingress")
		managed := b.cloud.AddKapsule(scwsim.KapsuleOptions{})
		known := sim.Without(slices.Concat(kops.Made, kops.Borrowed, caps.Made, caps.Borrowed, managed.Made, managed.Borrowed))
		equal(b, slices.Equal(known, b.cloud.IDs()), true)
	})
}

func TestListsSpanProjectsAndMatchLoosely(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		other := b.cloud.AddProject("other")
		k := b.cloud.AddKOps(scwsim.KOpsOptions{Name: "dev.example.com"})
		b.cloud.AddKOps(scwsim.KOpsOptions{Name: "dev.example.com.au", Place: scwsim.Place{Project: other}})
		equal(b, len(b.servers(instance.ListServersRequest{})), 6)
		equal(b, len(b.servers(instance.ListServersRequest{Project: &other})), 3)
		tags := []string{"noprefix=kops.k8s.io/cluster=" + k.Name, "noprefix=kops.k8s.io/instance-group=nodes"}
		equal(b, len(b.servers(instance.ListServersRequest{Tags: tags})), 2)
		equal(b, must(b.lb.ListLBs(&lb.ZonedAPIListLBsRequest{Name: new("api." + k.Name)})).TotalCount, 2)

		projects := account.NewProjectAPI(b.client)
		wantError[*scw.InvalidArgumentsError](b, errOf(projects.ListProjects(&account.ProjectAPIListProjectsRequest{})))
		organization := must(projects.GetProject(&account.ProjectAPIGetProjectRequest{})).OrganizationID
		equal(b, must(projects.ListProjects(&account.ProjectAPIListProjectsRequest{OrganizationID: organization})).TotalCount, 2)
	})
}

func TestShiftedPagesSkipARow(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		b.cloud.AddServers(scwsim.Place{}, 120)
		b.cloud.ShiftPages(-1, 1)
		equal(b, len(b.servers(instance.ListServersRequest{})), 119)
		equal(b, len(b.servers(instance.ListServersRequest{})), 120)
	})
}

func TestRefusals(t *testing.T) {
	run(t, scwsim.Options{}, func(b bench) {
		volumes := func(zone scw.Zone) error { return errOf(b.block.ListVolumes(&block.ListVolumesRequest{Zone: zone})) }
		for range 65 {
			b.succeeds(volumes(scw.ZoneFrPar1))
		}
		throttled := errorAs[*scw.ResponseError](b, volumes(scw.ZoneFrPar1))
		equal(b, throttled.StatusCode, http.StatusTooManyRequests)
		equal(b, len(throttled.RawBody), 0)
		equal(b, b.cloud.Throttled(), 1)
		time.Sleep(time.Second)

		b.cloud.Deny(scwsim.Block, scwsim.Reads, "nl-ams-1")
		wantError[*scw.PermissionsDeniedError](b, volumes(scw.ZoneNlAms1))
		b.succeeds(volumes(scw.ZoneFrPar1))

		missing := errorAs[*scw.ResponseError](b, errOf(b.lb.ListLBs(&lb.ZonedAPIListLBsRequest{Zone: scw.ZoneItMil1})))
		equal(b, missing.StatusCode, http.StatusNotImplemented)

		b.cloud.ExpireKey()
		equal(b, errorAs[*scw.DeniedAuthenticationError](b, volumes(scw.ZoneFrPar1)).Reason, "expired")
	})
}

func BenchmarkSmallAccount(b *testing.B) {
	for b.Loop() {
		cloud := scwsim.New(scwsim.Options{})
		cloud.AddKOps(scwsim.KOpsOptions{Name: "dev.example.com", DNSZone: "example.com"})
		cloud.AddCAPS(scwsim.CAPSOptions{GatewayIP: scwsim.Own})
	}
}
