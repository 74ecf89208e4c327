// Package text words values for people, for both the screens and the command line.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"unmoor/inventory"
)

// Safe spells out every character that could steer a terminal or break a line, such as \x1b or \n.
// All text from a cloud, a file or an error passes through it on its way to the user.
func Safe(s string) string {
	if !strings.ContainsFunc(s, Unsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if Unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Unsafe reports whether r is a control, a line separator, an invisible format character or a broken byte.
func Unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Number gives n with thousands separators.
func Number(n int) string { return humanize.Comma(int64(n)) }

// NumberOrMore is Number, with a plus sign if there may be more.
func NumberOrMore(n int, orMore bool) string { return Number(n) + when(orMore, "+") }

// Count gives a number with its noun, such as "1 disk" or "1,200 disks".
func Count(n int, noun string) string {
	return Number(n) + " " + english.PluralWord(n, noun, "")
}

// Bytes gives a size such as "256 GiB", or "" for zero.
func Bytes(n int64) string {
	switch {
	case n <= 0:
		return ""
	case n%humanize.GByte == 0: // Scaleway sells these, and Azure GiB
		return humanize.Bytes(uint64(n))
	}
	return humanize.IBytes(uint64(n))
}

// Duration gives a wait to the second, such as "1m44s".
func Duration(d time.Duration) string { return inventory.Duration(max(d, 0).Round(time.Second)) }

// Age gives the time from then to now in its largest unit, such as "3d", or "-" if then is unknown.
func Age(then, now time.Time) string {
	switch age := max(now.Sub(then), 0); {
	case then.IsZero():
		return "-"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/(24*time.Hour))
	}
}
