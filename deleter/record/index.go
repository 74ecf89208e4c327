package record

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"unmoor/inventory"
)

// The files of one run.
const (
	recordSuffix = ".jsonl"
	goneSuffix   = ".settled"
)

var recordName = regexp.MustCompile(`^\d{8}-\d{6}-[a-z0-9]+\.jsonl$`)

// Index is the runs of a store at one moment.
type Index struct {
	// Runs are oldest first.
	Runs    []Summary
	Damaged []*Damaged
	store   Store
}

// Damaged is a record that cannot be read.
type Damaged struct {
	// Header is empty if not even that can be read.
	Header
	path  string
	cause error
}

func (d *Damaged) Error() string {
	return fmt.Sprintf("the run record %s cannot be read: %v; put back a whole copy, or move it away; unmoor then forgets the leftovers and kept resources that only this record names", d.path, d.cause)
}

// mayBeOf reports whether the record is a cluster's. One without a header counts for each
// cluster that it mentions or, if it has lost its resources too, for all: it may have kept anything.
func (d *Damaged) mayBeOf(account inventory.Account, name string) bool {
	if d.Cluster.Name != "" {
		return d.Cluster.Name == name && d.In(account)
	}
	content, err := os.ReadFile(d.path)
	return err != nil || bytes.Contains(content, []byte(name)) || !bytes.Contains(content, []byte(`"resources"`))
}

// Index sums up every record. A file that cannot be read counts as damaged only if it is named like a record, or begins with a run's header.
func (s Store) Index() (*Index, error) {
	files, err := os.ReadDir(s.runsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the run records cannot be read: %w", err)
	}
	present := make(map[string]bool, len(files))
	for _, file := range files {
		present[file.Name()] = true
	}
	files = slices.DeleteFunc(files, func(file fs.DirEntry) bool {
		return file.Type()&^fs.ModeSymlink != 0 || filepath.Ext(file.Name()) != recordSuffix
	})

	x, errs := &Index{Runs: make([]Summary, len(files)), store: s}, make([]error, len(files))
	var reading errgroup.Group
	reading.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for i, file := range files {
		reading.Go(func() error {
			id := strings.TrimSuffix(file.Name(), recordSuffix)
			x.Runs[i], errs[i] = readSummary(filepath.Join(s.runsDir(), file.Name()))
			x.Runs[i].clusterGone = present[id+goneSuffix]
			return nil
		})
	}
	_ = reading.Wait()
	for _, err := range errs {
		if damaged, ok := errors.AsType[*Damaged](err); ok && (damaged.Cluster.Name != "" && damaged.ID != "" || recordName.MatchString(filepath.Base(damaged.path))) {
			x.Damaged = append(x.Damaged, damaged)
		}
	}
	x.Runs = slices.DeleteFunc(x.Runs, func(s Summary) bool { return s.path == "" })
	slices.SortFunc(x.Runs, func(a, b Summary) int { return compareHeaders(a.Header, b.Header) })
	return x, nil
}

// Err names the damaged records, or is nil.
func (x *Index) Err() error {
	errs := make([]error, len(x.Damaged))
	for i, damaged := range x.Damaged {
		errs[i] = damaged
	}
	return errors.Join(errs...)
}

// Run reads the record with this ID, or the newest one for Last.
func (x *Index) Run(id string) (*Run, error) {
	i := slices.IndexFunc(x.Runs, func(s Summary) bool { return s.ID == id })
	if id == Last {
		i = len(x.Runs) - 1
	}
	for _, d := range x.Damaged {
		mayBeNewest := d.ID == "" || i < 0 || compareHeaders(d.Header, x.Runs[i].Header) > 0
		if id == Last && mayBeNewest || filepath.Base(d.path) == id+recordSuffix {
			return nil, d
		}
	}
	switch {
	case i >= 0:
		return readRun(x.Runs[i].path)
	case id == Last:
		return nil, inventory.Usage("no run is recorded in "+x.store.Dir, "")
	}
	return nil, inventory.Usage(fmt.Sprintf("there is no run %q", id), "`unmoor runs` lists them")
}
