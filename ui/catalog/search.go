package catalog

import (
	"slices"
	"strings"

	"unmoor/inventory"
)

// fields are what a word of a query can be limited to, as in "kind=disk".
var fields = [...]string{"name", "kind", "verdict", "pool", "tag"}

// searchText is a resource's fields in lower case, one after the other.
type searchText struct {
	all  string
	ends [len(fields) + 1]int32
}

func newSearchText(r *inventory.Resource) searchText {
	verdict := r.Verdict.String()
	if r.Data {
		verdict += " data"
	}
	if r.Protection != nil {
		verdict += " protected"
	}
	tags := make([]string, len(r.Tags))
	for i, tag := range r.Tags {
		tags[i] = tag.String()
	}

	var s searchText
	var all strings.Builder
	for i, value := range [len(fields)]string{r.Name + " " + r.Workload, r.Kind.Name + " " + r.Kind.Label, verdict, r.Pool, strings.Join(tags, " ")} {
		all.WriteString(strings.ToLower(value))
		all.WriteByte(' ')
		s.ends[i+1] = int32(all.Len())
	}
	s.all = all.String()
	return s
}

// Search says for each entry whether it contains every word of the query. It is nil for an empty query.
func (c *Catalog) Search(query string) []bool {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return nil
	}
	matches := slices.Repeat([]bool{true}, len(c.texts))
	for _, word := range words {
		first, last := 0, len(fields)
		if name, value, cut := strings.Cut(word, "="); cut {
			if field := slices.Index(fields[:], name); field >= 0 {
				first, last, word = field, field+1, value
			}
		}
		for i := range c.texts {
			t := &c.texts[i]
			matches[i] = matches[i] && strings.Contains(t.all[t.ends[first]:t.ends[last]], word)
		}
	}
	return matches
}
