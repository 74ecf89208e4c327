package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/xhit/go-str2duration/v2"

	"unmoor/deleter"
)

// parsedFlag is a flag whose text goes through a function, so that a bad value is a usage error like any other.
type parsedFlag struct {
	placeholder, shown string
	parse              func(string) error
}

func (f *parsedFlag) Type() string          { return f.placeholder }
func (f *parsedFlag) String() string        { return f.shown }
func (f *parsedFlag) Set(text string) error { return f.parse(text) }

// choiceFlag adds a flag that takes one of a few words, and completes them.
func choiceFlag[S ~string](c *cobra.Command, target *S, name, shorthand, usage string, choices ...string) {
	c.PersistentFlags().VarP(&parsedFlag{strings.Join(choices, "|"), string(*target), func(text string) error {
		if !slices.Contains(choices, text) {
			return errors.New("use " + strings.Join(choices, " or "))
		}
		*target = S(text)
		return nil
	}}, name, shorthand, usage)
	_ = c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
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

func durationFlag(target *time.Duration, shown string) *parsedFlag {
	return &parsedFlag{"DURATION", shown, func(text string) (err error) {
		if *target, err = str2duration.ParseDuration(text); err != nil || *target <= 0 {
			return errors.New("use a positive duration such as 90s, 24h or 7d")
		}
		return nil
	}}
}

func countFlag(target *int, most int) *parsedFlag {
	return &parsedFlag{"N", strconv.Itoa(*target), func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < 1 || *target > most {
			return fmt.Errorf("use a number from 1 to %d", most)
		}
		return nil
	}}
}

func selectorFlag(target *[]deleter.Selector) *parsedFlag {
	return &parsedFlag{placeholder: "SELECTOR", parse: func(text string) error {
		selector, err := deleter.ParseSelector(text)
		*target = append(*target, selector)
		return err
	}}
}

// The output formats.
const (
	formatTable   = "table"
	formatJSON    = "json"
	formatTree    = "tree"
	formatDot     = "dot"
	formatMermaid = "mermaid"
)

func (a *app) outputFlag(c *cobra.Command, more ...string) {
	a.output = formatTable
	choiceFlag(c, &a.output, "output", "o", "output format", append([]string{formatTable, formatJSON}, more...)...)
}

// runFlags are those of every command that changes the cloud.
type runFlags struct{ yes, dryRun bool }

const mostParallel = 1000

func (a *app) poolFlags(c *cobra.Command) {
	a.parallel = deleter.DefaultParallel
	c.Flags().Var(countFlag(&a.parallel, mostParallel), "parallel", "how many changes to check and send at once")
	c.Flags().Var(durationFlag(&a.timeout, "1h"), "timeout", "give up on a run after this long")
}

func (a *app) runFlags(c *cobra.Command) *runFlags {
	f := &runFlags{}
	c.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask")
	c.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the plan and change nothing")
	a.poolFlags(c)
	a.outputFlag(c)
	return f
}

// criteriaFlags adds the flags that select resources.
func criteriaFlags(c *cobra.Command) *deleter.Criteria {
	criteria := &deleter.Criteria{}
	c.Flags().Var(&parsedFlag{placeholder: "data,likely", parse: func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			switch strings.TrimSpace(word) {
			case "data":
				criteria.Data = true
			case "likely":
				criteria.Likely = true
			default:
				return errors.New("use data, likely or data,likely")
			}
		}
		return nil
	}}, "include", "also delete data, or what is only likely the cluster's")
	_ = c.RegisterFlagCompletionFunc("include", cobra.FixedCompletions([]string{"data", "likely", "data,likely"}, cobra.ShellCompDirectiveNoFileComp))
	c.Flags().Var(selectorFlag(&criteria.Only), "only", "delete only this: a glob on name or ID, or kind=, tag= or pool= (repeatable)")
	c.Flags().Var(selectorFlag(&criteria.Keep), "keep", "keep this, written as for --only (repeatable)")
	c.Flags().BoolVar(&criteria.Detach, "detach", false, "take the cluster's security group, NAT gateway and route table off an empty shared subnet")
	return criteria
}
