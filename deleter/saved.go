package deleter

import (
	"time"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// stored returns the plan as a file holds it, with everything attributed to the cluster, selected or not.
func (p *Plan) stored() record.Plan {
	stored := record.Plan{Steps: make([]record.Step, len(p.Steps)), Incomplete: len(p.Snapshot.Gaps) > 0}
	for i, step := range p.Steps {
		s := record.Step{Action: step.Action, ID: step.Resource.ID}
		for _, r := range step.Along {
			s.Along = append(s.Along, r.ID)
		}
		for _, a := range step.Associations {
			s.Associations = append(s.Associations, record.Association(a))
		}
		stored.Steps[i] = s
	}
	for _, hold := range p.Held {
		stored.Held = append(stored.Held, record.Held{ID: hold.Resource.ID, Reason: hold.Reason})
	}
	for _, r := range p.Snapshot.Resources() {
		if r.Verdict != inventory.Foreign || p.StepOf(r.ID) != nil {
			stored.Resources = append(stored.Resources, record.NewResource(r))
		}
	}
	return stored
}

// Save writes the plan to a file for review.
func (p *Plan) Save(path string) error {
	saved := record.SavedPlan{Format: record.Format, Saved: time.Now().UTC().Format(time.RFC3339), Cluster: record.NewCluster(p.Snapshot.Cluster), Plan: p.stored()}
	for i := range saved.Resources {
		saved.Resources[i].Definition, saved.Resources[i].Tags = nil, nil
	}
	return saved.Save(path)
}

func (e *Engine) storedGraph(cluster record.Cluster, stored []record.Resource) *inventory.Graph {
	kinds := e.Kinds(cluster.Provider)
	resources := make([]*inventory.Resource, len(stored))
	for i, r := range stored {
		resources[i] = r.Resource(kinds)
	}
	return inventory.NewGraph(resources)
}
