package deleter

import (
	"fmt"
	"slices"

	"unmoor/inventory"
)

// Warnings returns what the user should know before confirming.
func (p *Plan) Warnings() []string {
	if p.Undoes != "" {
		return append(p.caveats(), p.otherRuns()...)
	}
	var warnings []string
	running := 0
	for _, r := range p.Targets() {
		if r.Kind.Machine && r.Running {
			running++
		}
	}
	switch {
	case running == 1:
		warnings = append(warnings, "1 machine is running and will not be drained")
	case running > 1:
		warnings = append(warnings, fmt.Sprintf("%d machines are running and will not be drained", running))
	}
	if len(p.Steps) > 0 {
		warnings = append(warnings, p.installerAdvice(inventory.BeforeDeleting)...)
	}
	return warnings
}

func (p *Plan) installerAdvice(when inventory.AdviceTime) (advice []string) {
	for _, a := range p.Snapshot.Advice {
		if a.When == when {
			advice = append(advice, a.String())
		}
	}
	return advice
}

func (p *Plan) caveats() []string {
	var caveats []string
	for _, r := range p.Targets() {
		if r.Kind.Caveat != "" && !slices.Contains(caveats, r.Kind.Caveat) {
			caveats = append(caveats, r.Kind.Caveat)
		}
	}
	return caveats
}

// otherRuns points a restore at the rest of a cluster that took several runs to delete.
func (p *Plan) otherRuns() []string {
	var advice []string
	if p.laterRun != "" && len(p.Held) > 0 {
		advice = append(advice, "A later run deleted more, which this may need. Undo that one first: unmoor restore "+p.laterRun)
	}
	if p.earlierRun != "" {
		advice = append(advice, "An earlier run deleted more of this cluster. Undo that one next: unmoor restore "+p.earlierRun)
	}
	return advice
}

// Hints returns the flags that would make the plan delete more.
func (p *Plan) Hints() []string {
	var hints []string
	for _, hint := range [][2]string{
		{"data", "Data stays; --include data deletes it too"},
		{"likely", "What is only likely the cluster's stays; check its evidence, then add --include likely"},
		{"data,likely", "Data that is only likely the cluster's stays; check its evidence, then add --include data,likely"},
	} {
		if slices.ContainsFunc(p.Stays, func(n Note) bool { return includeValue(n.Resource) == hint[0] }) {
			hints = append(hints, hint[1])
		}
	}
	if p.DetachHelps() {
		hints = append(hints, "A subnet that stays holds some of it; --detach removes just those associations")
	}
	return hints
}

// Next returns what the user can do now, most pressing first.
func (r *Report) Next() []string {
	var next []string
	if len(r.Recreated) > 0 || r.Regrown() {
		next = append(next, "Something is still running this cluster. Pause its controller or autoscaler, then run again")
	}
	if r.leftWork() {
		next = append(next, "Run it again to finish")
	}
	if r.Plan.Undoes != "" {
		return append(next, r.Plan.otherRuns()...)
	}
	next = append(next, r.Plan.Hints()...)
	if r.endedTheCluster() {
		next = append(next, r.Plan.installerAdvice(inventory.AfterTeardown)...)
	}
	if r.Restorable() {
		next = append(next, "To bring back what holds no data and is not a machine: unmoor restore "+r.RunID)
	}
	return next
}

// endedTheCluster reports whether no machine is left. With a kind skipped, whatever is held may be held by one.
func (r *Report) endedTheCluster() bool {
	if r.After == nil || r.Outcome > OutcomeHeld || !r.Plan.Whole() {
		return false
	}
	return r.After.Summary().Machines == 0 && (len(r.After.Gaps) == 0 || len(r.Held) == 0)
}
