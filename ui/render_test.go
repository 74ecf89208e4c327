package ui

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/exp/golden"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// tour visits every screen, and calls visit on each with its name.
func tour(t *testing.T, f *fixture, visit func(u *user, screen string)) {
	visit(sitDown(t, f.signedOutOptions()), "signin")
	troubled := newFixture(t)
	troubled.scaleway.Inject(sim.Fault{Status: http.StatusForbidden})
	u := sitDown(t, troubled.options())
	u.awaits(" found")
	u.press("!")
	visit(u, "problems")
	troubled.azure.AddKOps(azuresim.KOpsOptions{Name: devName, Group: "second", OwnsGroup: true})
	u.resize(160, 45)
	u.press("esc", "enter")
	u.awaits("Which one do you mean?")
	visit(u, "same-name")

	f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
	f.azure.DenyDeletes(azuresim.TypeRoleAssignment)
	f.azure.Tag(f.dev.NATPublicIP, "unmoor-keep", "")
	u = sitDown(t, f.options())
	for _, step := range []struct {
		screen, awaited, confirmed string
		keys                       []string
		wait                       time.Duration
	}{
		{screen: "clusters", awaited: " found", wait: 10 * time.Second},
		{screen: "confirm-several", awaited: "to go ahead:", keys: []string{"a", "d"}},
		{screen: "accounts", awaited: "Platform", keys: []string{"esc", "u", "s"}},
		{screen: "tree", awaited: "by [place]", keys: []string{"esc", "enter"}},
		{screen: "marked", keys: []string{"a", "/", "verdict=data", "esc", " ", "/", "kind=public-ip name=api", "esc"}},
		{screen: "details", keys: []string{"enter"}},
		{screen: "kinds", keys: []string{"esc", "2"}},
		{screen: "blockers", keys: []string{"3"}},
		{screen: "filter", keys: []string{"1", "/", "kind=disk"}},
		{screen: "help", keys: []string{"enter", "?"}},
		{screen: "confirm", keys: []string{"?", "d", "right", "dev.k8s"}},
		{screen: "progress", keys: []string{".local", "enter"}, wait: 15 * time.Second},
		{screen: "summary", awaited: "Failed:"},
		{screen: "restore", awaited: "to restore:", keys: []string{"u"}},
		{screen: "runs", awaited: "1 recorded", keys: []string{"esc", "enter", "esc", "u", "esc", "R"}},
		{screen: "run", awaited: "can return", keys: []string{"enter", "j", " "}},
		{screen: "progress-several", keys: []string{"esc", "esc", "G", " ", "k", " ", "d"}, confirmed: "delete 2 clusters", wait: 15 * time.Second},
		{screen: "summary-several", awaited: "continue"},
	} {
		u.resize(160, 45)
		u.press(step.keys...)
		if step.confirmed != "" {
			u.confirms(step.confirmed)
		}
		u.wait(step.wait)
		u.awaits(step.awaited)
		visit(u, step.screen)
	}
}

var (
	runID    = regexp.MustCompile(`\d{8}-\d{6}-\w{4}`)
	timings  = regexp.MustCompile(`\b\d+s\b|[⠀-⣿]`)
	trailing = regexp.MustCompile(`(?m) +$`)
	sgr      = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// steady masks what changes with the number of requests that a provider makes.
func steady(screen string) string {
	screen = runID.ReplaceAllString(screen, "YYYYMMDD-hhmmss-xxxx")
	screen = timings.ReplaceAllStringFunc(screen, func(s string) string { return strings.Repeat("#", style.Width(s)) })
	return trailing.ReplaceAllString(screen, "") + "\n"
}

// Run `go test ./ui -run Golden -update` to accept a new look.
func TestGolden(t *testing.T) {
	t.Parallel()
	renders := map[string]string{}
	inBubble(t, func(t *testing.T) {
		tour(t, newFixture(t), func(u *user, screen string) {
			for _, size := range [][2]int{{160, 45}, {80, 24}} {
				u.resize(size[0], size[1])
				renders[fmt.Sprintf("%s-%dx%d", screen, size[0], size[1])] = steady(u.screen())
			}
		})
	})
	for name, render := range renders {
		t.Run(name, func(t *testing.T) { golden.RequireEqual(t, []byte(render)) })
	}
}

func TestEveryScreenFitsEverySize(t *testing.T) {
	t.Parallel()
	essentials := map[string][]string{
		"tree": {"> ▾ [ ] resource group", "owned: tagged"}, "progress": {"✗ failed", "s stop"}, "summary": {"Failed:", "r retry"},
		"confirm": {azuresim.SubscriptionID, "to delete: dev.k8s", "the data in 1 resource (256 GiB)"}, "signin": {"az login", "d demo"},
	}
	inBubble(t, func(t *testing.T) {
		tour(t, newFixture(t), func(u *user, screen string) {
			for _, width := range []int{60, 79, 139, 140, 300} {
				for _, height := range []int{15, 23, 80} {
					u.resize(width, height)
					u.fits()
					u.sees(append(essentials[screen], " help")...)
				}
			}
			for _, size := range [][2]int{{2, 1}, {59, 40}, {200, 14}} {
				u.resize(size[0], size[1])
				u.fits()
			}
			u.sees("too small: 200×14", "needs 60×15")
		})
	})
}

func TestTextFromTheCloudStaysText(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b]0;title\a\x1b[2J\r\nline\t\u009b31m\u202e数据库🙂"
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddKOps(azuresim.KOpsOptions{Name: "zz-集群.k8s.local"})
		f.azure.Tag(f.dev.APIPublicIP, "note"+hostile, hostile)
		f.azure.AddDatabase(f.dev.Group, "数据库"+hostile)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/" + hostile})
		refusal, _ := json.Marshal(map[string]any{"error": map[string]string{"code": "Refused", "message": hostile}})
		f.azure.Inject(sim.Fault{Method: http.MethodDelete, Path: "/gpu.", Status: http.StatusBadRequest, Body: string(refusal)})
		spelled := 0
		tour(t, f, func(u *user, screen string) {
			for _, size := range [][2]int{{60, 15}, {81, 24}, {160, 60}} {
				u.resize(size[0], size[1])
				u.fits()
				if bare := sgr.ReplaceAllString(u.frame(), ""); strings.ContainsFunc(bare, func(r rune) bool { return r != '\n' && text.Unsafe(r) }) {
					t.Errorf("%s lets a control character through:\n%q", screen, bare)
				}
			}
			if u.shows(`\x1b]0;title\a`) {
				spelled++
			}
			if screen == "tree" {
				wantStraightDivider(t, u.screen())
			}
		})
		if spelled < 5 {
			t.Errorf("the text was spelled out on only %d screens", spelled)
		}
	})
}

func wantStraightDivider(t *testing.T, screen string) {
	t.Helper()
	columns := map[int]bool{}
	for line := range strings.Lines(screen) {
		if left, _, divided := strings.Cut(line, "│"); divided {
			columns[style.Width(left)] = true
		}
	}
	if len(columns) != 1 || !strings.Contains(screen, "数据库") {
		t.Errorf("wide characters do not keep their columns:\n%s", screen)
	}
}

func TestPlainTerminals(t *testing.T) {
	colour := regexp.MustCompile("\x1b\\[([0-9]*;)*(3|4|9|10)[0-8][;m]")
	for _, c := range []struct {
		variable, value string
		wrong           func(frame string) bool
	}{
		{"NO_COLOR", "yes", colour.MatchString},
		{"TERM", "xterm", func(frame string) bool { return strings.Contains(frame, "8;5;") || !colour.MatchString(frame) }},
		{"LC_ALL", "en_US.ISO-8859-1", func(frame string) bool {
			return strings.ContainsFunc(frame, func(r rune) bool { return r > unicode.MaxASCII }) || strings.Contains(frame, "??")
		}},
	} {
		t.Run(c.variable, func(t *testing.T) {
			t.Setenv("COLORTERM", "")
			inBubble(t, func(t *testing.T) {
				t.Setenv(c.variable, c.value)
				tour(t, newFixture(t), func(u *user, screen string) {
					if u.fits(); c.wrong(u.frame()) {
						t.Errorf("%s:\n%q", screen, u.frame())
					}
					if screen == "marked" {
						u.isOn("[x] public IP api-dev.k8s.local")
						u.sees("held", "shop/postgres-0")
					}
				})
			})
		})
	}
}
