package inventory

import (
	"cmp"
	"slices"
	"strings"
)

// Protection is why a resource must stay, whoever owns it.
type Protection struct {
	Cause ProtectionCause
	Name  string // of the tag, lock, rule or service
	On    string // what the tag or lock is on, if that is worth saying
	// Level and Notes are a lock's.
	Level, Notes string
	// Command shows the protection or, for a managed service, deletes what that runs.
	Command string
	// Via is the resource that passes the protection on to its contents and parts, if any.
	Via string
}

// ProtectionCause says what protects a resource.
type ProtectionCause uint8

// The causes of protection.
const (
	KeepTagged     ProtectionCause = iota
	Locked                         // by an Azure lock
	Flagged                        // by the cloud's own protected flag
	ServiceRun                     // by a managed service that unmoor does not delete
	OtherAccount                   // it lies outside the account in use
	InstallerAlien                 // it is of a type that no installer writes
	Unexpired                      // a backup, until the date in Name
	Listed                         // in the team's file
)

// String words the protection so that it can follow "it is". It is empty for none.
func (p *Protection) String() string {
	if p == nil {
		return ""
	}
	text := []string{
		KeepTagged: "tagged ", Locked: "locked by ", Flagged: "set to protected", ServiceRun: "run by ",
		OtherAccount: "in another project", InstallerAlien: "of a type that no installer writes", Unexpired: "kept until ", Listed: "listed in ",
	}[p.Cause] + p.Name
	if p.On != "" {
		text += " on " + p.On
	}
	var asides []string
	aside := func(label, text string) {
		if text != "" {
			asides = append(asides, label+text)
		}
	}
	aside("", p.Level)
	aside("notes: ", p.Notes)
	if p.Cause == ServiceRun {
		aside("delete it with: ", p.Command)
	} else {
		aside("see: ", p.Command)
	}
	if len(asides) > 0 {
		text += " (" + strings.Join(asides, "; ") + ")"
	}
	if p.Via != "" {
		return p.Via + " is " + text
	}
	return text
}

// Inherited returns the protection that the contents and parts of r get from it, or nil.
func (r *Resource) Inherited() *Protection {
	if r.Protection == nil {
		return nil
	}
	inherited := *r.Protection
	inherited.Via = cmp.Or(inherited.Via, r.String())
	return &inherited
}

// KeepTag returns the protection that a keep tag among tags gives, or nil.
func KeepTag(tags []Tag) *Protection {
	for _, tag := range tags {
		key := strings.TrimSpace(tag.Key)
		if strings.EqualFold(key, "unmoor-keep") || plainKey(key) == "donotdelete" {
			return &Protection{Cause: KeepTagged, Name: key}
		}
	}
	return nil
}

// Protect adds protection to a snapshot that is not shared yet. It spreads as a keep tag's does.
func (s *Snapshot) Protect(added map[ID]*Protection) {
	if !slices.ContainsFunc(s.Resources(), func(r *Resource) bool { return r.Protection == nil && added[r.ID] != nil }) {
		return
	}
	s.Graph = s.edited(func(r *Resource) { r.Protection = cmp.Or(r.Protection, added[r.ID]) })
	spreadProtection(s.Graph)
}

// Protected reports whether the cluster as a whole cannot go: the team's file says so, or all that runs it is protected.
func (s *Snapshot) Protected() bool {
	compute := s.Compute()
	return s.ProtectedWhole != nil || len(compute) > 0 && !slices.ContainsFunc(compute, func(r *Resource) bool { return r.Protection == nil })
}
