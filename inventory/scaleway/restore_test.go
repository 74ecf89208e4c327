package scaleway_test

import (
	"net/http"
	"slices"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

func (f *fixture) planRestore() *plan.Plan {
	f.t.Helper()
	f.restart()
	reviewed, err := f.engine.PlanRestore(f.t.Context(), inventory.Scope{}, record.Last, nil)
	f.must(err)
	return reviewed
}

// deleteRestorable deletes what a restore can bring back, and leaves the addresses.
func (f *fixture) deleteRestorable() {
	f.t.Helper()
	f.delete(dev, plan.Criteria{Only: slices.Concat(selectors(f.t, "kind=dns-record"), selectors(f.t, "kind=ssh-key"))}, run.OutcomeDone)
}

func TestRestoreBringsBackRecordsAndKeys(t *testing.T) {
	t.Parallel()
	for name, lostReplies := range map[string]int{"plain": 0, "with lost replies": 1} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				f.AddKOps(scwsim.KOpsOptions{Name: dev, DNSZone: "example.com", ControlPlane: 3, ExternalDNS: true})
				f.AddRecord(scwsim.Place{}, "example.com", scwsim.Record{Name: "api.dev", Type: "TXT", Data: `"the user's"`})
				records, keys := f.Records("example.com"), f.SSHKeys()
				f.deleteRestorable()

				for range lostReplies {
					f.Inject(sim.Fault{Method: http.MethodPatch, Times: 1, AfterWork: true})
					f.Inject(sim.Fault{Method: http.MethodPost, Times: 1, AfterWork: true})
				}
				f.run(f.planRestore(), run.OutcomeDone)
				wantList(t, "the records", f.Records("example.com"), records...)
				wantList(t, "the keys", f.SSHKeys(), keys...)

				writes := len(f.Writes())
				f.run(f.planRestore(), run.OutcomeDone)
				wantList(t, "the writes of a second restore", f.Writes()[writes:])
			})
		})
	}
}

func TestRestoreLeavesATakenNameAlone(t *testing.T) {
	t.Parallel()
	for name, afterPlanning := range map[string]bool{"before planning": false, "after planning": true} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				k := f.AddKOps(devWithDNS)
				keyName := f.SSHKeys()[0].Name
				f.deleteRestorable()
				reviewed := f.planRestore()
				f.AddRecord(k.Place, "example.com", scwsim.Record{Name: "api.dev", Data: "198.51.100.7"})
				f.AddRecord(k.Place, "example.com", scwsim.Record{Name: "api.internal.dev", Type: "CNAME", Data: "new.example.com."})
				f.AddSSHKey(k.Place, keyName)
				if !afterPlanning {
					reviewed = f.planRestore()
				}

				report := f.run(reviewed, run.OutcomeHeld)
				wantNote(t, report.Held, k.Records[0], "a different record")
				wantNote(t, report.Held, k.Records[1], "CNAME")
				wantNote(t, report.Held, k.SSHKey, "a different key")
				var names []string
				for _, r := range f.Records("example.com") {
					names = append(names, r.Name)
				}
				wantList(t, "the names", names, "", "", "api.dev", "api.internal.dev", "kops-controller.internal.dev")
				wantEqual(t, "the number of keys", len(f.SSHKeys()), 1)
			})
		})
	}
}

// stored returns a resource as a run record gives it back.
func stored(r *inventory.Resource) *inventory.Resource { return record.NewResource(r).Resource(nil) }

func change(action inventory.Action, resources ...*inventory.Resource) inventory.Change {
	return inventory.Change{Action: action, Resources: resources}
}

func TestStoredResourcesCanBeLookedAtAndDeleted(t *testing.T) {
	t.Parallel()
	forEachCluster(t, scwsim.Options{}, func(t *testing.T, f *fixture, k *scwsim.Cluster) {
		s, cloud := f.find(k.Name), f.open()
		for _, id := range slices.Concat(k.Made, k.Borrowed) {
			reviewed := resource(t, s, id)
			seen, err := cloud.Refresh(t.Context(), []*inventory.Resource{stored(reviewed)}, k.Place.Created)
			f.must(err)
			if now := seen.Found[reviewed.ID]; now == nil || now.Incarnation == "" || now.Fingerprint != reviewed.Fingerprint || now.Protection != nil || len(now.Raw) == 0 {
				t.Errorf("%s is now %+v", reviewed, now)
			}
		}
		f.Stop(k.Nodes[0].ID)
		defer f.expectGone([]string{k.Nodes[0].ID})()
		_, err := cloud.Start(t.Context(), change(inventory.Delete, stored(resource(t, s, k.Nodes[0].ID))))
		f.must(err)
	})
}

func TestEditedResourcesChangeNothing(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(devWithDNS)
		elsewhere := scwsim.Place{Project: f.AddProject("other")}
		stranger := f.AddServer(scwsim.ServerOptions{Place: elsewhere, State: scwsim.Stopped})
		strangersRecord := f.AddRecord(elsewhere, "example.org", scwsim.Record{Name: "www", Data: "198.51.100.7"})
		strangersGateway := f.AddGateway(elsewhere, "egress", f.AddNetwork(elsewhere, "theirs"))
		s, cloud := f.find(dev), f.open()
		edit := func(id string, how func(*inventory.Resource)) *inventory.Resource {
			r := stored(resource(t, s, id))
			how(r)
			return r
		}
		as := func(kind, place, id string) *inventory.Resource {
			return &inventory.Resource{ID: inventory.ID(id), Kind: &inventory.Kind{Name: kind}, Place: place}
		}

		for _, c := range []struct {
			action   inventory.Action
			resource *inventory.Resource
			refusal  string
		}{
			{inventory.Delete, as("bucket", "fr-par-1", k.API.ID), `the kind "bucket"`},
			{inventory.Delete, &inventory.Resource{}, `the kind ""`},
			{inventory.Delete, as("server", "fr-par-1/servers", k.Nodes[0].ID), "cannot be in"},
			{inventory.Delete, as("server", "fr-par-1", "nodes-0"), "is not the ID"},
			{inventory.Delete, as("server", "fr-par-1", stranger.ID), "in another project"},
			{inventory.Delete, as("dns-record", "example.org", strangersRecord), "in another project"},
			{inventory.Delete, as("gateway-network", "fr-par-1", strangersGateway.Attachment), "in another project"},
			{inventory.Delete, as("dns-zone", "", "example.com"), "does not delete"},
			{inventory.Detach, as("server", "fr-par-1", k.Nodes[0].ID), "does not detach"},
			{inventory.Create, as("server", "fr-par-1", k.Nodes[0].ID), "does not create"},
			{inventory.Create, edit(k.Records[0], func(r *inventory.Resource) { r.Place = "example.org" }), "no DNS zone example.org"},
			{inventory.Create, edit(k.Records[0], func(r *inventory.Resource) { r.Raw = []byte(`{"record":{"type":"NS","data":"ns.example.net."}}`) }), "does not say enough"},
			{inventory.Create, edit(k.SSHKey, func(r *inventory.Resource) { r.Raw = nil }), "does not say enough"},
			{inventory.Create, edit(k.SSHKey, func(r *inventory.Resource) {
				r.Raw = []byte(`{"name":"old","public_key":"ssh-rsa AAAA","disabled":true}`)
			}), "disabled"},
		} {
			_, err := cloud.Start(t.Context(), change(c.action, c.resource))
			wantText(t, errorText(err), c.refusal)
		}
		wantList(t, "the writes", f.Writes())
	})
}
