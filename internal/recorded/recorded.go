// Package recorded finds, for tests, the responses and clusters that other projects have recorded.
// Those are under their sources' licences, so they lie outside this repository, in the folder that UNMOOR_RECORDED names.
package recorded

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file or a folder among the recordings. It skips the test if there are none.
func Path(t testing.TB, names ...string) string {
	t.Helper()
	root := os.Getenv("UNMOOR_RECORDED")
	if root == "" {
		t.Skip("UNMOOR_RECORDED names no folder of recordings")
	}
	return filepath.Join(root, filepath.Join(names...))
}

// Files returns the paths of the recordings in one folder, and fails the test if that has none.
func Files(t testing.TB, folder string) []string {
	t.Helper()
	dir := Path(t, folder)
	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	if len(files) == 0 {
		t.Fatal("there are no recordings in", dir)
	}
	return files
}
