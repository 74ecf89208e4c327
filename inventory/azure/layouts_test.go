package azure_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unmoor/internal/recorded"
	"unmoor/internal/sim/azuresim"
)

// eachRecordedLayout builds each cluster that a real installer has built, beside a lookalike.
func eachRecordedLayout(t *testing.T, test func(*account, azuresim.Layout, azuresim.Fates)) {
	t.Helper()
	for _, file := range recorded.Files(t, "installers") {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				layout, err := azuresim.ReadLayout(file)
				a.must(err)
				fates := a.AddLayout(layout)
				a.AddLayout(layout.Lookalike("my-" + layout.Cluster))
				a.wanted.Name = layout.Cluster
				test(a, layout, fates)
			})
		})
	}
}

func TestEveryRecordedLayoutEndsAsLabelled(t *testing.T) {
	t.Parallel()
	eachRecordedLayout(t, func(a *account, layout azuresim.Layout, fates azuresim.Fates) {
		criteria := withData
		criteria.Likely, criteria.Detach = slices.Contains(layout.Flags, "likely"), slices.Contains(layout.Flags, "--detach")
		a.deletes(criteria, done, fates.Go)
		wantSame(a, "what stays", a.existing(fates.Stay), fates.Stay)
	})
}
