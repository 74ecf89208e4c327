package manifest

import (
	"bytes"
	"fmt"
	"regexp"

	"unmoor/internal/textfile"
)

// variable matches a gap that a shell, make, Helm, Jinja, cmd.exe, ERB or a reader is meant to fill in.
var variable = regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{[^}\n]*\}?|\$\([^)\n]*\)?|\$[A-Za-z_]\w*|\{%.*?%\}|<%.*?%>|#\{\w[^}\n]*\}#?|%[A-Za-z_]\w+%|<[A-Za-z_][\w-]*>`)

// templateError is a variable where a value should be. Taken as a name, it would protect nothing.
type templateError struct {
	line     int
	variable string
}

func (e *templateError) Error() string {
	return fmt.Sprintf("line %d: %s is a template variable; fill it in first", e.line, e.variable)
}

// blameTemplate returns the first variable in text if variables are why it does not parse, and otherwise err.
func blameTemplate(text []byte, err error) error {
	var first *templateError
	var filled []byte
	number := 0
	for line := range bytes.Lines(text) {
		number++
		found := variable.Find(line)
		if first == nil && found != nil && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			first = &templateError{number, string(found)}
		}
		// A line of nothing but variables stands for a condition or a whole block.
		if len(bytes.TrimSpace(variable.ReplaceAll(line, nil))) > 0 {
			filled = append(filled, variable.ReplaceAll(line, []byte("x"))...)
		}
	}
	if first == nil {
		return err
	}
	if _, stillBroken := textfile.YAML(filled); stillBroken != nil {
		return err
	}
	return first
}
