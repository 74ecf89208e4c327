package main

import (
	"strings"
	"testing"

	"unmoor/internal/recorded"
	"unmoor/internal/sim/azuresim"
)

func TestTheBinaryEndsARecordedPrivateClusterAsLabelled(t *testing.T) {
	layout, err := azuresim.ReadLayout(recorded.Path(t, "installers", "kops-private.json"))
	m := newMachine(t)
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
