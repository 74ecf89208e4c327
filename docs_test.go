package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"unmoor/internal/sim/demo"
	"unmoor/inventory/transport"
	"unmoor/ui/cli"
)

var commands = []string{"", "browse", "clusters", "orphans", "list", "delete", "expire", "sweep", "show", "runs", "restore"}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func pages(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(paths, "README.md")
}

var shellWord = regexp.MustCompile(`(?:'[^']*'|\S)+`)

// inDemo runs a command line against the demo, and returns its exit code and all that it wrote.
func inDemo(t *testing.T, line string) (int, string) {
	var output strings.Builder
	var args []string
	for _, word := range shellWord.FindAllString(line, -1) {
		args = append(args, strings.ReplaceAll(word, "'", ""))
	}
	code := cli.Main(t.Context(), cli.Env{
		Version: "test", In: strings.NewReader("dev.example.com\n"), Out: &output, Err: &output, InIsTerminal: true, Demo: demoSources, DemoPace: demo.Pace,
	}, append([]string{"--demo"}, args...))
	return code, output.String()
}

var example = regexp.MustCompile(`(?m)^(?: +run: | {2})?unmoor( [^#>|\n]*)?(?:[#>|].*)?$`)

// examples returns the commands in a page's code blocks.
func examples(page string) (lines []string) {
	for i, block := range strings.Split(page, "```") {
		for _, match := range example.FindAllStringSubmatch(block, -1) {
			if i%2 == 1 {
				lines = append(lines, strings.TrimSpace(match[1]))
			}
		}
	}
	return lines
}

func TestEveryExampleRunsAgainstTheDemo(t *testing.T) {
	var lines []string
	for _, path := range pages(t) {
		lines = append(lines, examples(readFile(t, path))...)
	}
	for _, command := range commands {
		_, help := inDemo(t, command+" --help")
		_, section, _ := strings.Cut(help, "Examples:")
		section, _, _ = strings.Cut(section, "\n\n")
		inHelp := examples("```" + section)
		if len(inHelp) == 0 {
			t.Errorf("`unmoor %s --help` has no examples", command)
		}
		lines = append(lines, inHelp...)
	}

	t.Chdir(t.TempDir())
	for _, line := range lines {
		synctest.Test(t, func(t *testing.T) {
			code, output := inDemo(t, line)
			// These get as far as they can: the test has no screen, and a fresh demo no earlier run.
			stopped := code == 2 && (strings.Contains(output, "the screens need a terminal") || strings.Contains(output, "no run is recorded"))
			keptData := code == 3 && line == "delete dev.example.com"
			if code != 0 && !stopped && !keptData {
				t.Errorf("unmoor %s: exit %d\n%s", line, code, output)
			}
		})
	}
}

func TestEveryKindIsOnTheOwnershipPage(t *testing.T) {
	azure, scaleway, _ := strings.Cut(readFile(t, "docs/ownership.md"), "\n## Scaleway")
	for i, source := range demoSources(transport.Options{}) {
		for _, kind := range source.Kinds() {
			if !regexp.MustCompile("(?m)^\\| [^|]*`" + kind.Name + "`").MatchString([]string{azure, scaleway}[i]) {
				t.Errorf("%s's %s has no row", source.Provider(), kind.Name)
			}
		}
	}
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	manual := readFile(t, "docs/commands.md") + readFile(t, "docs/automation.md")
	for _, command := range commands {
		_, help := inDemo(t, command+" --help")
		for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(help, -1) {
			if !strings.Contains(manual, flag) {
				t.Errorf("%s of `unmoor %s` is missing", flag, command)
			}
		}
	}
}

func TestLinksBetweenPagesLeadSomewhere(t *testing.T) {
	for _, path := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)(?:#([^)]+))?\)`).FindAllStringSubmatch(readFile(t, path), -1) {
			target := strings.ToLower(readFile(t, filepath.Join(filepath.Dir(path), link[1])))
			if heading := "# " + strings.ReplaceAll(link[2], "-", " ") + "\n"; link[2] != "" && !strings.Contains(target, heading) {
				t.Errorf("%s: %s has no such heading", path, link[0])
			}
		}
	}
}

func TestTheGuideAimsNoCommandAtARealAccountUnannounced(t *testing.T) {
	parts := strings.Split(readFile(t, "docs/guide.md"), "```")
	for i := 1; i < len(parts); i += 2 {
		paragraphs := strings.Split(strings.TrimSpace(parts[i-1]), "\n\n")
		announced := strings.HasPrefix(paragraphs[len(paragraphs)-1], "**On a real account**")
		for _, line := range examples("```" + parts[i]) {
			if !announced && !strings.Contains(line, "--demo") {
				t.Errorf("unmoor %s lacks --demo", line)
			}
		}
	}
}
