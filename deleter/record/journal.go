package record

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"unmoor/inventory"
)

// Journal is the record of a run that is under way. It holds the cluster's lock until Close.
type Journal struct {
	ID   string
	file *os.File
	lock *flock.Flock
	// broken is the first failed write. It may have torn a line, which only the last may be.
	broken error
}

// Begin locks the cluster and returns once the plan is safely on disk.
func (s Store) Begin(cluster inventory.Cluster, undoes string, plan Plan) (*Journal, error) {
	lock, err := s.lock(cluster)
	if err != nil {
		return nil, err
	}
	now := time.Now().UTC()
	j := &Journal{ID: now.Format("20060102-150405-") + strings.ToLower(rand.Text()[:4]), lock: lock}
	header := Header{Format: Format, ID: j.ID, Sequence: 1, Started: now, Cluster: NewCluster(cluster), Undoes: undoes}
	if earlier, _ := s.headers(); len(earlier) > 0 { // the scan has reported any that cannot be read
		header.Sequence += earlier[len(earlier)-1].Sequence
	}
	if err := j.create(s.runsDir(), header, plan); err != nil {
		_ = lock.Unlock()
		return nil, unwritable(err)
	}
	return j, nil
}

func (j *Journal) create(dir string, header Header, plan Plan) (err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	j.file, err = os.OpenFile(filepath.Join(dir, j.ID+recordSuffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	lines := json.NewEncoder(j.file)
	if err := errors.Join(lines.Encode(header), lines.Encode(plan), j.file.Sync()); err != nil {
		_ = j.file.Close()
		_ = os.Remove(j.file.Name())
		return err
	}
	// This makes the file's name durable too. Windows cannot sync a folder, and need not.
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// Append adds an entry. It survives the death of the process at once, and a power cut
// after Close. A lost entry costs nothing, since the next run asks the cloud.
func (j *Journal) Append(entry Entry) error {
	if j.broken != nil {
		return j.broken
	}
	entry.At = entry.At.UTC()
	if err := json.NewEncoder(j.file).Encode(entry); err != nil {
		j.broken = unwritable(err)
	}
	return j.broken
}

// Close records the outcome and releases the cluster.
func (j *Journal) Close(outcome string) error {
	return errors.Join(j.Append(Entry{At: time.Now(), State: outcome}), j.file.Sync(), j.file.Close(), j.lock.Unlock())
}
