package plan

import (
	"fmt"
	"strings"

	"unmoor/inventory"
)

// Suggestion names the nearest values for the first kind, pool or verdict that nothing has, or says
// how to name a Service or a claim. It is empty if there is nothing to suggest.
func (s Selector) Suggestion(snapshots ...*inventory.Snapshot) string {
	if named, err := ParseOnly("name=" + s.text); err == nil && len(named.resourcesIn(snapshots)) > 0 {
		return "for a Service or a claim, write " + inventory.Command(named.text)
	}
	for _, t := range s.terms {
		if t.field != kindField && t.field != poolField && t.field != verdictField {
			continue
		}
		known, found := map[string]bool{}, false
		alone, _ := ParseSelector(string(t.field) + "=" + strings.Join(t.words, " "))
		for _, snapshot := range snapshots {
			for _, r := range snapshot.Resources() {
				known[valuesOf(r, t.field)[0]], found = true, found || alone.matches(r)
			}
		}
		var choices []string
		for value := range known {
			if value != "" {
				choices = append(choices, value)
			}
		}
		if !found && len(choices) > 0 {
			return fmt.Sprintf("the nearest %ss are: %s", t.field, strings.Join(inventory.Nearest(t.words[0], choices), ", "))
		}
	}
	return ""
}
