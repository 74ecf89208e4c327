package azure

import (
	"math/rand/v2"
	"testing"
)

// ShuffleRules reorders every list of rules until the test ends.
func ShuffleRules(t *testing.T, seed uint64) {
	t.Helper()
	lists := []*[]rule{&commonRules, &commonChecks, &managedRules, &managedChecks}
	for _, in := range installers {
		lists = append(lists, &in.rules, &in.checks)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, list := range lists {
		before := *list
		t.Cleanup(func() { *list = before })
		*list = nil
		for _, i := range random.Perm(len(before)) {
			*list = append(*list, before[i])
		}
	}
}
