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
func (b *Blocks) Text(textStyle style.Style, raw string) { b.Hanging("", textStyle, raw) }

// Hanging adds a paragraph that is wrapped beside a painted label.
func (b *Blocks) Hanging(label string, textStyle style.Style, raw string) {
	*b = append(*b, func(width int) []string { return style.Hang(label, textStyle.Wrap(raw, width-style.Width(label))) })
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
	m.resize(width, height)
	lines, _ := m.inView()
	return style.Fill(style.Hang(" ", lines), height)
}

// resize reports whether the window had another size.
func (m *Pager) resize(width, height int) bool {
	changed := m.width != width-2 || m.height != height
	m.width, m.height = width-2, height
	return changed
}

// inView returns the lines in the window, and the block of each that is content.
func (m *Pager) inView() (lines []string, blocks []int) {
	m.scroll(0) // another width gives a block another height
	lines, blocks = m.fromTop()
	if len(lines) < m.height {
		m.scroll(len(lines) - m.height)
		lines, blocks = m.fromTop()
	}
	if len(lines) > m.height && m.height > 1 {
		return append(lines[:m.height-1], style.Accent.Paint("↓ more")), blocks[:m.height-1]
	}
	shown := min(len(lines), m.height)
	return lines[:shown], blocks[:shown]
}

// fromTop returns more lines than fit, if there are that many.
func (m *Pager) fromTop() (lines []string, blocks []int) {
	for i := m.block; i < m.content.Len() && len(lines) <= m.line+m.height; i++ {
		for _, line := range m.content.Block(i, m.width) {
			lines, blocks = append(lines, line), append(blocks, i)
		}
	}
	return lines[m.line:], blocks[m.line:]
}
