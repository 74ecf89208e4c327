package scaleway_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"unmoor/deleter"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

const dev = "dev.example.com"

var devWithDNS = scwsim.KOpsOptions{Name: dev, DNSZone: "example.com"}

func TestKOpsLayouts(t *testing.T) {
	for name, options := range map[string]scwsim.KOpsOptions{
		"gossip":                            {},
		"dotless name":                      {Name: "dev"},
		"no matching zone":                  {Name: dev},
		"three masters":                     {Name: dev, ControlPlane: 3, DNSZone: "example.com", ExternalDNS: true},
		"own zone":                          {Name: dev, DNSZone: dev, FlexibleIPs: true},
		"deep name":                         {Name: "a.b.dev.example.com", DNSZone: "example.com", PlaceholderDNS: true},
		"no load balancer":                  {Name: dev, DNSZone: "example.com", NoLB: true, FlexibleIPs: true},
		"instance volumes":                  {Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD},
		"stopped servers":                   {Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD, Stopped: 3},
		"stale records":                     {Name: dev, DNSZone: "example.com", ExternalDNS: true, ControlPlane: 2, Stopped: 3},
		"milan":                             {Place: scwsim.Place{Zone: "it-mil-1"}, NoLB: true},
		"a zone that the SDK has no LBs in": {Place: scwsim.Place{Zone: "fr-par-3"}},
		"several pools, nl":                 {Place: scwsim.Place{Zone: "nl-ams-2"}, Groups: []scwsim.Group{{Name: "a", Size: 3}, {Name: "b", Size: 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				k := w.AddKOps(options)
				w.AddServers(k.Place, 2)
				defer w.expectGone(sim.Without(k.Made, k.Unproven))()
				report := w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeDone)
				wantVerdict(t, report.Plan.Snapshot, inventory.Likely, k.Unproven...)
				wantVerdict(t, report.Plan.Snapshot, inventory.Shared, k.Borrowed...)
				for _, write := range w.Writes() {
					if write.Status >= http.StatusBadRequest {
						t.Errorf("the cloud refused %v", write)
					}
				}
			})
		})
	}
}

func TestLookalikesSurvive(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(devWithDNS)
		w.AddKOps(scwsim.KOpsOptions{Name: "my-dev.example.com", DNSZone: "example.com", ExternalDNS: true})
		w.AddKOps(scwsim.KOpsOptions{Name: "a.dev.example.com", DNSZone: "example.com", PlaceholderDNS: true})
		w.AddKOps(scwsim.KOpsOptions{Name: "dev.example.com.au", DNSZone: "example.com.au"})
		w.AddKOps(scwsim.KOpsOptions{Name: "dev.example.com-2"})
		w.AddKOps(scwsim.KOpsOptions{Name: dev, Place: scwsim.Place{Project: w.AddProject("other")}})
		w.AddSSHKey(k.Place, "kubernetes."+dev+"-laptop")
		w.AddSSHKey(k.Place, "kubernetes."+dev+"-aa:bb")
		w.AddLB(scwsim.LBOptions{Name: "api." + dev})
		w.AddRecord(k.Place, "example.com", scwsim.Record{Name: "webdev", Data: "198.51.100.7"})
		w.AddRecord(k.Place, "example.com", scwsim.Record{Name: "api.dev", Type: "NS", Data: "ns.example.net."})
		w.AddRecord(k.Place, "example.com", scwsim.Record{Name: "api.dev", Type: "TXT", Data: `"external-dns/owner=kops-dev.example.com-2"`})
		defer w.expectGone(k.Made)()

		wantList(t, "the clusters", w.clusterNames(), "a.dev.example.com", dev, "dev.example.com-2", "dev.example.com.au", "my-dev.example.com")
		w.delete(dev, everything, deleter.OutcomeDone)
	})
}

func TestProjectIsCheckedOnTheClient(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		w.AddKOps(scwsim.KOpsOptions{Place: scwsim.Place{Project: w.AddProject("other")}})
		w.Before(func(req *http.Request) {
			query := req.URL.Query()
			query.Del("project")
			query.Del("project_id")
			req.URL.RawQuery = query.Encode()
		})
		defer w.expectGone(k.Made)()
		w.delete(k.Name, everything, deleter.OutcomeDone)
	})
}

func TestGossipClusterNeedsNoOptionalPermission(t *testing.T) {
	for _, name := range []string{"dev.k8s.local", "dev"} {
		inWorld(t, func(t *testing.T, w *world) {
			k := w.AddKOps(scwsim.KOpsOptions{Name: name})
			w.AddKapsule(scwsim.KapsuleOptions{})
			w.Deny(scwsim.Domain, scwsim.Reads, scwsim.Everywhere)
			w.Deny(scwsim.K8s, scwsim.Reads, scwsim.Everywhere)
			defer w.expectGone(k.Made)()
			w.clusterNames()
			wantText(t, fmt.Sprint(w.delete(name, everything, deleter.OutcomeDone).Plan.Snapshot.Advice), "DomainsDNSReadOnly")
		})
	}
}

func TestRecordsGoFromEveryZoneThatHoldsThem(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(devWithDNS)
		w.AddDNSZone(k.Place, dev)
		w.AddDNSZone(k.Place, "ample.com")
		apex := w.AddRecord(k.Place, "api."+dev, scwsim.Record{Data: scwsim.Placeholder})
		defer w.expectGone(append(k.Made, apex))()
		w.delete(dev, deleter.Criteria{}, deleter.OutcomeDone)

		patches := w.requests(http.MethodPatch, "/example.com/")
		wantEqual(t, "the number of changes to the zone", len(patches), 1)
		if release := w.requests(http.MethodDelete, k.API.IP)[0]; !release.At.After(patches[0].At) {
			t.Error("the address was released before its record was gone")
		}
		wantList(t, "the changes to an unrelated zone", w.requests(http.MethodPatch, "/ample.com/"))
	})
}

func TestRecordThatPointsElsewhereStays(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(devWithDNS)
		w.RepointRecord(k.Records[0], "198.51.100.7")
		defer w.expectGone(sim.Without(k.Made, k.Records[:1]))()
		report := w.delete(dev, deleter.Criteria{}, deleter.OutcomeDone)
		wantVerdict(t, report.After, inventory.Likely, k.Records[0])
	})
}

func TestRecordNameAloneIsNoCluster(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.AddKOps(devWithDNS)
		w.AddRecord(scwsim.Place{}, "example.com", scwsim.Record{Name: "api", Data: "198.51.100.7"})
		_, err := w.search(deleter.Wanted{Name: "example.com"})
		wantText(t, errorText(err), "the nearest are: "+dev)
	})
}

func TestOnlyOnePool(t *testing.T) {
	for _, pool := range []string{"nodes", "control-plane-fr-par-1"} {
		inWorld(t, func(t *testing.T, w *world) {
			k := w.AddKOps(scwsim.KOpsOptions{FlexibleIPs: true, Groups: []scwsim.Group{{Name: "nodes", Size: 2}, {Name: "nodes-gpu", Size: 1}}})
			w.AddCSIVolume(k, scwsim.CSIVolumeOptions{})
			defer w.expectGone(k.Pools[pool])()
			w.delete(k.Name, deleter.Criteria{Only: selectors(t, "pool="+pool)}, deleter.OutcomeDone)
		})
	}
}

func TestWhatTheUserAttachedStays(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		detaches := w.AddVolume(scwsim.VolumeOptions{Name: "scratchpad", Server: k.Nodes[0].ID})
		diesWithIt := w.AddVolume(scwsim.VolumeOptions{Name: "archive", Type: scwsim.BlockSSD, Server: k.Nodes[1].ID})
		byHand := w.AddServer(scwsim.ServerOptions{FlexibleIP: true, Tags: []string{"noprefix=kops.k8s.io/cluster=" + k.Name}})
		defer w.expectGone(append(sim.Without(k.Made, k.Nodes[1].IDs()), byHand.ID, byHand.Root))()

		report := w.delete(k.Name, everything, deleter.OutcomeHeld)
		wantVerdict(t, report.Plan.Snapshot, inventory.Shared, detaches, diesWithIt, byHand.IP)
		wantNote(t, report.Held, k.Nodes[1].ID, "would take along volume archive")
	})
}

func TestMarksThatProveNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		tag := "noprefix=kops.k8s.io/cluster=" + k.Name
		network := w.AddNetwork(k.Place, "borrowed", tag)
		both := w.AddIP(scwsim.Instance, k.Place, tag, "noprefix=kops.k8s.io/cluster=other")
		notEtcd := w.AddVolume(scwsim.VolumeOptions{Tags: []string{tag}})
		defer w.expectGone(k.Made)()

		s := w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeDone).Plan.Snapshot
		wantVerdict(t, s, inventory.Likely, network)
		wantVerdict(t, s, inventory.Shared, both)
		wantEqual(t, "Data of a tagged volume that is not etcd's", resource(t, s, notEtcd).Data, true)
	})
}

func TestProtectedServersStay(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{Stopped: 1})
		kept, stopped := k.Nodes[0], k.Nodes[1]
		w.Protect(stopped.ID)
		w.Tag(kept.ID, "Do-Not-Delete", "a=b")
		defer w.expectGone(sim.Without(k.Made, kept.IDs(), stopped.IDs()))()

		report := w.delete(k.Name, everything, deleter.OutcomeHeld)
		wantNote(t, report.Held, stopped.ID, "protected")
		wantNote(t, report.Held, kept.Root, "tagged Do-Not-Delete")
	})
}

func TestResourcesAreDescribed(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD, Place: scwsim.Place{Zone: "pl-waw-2"}})
		s := w.find(k.Name)
		master, root := resource(t, s, k.ControlPlane[0].ID), resource(t, s, k.ControlPlane[0].Root)
		wantEqual(t, "the account", s.Cluster.Account, inventory.Account{Provider: inventory.Scaleway, ID: scwsim.ProjectID, Name: "default"})
		wantEqual(t, "the location", s.Summary().Location, "pl-waw")
		wantEqual(t, "the number of machines", s.Summary().Machines, 3)
		wantEqual(t, "the creation time", master.Created.Unix(), k.Place.Created.Unix())
		wantList(t, "the failure domains", s.FailureDomains(), "pl-waw-2")
		wantList(t, "the volumes that terminate takes", master.Cascades, root.ID)
		wantEqual(t, "Running", master.Running, true)
		wantEqual(t, "the root's whole", root.PartOf, master.ID)
		wantEqual(t, "the root's size", root.Size, "20 GB")
		wantEqual(t, "a node's role", resource(t, s, k.Nodes[0].ID).Role, inventory.RoleNodes)
		wantText(t, master.URL, "pl-waw-2/"+string(master.ID))
		wantText(t, string(master.Raw), `"commercial_type":"PRO2-S"`)
		wantList(t, "the load balancer's blockers", s.Blockers(inventory.ID(k.API.ID)), master)
		if slices.ContainsFunc(w.Requests(), func(r sim.Request) bool { return r.Method != http.MethodGet || strings.Contains(r.Path, "metadata") }) {
			t.Error("the scan sent more than the reads that it needs")
		}
	})
}

func errorText(err error) string {
	if err == nil {
		return "no error"
	}
	return err.Error()
}

func TestOwnerRecordStaysWithASuccessorsAddress(t *testing.T) {
	for _, recorded := range []bool{false, true} {
		inWorld(t, func(t *testing.T, w *world) {
			k := w.AddKOps(scwsim.KOpsOptions{Name: dev, DNSZone: "example.com", ExternalDNS: true})
			address, owner := k.Records[0], k.Records[1]
			defer w.expectGone(sim.Without(k.Made, []string{address, owner}))()
			if recorded {
				w.delete(dev, deleter.Criteria{Only: selectors(t, "pool=nodes")}, deleter.OutcomeDone)
			}
			w.RepointRecord(address, "198.51.100.7")
			wantVerdict(t, w.delete(dev, deleter.Criteria{}, deleter.OutcomeDone).Plan.Snapshot, inventory.Likely, address, owner)
		})
	}
}

func TestRecordsOfAClusterElsewhereAreNoCluster(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.AddRecord(scwsim.Place{}, "example.com", scwsim.Record{Name: "api.dev", Data: "198.51.100.7"})
		w.AddRecord(scwsim.Place{}, "example.com", scwsim.Record{Name: "a-api.dev", Type: "TXT", Data: ownerRecord})
		_, err := w.search(deleter.Wanted{Name: dev})
		wantText(t, errorText(err), "there is no cluster")
	})
}
