package style

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAbbreviateKeepsWhatTellsNamesApart(t *testing.T) {
	for _, c := range []struct {
		name  string
		width int
		want  string
	}{
		{"nodes.dev.example.com", 21, "nodes.dev.example.com"},
		{"nodes.dev.example.com_12", 21, "nodes.…_12"},
		{"control-plane-eastus-2.masters.dev.example.com", 25, "control-plane-eastus-2.m…"},
		{"control-plane-eastus-2.masters.dev.example.com", 18, "control-pla…stus-2"},
		{"pvc-288c0088-fa26-5a3f", 12, "pvc-288…5a3f"},
		{"dev.example.com-master-0", 20, "…-master-0"},
	} {
		if got := Abbreviate(c.name, "dev.example.com", c.width); got != c.want {
			t.Errorf("%s in %d columns is %q, want %q", c.name, c.width, got, c.want)
		}
	}
}

func TestWideCharactersKeepWithinTheirColumns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringOf(rapid.RuneFrom([]rune("ab- 数据🙂"))).Draw(t, "line")
		width := rapid.IntRange(2, 20).Draw(t, "width")
		if Width(Fit(line, width)) != width || Width(Elide(line, width)) > width {
			t.Fatalf("fitted to %q and elided to %q", Fit(line, width), Elide(line, width))
		}
		wrapped := Plain.Wrap(line, width)
		for _, part := range wrapped {
			if Width(part) > width {
				t.Fatalf("wrapped to %q", wrapped)
			}
		}
		if strings.ReplaceAll(strings.Join(wrapped, ""), " ", "") != strings.ReplaceAll(line, " ", "") {
			t.Fatalf("wrapping lost text: %q", wrapped)
		}
	})
}
