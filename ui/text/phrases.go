package text

import (
	"slices"
	"strings"
)

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	return strings.Join(present(parts...), separator)
}

func present(parts ...string) []string {
	return slices.DeleteFunc(parts, func(s string) bool { return s == "" })
}

func remark(parts ...string) string { return join("; ", parts...) }

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

// some is Count, but empty for none.
func some(n int, noun string) string { return when(n > 0, Count(n, noun)) }

// tally is a number with a word that has no plural, and empty for none.
func tally(n int, word string) string { return when(n > 0, Number(n)+" "+word) }

// capitalized is for unmoor's own words, which are ASCII.
func capitalized(s string) string {
	first := min(len(s), 1)
	return strings.ToUpper(s[:first]) + s[first:]
}
