package plan

import (
	"fmt"
	"slices"
	"strings"

	"unmoor/inventory"
)

// Match picks clusters. Its terms must all hold: a glob on the name, or name=, owner=, state=,
// installer= or tag= with a glob, each perhaps after a "!". The zero value picks every cluster.
type Match struct{ terms []clusterTerm }

// clusterTerm has one of the two tests. The first needs no scan.
type clusterTerm struct {
	negated, onName bool
	ofCluster       func(inventory.Cluster) bool
	ofSummary       func(inventory.Summary) bool
}

// IsMatchTerm reports whether a word is more than plain text.
func IsMatchTerm(word string) bool {
	return strings.HasPrefix(word, "!") || strings.ContainsAny(word, "="+wildcards)
}

// ParseMatch reads a match. A text that has neither "=" nor a term with "!" is one glob, spaces and all.
// An installer must be among installers, unless that is nil. The errors are inventory.ErrUsage.
func ParseMatch(text string, installers []inventory.Installer) (Match, error) {
	words := strings.Fields(text)
	if !slices.ContainsFunc(words, func(word string) bool { return word[0] == '!' || strings.Contains(word, "=") }) {
		named, err := nameTest(text)
		return Match{[]clusterTerm{{ofCluster: named, onName: true}}}, err
	}
	var m Match
	for i, word := range words {
		t, err := parseClusterTerm(word, installers)
		if err != nil {
			return Match{}, err
		}
		if i > 0 && mayContinue(words[i-1], word) {
			return Match{}, inventory.Usage(fmt.Sprintf("%q could be a cluster's name, or the rest of %q", word, words[i-1]),
				fmt.Sprintf("write %s for a value with a space, or name=%s for the name", inventory.Command(withoutSpaces(words[i-1:])), word))
		}
		m.terms = append(m.terms, t)
	}
	return m, nil
}

// mayContinue reports whether a word could belong to the value before it, as in "owner=Ana Smith".
// Neither reading is guessed, since after a "!" the wrong one picks too much.
func mayContinue(term, word string) bool {
	key, _, hasKey := strings.Cut(strings.TrimPrefix(term, "!"), "=")
	return hasKey && (key == "owner" || key == "tag") && !IsMatchTerm(word)
}

// withoutSpaces joins a term and the plain words after it into one term.
func withoutSpaces(words []string) string {
	end := 1
	for end < len(words) && !IsMatchTerm(words[end]) {
		end++
	}
	return strings.Join(words[:end], "?")
}

func nameTest(pattern string) (func(inventory.Cluster) bool, error) {
	is, err := Glob(pattern)
	return hasName(is), err
}

func hasName(is func(string) bool) func(inventory.Cluster) bool {
	return func(c inventory.Cluster) bool { return is(c.Name) || is(c.FullName()) }
}

func parseClusterTerm(word string, installers []inventory.Installer) (t clusterTerm, err error) {
	refuse := func(problem, advice string) (clusterTerm, error) {
		return clusterTerm{}, inventory.Usage(fmt.Sprintf("the term %q %s", word, problem), advice)
	}
	rest, negated := strings.CutPrefix(word, "!")
	key, value, hasKey := strings.Cut(rest, "=")
	if t.negated = negated; !hasKey {
		key, value = "name", rest
	}
	is, err := Glob(strings.ToLower(value))
	switch {
	case err != nil:
		return t, err
	case value == "" || strings.HasSuffix(value, "="): // as from an unset shell variable
		return refuse("has no value", "")
	case strings.Contains(value, ","): // after a "!", a list that matches nothing would pick everything
		return refuse("has a comma", "put spaces between terms, or write ? for a comma in a value")
	}
	if negated {
		is = sparing(value)
	}
	switch t.onName = key == "name"; key {
	case "name":
		if t.ofCluster, err = nameTest(value); negated {
			t.ofCluster = hasName(is)
		}
	case "installer":
		if installers != nil && !slices.ContainsFunc(installers, func(i inventory.Installer) bool { return is(i.Name) }) {
			return refuse("names no installer", fmt.Sprintf("the installers are %v", installers))
		}
		t.ofCluster = func(c inventory.Cluster) bool { return is(c.Installer.Name) }
	case "owner":
		t.ofSummary = func(s inventory.Summary) bool {
			return s.Owner != "" && (is(strings.ToLower(s.Owner)) || strings.EqualFold(s.Owner, value))
		}
	case "state":
		if !slices.ContainsFunc(inventory.States, func(s inventory.State) bool { return is(string(s)) }) {
			return refuse("names no state", fmt.Sprintf("the states are %v", inventory.States))
		}
		t.ofSummary = func(s inventory.Summary) bool { return is(string(s.State)) }
	case "tag":
		t.ofSummary = tagTest(value, negated)
	default:
		return refuse("is unknown", "use a name's glob, owner=, state=, installer= or tag=")
	}
	return t, err
}

// tagTest looks at what the cluster owns. A tag on what may be the cluster's, or on a group that it lies in, can only rule it out.
func tagTest(value string, rulesOut bool) func(inventory.Summary) bool {
	tagged := test(tagField, value, globOrExactly)
	if rulesOut {
		tagged = test(tagField, value, sparing)
	}
	return func(s inventory.Summary) bool {
		ours := s.Snapshot.Deletable()
		return slices.ContainsFunc(slices.Concat(ours, s.Snapshot.GroupsOf(ours)), func(r *inventory.Resource) bool {
			return (rulesOut || r.Verdict == inventory.Owned) && tagged(r)
		})
	}
}

// MayPick reports whether a cluster passes the terms that need no scan.
func (m Match) MayPick(c inventory.Cluster) bool {
	return !slices.ContainsFunc(m.terms, func(t clusterTerm) bool { return t.ofCluster != nil && t.ofCluster(c) == t.negated })
}

// Picks reports whether a cluster passes every term. One that is not counted yet passes none that needs a scan.
func (m Match) Picks(s inventory.Summary) bool {
	return m.MayPick(s.Cluster) && !slices.ContainsFunc(m.terms, func(t clusterTerm) bool {
		return t.ofSummary != nil && (!s.Counted() || t.ofSummary(s) == t.negated)
	})
}

// PicksByName is for a cluster of which only the full name is known. It passes no term that asks for more.
func (m Match) PicksByName(fullName string) bool {
	c := inventory.Cluster{Name: fullName}
	if namespace, name, qualified := strings.Cut(fullName, "/"); qualified {
		c.Namespace, c.Name = namespace, name
	}
	return m.MayPick(c) && !slices.ContainsFunc(m.terms, func(t clusterTerm) bool { return !t.onName })
}

// AnyPicks reports whether one of the matches picks the cluster.
func AnyPicks(matches []Match, s inventory.Summary) bool {
	return slices.ContainsFunc(matches, func(m Match) bool { return m.Picks(s) })
}
