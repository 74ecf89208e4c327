package inventory

import "errors"

// Comparison is the answer of Cloud.Probe. The zero value means that the change is needed.
type Comparison struct {
	// InPlace says that the cloud already matches.
	InPlace bool
	// Result is that of the change, if it is in place. For a volume that is yet to be made, it has only the Place.
	Result Result
	// Mount is set for a volume that has been made from its backup, if Kubernetes can use it.
	Mount *Mount
	// Conflict says why the change must not be made, or is nil.
	Conflict error
	// Readdressed says that the resource has, or will come back with, other addresses than it had.
	Readdressed bool
}

// Conflicting returns the comparison of a change that must not be made.
func Conflicting(reason string) Comparison { return Comparison{Conflict: errors.New(reason)} }

// Conflicts reports whether the change must not be made.
func (c Comparison) Conflicts() bool { return c.Conflict != nil }

// Needed reports whether the change can and must be made.
func (c Comparison) Needed() bool { return !c.InPlace && !c.Conflicts() }

// NameTaken words the conflict with a namesake. noun is what that is, such as "key".
func NameTaken(noun string) string { return "a different " + noun + " has taken its name" }
