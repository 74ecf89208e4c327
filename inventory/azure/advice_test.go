package azure_test

import (
	"fmt"
	"strings"
	"testing"

	"unmoor/internal/sim/azuresim"
)

func TestAdviceOnSavingDataHeedsTheDenyAssignment(t *testing.T) {
	t.Parallel()
	scenarios{
		"nothing can be moved under ARO": func(a *account) {
			o := a.AddARO(azuresim.AROOptions{})
			a.nameFirst(o.Name)
			o.AddVolume(azuresim.VolumeOptions{})
			advice := fmt.Sprint(a.plan(byDefault).Warnings())
			wantText(a, advice, "lets nothing be moved", "az snapshot create")
			wantSame(a, "a move is advised", strings.Contains(advice, "az resource move"), false)
		},
		"AKS's lockdown is lifted first": func(a *account) {
			a.aks(azuresim.AKSOptions{Lockdown: true}).AddVolume(azuresim.VolumeOptions{})
			wantText(a, a.plan(byDefault).Warnings(), "--resource-group shop-rg --name shop --nrg-lockdown-restriction-level Unrestricted", "az resource move")
		},
		"every command names the subscription, which need not be az's default": func(a *account) {
			a.aks(azuresim.AKSOptions{Lockdown: true}).AddVolume(azuresim.VolumeOptions{})
			advice := a.scan().Advice
			wantSame(a, "commands", len(advice), 3)
			for _, one := range advice {
				wantText(a, one.Command, "--subscription "+azuresim.SubscriptionID)
			}
		},
		"without one, nothing has to be lifted": func(a *account) {
			a.aks(azuresim.AKSOptions{}).AddVolume(azuresim.VolumeOptions{})
			wantSame(a, "lifting is advised", strings.Contains(fmt.Sprint(a.plan(byDefault).Warnings()), "nrg-lockdown"), false)
		},
	}.run(t)
}
