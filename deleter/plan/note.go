package plan

import "unmoor/inventory"

// Note is a resource with the reason why it stays or failed.
type Note struct {
	Resource *inventory.Resource
	// Reason is for people alone. It names the root cause.
	Reason string
	Cause  Cause
	// Root is the resource that Cause is about, which may be Resource itself. It is nil if that is not known.
	Root *inventory.Resource
	// Tip follows Reason. text.Reason words the two together.
	Tip inventory.Tip
}

func newNote(r *inventory.Resource, reason string, cause Cause, root *inventory.Resource) Note {
	return Note{Resource: r, Reason: reason, Cause: cause, Root: root}
}

func (n Note) withTip(tip inventory.Tip) Note {
	n.Tip = tip
	return n
}

// Hold says why a resource that was asked for stays.
type Hold struct {
	Note
	// By is the next link towards the root cause, or nil if the cause lies in the resource itself.
	By *inventory.Resource
	// InPool says that a resource which its managed cluster holds could also go with its pool.
	InPool bool
	// clause is the root cause in words of its own, for the holds that follow from this one.
	clause clause
}

// clause is a statement about a resource. Without a subject, its predicate is all of it.
type clause struct {
	subject   *inventory.Resource
	predicate string
}

// after words the clause for a sentence that has just named a resource.
func (c clause) after(named *inventory.Resource) string {
	switch c.subject {
	case nil:
		return c.predicate
	case named:
		return "it " + c.predicate
	}
	return c.subject.String() + " " + c.predicate
}

// Cause is the root cause of a resource's staying. Each has a remedy of its own.
type Cause uint8

// The causes.
const (
	Unstated      Cause = iota // only the Reason says
	Unselected                 // Root could go, and was not asked for
	Data                       // Root is data, and may be only likely as well
	Unproven                   // Root is only likely the cluster's
	Kept                       // the user said to keep Root
	Protected                  // Root has a Protection, or the cloud refused the delete for one
	Unreadable                 // what could not be read may hold Root
	InUse                      // Root has an Obstacle, which may say its own remedy
	Stranger                   // Root is shared or foreign
	Associated                 // Root is not proven to be the cluster's, and detaching would end its hold
	Managed                    // Root is a managed cluster that stays, and only it may change the resource
	LastEssential              // Root is the last pool that its managed cluster cannot do without
	Changed                    // Root is not what was reviewed
	Conflict                   // something else is where a restore would put Root
	StillNeeded                // Root is of another cluster, which the resource serves too
	Unreached                  // Root lies in an account that the user has not named
)

// isIntended reports whether staying for this cause is what the user would want, and so no hold.
func (c Cause) isIntended() bool { return c == Kept || c == StillNeeded }

// standing says why a resource is not in a selection, in words that can follow its name.
func standing(r *inventory.Resource, kept Set) (Cause, string) {
	cause, words := standingAnywhere(r, kept)
	if r.Account.IsSet() {
		words = "lies " + r.Account.Where() + " and " + words
	}
	return cause, words
}

func standingAnywhere(r *inventory.Resource, kept Set) (Cause, string) {
	switch {
	case r.Verdict == inventory.Foreign:
		return Stranger, "is not the cluster's"
	case r.Verdict == inventory.Shared:
		return Stranger, "is shared"
	case kept[r.ID]:
		return Kept, "is kept on request"
	case r.Protection != nil && !(Criteria{}).Admits(r): // allowing data or the unproven would not free it
		return Protected, "is protected: " + r.Protection.String()
	case r.Verdict == inventory.Likely && r.Data:
		return Data, "has data on it, and is not proven to be the cluster's"
	case r.Verdict == inventory.Likely:
		return Unproven, "is not proven to be the cluster's"
	case r.Data:
		return Data, "has data on it"
	}
	return Unselected, "was not selected"
}

func staying(r *inventory.Resource, kept Set) Note {
	cause, words := standing(r, kept)
	return newNote(r, "it "+words, cause, r)
}

// Subjects returns the resources of the notes.
func Subjects(notes []Note) Set {
	set := make(Set, len(notes))
	for _, note := range notes {
		set[note.Resource.ID] = true
	}
	return set
}
