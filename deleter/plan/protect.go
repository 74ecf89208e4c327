package plan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"unmoor/inventory"
)

// Protect is what a team's files say must never go. A rule covers what a keep would, but nothing overrules it.
type Protect []ProtectRule

// ProtectRule is one entry of such a file.
type ProtectRule struct {
	selector   Selector
	protection *inventory.Protection
}

// ParseProtectRule reads a selector that stands at origin. A rule may match nothing, so a slip
// would go unnoticed: this refuses whatever looks like one. kinds are those of every provider.
func ParseProtectRule(text, origin string, kinds []*inventory.Kind) (ProtectRule, error) {
	selector, err := ParseSelector(text)
	if err != nil {
		return ProtectRule{}, err
	}
	refuse := func(slip string) (ProtectRule, error) {
		return ProtectRule{}, inventory.Usage(fmt.Sprintf("the selector %q %s", text, slip), "")
	}
	if strings.ContainsAny(text, ",;") {
		return refuse("looks like several; give each an entry of its own, or write ? for a comma in a value")
	}
	for _, t := range selector.terms {
		if slip := t.slip(kinds); slip != "" {
			return refuse(slip)
		}
	}
	// A command reads a selector in one of two ways, by what exists. A rule means both.
	byTerms := compile(selector.terms, func(f field, value string) func(*inventory.Resource) bool { return test(f, value, sparing) })
	literally := selector.literal
	selector.matches = func(r *inventory.Resource) bool { return byTerms(r) || literally(r) }
	selector.literal = nil
	return ProtectRule{selector, &inventory.Protection{Cause: inventory.Listed, Name: fmt.Sprintf("%s as %q", origin, text)}}, nil
}

// slip says why a term can hardly mean what it says, or is empty.
func (t term) slip(kinds []*inventory.Kind) string {
	value := strings.Join(t.words, " ")
	hasValue := func(r *inventory.Resource) bool {
		return test(t.field, t.words[0], globOrExactly)(r) || test(t.field, value, globOrExactly)(r)
	}
	hasVerdict := func(v inventory.Verdict) bool {
		return hasValue(&inventory.Resource{Ownership: inventory.Ownership{Verdict: v, Data: true}, Protection: &inventory.Protection{}})
	}
	_, badGlob := Glob(value)
	switch {
	case strings.ContainsAny(value, "\"'“”‘’"):
		return "has a quotation mark in it"
	case strings.ContainsFunc(value, isLookalike):
		return "has an invisible character or a typographic dash in it"
	case t.field == tagField && !oneTag.MatchString(value):
		return "is not tag=KEY or tag=KEY=VALUE; write ? for an = in a value"
	case t.field == tagField:
		return ""
	case badGlob != nil:
		return "is not a valid pattern"
	case strings.ContainsAny(value, "=!") && !strings.Contains(value, "[!"):
		return "has a term other than name=, kind=, pool=, tag= and verdict="
	case strings.ContainsAny(value, "|$") || strings.HasPrefix(value, "^"):
		return "looks like a regular expression; a pattern has only *, ? and [a-z]"
	case t.field == anyField && len(t.words) > 1:
		return "looks like several; give each an entry of its own, or write name= before a name with spaces"
	case t.field == kindField && !slices.ContainsFunc(kinds, func(k *inventory.Kind) bool { return hasValue(&inventory.Resource{Kind: k}) }):
		return "names no kind that exists"
	case t.field == verdictField && !slices.ContainsFunc([]inventory.Verdict{inventory.Owned, inventory.Likely, inventory.Shared, inventory.Foreign}, hasVerdict):
		return "names no verdict that exists"
	}
	return ""
}

// oneTag is a key, perhaps with a value. It leaves out what other languages write, such as "a = b", "a==b" and "a!=b".
var oneTag = regexp.MustCompile(`^[^=]*[^=! ](=([^= ][^=]*)?)?$`)

// isLookalike finds what a wiki or a chat puts into pasted text.
func isLookalike(r rune) bool {
	return unicode.Is(unicode.Cf, r) || r != '-' && unicode.Is(unicode.Pd, r)
}

func (p Protect) first(covers func(Selector) bool) *inventory.Protection {
	if i := slices.IndexFunc(p, func(rule ProtectRule) bool { return covers(rule.selector) }); i >= 0 {
		return p[i].protection
	}
	return nil
}

// OfName returns the protection that a cluster has by its name alone, or nil.
func (p Protect) OfName(c inventory.Cluster) *inventory.Protection {
	return p.first(func(s Selector) bool { return !c.IsOrphans() && s.Names(c) })
}

// OfResource returns the protection of a resource that a rule matches directly, or nil.
func (p Protect) OfResource(r *inventory.Resource) *inventory.Protection {
	return p.first(func(s Selector) bool { return s.matches(r) })
}

// Covered returns all that the rules protect in these clusters. It notes in each snapshot whether that is all of the cluster.
func (p Protect) Covered(snapshots ...*inventory.Snapshot) map[inventory.ID]*inventory.Protection {
	all := map[inventory.ID]*inventory.Protection{}
	for _, s := range snapshots {
		for _, rule := range slices.Backward(p) { // so that the first rule is the one that is named
			ids := covered(s, rule.selector)
			maps.Copy(ids, rule.selector.contentsIn(s))
			if rule.selector.spares(s) {
				s.ProtectedWhole = rule.protection
				maps.Copy(ids, WithParts(s.Graph, s.Deletable()...))
			}
			for id := range ids {
				all[id] = rule.protection
			}
		}
	}
	return all
}

// AtGuard returns a guard's reading with the protection that the rules give it today.
func (p Protect) AtGuard(reviewed *inventory.Snapshot, found map[inventory.ID]*inventory.Resource) map[inventory.ID]*inventory.Resource {
	if len(p) == 0 {
		return found
	}
	found = maps.Clone(found)
	for id, now := range found {
		judged := *now
		if then := reviewed.Get(id); then != nil {
			judged.Ownership = then.Ownership
		}
		if protection := p.OfResource(&judged); protection != nil && now.Protection == nil {
			found[id] = new(*now)
			found[id].Protection = protection
		}
	}
	return found
}
