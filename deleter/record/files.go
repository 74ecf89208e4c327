package record

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
)

// FileName returns a name for key that every file system takes.
func FileName(key string) string {
	digest := sha256.Sum256([]byte(key))
	return hex.EncodeToString(digest[:12])
}

// WriteWhole replaces the file at path, which only its owner may read. No reader ever sees a part of the content.
func WriteWhole(path string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".unmoor-*")
	if err != nil {
		return errors.Unwrap(err) // the draft's name would only confuse
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
