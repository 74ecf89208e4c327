package cli_test

import (
	"regexp"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
)

// browse looks at the screens for a while, and quits.
func (s *shell) browse(line string) {
	s.Helper()
	s.terminal, s.screen, s.stdin, s.typing = true, true, "q", func() { time.Sleep(5 * time.Second) }
	s.run(0, line)
}

func TestBrowseShowsOnlyTheInstallersNamed(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.addAged("shop", day)
		s.browse("--installer kops")
		s.contains(s.out, dev)
		s.lacks(s.out, "shop")
	})
}

func TestBrowsingAClusterScansOnceAndSaysThatAnAccountFailed(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.scaleway.ExpireKey()
		s.run(1, "list", dev)
		oneScan := len(s.azure.Requests())
		s.browse("browse " + dev)
		s.contains(s.out, "may be in an account that could", "1 problem")
		if again := len(s.azure.Requests()) - s.costQueries() - oneScan; again > oneScan {
			t.Errorf("browse took %d requests, and list %d", again, oneScan)
		}
	})
}

func TestQuittingTellsWhatWentFromWhatReturned(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.run(0, "delete "+dev+" --dry-run")
		going := regexp.MustCompile(`(\d+) go\b`).FindStringSubmatch(s.out)[1]

		s.keys = []string{"d", dev + "\r", "\rR", "\r", "/route table\ra", "r", dev + "\r"}
		s.browse("browse")
		s.inOrder(s.out, "RESOURCES", "done", going+" gone", "done", "2 restored", "In all: "+going+" gone, 2 restored\n", "Total: 2 runs · 1 cluster")
		s.lacks(s.out, "RESTORED", going+" restored")
	})
}
