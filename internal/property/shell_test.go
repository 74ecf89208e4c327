package property

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/inventory/transport"
	"unmoor/ui/cli"
)

// The exit codes that the manual gives.
const (
	exitDone     = 0
	exitFailed   = 1
	exitUsage    = 2
	exitDeclined = 130
)

// command is one command line, which runs as a new process would.
type command struct {
	words []string
	// flags are added to the words, as far as they widen what goes.
	flags plan.Criteria
	// answer, if set, is a person at the prompt.
	answer func() string
}

// result is what a command has printed and returned.
type result struct {
	exit   int
	output string
	// planned has the IDs in its plans' steps.
	planned map[string]bool
}

// deleting returns the words that name some clusters to `delete`.
func deleting(clusters ...*cluster) []string {
	words := []string{"delete"}
	for _, c := range clusters {
		words = append(words, c.Name, "--installer="+c.installer)
	}
	return words
}

// sweeping returns the words of a sweep of every name.
func sweeping(olderThan string, installers ...string) []string {
	words := []string{"sweep", "--match=*", "--older-than=" + olderThan}
	for _, installer := range installers {
		words = append(words, "--installer="+installer)
	}
	return words
}

// unmoor runs a command and checks what has gone.
func (a *account) unmoor(c command) result {
	r := a.execute(a.Context(), c)
	a.checkAgainst(c.flags, r.planned)
	return r
}

func (a *account) execute(ctx context.Context, c command) result {
	words := append(slices.Clone(c.words), "--output=json", "--timeout=20m", a.scope)
	if c.flags.Data {
		words = append(words, "--include=data")
	}
	if c.flags.Likely {
		words = append(words, "--include=likely")
	}
	var out, stderr bytes.Buffer
	exit := cli.Main(ctx, cli.Env{
		In: typist(c.answer), InIsTerminal: c.answer != nil, Out: &out, Err: &stderr, StateDir: a.store.Dir,
		Sources: func(options transport.Options) []inventory.Source { return []inventory.Source{a.source(options)} },
	}, words)
	r := result{exit: exit, planned: map[string]bool{}, output: stderr.String()}
	for line := range bytes.Lines(out.Bytes()) {
		r.read(a.dice, line)
	}
	a.Logf("unmoor %s: exit %d\n%s", strings.Join(words, " "), exit, r.output)
	return r
}

// read notes a line's steps, and its reasons for the log.
func (r *result) read(d *dice, line []byte) {
	type ref struct{ ID, Reason string }
	var printed struct {
		Type, Reason string
		Cluster      struct{ Name string }
		Held, Failed []ref
		Problems     []string
		Steps        []struct {
			ID    string
			Along []ref
		}
	}
	if bytes.HasPrefix(line, []byte(`{"type":"step"`)) {
		return
	}
	d.must(json.Unmarshal(line, &printed))
	for _, step := range printed.Steps {
		r.planned[step.ID] = true
		for _, along := range step.Along {
			r.planned[along.ID] = true
		}
	}
	if printed.Type == "passed-over" {
		printed.Problems = []string{printed.Reason}
	}
	for _, stays := range slices.Concat(printed.Held, printed.Failed) {
		printed.Problems = append(printed.Problems, stays.ID+": "+stays.Reason)
	}
	for _, problem := range printed.Problems[:min(len(printed.Problems), 3)] {
		r.output += "  " + printed.Type + " " + printed.Cluster.Name + ": " + problem + "\n"
	}
}

// typist is a terminal on which someone types one line.
type typist func() string

func (t typist) Read(p []byte) (int, error) { return copy(p, t()+"\n"), io.EOF }
