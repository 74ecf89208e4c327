package plan

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
)

// field is what a term looks at.
type field string

const (
	anyField     field = ""
	nameField    field = "name"
	kindField    field = "kind"
	verdictField field = "verdict"
	poolField    field = "pool"
	tagField     field = "tag"
)

var (
	fields           = [...]field{nameField, kindField, verdictField, poolField, tagField}
	commaBeforeField = regexp.MustCompile(`,\s*((?:name|kind|verdict|pool|tag)=)`)
)

// valuesOf returns what a resource has in a field, the most usual spelling first.
func valuesOf(r *inventory.Resource, f field) (values []string) {
	switch f {
	case kindField:
		return []string{r.Kind.Name, r.Kind.Label}
	case poolField:
		return []string{r.Pool}
	case verdictField:
		values = []string{r.Verdict.String()}
		if r.Data {
			values = append(values, "data")
		}
		if r.Protection != nil {
			values = append(values, "protected")
		}
	case tagField:
		for _, tag := range r.Tags {
			values = append(values, tag.String())
		}
	default:
		return []string{r.Name, r.Workload}
	}
	return values
}

// term is a field with its value, and the plain words after that.
type term struct {
	field field
	words []string
}

// splitTerms reads the language of selectors and filters: terms between spaces, which must all match.
func splitTerms(text string) (terms []term) {
	for word := range strings.FieldsSeq(commaBeforeField.ReplaceAllString(text, " $1")) {
		switch name, value, cut := strings.Cut(word, "="); {
		case cut && slices.Contains(fields[:], field(name)):
			terms = append(terms, term{field(name), []string{value}})
		case len(terms) == 0:
			terms = append(terms, term{anyField, []string{word}})
		default:
			terms[len(terms)-1].words = append(terms[len(terms)-1].words, word)
		}
	}
	return terms
}

// mostValueWords is how many words a value can have. Labels have up to four.
const mostValueWords = 8

// compile joins the tests that one makes for each value. A value needs no quotes: the words after
// it count as its own where that matches, as in "kind=public IP", and otherwise as terms of their own.
func compile[T any](terms []term, one func(f field, value string) func(T) bool) func(T) bool {
	all := make([]func(T) bool, len(terms))
	for i, t := range terms {
		var values, plain []func(T) bool
		for n, word := range t.words {
			if plain = append(plain, one(anyField, word)); n < mostValueWords {
				values = append(values, one(t.field, strings.Join(t.words[:n+1], " ")))
			}
		}
		all[i] = func(subject T) bool {
			for n, value := range values {
				if value(subject) && every(plain[n+1:], subject) {
					return true
				}
			}
			return false
		}
	}
	return func(subject T) bool { return every(all, subject) }
}

func every[T any](tests []func(T) bool, subject T) bool {
	for _, test := range tests {
		if !test(subject) {
			return false
		}
	}
	return true
}

const wildcards = `*?[\`

// Glob compiles a pattern with *, ? and [a-z], in which * also matches "/".
func Glob(pattern string) (func(string) bool, error) {
	if !strings.ContainsAny(pattern, wildcards) {
		return func(s string) bool { return s == pattern }, nil
	}
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	compiled := flat(pattern)
	if _, err := path.Match(compiled, ""); err != nil {
		return nil, inventory.Usage(fmt.Sprintf("%q is not a valid pattern", pattern), `close each [ and write \[ for a plain one`)
	}
	return func(s string) bool {
		matched, _ := path.Match(compiled, flat(s))
		return matched
	}, nil
}

// sparing reads a pattern that keeps things from being deleted, where a miss costs more than a match:
// as a glob and as plain text, in any case.
func sparing(pattern string) func(string) bool {
	is, isLower := globOrExactly(pattern), globOrExactly(strings.ToLower(pattern))
	return func(s string) bool { return is(s) || isLower(strings.ToLower(s)) || strings.EqualFold(s, pattern) }
}

func globOrExactly(pattern string) func(string) bool {
	if glob, err := Glob(pattern); err == nil {
		return glob
	}
	return exactly(pattern)
}
