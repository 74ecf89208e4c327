package text

import "unmoor/inventory"

// Wording is what the screens and commands say differently of a cluster and of an account's orphans.
type Wording struct {
	// Name stands in a sentence, and Title above a preview.
	Name, Title string
	// Qualifier follows the bare name, to tell the subject from others of that name.
	Qualifier string
	// Item is the noun for one of its resources.
	Item string
	// NothingMarked answers a delete without marks.
	NothingMarked string
	// NotWhole answers an attempt to pick all of a subject that lacks the trait Whole.
	NotWhole string
	// HowToReach is what a command needs beyond the name, or the command to use instead.
	HowToReach string
}

var orphansWording = Wording{
	Name:          "the orphans",
	Title:         "Orphans: made by Kubernetes, and claimed by no cluster",
	Item:          "orphan",
	NothingMarked: "Nothing is marked. Space marks the orphan at the cursor",
	NotWhole:      "Orphans are marked one by one. Press enter to see them",
	HowToReach:    "see: unmoor orphans",
}

// WordingOf returns the words for the subject of a scan.
func WordingOf(c inventory.Cluster) Wording {
	if c.IsOrphans() {
		return orphansWording
	}
	w := Wording{
		Qualifier:     " (" + c.Installer.Label + ")",
		Item:          "resource",
		NothingMarked: "Nothing is marked. Space marks a row, and a marks all that the cluster owns",
	}
	if c.Group != "" {
		w.Qualifier, w.HowToReach = " ("+c.Installer.Label+", group "+c.Group+")", "--group "+c.Group
	}
	w.Name = c.FullName() + w.Qualifier
	w.Title = w.Name
	return w
}
