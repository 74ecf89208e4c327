package ui

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

func TestKeepingAMarkedVolumeUnmarksIt(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		volume := f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.goesTo("postgres")
		u.press(" ", "a", "d", "left", "right", "esc", "d")
		u.sees("(•) snapshot, then delete")
		u.press("left", "esc")
		u.sees("Unmarked 1 volume")
		u.isOn("[ ] disk")
		u.press("d")
		u.sees("(•) keep")

		u.press("esc", " ", "d", "left")
		u.confirms(devName)
		u.awaits("Partly held")
		u.press("enter")
		u.wait(10 * time.Second)
		u.sees("[ ] disk shop/postgres-0")
		f.lost(sim.Without(f.dev.Made, []string{volume, f.dev.Group})...)
	})
}

func TestWithoutMarksHeldShowsWhatWouldBe(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddKOps(azuresim.KOpsOptions{Name: "guest.k8s.local", Group: "platform", Vnet: "platform-vnet"})
		u := f.open("guest")
		u.resize(80, 24)
		u.misses("held")
		u.press("/", "hel")
		u.sees("0 of ")
		u.press("d")
		u.sees("6 would be held", "6 of ")
		u.press(" ", "kind=route-table", "enter")
		u.sees("would be held: it", "to do: choose to detach it", "when you delete the cluster")
		u.press("esc")
		u.misses("held")
	})
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		u.press("/", "held")
		u.sees("Nothing would be held if you deleted the cluster")
	})
}

func TestAPlanWithoutStepsSaysWhatHelps(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.resize(80, 24)
		u.goesTo("postgres")
		u.press(" ", "d")
		u.sees("Press esc, then b on disk shop/postgres-0")
		u.press("esc", "b", "d")
		u.sees("Type " + devName)
	})
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddAKS("", "payments")
		u := f.open("payments")
		u.resize(80, 24)
		u.press("a")
		u.goesTo("kind=load-balancer")
		u.press(" ", "d")
		u.awaits("To delete load balancer kubernetes too, go back and mark it")
	})
}

func TestKeysBeforeThePlanAreTurnedDownAloud(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{})
		u := f.overview()
		u.press("d", "right")
		u.sees("before the plan was ready")
		u.press(devName, "enter")
		u.awaits("(•) keep")
		u.sees("before the plan was ready")
		u.press("enter")
		u.sees("Nothing was started")
		f.untouched()
	})
}

func TestASearchKeepsItsMatchInView(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.goesTo("postgres")
		u.press("enter", "/", "sku", "enter")
		u.resize(80, 24)
		u.sees(`"sku"`)

		u.press("esc", "esc", "?", "/", "jump", "enter")
		u.resize(60, 15)
		u.sees("match 1 of 2", "jump to its blocker")
		u.press("esc", "g", "/", "unfold", "enter", "n")
		u.sees("match 2 of 2", "unfold all")
	})
}

func TestElsewhereCountsOnlyWhatWasAskedFor(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		subscriptions := azuresim.ManySubscriptions(2)
		f := &fixture{t: t, azure: azuresim.New(azuresim.Options{Subscriptions: subscriptions}), scaleway: scwsim.New(scwsim.Options{})}
		hub := f.azure.AddHub(subscriptions[1].ID, "example.com")
		cluster := f.azure.AddKOps(azuresim.KOpsOptions{Name: devName, InstanceGroups: []azuresim.InstanceGroup{{Name: "nodes", Size: 1}, {Name: "gpu", Size: 1}}})
		hub.GrantPull(&cluster.Installation, cluster.ScaleSets["nodes"])
		hub.GrantPull(&cluster.Installation, cluster.ScaleSets["gpu"])
		u := f.open(devName)
		u.press("a", "d")
		u.awaits("Elsewhere 2 in ")
		u.press("esc")
		u.goesTo("AcrPull")
		u.sees("press d and choose")
		u.misses("--reach")
		u.press(" ", "d")
		u.awaits("Elsewhere 1 in ")
		u.sees("(•) keep ( ) delete")

		u.confirms(devName)
		u.awaits("continue")
		u.press("tab")
		u.sees("change Elsewhere", "press u or run", "unmoor restore")
		u.misses("--reach")
	})
}

func TestChoicesAreWordedToFit(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{})
		f.dev.AddFileStorage()
		u := f.overview()
		u.press("d")
		u.awaits("Unproven 1 likely storage account (•)")
		u.resize(80, 24)
		u.sees("Unproven 1 likely resource (•)")
	})
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddKOps(azuresim.KOpsOptions{Name: "guest.k8s.local", Group: "platform", Vnet: "platform-vnet"})
		u := f.open("guest")
		u.press("a", "d")
		u.sees("(•) leave attached ( ) detach")
		u.press("ctrl+t")
		u.sees("Added by your choices (6)")
	})
}

func TestAFoldedRowGivesBothItsServiceAndItsName(t *testing.T) {
	t.Parallel()
	address := &inventory.Resource{Name: "shop-static-ip", Kind: &inventory.Kind{Label: "public IP"}}
	address.Workload = "ingress/nginx"
	var sheet widget.Sheet
	sheet.Sections(text.Section{Title: "Stays", Rows: []text.Row{{Resource: address}}})
	if line := ansi.Strip(sheet[0].Draw(80, false)[0]); line != "Stays  public IP ingress/nginx (shop-static-ip)" {
		t.Errorf("the folded line is %q", line)
	}
}

func TestAHeadingSaysWhatSpaceWouldDo(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.resize(80, 24)
		u.goesTo("postgres")
		u.press("left")
		u.sees("Space marks the cluster's data here.")
		u.press(" ")
		u.sees("Marked 1. This is data", "Space unmarks the rows here.")
		u.press(" ", "g", "j")
		u.sees("Space marks what the cluster owns here.")
	})
}

func TestKindsAreCutAtTheirEndAndOnlyWithoutRoom(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		u.press("3", "=")
		if cut := regexp.MustCompile(`\] [a-zA-Z ]+…`).FindString(u.screen()); cut != "" {
			t.Errorf("%q is cut:\n%s", cut, u.screen())
		}
		u.resize(80, 45)
		u.press("1")
		u.sees("app security gro…")
	})
}

func TestTheHelpsColumnsDoNotTouch(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).overview()
		u.resize(80, 60)
		u.press("?")
		const gutter = 38
		lines := strings.Split(u.screen(), "\n")
		for _, line := range lines[1 : len(lines)-2] {
			if cells := []rune(line); len(cells) > gutter+2 && string(cells[gutter:gutter+2]) != "  " {
				t.Errorf("no gutter in %q", line)
			}
		}
	})
}
