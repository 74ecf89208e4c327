package inventory

import (
	"slices"
	"strings"
)

// Declaration names a resource that a manifest says the user brought.
type Declaration struct {
	Kind string // a Kind's Name
	Name string // or its full ID
	// Incarnation, if set, leaves out a later resource under the same name.
	Incarnation string
}

// Declared is what a manifest declares shared. It can only make unmoor keep more.
type Declared []Declaration

// Covers reports whether r is declared shared. A name counts in any place and any letter case.
func (d Declared) Covers(r *Resource) bool {
	return slices.ContainsFunc(d, func(declared Declaration) bool {
		named := strings.EqualFold(declared.Name, string(r.ID)) || declared.Kind == r.Kind.Name && strings.EqualFold(declared.Name, r.Name)
		return named && (declared.Incarnation == "" || r.Incarnation == "" || declared.Incarnation == r.Incarnation)
	})
}
