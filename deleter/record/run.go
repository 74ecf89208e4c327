package record

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
)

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

// Run is a run record as read back.
type Run struct {
	Header
	Plan
	// States holds each step's last entry.
	States map[inventory.ID]Entry
	// End is the outcome; its State is empty if the run is still going, or died.
	End Entry
	// Settled says that a later scan found nothing left of the cluster.
	Settled bool
}

// The states of an Entry that later runs act on.
const (
	StateDone    = "done"
	StateHeld    = "held"
	StateFailed  = "failed"
	StateSkipped = "skipped"
)

// readRun returns nil for a run that is not wanted, and for one that died before its plan was on disk.
func readRun(path string, wanted func(Header) bool) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	run := &Run{States: map[inventory.ID]Entry{}}
	lines := bufio.NewReader(file)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		// A crash can tear only the last line.
		if _, more := lines.Peek(1); more != nil && !json.Valid(line) {
			if number <= 2 {
				return nil, nil
			}
			return run, nil
		}
		if err := run.take(number, line); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if number == 1 && !wanted(run.Header) {
			return nil, nil
		}
	}
}

func (r *Run) take(number int, line []byte) error {
	switch number {
	case 1:
		if err := checkFormat(line); err != nil {
			return err
		}
		return json.Unmarshal(line, &r.Header)
	case 2:
		return json.Unmarshal(line, &r.Plan)
	}
	var entry Entry
	if err := json.Unmarshal(line, &entry); err != nil {
		return err
	}
	if entry.ID == "" {
		r.End = entry
	} else {
		r.States[entry.ID] = entry
	}
	return nil
}

// Mentions reports whether the run had anything in this place.
func (r *Run) Mentions(place string) bool {
	return slices.ContainsFunc(r.Resources, func(stored Resource) bool { return strings.EqualFold(stored.Place, place) })
}
