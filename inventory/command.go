package inventory

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:=@,-]+$`)

// Command joins words into a command for the user to paste, quoting those that a shell would interpret.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
