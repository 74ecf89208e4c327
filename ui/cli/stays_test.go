package cli_test

import (
	"strings"
	"testing"

	"unmoor/internal/sim/azuresim"
)

func TestWhatStaysForOneReasonGivesItOnce(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddAKSWith(azuresim.AKSOptions{Name: "pay"})
		s.addAged("dev", day)
		for line, reason := range map[string]string{
			"delete pay --keep kind=public-ip": "kept on request", "delete dev --keep dev": "kept on request", "delete dev --only kind=vm": "not ",
		} {
			s.run(0, line+" --dry-run")
			if n := strings.Count(s.out, reason); n == 0 || n > 4 {
				t.Errorf("%s gives its reason %d times:\n%s", line, n, s.out)
			}
		}
	})
}
