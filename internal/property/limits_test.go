package property

import (
	"slices"
)

// limit says which flags a resource may go with. The zero value lets it go by default.
type limit struct {
	why                 string
	likely, data, never bool
	// unreviewed lets it go only in a plan that is made from now on.
	unreviewed bool
}

var (
	never      = limit{never: true}
	unproven   = limit{likely: true}
	mayBeData  = limit{likely: true, data: true}
	unreviewed = limit{unreviewed: true}
)

// release lets all that a cluster made go, with the flags that its nature asks for.
func (a *account) release(c *cluster) {
	for _, id := range c.Made {
		a.limits[id] = limit{why: "it is data or unproven", data: slices.Contains(c.Data, id), likely: slices.Contains(c.Unproven, id)}
	}
}

// allow lets something that no cluster made go within a limit, since nothing tells it from what one did make.
func (a *account) allow(l limit, why string, ids ...string) {
	for _, id := range ids {
		l.why = why
		a.limits[id] = l
	}
}

// restrict narrows what resources may go with.
func (a *account) restrict(l limit, why string, ids ...string) {
	for _, id := range ids {
		if old, mayGo := a.limits[id]; mayGo {
			a.limits[id] = limit{why, old.likely || l.likely, old.data || l.data, old.never || l.never, old.unreviewed || l.unreviewed}
		}
	}
}
