package inventory

import (
	"slices"
	"strings"
)

// Declaration names a resource that a manifest says the user brought.
type Declaration struct {
	Kind string // a Kind's Name
	Name string // or its full ID
}

// Declared is what a manifest declares shared. It can only make unmoor keep more.
type Declared []Declaration

// DeclaredEvidence is the evidence of a resource that Declared covers.
const DeclaredEvidence = "the manifest names it, so the cluster only borrows it"

// Covers reports whether r is declared shared. A name counts in any place and any letter case.
func (d Declared) Covers(r *Resource) bool {
	return slices.ContainsFunc(d, func(declared Declaration) bool {
		return strings.EqualFold(declared.Name, string(r.ID)) ||
			declared.Kind == r.Kind.Name && strings.EqualFold(declared.Name, r.Name)
	})
}
