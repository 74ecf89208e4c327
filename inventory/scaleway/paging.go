package scaleway

import (
	"context"
	"slices"

	"unmoor/inventory"
)

const (
	pageSize = 100
	// rereads is how often a listing that moves is read again before it counts as failed.
	rereads = 8
)

// page is a part of a listing, and the length that the whole had at that moment.
type page struct {
	rows  []*object
	total int
}

func pageOf[T any, N uint32 | uint64](rows []*T, total N, read func(*T) *object) page {
	return page{collect(filter(rows, func(row *T) bool { return row != nil }), read), int(total)}
}

type pageReader func(ctx context.Context, number int32) (page, error)

// readPages returns every row that existed from start to finish. atOnce says that one reply held them all.
// The SDK's own paging would skip a row for each one that is deleted meanwhile.
func readPages(ctx context.Context, read pageReader) (rows []*object, atOnce bool, err error) {
	first, err := read(ctx, 1)
	switch {
	case err != nil:
		return nil, false, err
	case first.total == len(first.rows):
		return first.rows, true, nil
	case first.total < len(first.rows):
		rows, err = readUntilEmpty(ctx, read, first)
		return rows, false, err
	}

	size := len(first.rows) // a product may shorten pages without a word
	if size == 0 {
		size = pageSize
	}
	later, err := readEach(ctx, pageNumbers(first.total, size)[1:], read)
	pages := append([]page{first}, later...)
	rows = distinct(pages)
	moved := slices.ContainsFunc(later, func(p page) bool { return p.total != first.total })
	if err != nil || !moved && len(rows) == first.total {
		return rows, false, err
	}
	for range rereads {
		var complete bool
		if pages, complete, err = readBackwards(ctx, read, longest(pages), size); complete {
			return distinct(pages), false, nil
		} else if err != nil {
			return rows, false, err
		}
	}
	return rows, false, &inventory.Error{Class: inventory.Transient, Message: "the listing kept changing while it was read"}
}

// readBackwards cannot miss a row while rows are only deleted, since that moves the
// others towards the pages still to be read. So it ends even in the middle of a teardown.
func readBackwards(ctx context.Context, read pageReader, total, size int) (pages []page, complete bool, err error) {
	complete = true
	for _, number := range slices.Backward(pageNumbers(total, size)) {
		p, err := read(ctx, number)
		if err != nil {
			return nil, false, err
		}
		complete = complete && p.total <= total
		pages, total = append(pages, p), p.total
	}
	slices.Reverse(pages)
	return pages, complete, nil
}

// readUntilEmpty is for listings whose total the SDK does not pass on, such as placement groups.
func readUntilEmpty(ctx context.Context, read pageReader, first page) ([]*object, error) {
	rows := first.rows
	for number := int32(2); ; number++ {
		next, err := read(ctx, number)
		more := distinct([]page{{rows: rows}, next})
		if err != nil || len(more) == len(rows) {
			return rows, err
		}
		rows = more
	}
}

func pageNumbers(total, size int) []int32 {
	numbers := make([]int32, max(1, (total+size-1)/size))
	for i := range numbers {
		numbers[i] = int32(i + 1)
	}
	return numbers
}

func longest(pages []page) int {
	return slices.Max(collect(pages, func(p page) int { return p.total }))
}

func distinct(pages []page) (rows []*object) {
	seen := map[inventory.ID]bool{}
	for _, p := range pages {
		for _, row := range p.rows {
			if !seen[row.ID] {
				seen[row.ID], rows = true, append(rows, row)
			}
		}
	}
	return rows
}
