package behaviour

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

const publicZone = "example.com"

// managed is a managed cluster with a name that external-dns keeps, on an address that the cluster's delete releases.
type managed struct {
	*fixture
	// records returns the content of the name's record and of its owner record, as far as they exist.
	records func() []string
	// outside is the cluster's, lies outside what its service runs, and is of no kind that names the cluster.
	outside string
	// scaleUp adds a node and returns one of its parts. addData adds a volume that the cluster's delete would destroy.
	scaleUp func() string
	addData func()
}

var managedLayouts = map[string]func(*fixture) *managed{
	"AKS": func(f *fixture) *managed {
		cloud := azuresim.New(azuresim.Options{})
		k := cloud.AddAKSWith(azuresim.AKSOptions{KarpenterNodes: 1})
		hub := cloud.Add("hub", azuresim.TypeVnet, "hub", `{"properties": {"addressSpace": {"addressPrefixes": ["172.16.0.0/16"]}}}`)
		cloud.Add(k.NodeGroup, azuresim.TypePeering, path.Base(k.Vnet)+"/to-hub", `{"properties": {"remoteVirtualNetwork": {"id": "`+hub+`"}}}`)
		half := cloud.Add("hub", azuresim.TypePeering, "hub/to-shop", `{"properties": {"remoteVirtualNetwork": {"id": "`+k.Vnet+`"}}}`)
		return managedOnAzure(f, cloud, &k.Managed, half, func() string {
			k.ScaleUp("system")
			return k.AddNodeLike(k.KarpenterNodes[0]).OSDisk
		})
	},
	"ARO": func(f *fixture) *managed {
		cloud := azuresim.New(azuresim.Options{})
		o := cloud.AddARO(azuresim.AROOptions{Workers: 1})
		return managedOnAzure(f, cloud, &o.Managed, "", func() string { return o.AddNodeLike(o.Workers[0]).NIC })
	},
	"Kapsule": func(f *fixture) *managed {
		cloud := scwsim.New(scwsim.Options{})
		k := cloud.AddKapsule(scwsim.KapsuleOptions{})
		cloud.AddExternalDNS(publicZone, "www", cloud.Address(k.Nodes[0].IP), k.KapsuleID, true)
		f.Cloud, f.driver, f.cluster, f.service = cloud, scaleway{cloud}, &k.Cluster, k.KapsuleID
		return &managed{
			fixture: f, outside: cloud.AddCSISnapshot(k, cloud.AddCSIVolume(k, scwsim.CSIVolumeOptions{})),
			records: func() (contents []string) {
				for _, r := range cloud.Records(publicZone) {
					if r.Type != "NS" {
						contents = append(contents, fmt.Sprint(r))
					}
				}
				return sim.Without(contents)
			},
			scaleUp: func() string { return cloud.ScaleUp(k, "default").Root },
			addData: func() {
				cloud.AddVolume(scwsim.VolumeOptions{Name: "archive", Type: scwsim.LocalSSD, Server: k.Nodes[len(k.Nodes)-1].ID})
			},
		}
	},
}

func managedOnAzure(f *fixture, cloud *azuresim.Cloud, k *azuresim.Managed, outside string, scaleUp func() string) *managed {
	made := k.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: cloud.AddPublicZone("dns", publicZone), PublicIP: k.AddService(azuresim.ServiceOptions{}).PublicIP, Owner: k.Name})
	f.Cloud, f.driver, f.cluster, f.service = cloud, azure{cloud}, &k.Cluster, k.ID
	return &managed{
		fixture: f, outside: outside, scaleUp: scaleUp, addData: func() { k.AddVolume(azuresim.VolumeOptions{}) },
		records: func() (contents []string) {
			for _, id := range f.existing(append([]string{made.Record}, made.Owners...)) {
				contents = append(contents, fmt.Sprint(cloud.Definition(id)))
			}
			return contents
		},
	}
}

// onManaged runs each test on each managed service.
func onManaged(t *testing.T, tests map[string]func(*managed)) {
	t.Helper()
	for name, test := range tests {
		for service, build := range managedLayouts {
			t.Run(name+"/"+service, func(t *testing.T) {
				t.Parallel()
				simulate(t, func(f *fixture) {
					m := build(f)
					test(m)
					m.expect("dangling records", m.Dangling(), "[]")
				})
			})
		}
	}
}

var all = plan.Criteria{Data: true, Likely: true}

func (m *managed) isRecordDelete(req *http.Request) bool {
	return req.Method != http.MethodGet && strings.Contains(req.URL.Path, publicZone)
}

func (m *managed) isClusterDelete(req *http.Request) bool {
	return req.Method == http.MethodDelete && strings.HasSuffix(strings.ToLower(req.URL.Path), m.service)
}

// at makes a change just before the first request that matches.
func (m *managed) at(matches func(*http.Request) bool, change func()) {
	once := sync.OnceFunc(change)
	m.Before(func(req *http.Request) {
		if matches(req) {
			once()
		}
	})
}

// finishes checks that a run deletes all that is left of the cluster.
func (m *managed) finishes(p *plan.Plan) {
	m.Helper()
	report := m.start(p).Wait()[0]
	m.expect("the outcome, with "+notes(report), report.Outcome, done)
	m.expect("what is left", m.existing(append(slices.Clone(m.cluster.Made), m.outside)), "[]")
	m.expect("the records", m.records(), "[]")
}

// losesNothing runs a plan that leaves the cluster, and checks that the cluster has all that it had.
func (m *managed) losesNothing(outcome run.Outcome, started func(*run.Run), p *plan.Plan) *run.Report {
	m.Helper()
	had, records := m.existing(append(slices.Clone(m.cluster.Made), m.outside)), m.records()
	ongoing := m.start(p)
	if started != nil {
		started(ongoing)
	}
	report := ongoing.Wait()[0]
	m.expect("the outcome, with "+notes(report), report.Outcome, outcome)
	m.expect("lost", sim.Without(had, m.IDs()), "[]")
	m.expect("the records", m.records(), records)
	m.expect("what is reported as deleted or made again", len(report.Done)+len(report.Recreated), 0)
	return report
}
