package choice

import (
	"maps"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Request is what the user asked for of one cluster, before any answer.
type Request struct {
	Snapshot  *inventory.Snapshot
	Selection plan.Selection
}

// Leeway is what plans may change beyond their selections.
type Leeway struct {
	Detach bool
	Reach  []inventory.Account
}

// Delete plans the requests for one run as the answers say, and returns the questions that apply.
// If no answer would let anything go, it asks nothing, and its plans show what is in the way after all answers.
func Delete(requests []Request, answers Answers) ([]*plan.Plan, []Row, error) {
	plans, rows, err := planAs(requests, answers)
	if err != nil || len(rows) == 0 || hasSteps(plans) {
		return plans, rows, err
	}
	boldest := Answers{}
	for _, q := range Questions {
		boldest[q] = Proceed
	}
	if widest, _, err := planAs(requests, boldest); !hasSteps(widest) {
		return widest, nil, err
	}
	return plans, rows, nil
}

func hasSteps(plans []*plan.Plan) bool {
	return slices.ContainsFunc(plans, func(p *plan.Plan) bool { return len(p.Steps) > 0 })
}

func planAs(requests []Request, answers Answers) ([]*plan.Plan, []Row, error) {
	selections, rows := widen(requests, answers)
	plans, more, err := Clear(answers, func(leeway Leeway) ([]*plan.Plan, error) {
		planners := make([]plan.Planner, len(requests))
		for i, selection := range selections {
			s := requests[i].Snapshot.Reaching(leeway.Reach...)
			if leeway.Detach {
				selection.Detach = plan.Detachable(s)
			}
			planners[i] = selection.Planner(s)
		}
		return plan.Together(planners...), nil
	})
	return plans, append(rows, more...), err
}

// Clear plans without any leeway, and again for each thing in the way that the answers let it change.
// So a row covers the same whatever its answer, and an answer whose row is not shown allows nothing.
func Clear(answers Answers, planWith func(Leeway) ([]*plan.Plan, error)) (plans []*plan.Plan, rows []Row, err error) {
	var leeway Leeway
	plans, err = planWith(leeway)
	for _, q := range Questions {
		if q.inTheWay == nil || err != nil {
			continue
		}
		covered := slices.Concat(lists.Map(plans, q.inTheWay)...)
		if len(covered) == 0 {
			continue
		}
		if rows = append(rows, newRow(q, answers[q], covered)); answers[q] != Keep {
			q.allow(&leeway, plans)
			plans, err = planWith(leeway)
		}
	}
	return plans, rows, err
}

// widen returns each request's selection under the answers. A resource joins it only if every question about it agrees.
func widen(requests []Request, answers Answers) (selections []plan.Selection, rows []Row) {
	marked, offered := lists.Map(requests, Request.marked), lists.Map(requests, Request.offered)
	allowed, refused, backsUp := plan.Set{}, plan.Set{}, false
	for _, q := range Questions {
		if q.about == nil {
			continue
		}
		covered, answer := lists.Filter(slices.Concat(offered...), q.about), answers[q]
		// Whoever has marked volumes has said which go. The row asks how, and starts at the way that loses nothing.
		chosen := lists.Filter(slices.Concat(marked...), q.about)
		byHand := len(chosen) > 0 && slices.Contains(q.Options(), Snapshot)
		if byHand {
			addAll(refused, covered)
			if _, given := answers[q]; !given {
				answer = Snapshot
			}
			covered = chosen
		}
		if len(covered) == 0 {
			continue
		}
		if answer == Keep {
			addAll(refused, covered)
		} else {
			addAll(allowed, covered)
		}
		row := newRow(q, answer, covered)
		row.byHand = byHand
		rows, backsUp = append(rows, row), backsUp || answer == Snapshot
	}
	for i, row := range rows {
		if row.Answer == Keep {
			rows[i].Withheld = lists.Filter(row.covered, func(r *inventory.Resource) bool { return allowed[r.ID] })
		}
	}

	for i, request := range requests {
		selection := request.Selection
		selection.Delete = maps.Clone(selection.Delete)
		addAll(selection.Delete, offered[i])
		maps.DeleteFunc(selection.Delete, func(id inventory.ID, _ bool) bool { return refused[id] })
		if backsUp {
			selection.Backups = &inventory.BackupPolicy{}
		}
		selections = append(selections, selection)
	}
	return selections, rows
}

func addAll(set plan.Set, resources []*inventory.Resource) {
	for _, r := range resources {
		set[r.ID] = true
	}
}

func (r Request) marked() []*inventory.Resource {
	return lists.Filter(r.Snapshot.Deletable(), func(each *inventory.Resource) bool { return r.Selection.Delete[each.ID] })
}

// offered returns the data and the unproven that an answer can add: all of it if the whole cluster was asked for,
// and otherwise what holds the part that was. What is kept or protected is never among it, nor is an orphan.
func (r Request) offered() []*inventory.Resource {
	s, asked := r.Snapshot, r.Selection.Delete
	if !s.Cluster.Traits().Whole {
		return nil
	}
	left := lists.Filter(s.Deletable(), func(each *inventory.Resource) bool { return !asked[each.ID] && !s.Kept[each.ID] })
	whole := !slices.ContainsFunc(left, plan.Criteria{}.Admits)
	left = lists.Filter(left, isUnprotected)
	if whole {
		return left
	}
	holding := plan.Set{}
	for _, each := range r.marked() {
		addAll(holding, s.Blockers(each.ID))
		for _, id := range each.Cascades {
			holding[id] = true
		}
	}
	return lists.Filter(left, func(each *inventory.Resource) bool {
		return (holding[each.ID] || asked[each.RunBy]) && !plan.ByDefault(s, each)
	})
}
