package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the few choices that are most like a mistyped name, each once.
func Nearest(name string, choices []string) []string {
	const most = 3
	distance := map[string]int{}
	for _, choice := range choices {
		distance[choice] = levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(choice))
		if strings.Contains(choice, name) {
			distance[choice] = min(distance[choice], 1)
		}
	}
	sorted := slices.Compact(slices.SortedFunc(slices.Values(choices), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	}))
	return sorted[:min(most, len(sorted))]
}
