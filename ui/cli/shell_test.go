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
	"time"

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
	// typing, if set, is what happens before stdin gives anything.
	typing func()
	// keys are typed before stdin, each after a pause.
	keys []string
	// screen says that stdout and stderr are one terminal, which out then holds.
	screen bool
	// stdout, if set, stands before what the commands print.
	stdout func(io.Writer) io.Writer

	// configFile is what UNMOOR_CONFIG names.
	configFile string

	// These are of the last command.
	out, err string
	took     time.Duration
}

func inShell(t *testing.T, test func(*shell)) {
	t.Helper()
	dir := t.TempDir()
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
	var stderr io.Writer = &errOut
	if s.screen {
		stderr = stdout
	}
	began := time.Now()
	code := cli.Main(s.Context(), cli.Env{
		In: io.MultiReader(slowly(s.keys), pause(s.typing), strings.NewReader(s.stdin)), Out: stdout, Err: stderr,
		InIsTerminal: s.terminal, OutIsTerminal: s.screen, ErrIsTerminal: s.screen,
		StateDir: s.path("unmoor"), ConfigDir: s.path("config"), ConfigFile: s.configFile,
		Sources: func(options transport.Options) []inventory.Source {
			return []inventory.Source{rig.Azure(s.azure, rig.AzureLatency, options), rig.Scaleway(s.scaleway, rig.ScalewayLatency, options)}
		},
	}, append(strings.Fields(line), more...))
	s.out, s.err, s.took = out.String(), errOut.String(), time.Since(began)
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

func (s *shell) lacks(text string, unwanted ...string) {
	s.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			s.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// inOrder checks that text has each part after the one before.
func (s *shell) inOrder(text string, parts ...string) {
	s.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			s.Fatalf("%q is missing or out of place in:\n%s", part, text)
		}
	}
}

// row returns the last command's first line that begins with name, with one space between its cells.
func (s *shell) row(name string) string {
	s.Helper()
	for line := range strings.Lines(s.out) {
		if strings.HasPrefix(line, name+" ") {
			return strings.Join(strings.Fields(line), " ")
		}
	}
	s.Fatalf("no line begins with %q:\n%s", name, s.out)
	return ""
}

// pause is a reader with no content, whose read calls the function.
type pause func()

func (p pause) Read([]byte) (int, error) {
	if p != nil {
		p()
	}
	return 0, io.EOF
}

// slowly leaves time for a small run to end before each of the keys.
func slowly(keys []string) io.Reader {
	var parts []io.Reader
	for _, key := range keys {
		parts = append(parts, pause(func() { time.Sleep(90 * time.Second) }), strings.NewReader(key))
	}
	return io.MultiReader(parts...)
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
