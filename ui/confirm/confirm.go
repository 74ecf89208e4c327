// Package confirm is the screen that shows a plan and wants the cluster's name typed.
package confirm

import (
	"context"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/widget"
)

// Options is what is to be confirmed, and where that leads.
type Options struct {
	Cluster inventory.Cluster
	// Plan makes the plan, with or without detaching. It runs in a command.
	Plan func(ctx context.Context, detach bool) (*deleter.Plan, error)
	// Detachable says that Plan heeds its detach argument.
	Detachable bool
	// Hidden is the number of marks that the tree's filter hid.
	Hidden   int
	ReadOnly bool
	Save     func(path string, plans ...*deleter.Plan) error
	Start    func(*deleter.Plan) tea.Cmd
}

// Model is the confirm screen.
type Model struct {
	host     screen.Host
	options  Options
	ctx      context.Context
	planning screen.Job

	detach bool
	// review is nil while the plan is being made, so that only the plan on screen can be confirmed.
	review *review
	err    error
	list   widget.Pager

	name, path widget.Field
	saving     bool
}

// New returns the screen for a plan that is yet to be made.
func New(host screen.Host, options Options) *Model {
	file := strings.ReplaceAll(options.Cluster.FullName(), "/", "-") + ".plan.json"
	return &Model{host: host, options: options, name: widget.NewField(""), path: widget.NewField(file), list: widget.NewPager(widget.Blocks{})}
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	m.ctx = ctx
	return m.replan()
}

func (m *Model) replan() tea.Cmd {
	ctx, detach := m.planning.Restart(m.ctx), m.detach
	m.review = nil
	return screen.Try(ctx, func() (*review, error) {
		plan, err := m.options.Plan(ctx, detach)
		if err != nil {
			return nil, err
		}
		return newReview(plan, m.options, detach), nil
	}, func(r *review, err error) tea.Cmd {
		// What was typed before this plan could be seen does not confirm it.
		m.review, m.err, m.name = r, err, widget.NewField("")
		if err == nil {
			m.list = widget.NewPager(r.blocks)
		}
		return nil
	})
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	pressed, isKey := msg.(tea.KeyMsg)
	switch {
	case !isKey || key.Matches(pressed, Keys.Scroll):
		m.list.Update(msg)
	case m.saving:
		return m.updateSaving(pressed)
	case key.Matches(pressed, screen.Keys.Back):
		return m.host.Back()
	case m.review == nil:
	case key.Matches(pressed, Keys.Confirm):
		return m.confirm()
	case key.Matches(pressed, Keys.Detach):
		return m.toggleDetach()
	case key.Matches(pressed, Keys.Save):
		if m.saving = m.review.savable(); !m.saving {
			m.host.Say(style.Warning, "Only a plan that deletes something can be saved")
		}
	case m.obstacle() == "":
		m.name.Update(pressed)
	default:
		m.list.Update(msg)
	}
	return nil
}

// obstacle says why no name could confirm the plan, or "".
func (m *Model) obstacle() string {
	switch {
	case m.options.ReadOnly:
		return "Read-only: to go ahead, start unmoor without --read-only"
	case len(m.review.plan.Steps) == 0:
		return "There is nothing to confirm"
	}
	return ""
}

func (m *Model) named() bool {
	return strings.TrimSpace(m.name.Value()) == m.options.Cluster.FullName()
}

func (m *Model) confirm() tea.Cmd {
	switch {
	case m.obstacle() != "":
		m.host.Say(style.Warning, m.obstacle())
	case !m.named():
		m.host.Say(style.Warning, "Nothing was started: type the cluster's name exactly")
	default:
		return m.options.Start(m.review.plan)
	}
	return nil
}

func (m *Model) toggleDetach() tea.Cmd {
	if !m.detach && !m.review.detachHelps {
		m.host.Say(style.Warning, "Detaching would free nothing in this plan")
		return nil
	}
	m.detach = !m.detach
	return m.replan()
}

func (m *Model) updateSaving(pressed tea.KeyMsg) tea.Cmd {
	switch path, plan := strings.TrimSpace(m.path.Value()), m.review.plan; {
	case key.Matches(pressed, screen.Keys.Back):
		m.saving = false
	case !key.Matches(pressed, Keys.Confirm):
		m.path.Update(pressed)
	case path == "":
		m.host.Say(style.Warning, "Type the name of a file")
	default:
		m.saving = false
		return screen.Work(m.ctx, func() error { return m.options.Save(path, plan) }, func(err error) tea.Cmd {
			if err != nil {
				m.host.Say(style.Danger, err.Error())
			} else {
				m.host.Say(style.Good, "Saved the plan to "+path+"; `unmoor delete --plan` runs it")
			}
			return nil
		})
	}
	return nil
}
