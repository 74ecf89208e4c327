package azure_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"unmoor/internal/rig"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

func (a *account) openReadOnly() inventory.Cloud {
	clouds, err := rig.Azure(a.Cloud, rig.AzureLatency, transport.Options{ReadOnly: true}).Open(a.Context(), inventory.Scope{})
	a.must(err)
	return clouds[0]
}

func TestCostsAreAWeeksBillScaledToAMonth(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{CostPageSize: 5, Currency: "CHF"}, func(a *account) {
		k := a.kops(azuresim.KOpsOptions{})
		nodes, month := k.ScaleSets["nodes"], 30*24*time.Hour
		a.SetCreated(time.Now().Add(-month), k.Made...)
		a.SetCost(k.APIPublicIP, 30)
		a.Reserve(k.APIPublicIP)
		past := a.AddPastMachine(k.Group, time.Now().Add(-month), time.Now().Add(-month/6))

		costs, err := a.openReadOnly().Costs(a.Context())
		a.must(err)
		address := costs.Rates[k.APIPublicIP]
		wantSame(a, "the address", []any{costs.Basis, math.Round(address.Amount), address.Currency, address.MachineIn}, "[billed 30 CHF ]")
		for _, machine := range []string{nodes, past} {
			wantSame(a, machine, []any{costs.Rates[machine].MachineIn, costs.Rates[machine].Amount > 0}, []any{k.Group, true})
		}
	})
}

func TestEachInstancesOSDiskCountsOnce(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.aks(azuresim.AKSOptions{Created: time.Now().AddDate(0, -1, 0)})
		costs, err := a.openReadOnly().Costs(a.Context())
		a.must(err)
		s := a.scan()
		var pool []*inventory.Resource
		for _, id := range k.Pools["system"] {
			pool = append(pool, a.resource(s, id))
		}
		// Two machines of 69.12, and two disks of 9.60.
		wantSame(a, "the pool", math.Round(costs.Of(pool...).Amounts[0].Amount), 157)
		var bill float64
		for _, rate := range costs.Rates {
			bill += rate.Amount
		}
		wantSame(a, "the cluster", math.Round(costs.OfClusters(s)[0].Amounts[0].Amount), math.Round(bill))
		// The overview reads no instance, and knows their disks by the names on the bill.
		rows, err := a.open().Clusters(a.Context(), nil, nil)
		a.must(err)
		wantSame(a, "the overview", math.Round(costs.OfClusters(rows[0].Snapshot)[0].Amounts[0].Amount), math.Round(bill))
	})
}

func TestTroubleWithCosts(t *testing.T) {
	t.Parallel()
	scenarios{
		"a subscription without cost data knows no rate": func(a *account) {
			a.kops(azuresim.KOpsOptions{})
			a.HideCosts()
			costs, err := a.openReadOnly().Costs(a.Context())
			a.must(err)
			wantSame(a, "rates", len(costs.Rates), 0)
		},
		"a refusal": func(a *account) {
			a.DenyReads(azuresim.TypeCostQuery)
			_, err := a.openReadOnly().Costs(a.Context())
			wantSame(a, "denied", errors.Is(err, inventory.ErrDenied), true)
		},
		"a missing role is no missing sign-in": func(a *account) {
			a.DenyReads(azuresim.TypeCostQuery)
			_, err := a.openReadOnly().Costs(a.Context())
			wantSame(a, "the error", err, "no role allows reading costs; ask for Cost Management Reader on the subscription")
		},
		"the quota of the client's name": func(a *account) {
			a.ThrottleCostClients()
			_, err := a.openReadOnly().Costs(a.Context())
			wantText(a, err, "throttling queries for another 40s")
		},
		"a throttle pauses nothing": func(a *account) {
			cloud := a.openReadOnly()
			var err error
			for range 5 {
				_, err = cloud.Costs(a.Context())
			}
			wantText(a, err, "throttling queries for another 15s")
			paused := false
			_, err = cloud.Names(inventory.WithThrottleNotice(a.Context(), func(time.Time) { paused = true }), nil)
			a.must(err)
			wantSame(a, "paused", paused, false)
		},
	}.run(t)
}
