package deleter

import (
	"context"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Team is what a team's files say.
type Team struct {
	Protect plan.Protect
	inventory.Conventions
}

// applyTeam gives fresh snapshots the team's conventions and protection. What is a protected cluster's is protected in the others too.
func (o Options) applyTeam(snapshots []*inventory.Snapshot, others ...*inventory.Snapshot) {
	covered := o.Team.Protect.Covered(slices.Concat(others, snapshots)...)
	for _, s := range snapshots {
		s.Conventions = o.Team.Conventions
		s.Protect(covered)
	}
}

// protectScanned is applyTeam for a scan. What is only likely one cluster's may be another's, so then it also reads the clusters
// that are protected by name. If it cannot, all that is only likely is protected.
func (a account) protectScanned(ctx context.Context, snapshots []*inventory.Snapshot) {
	var unproven []*inventory.Resource
	scanned := map[string]bool{}
	for _, s := range snapshots {
		scanned[s.Cluster.Key()] = true
		unproven = append(unproven, slices.DeleteFunc(s.Deletable(), func(r *inventory.Resource) bool { return r.Verdict == inventory.Owned })...)
	}
	protect, search := a.options.Team.Protect, inventory.Search{Skip: a.options.Skip, Since: a.began}
	if len(protect) == 0 || len(unproven) == 0 {
		a.options.applyTeam(snapshots)
		return
	}

	clusters, _ := a.Names(ctx, a.options.Skip) // a listing that fails here is a gap in the snapshots too
	var protections []*inventory.Protection
	for _, c := range clusters {
		if protection, query := protect.OfName(c), queryFor(c); protection != nil && !scanned[c.Key()] {
			query.Purpose = inventory.ToShow
			search.Queries, protections = append(search.Queries, query), append(protections, protection)
		}
	}
	var others []*inventory.Snapshot
	inDoubt := map[inventory.ID]*inventory.Protection{}
	if len(search.Queries) > 0 {
		for i, answer := range a.Scan(ctx, search) {
			if others = append(others, answer.Snapshots...); answer.Err == nil {
				continue
			}
			doubt := *protections[i]
			doubt.Via = "the cluster " + search.Queries[i].Name + ", which could not be read and may own it,"
			for _, r := range unproven {
				inDoubt[r.ID] = &doubt
			}
		}
	}
	a.options.applyTeam(snapshots, others...)
	for _, s := range snapshots {
		s.Protect(inDoubt)
	}
}

// annotated returns the cloud's rows with what the team's file and the keeps say of them.
func (a account) annotated(rows []inventory.Summary) []inventory.Summary {
	rows = slices.Clone(rows)
	var snapshots []*inventory.Snapshot
	for i, row := range rows {
		if row.Counted() {
			s := new(*row.Snapshot)
			s.Spared = keptIn(s, a.keeps, record.Ever).Cluster
			rows[i].Snapshot, snapshots = s, append(snapshots, s)
		}
	}
	a.options.applyTeam(snapshots)
	for i, row := range rows {
		if row.Counted() && len(a.options.Team.OwnerTags) > 0 {
			rows[i].Owner = row.Snapshot.Summary().Owner
		}
	}
	return rows
}
