package widget

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/x/ansi"

	"unmoor/internal/lists"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// SearchKeys are the keys that search a page.
var SearchKeys = struct{ Search, Next, Previous key.Binding }{
	Search:   screen.Hint(FilterKeys.Open, "search"),
	Next:     screen.Bind("n", "next match", "n"),
	Previous: screen.Bind("N", "previous match", "N"),
}

// SearchHelp lists SearchKeys for the help.
var SearchHelp = screen.Group("Search", SearchKeys)

// search moves a window from match to match.
type search struct {
	Filter
	texts   []string // of each block
	matches []int    // the block of each match
	current int      // index into matches
}

// searchable returns each block's text in lower case, laid out so wide that only a table has several lines.
func (b Blocks) searchable() []string {
	const wide = 1 << 10
	texts := make([]string, len(b))
	for i, block := range b {
		texts[i] = strings.Join(lists.Map(block(wide), func(line string) string { return bare(line, " ") }), "\n")
	}
	return texts
}

// bare returns the words of a painted line in lower case, with blank between them.
func bare(line, blank string) string {
	return strings.ToLower(strings.Join(strings.Fields(ansi.Strip(line)), blank))
}

func (s *search) wanted() string { return strings.ToLower(strings.TrimSpace(s.Query())) }

// find goes to the first match from the top of the window on. A paragraph is one match, and a table can have many.
func (s *search) find(window *Pager) {
	s.matches = s.matches[:0]
	for i, wanted := 0, s.wanted(); i < len(s.texts) && wanted != ""; i++ {
		switch text := s.texts[i]; {
		case !strings.Contains(text, wanted):
		case strings.Contains(text, "\n"):
			s.matches = append(s.matches, slices.Repeat([]int{i}, strings.Count(text, wanted))...)
		default:
			s.matches = append(s.matches, i)
		}
	}
	s.current, _ = slices.BinarySearch(s.matches, window.block)
	s.step(window, 0)
}

func (s *search) step(window *Pager, by int) {
	const linesAbove = 2
	if n := len(s.matches); n > 0 {
		s.current = (s.current + by + n) % n
		block := s.matches[s.current]
		first, _ := slices.BinarySearch(s.matches, block)
		window.block, window.line = block, lineOf(window.content.Block(block, window.width), s.wanted(), s.current-first)
		window.scroll(-linesAbove)
	}
}

// lineOf returns the line on which wanted begins after so many earlier times, or else for the last time.
// It ignores blanks, since a line can break anywhere.
func lineOf(lines []string, wanted string, earlier int) (line int) {
	lines, wanted = lists.Map(lines, func(line string) string { return bare(line, "") }), bare(wanted, "")
	all, at, from := strings.Join(lines, ""), 0, 0
	for ; earlier >= 0 && strings.Contains(all[from:], wanted); earlier-- {
		at = from + strings.Index(all[from:], wanted)
		from = at + len(wanted)
	}
	for ; line < len(lines)-1 && at >= len(lines[line]); line++ {
		at -= len(lines[line])
	}
	return line
}

func (s *search) note() string {
	if len(s.matches) == 0 {
		return style.Warning.Paint("no match")
	}
	return style.Dim.Paint("match " + text.Number(s.current+1) + " of " + text.Number(len(s.matches)))
}
