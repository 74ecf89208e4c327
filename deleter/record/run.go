package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/textfile"
	"unmoor/inventory"
)

// maxRecordBytes leaves room for the largest saved plan with its definitions and entries.
const maxRecordBytes = 4 * maxPlanBytes

// Header is the first line of a run record. The second is the Plan, and each further one an Entry.
type Header struct {
	Format int    `json:"format"`
	ID     string `json:"run"`
	// Sequence orders the runs of one store, which a clock that was set back would not.
	Sequence int       `json:"sequence,omitempty"`
	Started  time.Time `json:"started"`
	Cluster  Cluster   `json:"cluster"`
	// Intent is always set once a header has been read.
	Intent plan.Intent `json:"intent,omitempty"`
	// Undoes names the run that a restore undoes.
	Undoes string `json:"undoes,omitempty"`
}

// In reports whether the run worked in this account.
func (h Header) In(account inventory.Account) bool {
	return h.Cluster.Cluster().Account.Key() == account.Key()
}

func compareHeaders(a, b Header) int {
	return cmp.Or(cmp.Compare(a.Sequence, b.Sequence), a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
}

// Run is a run record as read back.
type Run struct {
	Header
	Plan
	// states holds each step's last entry.
	states map[stepKey]Entry
	// End is the outcome; its State is empty if the run is still going, or died.
	End Entry
	// detached holds the dates of the StateLeft entries.
	detached map[inventory.ID]time.Time
}

func newRun() *Run {
	return &Run{states: map[stepKey]Entry{}, detached: map[inventory.ID]time.Time{}}
}

// readRun reads a whole record. Its error is a *Damaged.
func readRun(path string) (*Run, error) {
	run := newRun()
	if err := run.read(path); err != nil {
		return nil, &Damaged{Header: run.Header, path: path, cause: err}
	}
	return run, nil
}

func (r *Run) read(path string) error {
	text, err := textfile.ReadFile(path, maxRecordBytes)
	if err != nil {
		return err
	}
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return errors.New("it is empty, so it may have been any cluster's (a run that died as it began can leave such a file, and had changed nothing)")
	}

	number, rest := 0, len(text)
	for line := range bytes.Lines(text) {
		number, rest = number+1, rest-len(line)
		// A crash can tear only the last entry, since the header and the plan appear together or not at all.
		if rest == 0 && !json.Valid(line) {
			break
		}
		if err := r.decodeLine(line); err != nil {
			return fmt.Errorf("line %d: %w", number, withoutGoTypes(err))
		}
	}
	switch {
	case r.ID == "":
		return errors.New("it is cut off in line 1")
	case r.Resources == nil:
		return errors.New("it is cut off in line 2")
	}
	return nil
}

func (r *Run) decodeLine(line []byte) error {
	switch {
	case len(bytes.TrimSpace(line)) == 0:
		return nil
	case r.ID == "":
		return r.decode(line)
	case r.Resources == nil:
		err := json.Unmarshal(line, &r.Plan)
		if err == nil && r.Resources == nil {
			return errors.New("it is not the run's plan")
		}
		return err
	}
	var entry Entry
	if err := json.Unmarshal(line, &entry); err != nil {
		return err
	}
	r.enter(entry)
	return nil
}

func (h *Header) decode(line []byte) error {
	switch err := json.Unmarshal(line, h); {
	case err != nil || h.Format != Format:
		return cmp.Or(checkFormat(line), err)
	case h.ID == "" || h.Cluster.Name == "":
		return errors.New("it names no run, or no cluster")
	case h.Intent == "" && h.Undoes != "": // a record from before intents were stored
		h.Intent = plan.ToRestore
	case h.Intent == "":
		h.Intent = plan.ToDelete
	case !h.Intent.Known():
		return fmt.Errorf("its run was to %q, which this unmoor cannot do; upgrade unmoor", h.Intent)
	}
	return nil
}

func (r *Run) enter(entry Entry) {
	switch {
	case entry.ID == "":
		r.End = entry
	case entry.State == StateLeft:
		r.detached[entry.ID] = entry.Detached
	default:
		key := r.keyOf(entry.ID, entry.Action)
		entry.Result = cmp.Or(entry.Result, r.states[key].Result)
		r.states[key] = entry
	}
}

// stepKey is a resource's last step or, with an action, one that prepares the resource.
type stepKey struct {
	id          inventory.ID
	preparation inventory.Action
}

func (r *Run) keyOf(id inventory.ID, action inventory.Action) stepKey {
	if r.Intent.Prepares(action) {
		return stepKey{id, action}
	}
	return stepKey{id: id}
}

// State returns a step's last entry, with its result.
func (r *Run) State(step Step) Entry { return r.states[r.keyOf(step.ID, step.Action)] }

// StateOf returns the last entry for a member of a step.
func (r *Run) StateOf(step Step, member inventory.ID) Entry {
	return cmp.Or(r.states[r.keyOf(member, step.Action)], r.State(step))
}

// MayHaveSent is false only for what the run is known to have left alone, since one that died did not record all it sent.
func (r *Run) MayHaveSent(step Step) bool {
	state := r.State(step).State
	return state != StateHeld && state != StateSkipped
}

// gone returns what the run is sure to have deleted. What only went along may have outlived its parent.
func (r *Run) gone() map[inventory.ID]bool {
	gone := map[inventory.ID]bool{}
	for _, step := range r.Steps {
		if step.Action.Destroys() && r.State(step).State == StateDone {
			for _, id := range step.Members() {
				gone[id] = r.states[stepKey{id: id}].State == StateDone
			}
		}
	}
	return gone
}
