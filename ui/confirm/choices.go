package confirm

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/ui/choice"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// choices are the rows above the plan.
type choices struct {
	rows    []choice.Row
	answers choice.Answers
	// focus is the question at the cursor, or nil while the cursor is in the plan.
	focus *choice.Question
}

// show takes the rows of a new plan. The cursor stays with its question, or else goes to the first.
func (c *choices) show(rows []choice.Row) {
	if c.rows = rows; c.at() < 0 {
		c.moveTo(0)
	}
}

// at is the row at the cursor, or -1.
func (c *choices) at() int {
	return slices.IndexFunc(c.rows, func(row choice.Row) bool { return row.Question == c.focus })
}

func (c *choices) moveTo(row int) {
	c.focus = nil
	if 0 <= row && row < len(c.rows) {
		c.focus = c.rows[row].Question
	}
}

// update reports whether it took the key, and whether that has changed an answer.
func (c *choices) update(pressed tea.KeyMsg, listAtTop bool) (taken, changed bool) {
	if row := slices.IndexFunc(c.rows, func(row choice.Row) bool { return key.Matches(pressed, row.Key) }); row >= 0 {
		c.moveTo(row)
		return true, c.answer(c.rows[row].Next())
	}
	switch at := c.at(); {
	case at < 0 && pressed.Type == tea.KeyUp && listAtTop:
		c.moveTo(len(c.rows) - 1)
	case at < 0:
		return false, false
	case pressed.Type == tea.KeyUp:
		c.moveTo(max(at-1, 0))
	case pressed.Type == tea.KeyDown:
		c.moveTo(at + 1)
	case key.Matches(pressed, widget.FoldKeys.Fold):
		return true, c.answer(c.rows[at].Shifted(-1))
	case key.Matches(pressed, widget.FoldKeys.Unfold):
		return true, c.answer(c.rows[at].Shifted(1))
	default:
		return false, false
	}
	return true, false
}

// answer sets the row at the cursor, and reports whether that changes it.
func (c *choices) answer(answer choice.Answer) bool {
	row := &c.rows[c.at()]
	if row.Answer == answer {
		return false
	}
	row.Answer, c.answers = answer, c.answers.With(row.Question, answer)
	return true
}

// view gives each row one line, with the answers in one column. A long amount is worded more briefly to make room for them.
// On a narrow screen, a row that still has no room for all its answers shows only the chosen one.
func (c *choices) view(intent plan.Intent, width int) []string {
	const gap, margin, leastForAmounts = "  ", "   ", 14
	var labels, amounts, answers int // the widest of each
	for _, row := range c.rows {
		labels, amounts, answers = max(labels, len(row.Label)), max(amounts, style.Width(text.Safe(row.Amounts[0]))), max(answers, style.Width(radios(row, intent)))
	}
	room := width - len(margin+gap) - labels
	column := min(amounts+len(gap), max(room-answers, leastForAmounts))
	return lists.Map(c.rows, func(row choice.Row) string {
		cursor, options := margin, radios(row, intent)
		if row.Question == c.focus {
			cursor = style.Accent.Paint(">" + margin[1:])
		}
		if style.Width(options) > room-column {
			options = radio(row, row.Answer, intent)
		}
		return cursor + style.Fit(style.Strong.Paint(row.Label), labels) + gap + style.Fit(style.Plain.Paint(amount(row, column-1)), column-1) + " " + options
	})
}

// amount returns the fullest wording that fits, or else the shortest.
func amount(row choice.Row, width int) (worded string) {
	for _, worded = range row.Amounts {
		if style.Width(text.Safe(worded)) <= width {
			break
		}
	}
	return worded
}

func radios(row choice.Row, intent plan.Intent) string {
	return strings.Join(lists.Map(row.Options(), func(option choice.Answer) string { return radio(row, option, intent) }), "  ")
}

var answerStyles = map[choice.Answer]style.Style{choice.Keep: style.Good, choice.Snapshot: style.Warning, choice.Proceed: style.Danger}

func radio(row choice.Row, option choice.Answer, intent plan.Intent) string {
	if option == row.Answer {
		return answerStyles[option].Bold().Paint("(•) " + row.Word(option, intent))
	}
	return style.Dim.Paint("( ) " + row.Word(option, intent))
}
