package cli_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
	"unmoor/ui/cli"
)

const (
	dev          = "dev.example.com"
	otherAccount = "22222222-2222-2222-2222-222222222222"
)

// shell runs commands, each as a new process would, against both simulated clouds.
type shell struct {
	*testing.T
	azure    *azuresim.Cloud
	scaleway *scwsim.Cloud
	dir      string
	// stdin is what the next command reads, and terminal whether a person types it.
	stdin    string
	terminal bool
	// stdout, if set, stands before what the commands print.
	stdout func(io.Writer) io.Writer

	out, err string // of the last command
}

func inShell(t *testing.T, test func(*shell)) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("XDG_STATE_HOME", dir)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(dir, "cache"))
	t.Setenv("HOME", dir) // macOS keeps its caches there
	synctest.Test(t, func(t *testing.T) {
		test(&shell{T: t, dir: dir, scaleway: scwsim.New(scwsim.Options{}), azure: azuresim.New(azuresim.Options{
			Subscriptions: []azuresim.Subscription{{ID: azuresim.SubscriptionID, Name: "Platform"}, {ID: otherAccount, Name: "Sandbox"}},
		})})
	})
}

// run runs a command line, whose words hold no spaces, and checks its exit code.
func (s *shell) run(want int, line string, more ...string) {
	s.Helper()
	var out, errOut bytes.Buffer
	var stdout io.Writer = &out
	if s.stdout != nil {
		stdout = s.stdout(stdout)
	}
	code := cli.Main(s.Context(), cli.Env{
		In: strings.NewReader(s.stdin), Out: stdout, Err: &errOut, InIsTerminal: s.terminal,
		Sources: func(options transport.Options) []inventory.Source {
			return []inventory.Source{rig.Azure(s.azure, rig.AzureLatency, options), rig.Scaleway(s.scaleway, rig.ScalewayLatency, options)}
		},
	}, append(strings.Fields(line), more...))
	s.out, s.err = out.String(), errOut.String()
	if code != want {
		s.Fatalf("unmoor %s %v: exit %d, want %d\n%s\n%s", line, more, code, want, s.out, s.err)
	}
}

func (s *shell) contains(text string, wanted ...string) {
	s.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			s.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func (s *shell) ids() []string { return append(s.azure.IDs(), s.scaleway.IDs()...) }

// expectGone notes what exists now. The function that it returns checks that exactly these have gone since.
func (s *shell) expectGone(gone ...[]string) func() {
	want := sim.Without(s.ids(), gone...)
	return func() {
		s.Helper()
		if left := sim.Without(s.ids(), want); len(left) > 0 {
			s.Errorf("left behind: %v", left)
		}
		if lost := sim.Without(want, s.ids()); len(lost) > 0 {
			s.Errorf("wrongly deleted: %v", lost)
		}
	}
}

func (s *shell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s *shell) write(name, content string) string {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o600))
	return s.path(name)
}

func (s *shell) read(path string) string {
	s.Helper()
	content, err := os.ReadFile(path)
	s.must(err)
	return string(content)
}

// lines decodes the last command's output as one JSON object a line.
func (s *shell) lines() (objects []map[string]any) {
	s.Helper()
	for line := range strings.Lines(s.out) {
		var object map[string]any
		s.must(json.Unmarshal([]byte(line), &object))
		objects = append(objects, object)
	}
	return objects
}
