package record

import (
	"slices"
	"time"

	"unmoor/inventory"
)

// cloudFinishes is how long after a run's death the cloud may still be deleting its machines.
const cloudFinishes = time.Hour

// Memory sums up what runs, oldest first, attributed to their clusters. The latest word on a resource
// replaces the earlier ones, unless it comes from a run that could not read everything.
func Memory(runs []*Run) []inventory.Remembered {
	type subject struct {
		cluster string
		id      inventory.ID
		// A machine's old identity may have role assignments left, even once its name is taken again.
		identity string
	}
	var subjects []subject
	words := map[subject][]inventory.Remembered{}
	for _, run := range runs {
		if run.Undoes != "" {
			continue
		}
		cluster := run.Cluster.Cluster()
		key, gone, until := cluster.Key(), run.gone(), run.lastHeard()
		for _, r := range run.Resources {
			s := subject{key, r.ID, r.Principal}
			earlier, known := words[s]
			if !known {
				subjects = append(subjects, s)
			}
			if !run.Incomplete || gone[r.ID] {
				earlier = nil
			}
			words[s] = append(earlier, inventory.Remembered{Cluster: cluster, Resource: r.Resource(nil), Gone: gone[r.ID], DetachedBy: until.Add(cloudFinishes)})
		}
	}
	var memory []inventory.Remembered
	for _, s := range subjects {
		memory = append(memory, words[s]...)
	}
	return slices.DeleteFunc(memory, func(m inventory.Remembered) bool { return !m.Resource.Verdict.Deletable() })
}

func (r *Run) lastHeard() time.Time {
	last := r.Started
	for _, entry := range r.States {
		if entry.At.After(last) {
			last = entry.At
		}
	}
	return last
}

// gone returns what the run is sure to have deleted. What only went along may have outlived its parent.
func (r *Run) gone() map[inventory.ID]bool {
	gone := map[inventory.ID]bool{}
	for _, step := range r.Steps {
		if step.Action == inventory.Delete && r.States[step.ID].State == StateDone {
			for _, id := range step.Members() {
				gone[id] = r.States[id].State == StateDone
			}
		}
	}
	return gone
}

// Declared returns what a manifest declared shared. Nothing in the cloud shows that,
// so a later command without the manifest would take these for the cluster's.
func (p Plan) Declared() inventory.Declared {
	var declared inventory.Declared
	for _, r := range p.Resources {
		if !r.Declared {
			continue
		}
		declaration := inventory.Declaration{Name: string(r.ID)}
		if !p.Incomplete { // otherwise the resource may not have been read in full
			declaration.Incarnation = r.Incarnation
		}
		declared = append(declared, declaration)
	}
	return declared
}
