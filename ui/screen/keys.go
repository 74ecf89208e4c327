package screen

import (
	"reflect"

	"github.com/charmbracelet/bubbles/key"
)

// KeyGroup is a titled part of the help.
type KeyGroup struct {
	Title    string
	Bindings []key.Binding
}

// Group lists every field of a struct of bindings, so that none is missing from the help, and then more.
func Group(title string, keyMap any, more ...key.Binding) KeyGroup {
	var bindings []key.Binding
	for _, field := range reflect.ValueOf(keyMap).Fields() {
		bindings = append(bindings, field.Interface().(key.Binding))
	}
	return KeyGroup{title, append(bindings, more...)}
}

// Bind returns a binding whose help shows label and what it does.
func Bind(label, does string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, does))
}

// Hint returns the binding with fewer words, for the footer.
func Hint(b key.Binding, does string) key.Binding {
	b.SetHelp(b.Help().Key, does)
	return b
}

// DeleteHint is the footer's hint for the key that leads to a plan, which read-only mode can only show.
func DeleteHint(b key.Binding, readOnly bool) key.Binding {
	if readOnly {
		return Hint(b, "plan…")
	}
	return Hint(b, "delete…")
}

// Keys are the keys that work on every screen.
var Keys = struct{ Back, Help, HelpWhileTyping, Quit, Interrupt key.Binding }{
	Back:            Bind("esc", "back", "esc"),
	Help:            Bind("?", "help", "?"),
	HelpWhileTyping: Bind("f1", "help, also while typing", "f1"),
	Quit:            Bind("q", "quit", "q"),
	Interrupt:       Bind("ctrl+c", "stop any run, and quit", "ctrl+c"),
}

// KeyHelp lists Keys for the help.
var KeyHelp = Group("Everywhere", Keys)
