package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unmoor/inventory"
)

// Selector picks resources for --only and --keep. Its terms must all match: a glob on
// name, claim, Service or ID, or name=, kind=, pool=, tag= or verdict= with a glob.
type Selector struct {
	text    string
	terms   []term
	matches func(*inventory.Resource) bool
	// literal reads all of the text as one exact term. If that matches anything, it is the
	// selector's meaning, so that a space or a * in a tag never makes a selector pick more.
	literal func(*inventory.Resource) bool
}

func (s Selector) String() string { return s.text }

// ParseSelector reads a selector as the command line takes it. Its errors are inventory.ErrUsage.
func ParseSelector(text string) (Selector, error) { return parse(text, test) }

// ParseOnly is ParseSelector for what is to be deleted. A bare pattern then needs the slash of a claim or a Service to match one:
// web* is meant for the resources of that name, and not for everything in the namespace web.
func ParseOnly(text string) (Selector, error) {
	return parse(text, func(f field, value string, pattern patternReader) func(*inventory.Resource) bool {
		named, is := hasNameOrID(value, pattern), pattern(value)
		switch {
		case f == nameField:
			return func(r *inventory.Resource) bool { return is(r.Name) || isOnlyFor(r, is) }
		case f == anyField && strings.Contains(value, "/"):
			return func(r *inventory.Resource) bool { return named(r) || isOnlyFor(r, is) }
		case f == anyField:
			return named
		}
		return test(f, value, pattern)
	})
}

// isFor reports whether any claim or Service that a resource is for matches. That is enough to keep it.
func isFor(r *inventory.Resource, is func(string) bool) bool {
	return r.Workload != "" && (is(r.Workload) || slices.ContainsFunc(r.Workloads(), is))
}

// isOnlyFor reports whether all of them match, so that deleting the resource harms no other Service.
func isOnlyFor(r *inventory.Resource, is func(string) bool) bool {
	return r.Workload != "" && !slices.ContainsFunc(r.Workloads(), func(workload string) bool { return !is(workload) })
}

// patternReader makes the test of a text against a pattern.
type patternReader func(pattern string) func(string) bool

func parse(text string, test func(field, string, patternReader) func(*inventory.Resource) bool) (Selector, error) {
	s := Selector{text: text, terms: splitTerms(text)}
	if len(s.terms) == 0 || slices.ContainsFunc(s.terms, func(t term) bool { return len(t.words) == 1 && t.words[0] == "" }) {
		return Selector{}, inventory.Usage(fmt.Sprintf("the selector %q has no value", text), "")
	}
	var invalid error
	globbing := func(pattern string) func(string) bool {
		glob, err := Glob(pattern)
		if err != nil {
			invalid = cmp.Or(invalid, err)
			return exactly(pattern)
		}
		return glob
	}
	s.matches = compile(s.terms, func(f field, value string) func(*inventory.Resource) bool { return test(f, value, globbing) })

	name, value, _ := strings.Cut(text, "=")
	if f := field(name); value != "" && (f == kindField || f == poolField || f == tagField) {
		s.literal = test(f, value, exactly)
		return s, nil // a [ in such a value is no mistake
	}
	s.literal = test(anyField, text, globbing)
	return s, invalid
}

// Exactly returns the selector for the resources that the user has picked by hand.
func Exactly(ids Set) Selector {
	return Selector{text: "the marked resources", matches: func(r *inventory.Resource) bool { return ids[r.ID] }}
}

func exactly(value string) func(string) bool { return func(s string) bool { return s == value } }

// test makes the test of one value. Kinds, verdicts, IDs and tags' keys ignore case.
func test(f field, value string, pattern patternReader) func(*inventory.Resource) bool {
	is, isLower := pattern(value), pattern(strings.ToLower(value))
	switch f {
	case nameField:
		return func(r *inventory.Resource) bool { return is(r.Name) || isFor(r, is) }
	case poolField:
		return func(r *inventory.Resource) bool { return r.Pool != "" && is(r.Pool) }
	case kindField, verdictField:
		return func(r *inventory.Resource) bool {
			return slices.ContainsFunc(valuesOf(r, f), func(s string) bool { return isLower(strings.ToLower(s)) })
		}
	case tagField:
		key, tagValue, withValue := strings.Cut(value, "=")
		isKey, isValue := pattern(strings.ToLower(key)), pattern(tagValue)
		return func(r *inventory.Resource) bool {
			return slices.ContainsFunc(r.Tags, func(t inventory.Tag) bool { return isKey(strings.ToLower(t.Key)) && (!withValue || isValue(t.Value)) })
		}
	}
	named := hasNameOrID(value, pattern)
	return func(r *inventory.Resource) bool { return named(r) || isFor(r, is) }
}

func hasNameOrID(value string, pattern patternReader) func(*inventory.Resource) bool {
	isName, isID := pattern(value), pattern(strings.ToLower(value))
	return func(r *inventory.Resource) bool { return isName(r.Name) || isID(string(r.ID)) }
}

// Names reports whether the selector is about names alone, and matches the cluster's.
func (s Selector) Names(c inventory.Cluster) bool {
	named := func(name string) bool { return s.matches(inventory.Stub(inventory.ID(name))) }
	return !s.uses(kindField, verdictField, poolField, tagField) && (named(c.Name) || named(c.FullName()))
}

func (s Selector) uses(fields ...field) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return slices.Contains(fields, t.field) })
}

// readFor gives each selector its literal meaning if that matches anything that the clusters have or had.
func readFor(selectors []Selector, snapshots []*inventory.Snapshot) []Selector {
	read := slices.Clone(selectors)
	for i, selector := range read {
		if selector.literal != nil && slices.ContainsFunc(snapshots, func(s *inventory.Snapshot) bool {
			return slices.ContainsFunc(s.Resources(), selector.literal) || slices.ContainsFunc(departed(s), selector.literal)
		}) {
			read[i].matches, read[i].literal = selector.literal, nil
		}
	}
	return read
}

func matching(resources []*inventory.Resource, selectors []Selector) []*inventory.Resource {
	var matched []*inventory.Resource
	for _, r := range resources {
		if slices.ContainsFunc(selectors, func(s Selector) bool { return s.matches(r) }) {
			matched = append(matched, r)
		}
	}
	return matched
}
