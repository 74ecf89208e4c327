package cli

import (
	"regexp"
	"strings"

	"unmoor/ui/text"
)

var (
	// A word lies between spaces, pipes and backticks. Those two are never put in a code span, since they could end a cell or the span.
	markdownWord = regexp.MustCompile("[^ |`]+")
	// A plain word has only letters, digits, hyphens, slashes and the punctuation of a sentence, an amount or a time.
	plainWord = regexp.MustCompile(`^\(?([\pL\pN\p{Sc}'/×·?+-]*|-?\p{Sc}?[\d,.]+\+?|\d\d:\d\d)\)?[.,;:]?$`)
	// GitHub links these to issues and commits.
	reference = regexp.MustCompile(`(?i)\bgh-\d|\b[0-9a-f]{7,40}\b`)
	entities  = strings.NewReplacer("|", "&#124;", "`", "&#96;")
)

// escapeMarkdown keeps s text. A word that is not plain goes in a code span, since
// backslashes do not keep GitHub from linking an address, a mention or an issue's number.
func escapeMarkdown(s string) string {
	var escaped strings.Builder
	s, end := text.Safe(s), 0
	for _, span := range markdownWord.FindAllStringIndex(s, -1) {
		escaped.WriteString(entities.Replace(s[end:span[0]]))
		word := s[span[0]:span[1]]
		end = span[1]
		if plainWord.MatchString(word) && !reference.MatchString(word) {
			escaped.WriteString(strings.ReplaceAll(word, "$", `\$`)) // two of them would enclose a formula
		} else {
			escaped.WriteString(codeSpan(word))
		}
	}
	return escaped.String() + entities.Replace(s[end:])
}

// codeSpan puts a word in backticks, and leaves the sentence's own brackets and punctuation outside them.
func codeSpan(word string) string {
	name := strings.TrimLeft(word, `("`)
	before := word[:len(word)-len(name)]
	name = strings.TrimRight(name, `.,;:")`)
	if strings.Count(name, "(") != strings.Count(name, ")") { // the name has brackets of its own
		before, name = "", strings.TrimRight(word, ".,;:")
	}
	if name == "" {
		return "`" + word + "`"
	}
	return before + "`" + name + "`" + word[len(before)+len(name):]
}

var (
	// formulaStart finds what a spreadsheet would compute. In some languages a semicolon begins a new cell too.
	formulaStart = regexp.MustCompile(`(^|;)([\s\p{Zs}"]*[=+\-@＝＋－＠])`)
	credit       = regexp.MustCompile(`^-\d+\.\d\d$`)
)

// escapeCell keeps s text in a spreadsheet, by the apostrophe that marks text there.
func escapeCell(s string) string {
	if credit.MatchString(s) {
		return s
	}
	return formulaStart.ReplaceAllString(text.Safe(s), "$1'$2")
}
