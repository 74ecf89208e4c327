package choice

import (
	"cmp"
	"maps"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Answer says what becomes of all that a question covers.
type Answer uint8

// The answers, the safest first.
const (
	Keep Answer = iota
	Snapshot
	Proceed
)

// Answers has those that the user has given.
type Answers map[*Question]Answer

// With returns a copy that has one more, so that a plan under way keeps its own.
func (a Answers) With(q *Question, answer Answer) Answers {
	changed := Answers{}
	maps.Copy(changed, a)
	changed[q] = answer
	return changed
}

// Row is a question that applies, with its answer.
type Row struct {
	*Question
	Answer Answer
	// Amounts say how much it covers, such as "3 (768 GiB)". The fullest wording comes first, and the shortest last.
	Amounts []string
	// Withheld is what another row would let go, and only this row's answer keeps.
	Withheld []*inventory.Resource

	covered []*inventory.Resource
	// byHand says that the user marked what it covers.
	byHand bool
}

// Withdrawn returns what the user marked, and has now chosen to keep.
func Withdrawn(rows []Row) (resources []*inventory.Resource) {
	for _, row := range rows {
		if row.byHand && row.Answer == Keep {
			resources = append(resources, row.covered...)
		}
	}
	return resources
}

// newRow counts once what several clusters share, or several holds blame.
func newRow(q *Question, answer Answer, covered []*inventory.Resource) Row {
	seen := plan.Set{}
	distinct := slices.DeleteFunc(slices.Clone(covered), func(r *inventory.Resource) bool {
		repeated := seen[r.ID]
		seen[r.ID] = true
		return repeated
	})
	return Row{Question: q, Answer: answer, Amounts: q.amounts(distinct), covered: distinct}
}

// Options returns the answers that the question takes, the safest first.
func (q *Question) Options() []Answer { return slices.Sorted(maps.Keys(q.words)) }

// Word names an answer in a plan with that intent.
func (q *Question) Word(a Answer, intent plan.Intent) string {
	return cmp.Or(q.words[a], string(intent))
}

// Shifted returns the answer so many places to the right of the row's. It stops at either end.
func (r Row) Shifted(by int) Answer {
	options := r.Options()
	return options[min(max(slices.Index(options, r.Answer)+by, 0), len(options)-1)]
}

// Next returns the answer after the row's, and after the last the first.
func (r Row) Next() Answer {
	if next := r.Shifted(1); next != r.Answer {
		return next
	}
	return Keep
}
