package judge

import (
	"slices"

	"unmoor/inventory"
)

// CompareNamesakes decides whether to make a resource again, given what has its name today. It is in place if one
// of those is the same as its definition, and any other is a conflict. taken words that, as with inventory.NameTaken.
func CompareNamesakes[T any](namesakes []T, isSame func(T) bool, taken func(T) string) inventory.Comparison {
	switch {
	case len(namesakes) == 0:
		return inventory.Comparison{}
	case slices.ContainsFunc(namesakes, isSame):
		return inventory.Comparison{InPlace: true}
	}
	return inventory.Conflicting(taken(namesakes[len(namesakes)-1]))
}

// Dangling is a conflict if a DNS record, made again, would point at nothing. ours reports whether
// a PlainValue leads to something that the account has and is not deleting. An alias cannot lead to a stranger.
func Dangling(record *inventory.Resource, ours func(value string) (bool, error)) (inventory.Comparison, error) {
	if !IsPointer(record) || isAlias(record) {
		return inventory.Comparison{}, nil
	}
	for _, value := range record.DNS.Values {
		if found, err := ours(PlainValue(value)); err != nil {
			return inventory.Comparison{}, err
		} else if !found {
			return inventory.Conflicting("it points at " + value + ", which this account does not hold any more, so the name could lead to a stranger"), nil
		}
	}
	return inventory.Comparison{}, nil
}
