package scaleway

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// value reads an optional field.
func value[T any](optional *T) (v T) {
	if optional != nil {
		v = *optional
	}
	return v
}

// plain gives an SDK call's reply as a value, so that its fields can be read even after an error.
func plain[T any](reply *T, err error) (T, error) { return value(reply), err }

func collect[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// concurrentReads bounds one fan-out. The gate bounds their sum.
const concurrentReads = 32

// readEach returns the results in the order of the items, and the first error. A failure stops none of the other reads.
func readEach[T, U any](ctx context.Context, items []T, read func(context.Context, T) (U, error)) ([]U, error) {
	results := make([]U, len(items))
	var reading errgroup.Group
	reading.SetLimit(concurrentReads)
	for i, item := range items {
		reading.Go(func() (err error) {
			results[i], err = read(ctx, item)
			return err
		})
	}
	return results, reading.Wait()
}

func sortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
