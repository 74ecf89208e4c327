package text

import (
	"strings"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
)

const protectInstead = "(to protect something that does not exist yet, list it in the team's file; see --config)"

// tips words each kind of tip. {} stands for the sentence that it belongs to, {subject} for its subject, and {word} for that as a shell takes it.
var tips = map[inventory.TipKind]string{
	inventory.KindSkipped:        "{} (--skip-kind)",
	inventory.SkipKind:           "{}; or, if none does, pass --skip-kind {subject}",
	inventory.AllowChanges:       "{}; leave out --read-only",
	inventory.PickAccount:        "{}; name that one with --subscription or --project",
	inventory.ReachAccount:       "{}; to change that one too, add --reach {word}",
	inventory.PickProject:        "{}; pass --project, or set SCW_DEFAULT_PROJECT_ID",
	inventory.PickGroup:          "{}; with --group {subject} their resources show as likely, to be picked by hand",
	inventory.PickInstaller:      "{}; name that one, with --installer {subject}",
	inventory.FindByInstaller:    "{}, find its name with `unmoor clusters --installer {subject}`, and pass that name with --installer {subject} instead",
	inventory.DropManifest:       "{}, or name the cluster without --manifest",
	inventory.FindName:           "{}; find the cluster's name with `unmoor clusters`, and pass that without --manifest",
	inventory.FindInfraID:        "{}; find that with `unmoor clusters --installer {subject}`, and name it without --manifest",
	inventory.FindInfraIDInstead: "{}, or find the infraID with `unmoor clusters --installer {subject}` and name that without --manifest",
	inventory.PickBackupGroup:    "{}; name another with --snapshot-group",
	inventory.PickOrphans:        "{}; add --only; `unmoor orphans` lists them",
	inventory.KeepResource:       "{}, or keep that with --keep {word}",
	inventory.PreviewRestore:     "{}; `unmoor restore {subject} --dry-run` shows what can be restored",
	inventory.ListResources:      "{}; `unmoor list` shows names, kinds and pools",
	inventory.ProtectInstead:     "{} " + protectInstead,
	inventory.ListOrProtect:      "{}; `unmoor list` shows names, kinds and pools " + protectInstead,
	inventory.SelectOther:        "--only {}",
	inventory.SelectMore:         "--only {}; add --include {subject}",
	inventory.AdmitLikely:        "{}, so a saved plan needs --include likely for it",
	inventory.ReviewLikely:       "{}, so it needs --include likely and a new review",
}

// WithTip completes a sentence with its tip, if it has one.
func WithTip(sentence string, tip inventory.Tip) string {
	words, known := tips[tip.Kind]
	if !known {
		return sentence
	}
	return strings.NewReplacer("{}", sentence, "{subject}", tip.Subject, "{word}", inventory.Command(tip.Subject)).Replace(words)
}

// Error words an error with the tips of all that it wraps. Use it wherever an error reaches the user.
func Error(err error) string {
	var wrapped []error
	switch err := err.(type) { //nolint:errorlint // this walks the chain itself
	case *inventory.Error:
		return WithTip(err.Error(), err.Tip)
	case interface{ Unwrap() error }:
		wrapped = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		wrapped = err.Unwrap()
	}
	worded, rest := "", err.Error()
	for _, inner := range wrapped {
		if inner == nil {
			continue
		}
		if before, after, found := strings.Cut(rest, inner.Error()); found {
			worded, rest = worded+before+Error(inner), after
		}
	}
	return worded + rest
}

// Reason says why a note's resource stays or failed.
func Reason(n plan.Note) string { return WithTip(n.Reason, n.Tip) }

// Gap says what was not read, and why.
func Gap(g inventory.Gap) string { return WithTip(g.String(), g.Tip()) }

// Obstacle is empty for none.
func Obstacle(o *inventory.Obstacle) string {
	if o == nil {
		return ""
	}
	return WithTip(o.String(), o.Tip)
}

// PassedOver says why a sweep leaves a cluster alone.
func PassedOver(p deleter.PassedOver) string {
	switch p.Cause {
	case deleter.NeedsOptIn:
		if p.Snapshot == nil {
			return "a sweep looks at it only with --installer " + p.Cluster.Installer.Name
		}
		return "it is due, but a sweep deletes it only with --installer " + p.Cluster.Installer.Name
	case deleter.Spared:
		return inventory.Command("--keep", p.Keep) + " keeps all of it"
	case deleter.SparedEarlier:
		return "it was kept by an earlier --keep, so it goes only with " + inventory.Command("unmoor", "delete", p.Cluster.FullName())
	}
	return WithTip(p.Reason, p.Tip)
}
