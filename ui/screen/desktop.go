package screen

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/atotto/clipboard"
	"github.com/aymanbagabas/go-osc52/v2"
	"github.com/pkg/browser"
)

// Desktop is what lies outside the terminal. Its methods block.
type Desktop interface {
	Copy(text string) error
	Open(url string) error
}

type system struct{ terminal io.Writer }

// NewDesktop returns the user's desktop.
func NewDesktop(terminal io.Writer) Desktop {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard // a browser's chatter would tear the frame
	return system{terminal}
}

// Copy tries both ways, since only the terminal's works over SSH and not every terminal has it.
func (s system) Copy(text string) error {
	sequence := osc52.New(text)
	if os.Getenv("STY") != "" {
		sequence = sequence.Screen()
	}
	_, err := sequence.WriteTo(s.terminal)
	if clipboard.WriteAll(text) == nil {
		return nil
	}
	return err
}

func (system) Open(url string) error {
	// The system's opener would also run a file or another scheme's handler.
	if !strings.HasPrefix(url, "https://") {
		return errors.New("it is not a web address")
	}
	return browser.OpenURL(url)
}
