package text

import (
	"cmp"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Suggestion is a sentence, and perhaps a command to paste.
type Suggestion struct{ Text, Command string }

func (a Suggestion) String() string { return join(": ", a.Text, a.Command) }

// Advise words the advice that reads the same in every interface. For any other, the result is empty.
func Advise(a plan.Advice) Suggestion {
	restore := inventory.Command("unmoor", "restore", a.Run)
	switch a.Kind {
	case plan.Stated:
		return Suggestion{a.Text, a.Command}
	case plan.NotDrained:
		return Suggestion{Text: Count(a.Count, "running machine") + " will not be drained"}
	case plan.LaterWritesLost:
		return Suggestion{Text: Count(a.Count, "volume") + " must be copied while in use, so whatever is written after that is lost. Stop the workloads first"}
	case plan.DrainedFirst:
		return Suggestion{Text: "The nodes of " + a.Subject + " are drained first. A pod disruption budget can delay that, or fail the delete"}
	case plan.MadeByTool:
		return Suggestion{Text: "The tag " + a.Tag.String() + " says that " + a.Subject + " manages this cluster, and will make it again. Remove it there too"}
	case plan.RecordStays:
		return Suggestion{Text: "The " + a.Subject + " stays: " + a.Text}
	case plan.KeyGoes:
		return Suggestion{Text: "A snapshot cannot be read without " + a.Subject + ", which goes too"}
	case plan.KeyMayGo:
		return Suggestion{Text: "A snapshot needs its volume's key, which may be in " + a.Subject + ", and that goes too"}
	case plan.Unfollowed:
		return Suggestion{Text: "The cluster is " + TiedTo(a.Subject) + ". Whatever the cluster has there stays"}
	case plan.DateOutlasted:
		return Suggestion{Text: "Another tag outlasts this date: " + a.Text}
	case plan.NeverSwept:
		return Suggestion{Text: "The cluster is protected or kept, so no sweep takes it, whatever its date"}
	case plan.DateMayBeUnseen:
		return Suggestion{Text: "Not all of the cluster was read. If the rest has a later date, that one counts"}
	case plan.ServiceLost:
		return Suggestion{Text: "No restore can bring back " + a.Subject + ", or the nodes, network and monitoring that went with it. A new cluster makes its own"}
	case plan.NameSpared:
		return Suggestion{Text: "The whole cluster is kept, so sweeps and older saved plans leave it alone. It goes only if you delete it by name"}
	case plan.OverrulesKeep:
		return Suggestion{Text: "An earlier command was told to keep this cluster. Since you have named it now, it goes anyway"}
	case plan.DeletesKept:
		return Suggestion{Text: "This deletes " + Count(a.Count, "resource") + " that an earlier command was told to keep"}
	case plan.OrphansNearby:
		return Suggestion{"The cluster's groups or zones also hold " + Count(a.Count, "orphan") + ", which no cluster claims", "unmoor orphans"}
	case plan.PauseController:
		return Suggestion{Text: "Something is still running this cluster. Pause its controller or autoscaler, then run again"}
	case plan.CanRestore:
		if a.Count > 0 {
			return Suggestion{"To bring back the saved volumes, and whatever else can be restored", restore}
		}
		return Suggestion{"To bring back what can be restored (not machines or data)", restore}
	case plan.CanMount:
		return Suggestion{"To use a restored volume in a cluster, print its PersistentVolume and claim", MountCommand(a.Run)}
	case plan.RestoreLaterRun:
		return Suggestion{"This may need something that a later run deleted. Undo that run first", restore}
	case plan.RestoreFormerRun:
		return Suggestion{"An earlier run deleted more of this cluster. Undo that one next", restore}
	}
	return Suggestion{}
}

// TiedTo words an ID that leads from a cluster to where unmoor cannot look.
func TiedTo(id string) string {
	return "tied to " + id + ", which these credentials cannot read or unmoor does not change"
}

func (o *Outline) advise(all []plan.Advice) {
	for _, a := range all {
		if worded := Advise(a); worded.Text != "" {
			o.Advice = append(o.Advice, worded)
		}
	}
}

// flagAdvice is the advice that the command line words in its own way.
var flagAdvice = map[plan.AdviceKind]string{
	plan.IncludeData:       "Data stays. To delete it too, add --include data",
	plan.TakeBackups:       "To take a snapshot of each volume and then delete it, add --snapshot",
	plan.IncludeLikely:     "Some resources stay because they are not proven to be the cluster's. Check them with `unmoor list`, then add --include likely",
	plan.IncludeLikelyData: "Some data stays because it is not proven to be the cluster's. Check it with `unmoor list`, then add --include data,likely",
	plan.NameKept:          "An earlier run was told to keep some resources. To delete one after all, name it with --only",
	plan.TryDetach:         "Some resources are held because a subnet that stays uses them. To detach and delete them, add --detach",
	plan.RunAgain:          "Run it again to finish",
}

// WithFlags words all of the advice for the command line.
func WithFlags(all []plan.Advice) (worded []Suggestion) {
	for _, a := range all {
		worded = append(worded, cmp.Or(Advise(a), Suggestion{Text: flagAdvice[a.Kind]}))
	}
	return worded
}

// Advice is WithFlags as whole sentences. It is never nil.
func Advice(all []plan.Advice) []string {
	return lists.Map(WithFlags(all), Suggestion.String)
}

// Hold says why a resource is held and, if the cause lies in the resource itself, what frees it.
func Hold(n plan.Note) string { return remark(Reason(n), when(n.Root == n.Resource, Remedy(n))) }

// Remedy says what the user can do about a hold outside unmoor. It is empty if a flag or a key is the way.
func Remedy(n plan.Note) string {
	switch {
	case n.Cause == plan.LastEssential:
		return "add another system pool first, or delete the whole cluster"
	case n.Cause == plan.Protected && n.Root != nil && n.Root.Protection != nil:
		return map[inventory.ProtectionCause]string{
			inventory.KeepTagged: "remove the tag to free it",
			inventory.Listed:     "change that file to free it",
			inventory.Unexpired:  "change its tag " + inventory.ExpiryTag + " to free it",
			inventory.Locked:     "remove the lock to free it",
			inventory.Flagged:    "turn that off to free it",
		}[n.Root.Protection.Cause]
	}
	return ""
}
