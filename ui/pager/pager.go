// Package pager scrolls through wrapped text, and lays out only what is in view.
package pager

import (
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/cursor"
	"unmoor/ui/look"
)

// Content is a list of blocks, each of one line or more.
type Content interface {
	Len() int
	Block(index, width int) []string
}

// Blocks is content with a function for each block.
type Blocks []func(width int) []string

// Len implements Content.
func (b Blocks) Len() int { return len(b) }

// Block implements Content.
func (b Blocks) Block(index, width int) []string { return b[index](width) }

// Text adds a wrapped paragraph.
func (b *Blocks) Text(style look.Style, raw string) { b.Hanging("", style, raw) }

// Hanging adds a paragraph that is wrapped beside a painted label.
func (b *Blocks) Hanging(label string, style look.Style, raw string) {
	*b = append(*b, func(width int) []string { return look.Hang(label, style.Wrap(raw, width-look.Width(label))) })
}

// Gap adds an empty line, except at the top.
func (b *Blocks) Gap() {
	if len(*b) > 0 {
		b.Text(look.Plain, "")
	}
}

// Model is a window on content. It moves by the keys of package cursor.
type Model struct {
	content       Content
	block, line   int // of the first line in view
	width, height int // as last drawn
}

// New returns a window on the top of content.
func New(content Content) Model { return Model{content: content} }

// Update scrolls.
func (m *Model) Update(msg tea.Msg) {
	switch distance := cursor.Distance(msg, m.height); {
	case m.width == 0:
	case distance == -cursor.Far:
		m.block, m.line = 0, 0
	case distance == cursor.Far:
		m.block, m.line = m.content.Len(), 0
	default:
		m.scroll(distance)
	}
}

func (m *Model) scroll(distance int) {
	for m.line += distance; m.line < 0 && m.block > 0; {
		m.block--
		m.line += len(m.content.Block(m.block, m.width))
	}
	for m.line = max(m.line, 0); m.block < m.content.Len(); m.block++ {
		lines := len(m.content.Block(m.block, m.width))
		if m.line < lines {
			return
		}
		m.line -= lines
	}
	m.line = 0
}

// View draws the window with a margin on both sides. Its last line says so if more lies below.
func (m *Model) View(width, height int) []string {
	m.width, m.height = width-2, height
	m.scroll(0) // another width gives a block another height
	lines := m.linesFromTop(height + 1)
	if len(lines) < height {
		m.scroll(len(lines) - height)
		lines = m.linesFromTop(height + 1)
	}
	if len(lines) > height && height > 1 {
		lines[height-1] = look.Accent.Paint("↓ more")
	}
	return look.Fill(look.Hang(" ", lines), height)
}

func (m *Model) linesFromTop(atLeast int) []string {
	var lines []string
	for i := m.block; i < m.content.Len() && len(lines) < m.line+atLeast; i++ {
		lines = append(lines, m.content.Block(i, m.width)...)
	}
	return lines[m.line:]
}
