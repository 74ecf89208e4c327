package ui

import (
	"net/http"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/internal/sim/azuresim"
)

func TestRowsAppearDuringTheScanButDeletingWaits(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := sitDown(t, f.options())
		u.awaits(" found")
		f.azure.Before(func(r *http.Request) {
			if strings.HasSuffix(strings.ToLower(r.URL.Path), "/disks") {
				time.Sleep(5 * time.Second)
			}
		})
		u.press("enter")
		u.awaits("load balancer")
		u.press("a", "d")
		u.sees("scanning", "Press d again when it has finished")
		u.awaits("Rows that appeared or changed after you marked are not marked")
	})
}

func TestUnreadablePartStaysInView(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.DenyReads(azuresim.TypeDisk)
		u := f.open(devName)
		u.sees("could not be read")
		u.press("!")
		u.sees("Problems", "Microsoft.Compute/disks/read")
	})
}

func TestMarkingOffersTheBlockers(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.open(devName)
		u.goesTo("kind=public-ip name=api")
		u.press(" ")
		u.sees("Press b to also mark what blocks it", "1 held", "held: it is used by load balancer")
		u.press("b")
		u.misses("held")
		u.press("d", devName, "enter")
		u.awaits("Done:")
		f.lost(append(f.dev.Pools["control-plane-eastus-1"], f.dev.APIPublicIP, f.dev.APILoadBalancer)...)
	})
}

func TestSharedAndForeignMarksAreRefused(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddDatabase(f.dev.Group, "orders")
		f.azure.AddKOps(azuresim.KOpsOptions{Name: "guest.k8s.local", Group: "platform", Vnet: "platform-vnet"})
		for cluster, verdict := range map[string]string{devName: "foreign", "guest": "shared"} {
			u := f.open(cluster)
			u.goesTo("verdict=" + verdict)
			for _, key := range []string{" ", "b"} {
				u.press(key)
				u.sees("Not marked: it is " + verdict)
			}
			u.press("d")
			u.sees("Nothing is marked")
		}
	})
}

func TestRescanKeepsCursorAndMarksButDropsANewIncarnation(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.open(devName)
		u.press("/", "kind=public-ip", "enter", "a", "esc")
		u.goesTo("kind=route-table")
		f.azure.Recreate(f.dev.APIPublicIP)
		f.azure.Remove(f.dev.ScaleSets["gpu"])
		u.press("r")
		u.awaits("Dropped 1 mark: public IP api-dev.k8s.local")
		u.sees("1 marked", "[ ] public IP api-dev.k8s.local", "[x] public IP dev.k8s.local")
		u.misses("gpu")
		u.isOn("route table")
	})
}

func TestJumpingAlongBlockersAndAcrossArrangements(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		u.press("/", "kind=public-ip name=api", "enter", "]")
		u.isOn("load balancer")
		u.press("]", "]")
		u.isOn("instance control-plane")
		u.press("]")
		u.sees("─ Nothing blocks it")
		u.press("[", "[", "[")
		for _, arrangement := range []string{"[kind]", "[blockers]", "[place]"} {
			u.press("tab")
			u.sees(arrangement)
			u.isOn("api-dev.k8s.local 20.64.")
		}
	})
}

func TestFoldsRangesAndThreeStateMarks(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		u.press("-", "g", "l", "G", "k")
		u.isOn("▸ [ ] network")
		u.press("k", "v", "k", " ")
		u.sees("▸ [ ] control plane", "▸ [x] instance group gpu", "▸ [x] instance group nodes", "[-] resource group", "5 marked")
		u.press("=", "j", "j", " ")
		u.sees("▾ [-] instance group gpu")
		u.press("h", "h")
		u.isOn("▸ [x] scale set gpu")
		u.press("esc")
		u.sees("Going back forgets the marks")
		u.press("u")
		u.misses("[x]")
		u.press("esc")
		u.sees("Clusters")
	})
}

func TestMouseMovesMarksAndFolds(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		click := func(x, y int) { u.do(tea.MouseMsg{X: x, Y: y, Button: tea.MouseButtonLeft}) }
		click(7, 5)
		u.isOn("▾ [x] control plane")
		click(4, 5)
		u.isOn("▸ [x] control plane")
		u.do(tea.MouseMsg{Button: tea.MouseButtonWheelUp})
		u.isOn("resource group")
	})
}

func TestDetailsCopyAndOpen(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.open(devName)
		u.goesTo("kind=scale-set pool=gpu")
		u.sees("accelerator=t4", "gpu=present:NoSchedule", "Zones")
		u.press("y", "o", "enter", "G")
		u.sees(`"type": "Microsoft.Compute/virtualMachineScaleSets"`)
		if len(u.copied) != 1 || !strings.EqualFold(u.copied[0], f.dev.ScaleSets["gpu"]) || len(u.opened) != 1 {
			t.Errorf("copied %q and opened %q", u.copied, u.opened)
		}

		options := f.options()
		options.Demo = true
		u = sitDown(t, options)
		u.opens(devName)
		u.press("o")
		u.sees("DEMO", "this would open https://portal.azure.com")
		if len(u.opened) > 0 {
			t.Errorf("the demo opened %q", u.opened)
		}
	})
}

func TestDataIsMarkedWhereTheUserHasNarrowedDownToIt(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-1"})
		u := f.open(devName)
		u.press("/", "kind=disk", "enter", "a")
		u.sees("Marked 2. Data is left out")
		u.press("u", "esc", "/", "data", "enter")
		u.sees("2 data", "2 of ")
		u.misses("Storage Blob Data")
		u.press("a")
		u.sees("Marked 2. This is data")
		u.press("a", "g", "j", "j", "esc", "h")
		u.isOn("[ ] data")
		u.press(" ", "a", "d", "right", devName, "enter")
		u.awaits("Done:")
		f.lost(f.dev.Made...)
	})
}

func TestTheOverviewCopiesAndOpensTheClusterAndNotItsAccount(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.overview()
		u.press("y", "o", "j", "y", "o")
		if len(u.copied) != 2 || !strings.EqualFold(u.copied[0], f.dev.Group) || u.copied[1] != labName {
			t.Errorf("copied %q", u.copied)
		}
		if len(u.opened) != 2 || !strings.Contains(u.opened[0], devName) || !strings.Contains(u.opened[1], "console.scaleway.com") {
			t.Errorf("opened %q", u.opened)
		}
	})
}
