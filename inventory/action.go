package inventory

// Action is a kind of change. Files store it.
type Action string

// The actions. Each has a row in actions.
const (
	Delete Action = "delete"
	Detach Action = "detach" // remove associations from a resource that stays
	Create Action = "create"
	Attach Action = "attach" // put associations back
	Retag  Action = "tag"    // set or remove one tag
	// TakeBackup takes a snapshot of a volume that is to go.
	TakeBackup Action = "snapshot"
)

// actions is all that plans, runs, records and screens know of each action. A provider sends it in Cloud.Start.
var actions = map[Action]actionRow{
	Delete:     {guard: AsReviewed, end: ResourceGone, inverse: Create, words: ActionWords{Working: "deleting", Done: "gone"}},
	Detach:     {guard: AsReviewed, end: LinksGone, inverse: Attach, words: ActionWords{Working: "detaching", Done: "detached", Title: "detach from", Links: "stays, and loses"}},
	Create:     {guard: StillNeeded, end: ResourceBack, words: ActionWords{Working: "creating", Done: "restored"}},
	Attach:     {guard: StillNeeded, end: LinksBack, words: ActionWords{Working: "attaching", Done: "attached", Title: "attach to", Links: "gets back"}},
	TakeBackup: {guard: NotBackedUp, end: BackupWhole, words: ActionWords{Working: "copying", Done: "saved", Title: "snapshots of"}},
	Retag:      {guard: StillThere, end: TagEdited, words: ActionWords{Working: "tagging", Done: "tagged", Title: "tag"}},
}

type actionRow struct {
	guard   Guard
	end     End
	inverse Action
	words   ActionWords
}

// Guard names what a run checks just before it sends a change.
type Guard uint8

// The guards.
const (
	AsReviewed  Guard = iota // Cloud.Refresh shows the reviewed incarnation, unprotected, and held by nothing that stays
	StillNeeded              // Cloud.Probe finds the change neither in place nor in conflict
	StillThere               // Cloud.Refresh shows the reviewed incarnation
	NotBackedUp              // the volume is as reviewed, and Cloud.Backups finds none that will do
)

// End is what holds once a change is done.
type End uint8

// The ends.
const (
	unknownEnd End = iota // of an action that this version does not have
	ResourceGone
	LinksGone // the resource stays, without the change's associations
	ResourceBack
	LinksBack
	TagEdited
	BackupWhole
)

// Removes reports whether something is gone at this end. A resource that has vanished has then reached it.
func (e End) Removes() bool { return e == ResourceGone || e == LinksGone }

// ActionWords are what the user reads of an action.
type ActionWords struct {
	// Working and Done name those states of a step.
	Working, Done string
	// Title goes before a count of resources, and Links before the targets of a step's associations. Either may be empty.
	Title, Links string
}

// Guard returns the action's guard.
func (a Action) Guard() Guard { return actions[a].guard }

// End returns what holds once the action is done.
func (a Action) End() End { return actions[a].end }

// Destroys reports whether the action's resource is gone afterwards.
func (a Action) Destroys() bool { return a.End() == ResourceGone }

// Unlinks reports whether the action takes associations from a resource that stays.
func (a Action) Unlinks() bool { return a.End() == LinksGone }

// Relinks reports whether the action changes a resource's associations, either way.
func (a Action) Relinks() bool { return a.End() == LinksGone || a.End() == LinksBack }

// Words returns the action's words.
func (a Action) Words() ActionWords { return actions[a].words }

// Inverse returns the action with which a restore undoes this one, if there is one.
func (a Action) Inverse() (inverse Action, exists bool) {
	inverse = actions[a].inverse
	_, exists = actions[inverse]
	return inverse, exists
}

// UndoableOn reports whether a restore can undo the action on r.
func (a Action) UndoableOn(r *Resource) bool {
	_, exists := a.Inverse()
	return exists && (!a.Destroys() || r.Restorable())
}

// Result is what a change has produced. The run's record keeps it, so its fields are a file format.
type Result struct {
	// Made is a new resource that the change has made.
	Made ID `json:"made,omitempty"`
	// Place is where a restored volume lies, which need not be where the deleted one did.
	Place string `json:"place,omitempty"`
}
