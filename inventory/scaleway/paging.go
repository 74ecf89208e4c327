package scaleway

import (
	"context"
	"math"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

const (
	pageSize = 100
	// rereads is how often a listing that moves is read again before it counts as failed.
	rereads = 8
	// maxUncountedPages bounds a listing that gives no total, and so can be read only one page after another.
	maxUncountedPages = 100
)

var errEndless = &inventory.Error{Message: "the list does not end, or has far fewer rows than it says", Advice: "check SCW_API_URL and any proxy"}

// page is a part of a listing, and the length that the whole had at that moment.
type page struct {
	rows  []*resource
	total int
	// malformed says that the reply had no list, or a row without an ID. Such a reply shows the absence of nothing.
	malformed bool
}

func pageOf[T any, N uint32 | uint64](rows []*T, total N, read func(*T) *resource) page {
	p := page{rows: lists.Map(lists.Filter(rows, func(row *T) bool { return row != nil }), read), total: int(min(total, math.MaxInt32))}
	p.malformed = rows == nil || len(p.rows) < len(rows) || slices.ContainsFunc(p.rows, func(o *resource) bool { return o.ID == "" })
	return p
}

type pageReader func(ctx context.Context, number int32) (page, error)

// checked refuses a page that is not one of a listing of a believable length.
func (read pageReader) checked(ctx context.Context, number int32) (page, error) {
	p, err := read(ctx, number)
	switch {
	case err != nil:
		return page{}, explain(err)
	case p.malformed:
		return page{}, errGarbled
	}
	return p, transport.CheckRows(uint64(p.total))
}

// readPages returns every row that existed from start to finish. atOnce says that one reply held them all.
// The SDK's own paging would skip a row for each one that is deleted meanwhile.
func readPages(ctx context.Context, request pageReader) (rows []*resource, atOnce bool, err error) {
	read := request.checked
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
	if first.total > size*transport.MaxPages {
		return nil, false, errEndless
	}
	later, err := readEach(ctx, pageNumbers(first.total, size)[1:], read)
	pages := append([]page{first}, later...)
	rows = distinct(pages)
	moved := slices.ContainsFunc(later, func(p page) bool { return p.total != first.total })
	if err != nil || !moved && len(rows) == first.total {
		return rows, false, err
	}
	for range rereads {
		// Rows that come and go do not explain a listing that is mostly repeats, or that outgrows the limit.
		if 2*len(rows) < slices.Min(totals(pages)) || slices.Max(totals(pages)) > size*transport.MaxPages {
			return rows, false, errEndless
		}
		var complete bool
		if pages, complete, err = readBackwards(ctx, read, slices.Max(totals(pages)), size); complete {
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
func readUntilEmpty(ctx context.Context, read pageReader, first page) ([]*resource, error) {
	rows := first.rows
	for number := int32(2); number <= maxUncountedPages; number++ {
		next, err := read(ctx, number)
		more := distinct([]page{{rows: rows}, next})
		if err != nil || len(more) == len(rows) {
			return rows, err
		}
		rows = more
	}
	return rows, errEndless
}

func pageNumbers(total, size int) []int32 {
	numbers := make([]int32, max(1, (total+size-1)/size))
	for i := range numbers {
		numbers[i] = int32(i + 1)
	}
	return numbers
}

func totals(pages []page) []int { return lists.Map(pages, func(p page) int { return p.total }) }

func distinct(pages []page) (rows []*resource) {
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
