package record

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"unmoor/internal/textfile"
	"unmoor/inventory"
)

// keepsFile is how an account's keeps are stored.
type keepsFile struct {
	Format int `json:"format"`
	// Store is random, and tells these revisions from those on another machine.
	Store string `json:"store"`
	// Revision grows with each command that says to keep something.
	Revision int     `json:"revision"`
	Keeps    []*Keep `json:"keeps"`
	// Migrated are the runs whose records hold keeps that this file has taken over.
	Migrated []string `json:"migrated,omitempty"`
}

func (s Store) keepsPath(account inventory.Account) string {
	return filepath.Join(s.Dir, "keeps", FileName(account.Key())+".json")
}

// Keeps reads an account's keeps, and writes nothing.
func (x *Index) Keeps(account inventory.Account) (*Keeps, error) {
	k := &Keeps{byID: map[inventory.ID][]mention{}}
	path := x.store.keepsPath(account)
	if err := readKeeps(path, &k.file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadableKeeps(path, err)
	}
	for _, keep := range k.file.Keeps {
		if err := keep.check(); err != nil {
			return nil, unreadableKeeps(path, err)
		}
		k.index(keep)
	}
	return k, k.migrate(x, account)
}

// unreadableKeeps stops every command in the account, since the file may have kept anything.
func unreadableKeeps(path string, err error) error {
	return fmt.Errorf("the list of what to keep, %s, cannot be read: %w; put back a whole copy, or move it away; unmoor then forgets what it kept", path, err)
}

func readKeeps(path string, into any) error {
	document, err := textfile.ReadFile(path, maxPlanBytes)
	if err != nil {
		return err
	}
	return decodeDocument(document, into)
}

// UpdateKeeps calls update with an account's keeps while no other process can change them, and stores the result.
func (x *Index) UpdateKeeps(account inventory.Account, update func(*Keeps)) error {
	lock, err := x.store.lockFor(account.Key())
	if err != nil {
		return err
	}
	if err := lock.Lock(); err != nil {
		return unwritable(err)
	}
	defer func() { _ = lock.Unlock() }()
	k, err := x.Keeps(account)
	if err != nil {
		return err
	}
	if update(k); !k.changed {
		return nil
	}
	k.file.Format, k.file.Store, k.file.Keeps = Format, cmp.Or(k.file.Store, rand.Text()), k.current()
	content, err := json.MarshalIndent(k.file, "", "  ")
	if err == nil {
		err = writeDurably(x.store.keepsPath(account), append(content, '\n'))
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}
