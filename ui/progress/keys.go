package progress

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/deleter/run"
	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// Keys are the progress screen's keys.
var Keys = struct{ Pause, Retry, Stop, Unfold key.Binding }{
	Pause:  screen.Bind("p", "pause or resume", "p"),
	Retry:  screen.Bind("r", "retry what has failed", "r"),
	Stop:   screen.Bind("s", "stop: start nothing new, and sum up", "s"),
	Unfold: screen.Bind("tab", "with several clusters: show all steps, or those that fit", "tab"),
}

var keyHelp = screen.Group("Progress", Keys)

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{keyHelp, screen.StateLegend, widget.MoveHelp}
}

func (m *Model) hints() []key.Binding {
	if !m.working() {
		return []key.Binding{widget.ScrollHint}
	}
	hints := []key.Binding{screen.Hint(Keys.Pause, "pause")}
	if m.phase == run.Paused {
		hints[0] = screen.Hint(Keys.Pause, "resume")
	}
	if m.failed() > 0 {
		hints = append(hints, screen.Hint(Keys.Retry, "retry failed"))
	}
	hints = append(hints, screen.Hint(Keys.Stop, "stop"))
	if len(m.options.Plans) > 1 {
		hints = append(hints, screen.Hint(Keys.Unfold, "all steps"))
	}
	return append(hints, widget.ScrollHint)
}
