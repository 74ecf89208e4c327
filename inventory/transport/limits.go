package transport

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"unmoor/inventory"
)

// The limits on what a cloud may send. Each is several times what the largest real account needs.
const (
	MaxReply = 32 << 20 // bytes
	MaxPages = 1000
	MaxRows  = 250_000

	maxListing = 256 << 20 // bytes
	// maxEmptyPages counts those in a row. Azure sends some as a matter of routine.
	maxEmptyPages = 200
	// smallReply is how much of a reply is read without waiting for a turn.
	smallReply = 1 << 20
)

// readBody reads a reply up to MaxReply. Large ones take turns, so that many endless replies need little more memory than one.
func (g *Gate) readBody(resp *http.Response) ([]byte, error) {
	defer func() { _ = resp.Body.Close() }()
	if resp.ContentLength > MaxReply {
		return nil, tooLarge(fmt.Sprintf("a reply is larger than %d MB", MaxReply>>20))
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, smallReply))
	if err != nil || len(body) < smallReply {
		return body, err
	}
	g.largeReplies <- struct{}{} // each holder is bounded by callTimeout
	defer func() { <-g.largeReplies }()
	body, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(body), resp.Body), MaxReply+1))
	if len(body) > MaxReply {
		return nil, tooLarge(fmt.Sprintf("a reply is larger than %d MB", MaxReply>>20))
	}
	return body, err
}

// Tally ends a listing that would not end by itself. The zero value is ready.
type Tally struct{ pages, rows, bytes, empty int }

// Page counts a page, and returns an error once the listing is past a limit.
func (t *Tally) Page(rows, bytes int) error {
	t.pages, t.rows, t.bytes, t.empty = t.pages+1, t.rows+rows, t.bytes+bytes, t.empty+1
	if rows > 0 {
		t.empty = 0
	}
	switch {
	case t.pages > MaxPages:
		return tooLarge(fmt.Sprintf("the listing has more than %d pages", MaxPages))
	case t.empty > maxEmptyPages:
		return tooLarge(fmt.Sprintf("the listing has more than %d empty pages in a row", maxEmptyPages))
	case t.bytes > maxListing:
		return tooLarge(fmt.Sprintf("the listing is larger than %d MB", maxListing>>20))
	}
	return CheckRows(uint64(t.rows)) //nolint:gosec // a count
}

// CheckRows refuses a listing that has, or claims to have, more than MaxRows.
func CheckRows(rows uint64) error {
	if rows > MaxRows {
		return tooLarge(fmt.Sprintf("the listing has more than %d rows", MaxRows))
	}
	return nil
}

func tooLarge(message string) error {
	return &inventory.Error{Message: message + ", which is unmoor's limit", Advice: "check the endpoint and HTTPS_PROXY"}
}
