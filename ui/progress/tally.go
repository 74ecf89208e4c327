package progress

import (
	"strings"

	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// tally counts the entries of each rank, and the resources in them.
type tally struct {
	counts, resources [ranks]int
	total             int // resources in steps
}

// rank is that of a whole cluster: failed, working or done.
func (t tally) rank() rank {
	switch {
	case t.counts[failed] > 0:
		return failed
	case t.counts[retrying]+t.counts[unfinished]+t.counts[working]+t.counts[waiting]+t.counts[skipped] > 0:
		return working
	}
	return done
}

func (t tally) troubled() int { return t.counts[failed] + t.counts[retrying] }

func (t tally) viewBar(width int) string {
	total := text.Number(t.total)
	count := style.Right(text.Number(t.resources[done])+"/"+total, 2*max(len(total), 2)+2)
	length := width - len(count)
	full := length * t.resources[done] / max(t.total, 1)
	return style.Good.Paint(strings.Repeat("━", full)) + style.Rule("", length-full) + count
}

// viewCounts words the ranks before end.
func (t tally) viewCounts(action inventory.Action, end rank) string {
	var parts []string
	for r := range end {
		parts = append(parts, styles[r].textStyle.Tally(t.resources[r], text.StateWord(action, states[r])))
	}
	return style.Dotted(parts...)
}
