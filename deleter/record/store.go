package record

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"unmoor/inventory"
)

// Store is a folder of run records and keeps. It is created by the first run.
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

// Last is the name of the newest run.
const Last = "last"

// Run reads the record with this ID, or the newest one for Last.
func (s Store) Run(id string) (*Run, error) {
	x, err := s.Index()
	if err != nil {
		return nil, err
	}
	return x.Run(id)
}

// Lock claims all clusters with the marks of this one, until unlock is called or the process dies.
func (s Store) Lock(cluster inventory.Cluster) (unlock func(), err error) {
	lock, err := s.lockFor(cluster.Key())
	if err != nil {
		return nil, err
	}
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, unwritable(err)
	case !locked:
		return nil, fmt.Errorf("another unmoor on this machine is working on %s; wait for it, or stop it first", cluster.FullName())
	}
	return func() { _ = lock.Unlock() }, nil
}

func (s Store) lockFor(key string) (*flock.Flock, error) {
	dir := filepath.Join(s.Dir, "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unwritable(err)
	}
	return flock.New(filepath.Join(dir, FileName(key))), nil
}

func unwritable(err error) error {
	return fmt.Errorf("the run record cannot be written (%w); make room in that folder, allow writing to it, or point XDG_STATE_HOME at another", err)
}
