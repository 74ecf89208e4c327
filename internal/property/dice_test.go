package property

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// reporter is what a case needs of its test.
type reporter interface {
	Context() context.Context
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
}

// dice makes the choices of one case.
type dice struct {
	reporter
	// roll returns a number below n. A failing case shrinks towards zeros, so the plainest choice comes first.
	roll func(n int) int
	// dir is the case's own folder.
	dir string
}

func either[T any](d *dice, what string, choices ...T) T {
	i := d.roll(len(choices))
	if fmt.Sprint(choices[i]) != fmt.Sprint(choices[0]) {
		d.Logf("%s: %v", what, choices[i])
	}
	return choices[i]
}

// oneOf returns one of some named choices.
func oneOf[T any](d *dice, what string, choices map[string]T) (string, T) {
	names := slices.Sorted(maps.Keys(choices))
	name := names[d.roll(len(names))]
	d.Logf("%s: %s", what, name)
	return name, choices[name]
}

func (d *dice) maybe(what string) bool { return either(d, what, false, true) }

func (d *dice) seldom(what string) bool { return either(d, what, false, false, false, true) }

func (d *dice) must(err error) {
	if err != nil {
		d.Fatalf("%v", err)
	}
}

// twins generates one account twice.
func (d *dice) twins(generate func(*dice) *account) (first, second *account) {
	var rolls []int
	recording, replaying := *d, *d
	recording.roll = func(n int) int {
		rolls = append(rolls, d.roll(n))
		return rolls[len(rolls)-1]
	}
	replaying.roll = func(int) (rolled int) {
		rolled, rolls = rolls[0], rolls[1:]
		return rolled
	}
	first, second = generate(&recording), generate(&replaying)
	recording.roll, replaying.roll = d.roll, d.roll
	return first, second
}
