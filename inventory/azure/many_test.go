package azure_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// addMany adds clusters of every layout, and returns a query for each.
func (a *account) addMany(from, to int) (queries []inventory.Query) {
	for i := from; i < to; i++ {
		name, group := fmt.Sprint("c", i), []string{"", "", "team", "team"}[i%4]
		if i%2 == 0 {
			busy(&a.kops(azuresim.KOpsOptions{Name: name, Group: group}).Installation)
		} else {
			busy(&a.capz(azuresim.CAPZOptions{Name: name, Group: group, UsersGroup: group != "", SystemIdentities: true}).Installation)
		}
		queries = append(queries, inventory.Query{Name: name})
	}
	return queries
}

func (a *account) open() inventory.Cloud {
	clouds, err := rig.Azure(a.Cloud, rig.AzureLatency, transport.Options{}).Open(a.Context(), inventory.Scope{})
	a.must(err)
	return clouds[0]
}

func TestListingCostsNoMoreRequestsForMoreClusters(t *testing.T) {
	t.Parallel()
	var requests []int
	for _, n := range []int{24, 48} {
		inAccount(t, azuresim.Options{}, func(a *account) {
			a.addMany(0, n)
			cloud := a.open()
			names, err := cloud.Names(a.Context(), nil)
			a.must(err)
			rows, err := cloud.Clusters(a.Context(), nil, nil)
			a.must(err)
			wantSame(a, "names and rows", []int{len(names), len(rows)}, []int{n, n})
			requests = append(requests, len(a.Requests()))
			for _, row := range rows[:4] {
				whole := cloud.Scan(a.Context(), inventory.Search{Queries: []inventory.Query{{Name: row.Cluster.Name}}})[0].Snapshots[0].Summary()
				wantSame(a, row.Cluster.Name, []any{row.Machines, row.Resources, row.State}, []any{whole.Machines, whole.Resources, whole.State})
			}
		})
	}
	if requests[1] > requests[0] {
		t.Errorf("twice as many clusters took %d requests, not %d", requests[1], requests[0])
	}
}

func TestOneScanOfManyJudgesAsAScanOfEach(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		queries := a.addMany(0, 8)
		a.addStrangers("team")
		a.Inject(sim.Fault{Path: "/resourceGroups/c0/resources", Status: http.StatusForbidden})
		a.wantSameTogether(queries)
	})
}

func (a *account) wantSameTogether(queries []inventory.Query) {
	verdicts := func(scanned inventory.Scanned) (all []string) {
		a.must(scanned.Err)
		for _, r := range scanned.Snapshots[0].Deletable() {
			all = append(all, fmt.Sprintf("%s %+v %s\n", r.ID, r.Ownership, r.Obstacle))
		}
		return append(all, fmt.Sprint(scanned.Snapshots[0].Gaps))
	}
	for i, together := range a.open().Scan(a.Context(), inventory.Search{Queries: queries}) {
		wantSame(a, queries[i].Name, verdicts(together), verdicts(a.open().Scan(a.Context(), inventory.Search{Queries: queries[i : i+1]})[0]))
	}
}

func TestAScanOfManySeesAServiceOfAMinuteAgo(t *testing.T) {
	t.Parallel()
	// Among so many more, only Resource Graph shows the new address.
	for _, others := range []int{6, 26} {
		for _, group := range []string{"", "shared"} {
			inAccount(t, azuresim.Options{}, func(a *account) { a.wantNewAddressSeen(others, group) })
		}
	}
}

func (a *account) wantNewAddressSeen(others int, group string) {
	k := a.kops(azuresim.KOpsOptions{Group: group})
	queries, cloud := append(a.addMany(0, others), inventory.Query{Name: k.Name}), a.open()
	k.AddService(azuresim.ServiceOptions{})
	address := a.Add(k.Group, azuresim.TypePublicIP, "api-"+k.Name+"-2", `{"tags": {"KubernetesCluster": "`+k.Name+`", "k8s.io_role_master": "1"}}`)
	time.Sleep(time.Minute)
	s := cloud.Scan(a.Context(), inventory.Search{Queries: queries})[others].Snapshots[0]
	a.wantVerdict(s, inventory.Owned, address)
	_, newest := s.Created()
	wantSame(a, "young", time.Since(newest) < time.Hour, true)
}
