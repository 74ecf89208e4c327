package azuresim

import (
	"regexp"
	"slices"
	"strings"
)

// conditions is a parsed $filter: the values allowed for each field, whose name is in lower case.
type conditions map[string][]string

var (
	equalsClause = regexp.MustCompile(`(?i)'?([\w/]+)'? eq '((?:[^']|'')*)'`)
	prefixClause = regexp.MustCompile(`(?i)startswith\(tagName, ?'([^']*)'\)`)
	connectives  = regexp.MustCompile(`(?i)^(\s|\(|\)|and|or)*$`)
)

// parseFilter reports false for a filter that ARM would refuse, or that uses other fields than those given.
func parseFilter(filter string, fields ...string) (conditions, bool) {
	wanted := conditions{}
	filter = prefixClause.ReplaceAllString(filter, "tagprefix eq '$1'")
	for _, clause := range equalsClause.FindAllStringSubmatch(filter, -1) {
		field := strings.ToLower(clause[1])
		if !slices.Contains(fields, field) {
			return nil, false
		}
		wanted[field] = append(wanted[field], strings.ReplaceAll(clause[2], "''", "'"))
	}
	// A tag filter names one tag, and combines with nothing else.
	tags, values := len(wanted["tagname"])+len(wanted["tagprefix"]), len(wanted["tagvalue"])
	valid := tags+values == 0 || tags == 1 && values <= 1 && len(wanted) == tags+values
	return wanted, valid && connectives.MatchString(equalsClause.ReplaceAllString(filter, ""))
}

func (w conditions) allows(field, value string) bool {
	return w[field] == nil || slices.ContainsFunc(w[field], func(allowed string) bool { return strings.EqualFold(allowed, value) })
}

func (w conditions) byTag() bool {
	return w["tagname"] != nil || w["tagprefix"] != nil
}

// matchesTags ignores the case of values too, so a client must check what it gets.
func (w conditions) matchesTags(r *resource) bool {
	if !w.byTag() {
		return true
	}
	tags := child(r.definition, "tags")
	for key := range tags {
		prefixed := w["tagprefix"] == nil || strings.HasPrefix(strings.ToLower(key), strings.ToLower(w["tagprefix"][0]))
		if prefixed && w.allows("tagname", key) && w.allows("tagvalue", text(tags, key)) {
			return true
		}
	}
	return false
}
