package widget

import (
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/style"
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
func (b *Blocks) Text(look style.Style, raw string) { b.Hanging("", look, raw) }

// Hanging adds a paragraph that is wrapped beside a painted label.
func (b *Blocks) Hanging(label string, look style.Style, raw string) {
	*b = append(*b, func(width int) []string { return style.Hang(label, look.Wrap(raw, width-style.Width(label))) })
}

// Gap adds an empty line, except at the top.
func (b *Blocks) Gap() {
	if len(*b) > 0 {
		b.Text(style.Plain, "")
	}
}

// Pager is a window on content. It moves by the MoveKeys.
type Pager struct {
	content       Content
	block, line   int // of the first line in view
	width, height int // as last drawn
}

// NewPager returns a window on the top of content.
func NewPager(content Content) Pager { return Pager{content: content} }

// Update scrolls.
func (m *Pager) Update(msg tea.Msg) {
	switch distance := distanceOf(msg, m.height); {
	case m.width == 0:
	case distance == -far:
		m.block, m.line = 0, 0
	case distance == far:
		m.block, m.line = m.content.Len(), 0
	default:
		m.scroll(distance)
	}
}

func (m *Pager) scroll(distance int) {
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
func (m *Pager) View(width, height int) []string {
	m.width, m.height = width-2, height
	m.scroll(0) // another width gives a block another height
	lines := m.linesFromTop(height + 1)
	if len(lines) < height {
		m.scroll(len(lines) - height)
		lines = m.linesFromTop(height + 1)
	}
	if len(lines) > height && height > 1 {
		lines[height-1] = style.Accent.Paint("↓ more")
	}
	return style.Fill(style.Hang(" ", lines), height)
}

func (m *Pager) linesFromTop(atLeast int) []string {
	var lines []string
	for i := m.block; i < m.content.Len() && len(lines) < m.line+atLeast; i++ {
		lines = append(lines, m.content.Block(i, m.width)...)
	}
	return lines[m.line:]
}
