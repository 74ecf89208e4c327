package sim

import (
	"net/http"
	"slices"
	"time"
)

// Cloud is what tests can ask of either simulated cloud.
type Cloud interface {
	http.Handler
	// IDs lists everything that exists now, sorted. Azure's IDs are in lower case.
	IDs() []string
	// Has reports whether the resource exists now.
	Has(id string) bool
	// Remove makes a resource vanish, as if someone else had deleted it.
	Remove(id string)
	// Tag adds a tag to a resource, and reports false if its kind takes none.
	Tag(id, key, value string) bool

	// Violations describes the requests that reached past a living managed cluster. A test should want none.
	Violations() []string
	// Needs returns, for each machine and managed cluster that exists now, all that it would miss.
	Needs() map[string][]string
	// Dangling returns the DNS records that point at an address which has been released.
	Dangling() []string

	// These are the Front's.
	Seed(uint64)
	Inject(Fault)
	Heal()
	Before(func(*http.Request))
	Requests() []Request
	Writes() []Request
}

// Volumes is what tests can ask of either cloud's disks and volumes, and of their snapshots.
type Volumes interface {
	// Write changes a volume's content, and reports false if no machine has the volume.
	Write(id string) bool
	// Content is what a volume or a snapshot holds, or held when it went. It is empty for a copy that is not whole.
	Content(id string) string
	// CopySlowly has each snapshot of a volume take that long, and FailNextCopy has the next one fail at its end.
	CopySlowly(id string, takes time.Duration)
	FailNextCopy(id string)
}

// Cluster is the ground truth about a simulated cluster: who really made what,
// whatever the tags say. Every ID is spelled as Cloud.IDs spells it.
type Cluster struct {
	Name string
	// Made is everything that the installer or the cluster's controllers created, parts and data included.
	Made []string
	// Data is the part of Made that holds a user's data.
	Data []string
	// Unproven is the part of Made that nothing in the cloud proves to be the cluster's.
	Unproven []string
	// Borrowed is what the cluster uses or lives in, but did not make.
	Borrowed []string
	// Pools maps an instance group to its machines and their parts, data excluded.
	Pools map[string][]string
}

// Without returns the IDs that are in none of the other lists, sorted.
func Without(ids []string, others ...[]string) []string {
	drop := map[string]bool{}
	for _, id := range slices.Concat(others...) {
		drop[id] = true
	}
	kept := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return drop[id] })
	slices.Sort(kept)
	return kept
}
