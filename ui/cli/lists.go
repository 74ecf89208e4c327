package cli

import "slices"

// mapped converts a list. The result is never nil, so JSON has [] and not null.
func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func orEmpty(list []string) []string { return append([]string{}, list...) }

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
