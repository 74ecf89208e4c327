package cli

import (
	"errors"
	"io"
	"syscall"

	"unmoor/ui/text"
)

// stdout keeps the first failed write, so that the printers need not check each one.
type stdout struct {
	io.Writer
	err error
}

func (s *stdout) Write(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.Writer.Write(p)
	}
	return n, s.err
}

// checkOutput fails a command whose results were lost. A reader that left, as head does, needs no message.
func (a *app) checkOutput(code exitCode) exitCode {
	if a.out.err == nil {
		return code
	}
	if !errors.Is(a.out.err, syscall.EPIPE) {
		a.note("the output cannot be written: " + text.Error(a.out.err))
	}
	if code == exitInterrupted {
		return code
	}
	return exitFailed
}
