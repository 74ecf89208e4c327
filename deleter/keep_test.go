package deleter_test

import (
	"errors"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func (w *world) keepingTheAddress() plan.Criteria {
	return plan.Criteria{Keep: w.selectors(w.cluster.APIPublicIP)}
}

func TestWhatWasKeptStaysUntilOnlyNamesIt(t *testing.T) {
	for name, keep := range map[string]func(*world){
		"by a run":        func(w *world) { w.delete(w.keepingTheAddress(), deleter.OutcomeDone) },
		"by a saved plan": func(w *world) { w.runAll(w.reopen(w.save(w.planFor(w.keepingTheAddress())))) },
		"by a run with nothing else to do": func(w *world) {
			criteria := w.keepingTheAddress()
			criteria.Only = criteria.Keep
			w.delete(criteria, deleter.OutcomeDone)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				keep(w)
				w.delete(plan.Criteria{Data: true, Likely: true}, deleter.OutcomeDone)
				if cause := w.sweep(everyCluster())[w.cluster.Name]; cause != deleter.NothingCanGo {
					t.Errorf("the sweep's cause is %d", cause)
				}
				w.expectLeft(w.cluster.APIPublicIP, w.cluster.Group)

				w.runAll(w.reopen(w.save(w.planFor(plan.Criteria{Only: w.selectors("kind=public IP")}))))
				w.delete(plan.Criteria{}, deleter.OutcomeDone)
				w.expectLeft()
			})
		})
	}
}

func TestALaterResourceOfTheSameNameIsNotKept(t *testing.T) {
	inWorld(t, func(w *world) {
		w.delete(w.keepingTheAddress(), deleter.OutcomeDone)
		w.cloud.Recreate(w.cluster.APIPublicIP)
		w.delete(plan.Criteria{}, deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestAnOlderSavedPlanSparesWhatWasKeptSince(t *testing.T) {
	inWorld(t, func(w *world) {
		saved := w.save(w.plan())
		w.delete(w.keepingTheAddress(), deleter.OutcomeDone)
		w.runAll(w.reopen(saved))
		w.expectLeft(w.cluster.APIPublicIP, w.cluster.Group)
	})
}

func TestAPlanIsRefusedOnceAnotherRunHasClaimedItsTarget(t *testing.T) {
	for want, other := range map[string]func(*world){
		"virtual network dev.k8s.local is borrowed": func(w *world) {
			w.options.Declared = inventory.Declared{{Kind: "virtual-network", Name: w.cluster.Vnet}}
			w.delete(plan.Criteria{Only: w.selectors("pool=nodes")}, deleter.OutcomeDone)
		},
		"virtual network dev.k8s.local is to be kept": func(w *world) {
			w.delete(plan.Criteria{Only: w.selectors("pool=nodes"), Keep: w.selectors(w.cluster.Vnet)}, deleter.OutcomeDone)
		},
	} {
		inWorld(t, func(w *world) {
			atThePrompt := w.plan()
			prompting := w.engine
			other(w)
			before := w.cloud.IDs()
			_, err := prompting.Start(w.Context(), atThePrompt)
			w.expectError(err, want, "review the plan again")
			time.Sleep(time.Minute)
			w.expectAll(true, before...)
			w.delete(plan.Criteria{Only: w.selectors("kind=scale-set")}, deleter.OutcomeDone) // the lock is free again
		})
	}
}

func TestADeclarationThatMatchesNothingStopsItsKindFromGoing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Declared = inventory.Declared{{Kind: "virtual-network", Name: "dev.k8s.locl", Field: "spec.networkID"}}
		_, err := w.review(plan.Criteria{})
		if w.expectError(err, `spec.networkID is "dev.k8s.locl"`, "virtual network dev.k8s.local"); !errors.Is(err, inventory.ErrUsage) {
			t.Errorf("%v is no usage error", err)
		}
		unchecked := w.plan() // as the screens make it
		_, err = w.engine.Start(w.Context(), unchecked)
		w.expectError(err, "spec.networkID")
		w.expectLeft(w.cluster.Made...)
		w.delete(plan.Criteria{Only: w.selectors("pool=nodes")}, deleter.OutcomeDone)
	})
}

func TestADeclarationThatOnlyARecordMatchesIsNoTypo(t *testing.T) {
	inWorld(t, func(w *world) {
		service := w.cluster.AddService(azuresim.ServiceOptions{IPGroup: "addresses"})
		w.options.Declared = inventory.Declared{{Kind: "public-ip", Name: service.PublicIP, Field: "spec.address"}}
		w.delete(plan.Criteria{Only: w.selectors("kind=scale-set", "kind=load-balancer")}, deleter.OutcomeDone)
		w.cloud.Remove(service.PublicIP)
		w.delete(plan.Criteria{}, deleter.OutcomeDone)
		w.expectLeft()
	})
}
