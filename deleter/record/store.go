package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"unmoor/inventory"
)

const (
	recordSuffix  = ".jsonl"
	settledSuffix = ".settled"
)

// Store is a folder of run records. It is created by the first run.
type Store struct{ Dir string }

// DefaultStore returns the store under $XDG_STATE_HOME, or under ~/.local/state without it.
func DefaultStore() (Store, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if state == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return Store{}, fmt.Errorf("there is no folder for run records (%w); set XDG_STATE_HOME", err)
		}
		state = filepath.Join(home, ".local", "state")
	}
	return Store{filepath.Join(state, "unmoor")}, nil
}

func (s Store) runsDir() string { return filepath.Join(s.Dir, "runs") }

// Runs reads the records that wanted accepts, oldest first. Records that cannot
// be read are named in the error, and the others are still returned.
func (s Store) Runs(wanted func(Header) bool) ([]*Run, error) {
	files, err := os.ReadDir(s.runsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the run records cannot be read: %w", err)
	}
	var runs []*Run
	var problems []error
	for _, file := range files {
		if filepath.Ext(file.Name()) != recordSuffix {
			continue
		}
		path := filepath.Join(s.runsDir(), file.Name())
		switch run, err := readRun(path, wanted); {
		case err != nil:
			problems = append(problems, fmt.Errorf("the run record %s cannot be read: %w (moving it away loses what only it remembers)", path, err))
		case run != nil:
			_, err := os.Stat(s.settledPath(run))
			run.Settled = err == nil
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b *Run) int { return compareHeaders(a.Header, b.Header) })
	return runs, errors.Join(problems...)
}

func compareHeaders(a, b Header) int {
	return cmp.Or(cmp.Compare(a.Sequence, b.Sequence), a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
}

// headers reads only the first line of each record, oldest first.
func (s Store) headers() (headers []Header, err error) {
	_, err = s.Runs(func(h Header) bool {
		headers = append(headers, h)
		return false
	})
	slices.SortFunc(headers, compareHeaders)
	return headers, err
}

// Last is the name of the newest run.
const Last = "last"

// Run reads the record with this ID, or the newest one for Last.
func (s Store) Run(id string) (*Run, error) {
	if id == Last {
		return s.newest()
	}
	switch runs, err := s.withID(id); {
	case len(runs) > 0:
		return runs[0], nil
	case err != nil: // it may be the one that was asked for
		return nil, err
	}
	return nil, inventory.Usage(fmt.Sprintf("there is no run %q", id), "`unmoor runs` lists them")
}

func (s Store) withID(id string) ([]*Run, error) {
	return s.Runs(func(h Header) bool { return h.ID == id })
}

// newest passes over the runs that died before their plan was on disk, since those changed nothing.
func (s Store) newest() (*Run, error) {
	headers, err := s.headers()
	if err != nil {
		return nil, err
	}
	for _, h := range slices.Backward(headers) {
		switch runs, err := s.withID(h.ID); {
		case err != nil:
			return nil, err
		case len(runs) > 0:
			return runs[0], nil
		}
	}
	return nil, inventory.Usage("no run is recorded in "+s.Dir, "")
}

// Settle notes that nothing is left of the runs' cluster. That only saves requests, so it may fail.
func (s Store) Settle(runs []*Run) {
	for _, run := range runs {
		_ = os.WriteFile(s.settledPath(run), nil, 0o600)
	}
}

func (s Store) settledPath(run *Run) string {
	return filepath.Join(s.runsDir(), filepath.Base(run.ID)+settledSuffix)
}

// lock claims a cluster for this process. The system releases it when the process dies.
func (s Store) lock(cluster inventory.Cluster) (*flock.Flock, error) {
	dir := filepath.Join(s.Dir, "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unwritable(err)
	}
	digest := sha256.Sum256([]byte(cluster.Key()))
	lock := flock.New(filepath.Join(dir, hex.EncodeToString(digest[:12])))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, unwritable(err)
	case !locked:
		return nil, fmt.Errorf("another unmoor on this machine is working on %s; wait for it, or stop it first", cluster.FullName())
	}
	return lock, nil
}

func unwritable(err error) error {
	return fmt.Errorf("the run record cannot be written (%w); free the folder, or point XDG_STATE_HOME at another", err)
}
