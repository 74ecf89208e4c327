package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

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
	// Undoes is set for a restore, and names the run that it undoes.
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
	// States holds each step's last entry.
	States map[inventory.ID]Entry
	// End is the outcome; its State is empty if the run is still going, or died.
	End Entry
	// detached holds the dates of the StateLeft entries.
	detached map[inventory.ID]time.Time
}

func newRun() *Run {
	return &Run{States: map[inventory.ID]Entry{}, detached: map[inventory.ID]time.Time{}}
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
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	text, err := textfile.Read(file, maxRecordBytes)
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
		r.States[entry.ID] = entry
	}
}

// StateOf returns the last entry for a member of a step.
func (r *Run) StateOf(step Step, member inventory.ID) Entry {
	return cmp.Or(r.States[member], r.States[step.ID])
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
