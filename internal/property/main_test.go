package property

import (
	"flag"
	"os"
	"testing"

	"unmoor/internal/testmain"

	"pgregory.net/rapid"
)

// TestMain sets rapid's defaults, which the command line can override. Under -short, rapid runs a fifth of the cases.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "15", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	testmain.Run(m)
}

// generator makes an empty account of one cloud.
type generator func(*dice) *account

// varied makes a full one.
func (generate generator) varied(d *dice) *account {
	a := generate(d)
	a.populate()
	a.observe()
	return a
}

var generators = map[string]generator{"Azure": azureAccount, "Scaleway": scalewayAccount}

// check runs a property on each cloud, on the simulated clock.
func check(t *testing.T, property func(*dice, generator)) {
	t.Parallel()
	for cloud, generate := range generators {
		t.Run(cloud, func(t *testing.T) {
			t.Parallel()
			cases := t.TempDir()
			rapid.Check(t, func(t *rapid.T) {
				rapid.SyncTest(t, func(t *rapid.T) {
					// A remainder spreads more evenly than rapid's own ranges, which favour their ends.
					d := &dice{reporter: t, roll: func(n int) int { return int(rapid.Uint64().Draw(t, "roll") * 2654435761 % uint64(n)) }}
					var err error
					d.dir, err = os.MkdirTemp(cases, "")
					d.must(err)
					defer os.RemoveAll(d.dir)
					property(d, generate)
				})
			})
		})
	}
}
