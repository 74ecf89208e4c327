package record

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Tally sums up a run. It ends the run's record, so that listing the runs does not mean reading them.
type Tally struct {
	// Planned and Done count resources.
	Planned int `json:"planned"`
	Done    int `json:"done"`
	// Relinked counts those of Done that stay, and were only detached from or attached to.
	Relinked int `json:"relinked,omitempty"`
	// Made counts the backups and volumes that the run has made.
	Made int `json:"made,omitempty"`
	// Left counts the cluster's resources that the run is not sure to have deleted.
	Left int `json:"left"`
	// Borrows and Keeps are set in the records of earlier versions that have keeps to migrate.
	Borrows bool `json:"borrows,omitempty"`
	Keeps   bool `json:"keeps,omitempty"`
}

// Summary is a run without its resources.
type Summary struct {
	Header
	Tally
	// Outcome is empty if the run is still going, or died.
	Outcome string

	path string
	// clusterGone says that a later scan found nothing left of the cluster.
	clusterGone bool
}

// Summary sums up the run.
func (r *Run) Summary() Summary {
	s, gone := Summary{Header: r.Header, Outcome: r.End.State}, r.gone()
	for _, step := range r.Steps {
		if r.Intent.Prepares(step.Action) {
			continue
		}
		for _, id := range step.Members() {
			if s.Planned++; r.StateOf(step, id).State == StateDone {
				s.Done++
				if step.Action.Relinks() {
					s.Relinked++
				}
			}
		}
	}
	for _, last := range r.states {
		if last.Result.Made != "" {
			s.Made++
		}
	}
	for _, stored := range r.Resources {
		s.Borrows, s.Keeps = s.Borrows || stored.Declared, s.Keeps || stored.Kept || stored.Named
		if !gone[stored.ID] && inventory.ParseVerdict(stored.Verdict).Deletable() {
			s.Left++
		}
	}
	return s
}

// Open reports whether the record may know of something that still exists.
// After a failure, its machines' identities may have role assignments that it could not list.
func (s Summary) Open() bool {
	return s.Intent == plan.ToDelete && !s.clusterGone && (s.Left > 0 || s.Outcome == StateFailed)
}

// readSummary reads only a record's first and last line, if that has a tally.
func readSummary(path string) (Summary, error) {
	first, last := ends(path)
	var header Header
	var end Entry
	if header.decode(first) == nil && json.Unmarshal(last, &end) == nil && end.ID == "" && end.Tally != nil {
		return Summary{Header: header, Tally: *end.Tally, Outcome: end.State, path: path}, nil
	}
	run, err := readRun(path)
	if err != nil {
		return Summary{}, err
	}
	s := run.Summary()
	s.path = path
	return s, nil
}

// ends returns a file's first and last line, or something that is no JSON if either is long or cannot be read.
func ends(path string) (first, last []byte) {
	const longestLine = 1024
	file, err := os.Open(path)
	if err != nil {
		return nil, nil
	}
	defer file.Close()
	read := func(offset int64) []byte {
		part := make([]byte, longestLine)
		n, _ := file.ReadAt(part, offset)
		return part[:n]
	}
	size, _ := file.Seek(0, io.SeekEnd)
	first, _, _ = bytes.Cut(read(0), []byte("\n"))
	last = bytes.TrimSpace(read(max(size-longestLine, 0)))
	return first, slices.Clip(last[bytes.LastIndexByte(last, '\n')+1:])
}
