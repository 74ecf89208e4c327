package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/xhit/go-str2duration/v2"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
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
		*target = append(*target, lists.Map(strings.Split(text, ","), strings.TrimSpace)...)
		return nil
	}}
}

// nameFlag refuses an empty value. From an unset shell variable, it would silently widen the command.
func nameFlag(target *string, placeholder string) *parsedFlag {
	return &parsedFlag{placeholder: placeholder, parse: func(text string) error {
		*target = text
		if strings.TrimSpace(text) == "" {
			return errors.New("it is empty")
		}
		return nil
	}}
}

// namesFlag is a nameFlag that can be repeated.
func namesFlag(target *[]string, placeholder string) *parsedFlag {
	return &parsedFlag{placeholder: placeholder, parse: func(text string) error {
		*target = append(*target, text)
		return nameFlag(new(string), placeholder).Set(text)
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

func selectorFlag(target *[]plan.Selector, read func(string) (plan.Selector, error)) *parsedFlag {
	return &parsedFlag{placeholder: "SELECTOR", parse: func(text string) error {
		selector, err := read(text)
		*target = append(*target, selector)
		return err
	}}
}
