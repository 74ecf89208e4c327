package owner

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// Ledger is the judge's ledger for one cluster, in terms of Azure's resources.
type Ledger struct {
	*judgedCluster
	entries *judge.Ledger
}

// Rule is a judge.Rule. It starts from what is the cluster's or from an index, and never walks the whole account.
type Rule func(Ledger)

// judge gives the cluster's verdicts.
func (c *judgedCluster) judge() Ledger {
	marks := judgeMarks
	if c.IsManaged() {
		marks = markManagedCluster
	}
	return c.run([]Rule{marks}, slices.Concat(c.book.Rules, c.Installer.Rules), slices.Concat(c.book.Checks, c.Installer.Checks))
}

func (c *judgedCluster) run(marks, rules, checks []Rule) Ledger {
	bind := func(rules []Rule) (bound []judge.Rule) {
		for _, apply := range rules {
			bound = append(bound, func(entries *judge.Ledger) { apply(Ledger{c, entries}) })
		}
		return bound
	}
	return Ledger{c, judge.Run(judge.Case{
		Account: c.Graph.Graph, Declared: c.declared, Marks: bind(marks), Rules: bind(rules), Checks: bind(checks),
		// A role assignment is recalled by its principal, unless only a managed cluster that is gone knew that.
		Memory: lists.Filter(c.memory, func(m inventory.Remembered) bool {
			return m.Resource.Kind.Name != model.Assignment || FollowedManagedCluster(m.Resource) && c.managedClusterGone()
		}),
		Rival: func(r *inventory.Resource) bool { return isBeyondClaim(c.Of(r)) || c.belongsToRival(c.Of(r)) },
	})}
}

// verdict is Foreign for nil.
func (l Ledger) verdict(r *model.Resource) inventory.Verdict { return l.entries.Verdict(r.Common()) }

func (l Ledger) owned(r *model.Resource) bool { return l.verdict(r) == inventory.Owned }

func (l Ledger) deletable(r *model.Resource) bool { return l.verdict(r).Deletable() }

// weakest returns the least verdict among resources, or Foreign for none.
func (l Ledger) weakest(resources []*model.Resource) (least inventory.Verdict) {
	for i, r := range resources {
		if verdict := l.verdict(r); i == 0 || verdict < least {
			least = verdict
		}
	}
	return least
}

// strongest returns the first of the resources with the greatest verdict, or nil if none is deletable.
func (l Ledger) strongest(resources []*model.Resource) (best *model.Resource) {
	for _, r := range resources {
		if l.verdict(r) > max(l.verdict(best), inventory.Shared) {
			best = r
		}
	}
	return best
}

// Ours returns the deletable resources of some kinds or, without kinds, all of them.
func (l Ledger) Ours(kinds ...string) (found []*model.Resource) {
	for _, r := range l.entries.Ours() {
		if len(kinds) == 0 || slices.Contains(kinds, r.Kind.Name) {
			found = append(found, l.Of(r))
		}
	}
	return found
}

// raise does nothing for nil, or with a verdict that is not deletable.
func (l Ledger) raise(r *model.Resource, verdict inventory.Verdict, evidence string) {
	if r != nil && verdict.Deletable() {
		l.entries.Raise(r.Common(), verdict, evidence)
	}
}

func (l Ledger) share(r *model.Resource, evidence string) {
	l.entries.Raise(r.Common(), inventory.Shared, evidence)
}

// adopt makes part a part of whole, with whole's verdict.
func (l Ledger) adopt(part, whole *model.Resource, evidence string) {
	l.entries.Adopt(part.Common(), whole.Common(), inventory.Owned, evidence)
}

// adoptAsLikely is adopt where nothing proves the tie.
func (l Ledger) adoptAsLikely(part, whole *model.Resource, evidence string) {
	l.entries.Adopt(part.Common(), whole.Common(), inventory.Likely, evidence)
}

func (l Ledger) describe(r *model.Resource, d judge.Description) { l.entries.Describe(r.Common(), d) }

// doubt makes a resource at most likely. It is for checks.
func (l Ledger) doubt(r *model.Resource, evidence string) {
	l.entries.Limit(r.Common(), inventory.Likely, evidence)
}

// HasTraces reports whether anything is the cluster's or carries its mark.
func (l Ledger) HasTraces() bool { return len(l.entries.Ours()) > 0 || len(l.marked[l.ClusterKey]) > 0 }

// Detachable returns the shared subnets that something of the cluster's could be taken off.
func (l Ledger) Detachable() []*model.Resource { return lists.Map(l.entries.Detachable(), l.Of) }
