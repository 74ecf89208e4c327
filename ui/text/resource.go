package text

import (
	"cmp"
	"slices"
	"time"

	"unmoor/inventory"
)

// Service is the Service that a resource is for, or "". A volume has none: its workload is its claim.
func Service(r *inventory.Resource) string { return when(r.Claim() == "", r.Workload) }

// CloudName is the name that the cloud has for a volume that goes by its claim. It is empty for any other resource.
func CloudName(r *inventory.Resource) string { return when(r.Claim() != "", r.Name) }

// Size returns a resource's size in a few words, or "".
func Size(r *inventory.Resource) string { return cmp.Or(Bytes(r.Bytes), r.Gist()) }

// Detached returns since when a volume has been on no machine. It is zero if that is unknown, or if it is on one again.
func Detached(s *inventory.Snapshot, r *inventory.Resource) time.Time {
	if slices.ContainsFunc(s.Blockers(r.ID), (*inventory.Resource).HasMachines) {
		return time.Time{}
	}
	return r.Detached
}
