package plan

import (
	"slices"
	"strings"

	"unmoor/inventory"
)

// Searchable is a resource as a Filter reads it. Making one is slow, and matching it is quick.
type Searchable struct {
	// text has the values of each field in lower case, a line for each.
	text string
	ends [len(fields) + 1]int32
}

// NewSearchable prepares a resource for filters. One that the user keeps also has the verdict "kept".
func NewSearchable(r *inventory.Resource, kept bool) Searchable {
	var s Searchable
	var text strings.Builder
	for i, f := range fields {
		for _, value := range valuesOf(r, f) {
			text.WriteString(strings.ToLower(value))
			text.WriteByte('\n')
		}
		if kept && f == verdictField {
			text.WriteString("kept\n")
		}
		s.ends[i+1] = int32(text.Len())
	}
	s.text = text.String()
	return s
}

// Filter is a selector for someone who is still typing: it ignores case, a plain word
// looks in every field, and a value without a wildcard matches anywhere in its field.
type Filter struct{ matches func(filtered) bool }

type filtered struct {
	*Searchable
	held bool
}

// ParseFilter reads what was typed after "/". Every text is valid, and an empty one matches everything.
func ParseFilter(text string) Filter {
	return Filter{compile(splitTerms(strings.ToLower(text)), func(f field, value string) func(filtered) bool {
		found := func(lines string) bool { return strings.Contains(lines, value) }
		if glob, err := Glob(value); err == nil && strings.ContainsAny(value, wildcards) {
			found = func(lines string) bool {
				for line := range strings.SplitSeq(lines, "\n") {
					if line != "" && glob(line) {
						return true
					}
				}
				return false
			}
		}
		first, last := 0, len(fields)
		if f != anyField {
			first = slices.Index(fields[:], f)
			last = first + 1
		}
		findsHeld := (f == anyField || f == verdictField) && found("held")
		return func(s filtered) bool { return s.held && findsHeld || found(s.text[s.ends[first]:s.ends[last]]) }
	})}
}

// Matches reports whether a resource passes. One that is held also has the verdict "held".
func (f Filter) Matches(s *Searchable, held bool) bool { return f.matches(filtered{s, held}) }
