package record

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"unmoor/inventory"
)

// spared notes a cluster that a sweep's --keep stood for. Its resources tell it from a later cluster of the same name.
type spared struct {
	Format       int                     `json:"format"`
	Cluster      Cluster                 `json:"cluster"`
	Incarnations map[inventory.ID]string `json:"incarnations"`
}

func (s Store) sparedPath(cluster inventory.Cluster) string {
	return filepath.Join(s.Dir, "spared", FileName(cluster.Key()+"\x00"+cluster.Group)+".json")
}

// Spare notes that no later sweep may take the cluster.
func (s Store) Spare(snapshot *inventory.Snapshot) error {
	note := spared{Format, NewCluster(snapshot.Cluster), map[inventory.ID]string{}}
	for _, r := range snapshot.Deletable() {
		note.Incarnations[r.ID] = r.Incarnation
	}
	path := s.sparedPath(snapshot.Cluster)
	content, err := json.Marshal(note)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err == nil {
		err = WriteWhole(path, content)
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}

// Spared reports whether a sweep was told to spare this very cluster. A note that cannot be read still spares it.
func (s Store) Spared(snapshot *inventory.Snapshot) bool {
	var note spared
	content, err := os.ReadFile(s.sparedPath(snapshot.Cluster))
	if err != nil || json.Unmarshal(content, &note) != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return slices.ContainsFunc(snapshot.Deletable(), func(r *inventory.Resource) bool {
		return r.Incarnation != "" && r.Incarnation == note.Incarnations[r.ID]
	})
}
