package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"unmoor/internal/textfile"
	"unmoor/inventory"
)

// maxPlanBytes is room for some 200,000 resources.
const maxPlanBytes = 256 << 20

// SavedPlan is a plan in a file, for review. Nothing in it is taken as evidence.
type SavedPlan struct {
	Format  int     `json:"format"`
	Saved   string  `json:"saved"` // only for the reviewer, so a tool that respells times does no harm
	Cluster Cluster `json:"cluster"`
	Plan
}

// Save writes the plan to path. It replaces an earlier plan, but no other file.
func (p SavedPlan) Save(path string) error {
	if err := p.write(path); err != nil {
		return fmt.Errorf("the plan cannot be saved to %s: %w", path, err)
	}
	return nil
}

func (p SavedPlan) write(path string) error {
	switch existing, err := os.Stat(path); {
	case err != nil:
	case !existing.Mode().IsRegular():
		return errors.New("it is not a regular file; pick another name")
	case existing.Size() > 0:
		if _, err := LoadPlan(path); err != nil {
			return errors.New("a file that is not a plan is already there; pick another name")
		}
	}
	document, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".unmoor-plan-*")
	if err != nil {
		return errors.Unwrap(err) // the draft's name would only confuse
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(append(document, '\n'))
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// LoadPlan reads a saved plan. Its errors are inventory.ErrUsage.
func LoadPlan(path string) (SavedPlan, error) {
	file, err := os.Open(path)
	var plan SavedPlan
	if err == nil {
		defer file.Close()
		plan, err = decodePlan(file)
	}
	if err != nil {
		return plan, inventory.Usage(fmt.Sprintf("the plan %s cannot be read: %v", path, err), "")
	}
	return plan, nil
}

func decodePlan(r io.Reader) (plan SavedPlan, err error) {
	document, err := textfile.Read(r, maxPlanBytes)
	if err != nil {
		return plan, err
	}
	if err := checkFormat(document); err != nil {
		return plan, locate(err, document)
	}
	if err := json.Unmarshal(document, &plan); err != nil {
		return plan, locate(err, document)
	}
	if c := plan.Cluster; c.Provider == "" || c.Account == "" || c.Installer == "" || c.Name == "" || plan.Steps == nil {
		return plan, errors.New("it lacks its steps, or the cluster's provider, account, installer or name")
	}
	for i, step := range plan.Steps {
		if step.Action != inventory.Delete && step.Action != inventory.Detach {
			return plan, fmt.Errorf("step %d has the action %q, and a plan can only delete and detach", i+1, step.Action)
		}
	}
	return plan, nil
}

// locate words a JSON error by its line, and without Go's types.
func locate(err error, document []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(document[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is not valid JSON at line %d: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := cmp.Or(strings.TrimPrefix(mismatch.Field, "Plan."), "a plan")
		return fmt.Errorf("line %d: %s cannot be the JSON %s", line(mismatch.Offset), field, mismatch.Value)
	}
	return err
}
