package record

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"unmoor/deleter/plan"
	"unmoor/internal/textfile"
	"unmoor/inventory"
)

// The limits of a saved plan leave room for some 200,000 resources. The counts keep
// a small file of empty entries from taking a hundred times its size in memory.
const (
	maxPlanBytes   = 256 << 20
	maxPlanObjects = 500_000
	maxPlanValues  = 8_000_000
)

// LoadPlan reads a saved plan. Its errors are inventory.ErrUsage.
func LoadPlan(path string) (SavedPlan, error) {
	saved, err := readPlan(path)
	if err != nil {
		return saved, inventory.Usage(fmt.Sprintf("the plan %s cannot be read: %v", path, err), "")
	}
	return saved, nil
}

func readPlan(path string) (saved SavedPlan, err error) {
	document, err := textfile.ReadFile(path, maxPlanBytes)
	if err != nil {
		return saved, err
	}
	if bytes.Count(document, []byte("{")) > maxPlanObjects || bytes.Count(document, []byte(",")) > maxPlanValues {
		return saved, fmt.Errorf("it has more than the limit of %s objects or %s values", humanize.Comma(maxPlanObjects), humanize.Comma(maxPlanValues))
	}
	if err := decodeDocument(document, &saved); err != nil {
		return saved, err
	}
	if saved.Plans != nil && saved.Steps != nil {
		return saved, errors.New("it has plans for several clusters, and steps outside those")
	}
	for _, keep := range saved.Keeps {
		if err := keep.check(); err != nil {
			return saved, err
		}
	}
	seen := map[Cluster]bool{}
	for _, p := range saved.All() {
		if err := p.check(); err != nil {
			return saved, err
		}
		if seen[p.Cluster] {
			return saved, fmt.Errorf("it has two plans for %s", p.Cluster.Name)
		}
		seen[p.Cluster] = true
	}
	return saved, nil
}

func (p ClusterPlan) check() error {
	if c := p.Cluster; c.Provider == "" || c.Account == "" || c.Installer == "" || c.Name == "" || p.Steps == nil {
		return errors.New("it lacks its steps, or the cluster's provider, account, installer or name")
	}
	if p.Backups != nil {
		if err := p.Backups.Policy().Check(); err != nil {
			return err
		}
	}
	listed := make(map[inventory.ID]bool, len(p.Resources))
	for _, r := range p.Resources {
		if inventory.ParseVerdict(r.Verdict).String() != r.Verdict {
			return fmt.Errorf("%s has the verdict %q, which is none of owned, likely, shared and foreign; save the plan again", r.ID, r.Verdict)
		}
		listed[r.ID] = true
	}
	for i, step := range p.Steps {
		if !plan.ToDelete.Allows(step.Action) {
			return fmt.Errorf("step %d has the action %q, and a plan can only delete, detach and snapshot", i+1, step.Action)
		}
		for _, id := range step.Members() {
			if !listed[id] {
				return fmt.Errorf("it has a step for %s, but does not list that resource; save the plan again", id)
			}
		}
	}
	return nil
}
