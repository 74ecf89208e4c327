package deleter

import (
	"math"
	"slices"
	"time"
)

// order sorts the steps so that each follows those it waits for, and times their chains.
func (p *Plan) order() {
	ordered := make([]*Step, 0, len(p.Steps))
	eachComponent(p.Steps, func(component []*Step) {
		if len(component) > 1 {
			breakCycle(component)
		}
		ordered = append(ordered, component...)
	})
	p.Steps, p.Expected = ordered, 0
	for _, step := range p.Steps {
		step.remaining = 0
	}

	for _, step := range slices.Backward(p.Steps) {
		step.remaining += step.Resource.Kind.Typical
		p.Expected = max(p.Expected, step.remaining)
		for _, first := range step.Waits {
			first.remaining = max(first.remaining, step.remaining)
		}
	}
}

// Remaining is the typical time from this step's start to the end of all that waits for it.
func (s *Step) Remaining() time.Duration { return s.remaining }

// breakCycle lets steps that wait for each other start together, each under the guards of all.
// The cloud then decides: whichever it refuses is retried.
func breakCycle(cycle []*Step) {
	var outside []*Step
	for _, step := range cycle {
		for _, first := range step.Waits {
			if !slices.Contains(cycle, first) && !slices.Contains(outside, first) {
				outside = append(outside, first)
			}
		}
	}
	for _, step := range cycle {
		step.Waits = outside
		for _, other := range cycle {
			if other != step {
				step.guarded = append(step.guarded, other.Members()...)
			}
		}
	}
}

// eachComponent visits the strongly connected components, each after those it waits for (Tarjan).
func eachComponent(steps []*Step, visit func([]*Step)) {
	const finished = math.MaxInt
	depth := make(map[*Step]int, len(steps))
	var stack []*Step
	var explore func(*Step) int
	explore = func(step *Step) (lowest int) {
		if d, seen := depth[step]; seen {
			return d
		}
		own := len(stack)
		depth[step], lowest = own, own
		stack = append(stack, step)
		for _, first := range step.Waits {
			lowest = min(lowest, explore(first))
		}
		if lowest < own {
			return lowest
		}
		for _, member := range stack[own:] {
			depth[member] = finished
		}
		visit(stack[own:])
		stack = stack[:own]
		return finished
	}
	for _, step := range steps {
		explore(step)
	}
}
