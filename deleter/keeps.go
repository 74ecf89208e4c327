package deleter

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Remember makes every later command on this machine honour the keeps. Start and Save do so for what their plans keep.
func (e *Engine) Remember(keeps []record.Keep) error {
	if len(keeps) == 0 {
		return nil
	}
	index, err := e.options.Store.Index()
	if err != nil {
		return err
	}
	errs := []error{rememberElsewhere(index, keeps)}
	for _, group := range byAccount(keeps, func(k record.Keep) inventory.Account { return k.Cluster.Cluster().Account }) {
		errs = append(errs, index.UpdateKeeps(group[0].Cluster.Cluster().Account, func(stored *record.Keeps) { stored.Add(group...) }))
	}
	return errors.Join(errs...)
}

func byAccount[T any](items []T, accountOf func(T) inventory.Account) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		key := accountOf(item).Key()
		groups[key] = append(groups[key], item)
	}
	return groups
}

// keepsOf returns what a command and its manifest say to keep of a cluster.
func keepsOf(s *inventory.Snapshot, said plan.Keeping) (keeps []record.Keep) {
	if said.Cluster {
		keeps = append(keeps, record.NewKeep(record.OfCluster, s, s.Deletable()))
	}
	if len(s.Gaps) > 0 {
		keeps = append(keeps, unreadKeeps(s.Cluster, said.Selectors)...)
	}
	var kept, borrowed []*inventory.Resource
	for _, r := range s.Resources() {
		if said.Resources[r.ID] {
			kept = append(kept, r)
		}
		if r.Evidence.Source == inventory.FromManifest && !s.Cluster.Traits().Remainder {
			borrowed = append(borrowed, r)
		}
	}
	if len(kept) > 0 {
		keeps = append(keeps, record.NewKeep(record.OfResources, s, kept))
	}
	if len(borrowed) > 0 {
		keeps = append(keeps, record.NewKeep(record.OfBorrowed, s, borrowed))
	}
	return keeps
}

// unreadKeeps leaves the selectors for later scans to apply, since what could not be read may be just what they meant.
func unreadKeeps(cluster inventory.Cluster, selectors []plan.Selector) []record.Keep {
	if len(selectors) == 0 {
		return nil
	}
	return []record.Keep{record.NewUnreadKeep(cluster, lists.Map(selectors, plan.Selector.String))}
}

// keptIn returns what keeps that were said after a revision cover in a cluster.
// That includes the parts that a kept resource has gained since, such as a scale set's new machines.
func keptIn(s *inventory.Snapshot, keeps *record.Keeps, after int) plan.Keeping {
	var unread plan.Criteria
	for _, text := range keeps.Selectors(s, after) {
		if selector, err := plan.ParseSelector(text); err == nil { // one that does not parse was never a command's
			unread.Keep = append(unread.Keep, selector)
		}
	}
	kept := unread.Keeping(s)
	resources, whole := keeps.In(s, after)
	maps.Copy(kept.Resources, plan.WithParts(s.Graph, resources...))
	kept.Cluster = kept.Cluster || whole
	return kept
}

// checkKeeps is the last word on what is kept, whichever way a plan was made. Its caller holds the keeps' lock.
// A plan overrules a keep only if the user saw that keep and named its subject, and has not said it again since.
func checkKeeps(p *plan.Plan, keeps *record.Keeps) error {
	s := p.Snapshot
	declared := keeps.Declared(s.Cluster)
	if i := slices.IndexFunc(s.Resources(), func(r *inventory.Resource) bool { return r.Verdict.Deletable() && declared.Covers(r) }); i >= 0 {
		return keptSinceReview(s.Resources()[i].String(), "borrowed") // even if it stays, the verdicts of its parts rest on its own
	}
	kept, saidAgain := keptIn(s, keeps, record.Ever), keptIn(s, keeps, keeps.RevisionAt(p.KeepsVersion))
	if kept.Cluster && (!p.OverrulesKeep() || saidAgain.Cluster) {
		return keptSinceReview(s.Cluster.FullName(), "to be kept")
	}
	for _, step := range p.Steps {
		for _, r := range step.Members() {
			if kept.Resources[r.ID] && (!s.Kept[r.ID] || saidAgain.Resources[r.ID]) {
				return keptSinceReview(r.String(), "to be kept")
			}
		}
	}
	return nil
}

func keptSinceReview(subject, what string) error {
	return &inventory.Error{Message: fmt.Sprintf("since the review, another run has recorded that %s is %s", subject, what), Advice: "review the plan again"}
}

// settleKeeps refuses the jobs that a keep forbids, lifts the keeps that the others overrule, and adds what any of them says.
func settleKeeps(jobs []*run.Job, keeps *record.Keeps) {
	for _, j := range jobs {
		if j.Err == nil && len(j.Plan.Steps) > 0 {
			j.Err = checkKeeps(j.Plan, keeps)
		}
	}
	var said []record.Keep
	for _, j := range jobs {
		said = append(said, keepsOf(j.Plan.Snapshot, j.Plan.Said)...)
		for _, r := range j.Plan.Targets() {
			if j.Err == nil && j.Plan.Snapshot.Kept[r.ID] {
				keeps.Lift(r.ID)
			}
		}
	}
	keeps.Add(said...)
}

// dropOutdatedOverrules lets a stored plan overrule only the keeps that have not been said again since its review.
// The keeps are read after today's scan, or the new plan could overrule one that was said in between.
func dropOutdatedOverrules(stored *plan.Plan, today *inventory.Snapshot, readIndex func() (*record.Index, error)) error {
	then := stored.Snapshot
	if !then.Spared && len(then.Kept) == 0 {
		return nil
	}
	index, err := readIndex()
	if err != nil {
		return err
	}
	keeps, err := index.Keeps(today.Cluster.Account)
	if err != nil {
		return err
	}
	saidAgain := keptIn(today, keeps, keeps.RevisionAt(stored.KeepsVersion))
	then.Spared = then.Spared && !saidAgain.Cluster
	maps.DeleteFunc(then.Kept, func(id inventory.ID, _ bool) bool { return saidAgain.Resources[id] })
	return nil
}
