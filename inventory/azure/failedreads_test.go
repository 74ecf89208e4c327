package azure_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/transport"
	"unmoor/ui/text"
)

const namespaceType = "Microsoft.ServiceBus/namespaces"

func refusal(path string, status int, code string) sim.Fault {
	return sim.Fault{Path: path, Status: status, Body: `{"error": {"code": "` + code + `"}}`}
}

var failedSearches = map[string]sim.Fault{
	"403":           refusal(azuresim.TypeGraphQuery, http.StatusForbidden, "AccessDenied"),
	"400":           refusal(azuresim.TypeGraphQuery, http.StatusBadRequest, "BadRequest"),
	"404":           refusal(azuresim.TypeGraphQuery, http.StatusNotFound, "InvalidResourceNamespace"),
	"throttled":     {Path: azuresim.TypeGraphQuery, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}, Body: `{"error": {"code": "RateLimiting"}}`},
	"cut short":     {Path: azuresim.TypeGraphQuery, Status: http.StatusOK, Body: `{"data": [], "resultTruncated": "true"}`},
	"rows, but odd": {Path: azuresim.TypeGraphQuery, Status: http.StatusOK, Body: `{"data": [{}]}`},
}

func TestNoGroupGoesWhileResourceGraphFails(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for name, fault := range failedSearches {
		each[name+" in the scan"] = func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			a.Inject(fault)
			report := a.deletes(everything, failed, nil)
			wantText(a, report.Plan.HoldOf(inventory.ID(k.ID)), "resource-graph could not be read")
			wantSame(a, "gaps", len(report.Plan.Snapshot.Gaps), 1)
		}
		each[name+" in a managed cluster's guard"] = func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			p := a.plan(everything)
			a.Add(k.NodeGroup, namespaceType, "orders", "")
			time.Sleep(2 * time.Minute)
			a.Inject(fault)
			a.runs(p, failed, nil)
		}
		each[name+" in a group's guard"] = func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.onWrite(k.Vnet, func() { a.Inject(fault) })
			a.deletes(everything, failed, except(k.Made, k.Group))
		}
	}
	each.run(t)
}

func TestResourceGraphAnswersOrIsSkipped(t *testing.T) {
	t.Parallel()
	says := func(p *plan.Plan) string {
		o := text.Plan(p, nil)
		return fmt.Sprint(o.Facts, o.Problems)
	}
	scenarios{
		"what only it knows is in the plan": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			a.Inject(sim.Fault{Method: http.MethodGet, Path: k.NodeGroup + "/resources", Status: http.StatusOK, Body: `{"value": []}`})
			a.Add(k.NodeGroup, namespaceType, "orders", "")
			time.Sleep(2 * time.Minute)
			wantText(a, a.plan(withData).HoldOf(inventory.ID(k.ID)), "orders")
		},
		"the plan says that it answered": func(a *account) {
			a.aks(azuresim.AKSOptions{})
			wantText(a, says(a.plan(everything)), "Checked the groups for other resources, with Resource Graph")
		},
		"or that it was skipped, and then nothing asks it": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			a.options.Skip = inventory.Skipped{"resource-graph"}
			a.Before(func(req *http.Request) {
				if strings.Contains(req.URL.Path, azuresim.TypeGraphQuery) {
					a.Error("Resource Graph was asked")
				}
			})
			said := says(a.deletes(everything, done, k.Made).Plan)
			wantText(a, said, "resource-graph was not checked")
			wantSame(a, "it claims an answer", strings.Contains(said, "Groups checked"), false)
		},
		"its failure holds the network and the group, and the rest goes": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.DenyReads(azuresim.TypeGraphQuery)
			a.deletes(byDefault, failed, except(k.Made, k.Vnet, k.Group))
		},
		"a cluster without a group or a network of its own does not need it": func(a *account) {
			a.capz(azuresim.CAPZOptions{Group: "team", UsersGroup: true, UsersVnet: true})
			a.DenyReads(azuresim.TypeGraphQuery)
			wantSame(a, "gaps", a.plan(byDefault).Snapshot.Gaps, []inventory.Gap{})
		},
		"a role on the cluster's group is enough for it": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.LimitRoleTo(k.Group)
			p := a.plan(byDefault)
			wantText(a, says(p), "Checked the groups for other resources, with Resource Graph")
			a.carryOut(a.Context(), p)
			wantSame(a, "the group exists", a.Has(k.Group), false)
		},
	}.run(t)
}

func TestAListingThatIsNotFoundIsNotEmpty(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for _, listing := range []string{"/disks", "/resources", "/deployments", "/locks"} {
		each[listing] = func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			fault := refusal("", http.StatusNotFound, "ResourceNotFound")
			fault.Match = func(req *http.Request) bool {
				return req.Method == http.MethodGet && strings.HasSuffix(req.URL.Path, listing)
			}
			a.Inject(fault)
			a.deletes(everything, failed, nil)
			a.Heal()
			a.deletes(everything, done, k.Made)
		}
	}
	each.run(t)
}

func TestWhatAFailedDeploymentMadeHoldsItsGroup(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for _, ending := range []string{"Failed", "Canceled"} {
		deploy := func(a *account) *azuresim.AKS {
			k := a.aks(azuresim.AKSOptions{})
			a.Add("other", namespaceType, "first", "")
			a.AddDeployment(k.NodeGroup, azuresim.DeploymentOptions{Ending: ending, Outputs: []string{k.NodeGroup + "/providers/" + namespaceType + "/orders"}})
			return k
		}
		each[ending] = func(a *account) {
			k := deploy(a)
			p := a.plan(everything)
			a.Add(k.NodeGroup, namespaceType, "orders", "")
			wantText(a, notes(a.runs(p, held, nil)), "orders")
		}
		each[ending+" before it made anything"] = func(a *account) {
			k := deploy(a)
			a.deletes(everything, done, plus(k.Made, matching(a.IDs(), "/deployments/")...))
		}
		each[ending+", and its operations cannot be read"] = func(a *account) {
			deploy(a)
			a.Inject(refusal("/deployments/", http.StatusForbidden, "AuthorizationFailed"))
			a.deletes(everything, failed, nil)
		}
	}
	each.run(t)
}

func TestNoGuardRestsOnAnOldRead(t *testing.T) {
	t.Parallel()
	refresh := func(a *account, cloud inventory.Cloud, s *inventory.Snapshot, id string) inventory.Refreshed {
		seen, err := cloud.Refresh(a.Context(), []*inventory.Resource{a.resource(s, id)}, time.Now())
		a.must(err)
		return seen
	}
	scenarios{
		"a record that is eleven seconds old holds its address": func(a *account) {
			k, zone := a.kops(azuresim.KOpsOptions{}), a.AddPublicZone("dns", "example.com")
			cloud, s := a.scanDirectly()
			refresh(a, cloud, s, k.APIPublicIP)
			record := a.AddRecord(zone, "A", "late", k.APIPublicIP)
			time.Sleep(11 * time.Second)
			wantText(a, refresh(a, cloud, s, k.APIPublicIP).Found[inventory.ID(k.APIPublicIP)].UsedBy, record)
		},
		"zones that use up the budget are still read in time": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			k.AddService(azuresim.ServiceOptions{})
			for i := range 200 {
				a.AddPublicZone("dns", fmt.Sprintf("zone%d.example", i))
			}
			a.deletes(byDefault, done, k.Made)
		},
	}.run(t)
}

func TestAListingIsAsOldAsItsFirstPage(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{PageSize: 1}, func(a *account) {
		a.AddGroup("one")
		a.AddGroup("other")
		wire := transport.Options{Base: sim.Transport{Handler: a.Cloud, Latency: time.Second}}
		client, err := rest.NewClient(rest.Options{Transport: wire, Credential: rig.Credential{Cloud: a.Cloud}})
		a.must(err)
		began := time.Now()
		groups, at, err := rest.List[struct{}](a.Context(), client, client.URL(subscription+"/resourcegroups", "2025-04-01", nil))
		a.must(err)
		wantSame(a, "pages, and how long after the first it is dated", []any{len(groups), at.Sub(began)}, []any{2, time.Duration(0)})
	})
}

// scanDirectly returns the cluster with the cloud that has read it.
func (a *account) scanDirectly() (inventory.Cloud, *inventory.Snapshot) {
	clouds, err := rig.Azure(a.Cloud, rig.AzureLatency, transport.Options{}).Open(a.Context(), inventory.Scope{})
	a.must(err)
	return clouds[0], clouds[0].Scan(a.Context(), inventory.Search{Queries: []inventory.Query{{Name: a.wanted.Name}}})[0].Snapshots[0]
}
