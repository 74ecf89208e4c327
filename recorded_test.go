package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"unmoor/internal/sim/azuresim"
)

func TestTheBinaryEndsARecordedPrivateClusterAsLabelled(t *testing.T) {
	recorded := os.Getenv("UNMOOR_RECORDED")
	if recorded == "" {
		t.Skip("UNMOOR_RECORDED names no folder with the installers' layouts")
	}
	m := newMachine(t)
	layout, err := azuresim.ReadLayout(filepath.Join(recorded, "installers", "kops-private.json"))
	m.must(err)
	azure, _ := m.signIn()
	fates := azure.AddLayout(layout)
	azure.AddLayout(layout.Lookalike("my-" + layout.Cluster))
	if len(fates.Go) == 0 {
		t.Fatal("the layout has nothing to delete")
	}
	defer m.expectGone(azure, fates.Go)()
	m.run(0, "delete "+layout.Cluster+" --yes --include data "+strings.Join(layout.Flags, " "))
}
