// Package confirm is the screen that shows a plan and wants its cluster's name typed, or the number of its clusters.
package confirm

import (
	"context"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/choice"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/widget"
)

// Options is what is to be confirmed, and where that leads.
type Options struct {
	Clusters []inventory.Cluster
	// Propose makes at least one plan, as the answers say. It runs in a command. Until its first call has succeeded, there is no other.
	Propose func(context.Context, choice.Answers) (Proposal, error)
	// Working says what Propose is doing, if that is more than planning.
	Working string
	// Hidden counts the marks that a filter hid, such as "2 marked clusters". It is empty for none.
	Hidden   string
	ReadOnly bool
	Desktop  screen.Desktop
	Save     func(path string, plans ...*plan.Plan) error
	Start    func([]*plan.Plan) tea.Cmd
	// Unmark takes back marks. It must be set if the plans come from marked resources.
	Unmark func([]*inventory.Resource) tea.Cmd
}

// Model is the confirm screen.
type Model struct {
	host     screen.Host
	options  Options
	ctx      context.Context
	planning screen.Job

	choices choices
	// review is nil until the first plan is made. It is outdated while the next is, and can then be neither confirmed nor saved.
	review   *review
	outdated bool
	// atFirst is what the first plan changes, against which later ones show what they add.
	atFirst plan.Set
	err     error

	name, path widget.Field
	saving     bool
}

// New returns the screen for a plan that is yet to be made.
func New(host screen.Host, options Options) *Model {
	file := "clusters"
	if len(options.Clusters) == 1 {
		file = strings.ReplaceAll(options.Clusters[0].FullName(), "/", "-")
	}
	return &Model{host: host, options: options, name: widget.NewField(""), path: widget.NewField(file + ".plan.json")}
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	m.ctx = ctx
	return m.replan()
}

func (m *Model) replan() tea.Cmd {
	ctx, answers, atFirst := m.planning.Restart(m.ctx), m.choices.answers, m.atFirst
	m.outdated = true
	return screen.Try(ctx, func() (*review, error) {
		proposal, err := m.options.Propose(ctx, answers)
		if err != nil {
			return nil, err
		}
		return newReview(proposal, m.options.Hidden, atFirst), nil
	}, func(r *review, err error) tea.Cmd {
		// What was typed before this plan could be seen does not confirm it.
		m.review, m.err, m.outdated, m.name = r, err, false, widget.NewField("")
		if err == nil {
			m.atFirst = r.atFirst
			m.choices.show(r.rows)
		}
		return nil
	})
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	pressed, isKey := msg.(tea.KeyMsg)
	switch {
	case m.saving && isKey:
		return m.updateSaving(pressed)
	case key.Matches(pressed, screen.Keys.Back):
		return tea.Batch(m.unmarkKept(), m.host.Back())
	case m.review == nil && isKey && m.outdated:
		return m.tooEarly()
	case m.review == nil:
		return nil
	case !isKey:
		m.review.list.Update(msg)
		return nil
	}
	switch taken, changed := m.choices.update(pressed, m.review.list.AtTop()); {
	case changed:
		return m.replan()
	case taken:
		return nil
	case m.outdated:
		return m.tooEarly()
	}
	return m.updatePlan(pressed)
}

// tooEarly turns a key down. Queued, it would answer a question that the user has not seen.
func (m *Model) tooEarly() tea.Cmd {
	m.host.Say(style.Warning, "That key came before the plan was ready, so it did nothing")
	return nil
}

// unmarkKept makes the answer "keep" outlast this screen. It waits until the user leaves, so that they can still change their mind.
func (m *Model) unmarkKept() tea.Cmd {
	if kept := choice.Withdrawn(m.choices.rows); len(kept) > 0 {
		return m.options.Unmark(kept)
	}
	return nil
}

// updatePlan handles the keys that are about the plan on screen.
func (m *Model) updatePlan(pressed tea.KeyMsg) tea.Cmd {
	switch {
	case key.Matches(pressed, Keys.Scroll, widget.FoldKeys.Unfold, widget.FoldKeys.Fold, widget.FoldKeys.All):
		m.choices.focus = nil
		m.review.list.Update(pressed)
	case key.Matches(pressed, Keys.Confirm):
		return m.confirm()
	case key.Matches(pressed, Keys.Copy):
		return m.review.commands.Copy(m.ctx, m.host, m.options.Desktop)
	case key.Matches(pressed, Keys.Save):
		m.saving = m.review.deletes()
		if !m.saving {
			m.host.Say(style.Warning, "Only a plan that deletes something can be saved")
		}
	case m.refusal() == "":
		m.name.Update(pressed)
	default:
		m.review.list.Update(pressed)
	}
	return nil
}

// refusal says why no name could confirm the plan, or "".
func (m *Model) refusal() string {
	switch {
	case m.options.ReadOnly:
		return "Read-only: to go ahead, start unmoor without --read-only"
	case len(m.review.plans) == 0 && len(m.choices.rows) > 0:
		return "Nothing can go yet. Change a choice above with ← and →"
	case len(m.review.plans) == 0:
		return "There is nothing to confirm"
	}
	return ""
}

func (m *Model) named() bool {
	return !m.outdated && m.refusal() == "" && strings.TrimSpace(m.name.Value()) == m.review.phrase
}

func (m *Model) confirm() tea.Cmd {
	switch {
	case m.refusal() != "":
		m.host.Say(style.Warning, m.refusal())
	case !m.named():
		m.host.Say(style.Warning, "Nothing was started: type "+m.review.phrase+" exactly")
	default:
		return tea.Batch(m.unmarkKept(), m.options.Start(m.review.plans))
	}
	return nil
}

func (m *Model) updateSaving(pressed tea.KeyMsg) tea.Cmd {
	switch path, plans := strings.TrimSpace(m.path.Value()), m.review.plans; {
	case key.Matches(pressed, screen.Keys.Back):
		m.saving = false
	case !key.Matches(pressed, Keys.Confirm):
		m.path.Update(pressed)
	case path == "":
		m.host.Say(style.Warning, "Type the name of a file")
	default:
		m.saving = false
		save := func() error { return m.options.Save(path, plans...) }
		return screen.Attempt(m.ctx, m.host, save, "Saved the plan to "+path+"; `unmoor delete --plan` runs it", "Not saved")
	}
	return nil
}
