package plan

import (
	"slices"

	"unmoor/inventory"
)

// RunsAgain words the hold on a cluster that has been started since its review.
func RunsAgain(started *inventory.Resource) string {
	return "the cluster was stopped at the review, and " + started.String() + " runs now"
}

// StartedIn returns what runs in a later scan of a cluster that was stopped at the review, or nil.
func (p *Plan) StartedIn(later *inventory.Snapshot) *inventory.Resource {
	// The earliest files hold neither a machine's size nor whether it ran.
	powerKnown := func(r *inventory.Resource) bool { return !r.Kind.Machine || r.Size != "" }
	if !slices.ContainsFunc(p.Snapshot.StoppedCompute(), powerKnown) {
		return nil
	}
	compute := later.Compute()
	if i := slices.IndexFunc(compute, (*inventory.Resource).Runs); i >= 0 {
		return compute[i]
	}
	return nil
}

// holdIfStarted holds all that was reviewed of a cluster that was stopped then, and runs now.
func (r *replanning) holdIfStarted() {
	if started := r.reviewed.StartedIn(r.today); started != nil {
		r.holdAll(RunsAgain(started), started)
	}
}
