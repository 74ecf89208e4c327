package progress

import (
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// rank orders the states: what needs the user's attention comes first.
type rank uint8

const (
	failed rank = iota
	retrying
	unfinished
	working
	waiting
	held
	skipped
	done
	ranks
)

var states = [ranks]run.State{
	failed: run.Failed, retrying: run.Retrying, unfinished: run.Unfinished, working: run.Working,
	waiting: run.Waiting, held: run.Held, skipped: run.Skipped, done: run.Done,
}

// entry is a step, or a resource that the plan holds.
type entry struct {
	rank      rank
	resources int // itself and what goes along
	// chain is the typical time of the step with all that waits for it, and own that of the step alone.
	chain, own time.Duration
	began      time.Time
	at, until  time.Time

	resource *inventory.Resource
	action   inventory.Action
	reason   string
	waits    []int
}

// board is the state of every step of one plan.
type board struct {
	cluster inventory.Cluster
	intent  plan.Intent
	entries []entry
	index   map[*plan.Step]int
	order   []int

	tally
	// estimated is the time that was left at sortedAt. It runs down to notBegun, the time of what still waits.
	estimated, notBegun time.Duration
	sortedAt            time.Time

	kindWidth, nameWidth int // of the widest
}

func newBoard(p *plan.Plan) *board {
	b := &board{cluster: p.Snapshot.Cluster, intent: p.Intent, index: make(map[*plan.Step]int, len(p.Steps))}
	for i, step := range p.Steps {
		b.index[step] = i
	}
	for _, step := range p.Steps {
		e := entry{rank: waiting, resource: step.Resource, action: step.Action, resources: 1 + len(step.Along), chain: step.Remaining(), own: step.Typical()}
		if p.Prepares(step) {
			e.resources = 0 // its resource counts with the step that deletes it
		}
		for _, first := range step.Waits {
			e.waits = append(e.waits, b.index[first])
		}
		b.entries, b.total = append(b.entries, e), b.total+e.resources
	}
	for _, hold := range p.Held {
		b.entries = append(b.entries, entry{rank: held, resource: hold.Resource, reason: text.Reason(text.WithoutReach(hold.Note)), resources: 1})
	}
	for _, e := range b.entries {
		b.kindWidth = max(b.kindWidth, style.Width(text.Safe(e.kind())))
		b.nameWidth = max(b.nameWidth, style.Width(text.Safe(e.resource.DisplayName()+e.along())))
	}
	b.order = make([]int, len(b.entries))
	b.sort()
	return b
}

func (b *board) apply(event run.StepEvent) {
	e := &b.entries[b.index[event.Step]]
	e.rank, e.reason, e.at, e.until = rank(slices.Index(states[:], event.State)), event.Reason, event.At, event.Until
	if e.rank == waiting {
		e.began = time.Time{}
	} else if e.began.IsZero() {
		e.began = event.At
	}
}

// sort counts the entries, orders them by rank in linear time, and estimates what is left.
func (b *board) sort() {
	b.counts, b.resources, b.sortedAt = [ranks]int{}, [ranks]int{}, time.Now()
	b.estimated, b.notBegun = 0, 0
	for i := range b.entries {
		e := &b.entries[i]
		b.counts[e.rank]++
		b.resources[e.rank] += e.resources
		switch e.rank {
		case working, retrying:
			b.estimated = max(b.estimated, e.chain-b.sortedAt.Sub(e.began))
			b.notBegun = max(b.notBegun, e.chain-e.own)
		case waiting:
			b.notBegun = max(b.notBegun, e.chain)
		}
	}
	var next [ranks]int
	for r := range ranks - 1 {
		next[r+1] = next[r] + b.counts[r]
	}
	for i := range b.entries {
		r := b.entries[i].rank
		b.order[next[r]] = i
		next[r]++
	}
}

// estimate is the typical time of the longest chain that is left.
func (b *board) estimate() time.Duration { return max(b.estimated-time.Since(b.sortedAt), b.notBegun) }
