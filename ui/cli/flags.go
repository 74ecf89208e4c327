package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/xhit/go-str2duration/v2"

	"unmoor/deleter/plan"
)

// parsedFlag is a flag whose text goes through a function, so that a bad value is a usage error like any other.
type parsedFlag struct {
	placeholder, shown string
	parse              func(string) error
	// choices are offered for completion.
	choices []string
	single  bool
	given   int
}

func (f *parsedFlag) Type() string   { return f.placeholder }
func (f *parsedFlag) String() string { return f.shown }
func (f *parsedFlag) Set(text string) error {
	f.given++
	return f.parse(text)
}

// once marks a flag that picks what goes and has room for one value, so that a second would silently drop the first.
func once(f *parsedFlag) *parsedFlag {
	f.single = true
	return f
}

// checkFlags refuses repeats and conflicts. It is apart from Set, since completion parses the flags twice.
func checkFlags(c *cobra.Command) (err error) {
	c.Flags().Visit(func(flag *pflag.Flag) {
		if f, ok := flag.Value.(*parsedFlag); ok && f.single && f.given > 1 {
			err = fmt.Errorf("--%s is given %d times, and takes one value", flag.Name, f.given)
		}
		for _, other := range flag.Annotations[excludes] {
			if c.Flags().Changed(other) {
				err = fmt.Errorf("--%s cannot be used with --%s", flag.Name, other)
			}
		}
	})
	return err
}

// excludes is the annotation of a flag that lists the flags that it cannot be used with.
const excludes = "excludes"

// exclude is used in place of cobra's flag groups, whose errors are hard to read.
func exclude(c *cobra.Command, flag string, others ...string) {
	_ = c.Flags().SetAnnotation(flag, excludes, append(c.Flag(flag).Annotations[excludes], others...))
}

// oneArgument wants exactly one, which what describes.
func oneArgument(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("name one " + what)
		}
		return nil
	}
}

// choiceFlag takes one of a few words.
func choiceFlag(shown string, choose func(string), choices ...string) *parsedFlag {
	return &parsedFlag{placeholder: strings.Join(choices, "|"), shown: shown, choices: choices, parse: func(text string) error {
		if !slices.Contains(choices, text) {
			return errors.New("use " + english.WordSeries(choices, "or"))
		}
		choose(text)
		return nil
	}}
}

// wordsFlag collects words, which are given one at a time or between commas.
func wordsFlag(target *[]string, placeholder string) *parsedFlag {
	return &parsedFlag{placeholder: placeholder, parse: func(text string) error {
		*target = append(*target, mapped(strings.Split(text, ","), strings.TrimSpace)...)
		return nil
	}}
}

// nameFlag refuses an empty value. From an unset shell variable, it would silently widen the command.
func nameFlag(target *string, placeholder string) *parsedFlag {
	return &parsedFlag{placeholder: placeholder, parse: func(text string) error {
		if *target = text; strings.TrimSpace(text) == "" {
			return errors.New("it is empty")
		}
		return nil
	}}
}

func durationFlag(target *time.Duration) *parsedFlag {
	return &parsedFlag{placeholder: "DURATION", parse: func(text string) (err error) {
		if *target, err = str2duration.ParseDuration(text); err != nil || *target <= 0 {
			return errors.New("use a positive duration such as 90s, 24h or 7d")
		}
		return nil
	}}
}

func countFlag(target *int, most int) *parsedFlag {
	return &parsedFlag{placeholder: "N", shown: strconv.Itoa(*target), parse: func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < 1 || *target > most {
			return fmt.Errorf("use a number from 1 to %d", most)
		}
		return nil
	}}
}

func selectorFlag(target *[]plan.Selector) *parsedFlag {
	return &parsedFlag{placeholder: "SELECTOR", parse: func(text string) error {
		selector, err := plan.ParseSelector(text)
		*target = append(*target, selector)
		return err
	}}
}

// The output formats.
const (
	formatTable    = "table"
	formatJSON     = "json"
	formatMarkdown = "markdown"
	formatCSV      = "csv"
	formatTree     = "tree"
	formatDot      = "dot"
	formatMermaid  = "mermaid"
)

func (a *app) outputFlag(c *cobra.Command, more ...string) {
	a.output = formatTable
	formats := append([]string{formatTable, formatJSON}, more...)
	c.Flags().VarP(choiceFlag(formatTable, func(choice string) { a.output = choice }, formats...), "output", "o", "output format")
}
