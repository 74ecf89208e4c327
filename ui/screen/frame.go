package screen

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"

	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// The smallest terminal that the screens fit.
const (
	minWidth  = 60
	minHeight = 15
)

// HeaderLines is how far below the top of the terminal a screen begins.
const HeaderLines = 1

const maxNoticeLines = 3

// Frame is the header, the notice and the footer around a screen.
type Frame struct {
	Width, Height int
	Badges        []string
	Notice        string
	NoticeStyle   style.Style
	// Waits are those of the screen's work.
	Waits *inventory.Waits
}

// Fits reports whether the terminal is large enough to show a screen.
func (f Frame) Fits() bool { return f.Width >= minWidth && f.Height >= minHeight }

// View draws s in the frame.
func (f Frame) View(s Screen) string {
	if !f.Fits() {
		lines := style.Warning.Wrap("The terminal is too small: "+size(f.Width, f.Height)+". unmoor needs "+size(minWidth, minHeight)+".", f.Width)
		return strings.Join(style.Fill(lines, f.Height), "\n")
	}
	status := s.Status()
	if f.Notice == "" && status.Busy && !status.NamesWaits {
		f.Notice, f.NoticeStyle = Awaited(f.Waits), style.Warning
	}
	header := style.Brand.Paint(" unmoor ")
	for _, badge := range f.Badges {
		header += " " + style.Badge.Paint(" "+badge+" ")
	}
	bottom := append(f.noticeLines(), " "+footer(status, f.Width-2))
	height := f.Height - HeaderLines - len(bottom)
	lines := slices.Concat([]string{header + " " + status.Title}, style.Fill(s.View(f.Width, height), height), bottom)
	for i, line := range lines {
		lines[i] = style.Cut(line, f.Width)
	}
	return strings.Join(lines, "\n")
}

// Awaited names what has been waited for longest, once that is long enough to wonder about.
func Awaited(waits *inventory.Waits) string {
	const patience = 2 * time.Second
	longest, count := waits.Longest()
	if count == 0 || time.Since(longest.Since) < patience {
		return ""
	}
	return "Waiting for " + longest.What + " (" + text.Duration(time.Since(longest.Since)) + ")"
}

func size(width, height int) string { return text.Number(width) + "×" + text.Number(height) }

// noticeLines takes the place of the rule above the footer, so a short notice moves nothing.
func (f Frame) noticeLines() []string {
	if f.Notice == "" {
		return []string{style.Rule("", f.Width)}
	}
	lines := style.Hang(style.Dim.Paint("─ "), style.Clip(f.NoticeStyle.Wrap(f.Notice, f.Width-4), maxNoticeLines))
	lines[0] += " " + style.Rule("", f.Width-style.Width(lines[0])-1)
	return lines
}

// footer drops the last hints until the rest fit, but never the way to the help.
func footer(status Status, width int) string {
	always := []key.Binding{Keys.Help, Keys.Quit}
	switch {
	case status.Typing:
		always = []key.Binding{Hint(Keys.HelpWhileTyping, "help")}
	case status.Running:
		always = []key.Binding{Keys.Help}
	}
	var parts []string
	for _, b := range slices.Concat(status.Hints, always) {
		parts = append(parts, style.Accent.Paint(b.Help().Key)+" "+style.Dim.Paint(b.Help().Desc))
	}
	for n := len(status.Hints); ; n-- {
		line := strings.Join(slices.Concat(parts[:n], parts[len(status.Hints):]), "  ")
		if n == 0 || style.Width(line) <= width {
			return line
		}
	}
}
