package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/plan"
)

const (
	mostParallel = 1000
	selectorHelp = "a glob on name or ID, or name=, kind=, pool=, tag= or verdict= (repeatable)"
)

func (a *app) parallelFlag(c *cobra.Command) {
	a.parallel = deleter.DefaultParallel
	c.Flags().Var(countFlag(&a.parallel, mostParallel), "parallel", "how many changes to check and send at once")
}

// runFlags are those of every command that changes the cloud.
type runFlags struct{ yes, dryRun bool }

func (a *app) runFlags(c *cobra.Command, f *runFlags) {
	c.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask")
	c.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the plan and change nothing")
	a.parallelFlag(c)
}

// deleteFlags are those that delete and sweep share.
type deleteFlags struct {
	runFlags
	criteria plan.Criteria
	// out is the file to save the plans to, and saved the one to take them from.
	out, saved string
}

func (f *deleteFlags) mayChange() bool { return !f.dryRun && f.out == "" }

func (a *app) deleteFlags(c *cobra.Command) *deleteFlags {
	f := &deleteFlags{}
	a.runFlags(c, &f.runFlags)
	a.outputFlag(c, formatMarkdown)
	c.Flags().Var(includeFlag(&f.criteria), "include", "also delete data, or what is only likely the cluster's")
	c.Flags().Var(selectorFlag(&f.criteria.Only), "only", "delete only this: "+selectorHelp)
	c.Flags().Var(selectorFlag(&f.criteria.Keep), "keep", "keep this, now and in later runs; written as for --only (repeatable)")
	c.Flags().BoolVar(&f.criteria.Detach, "detach", false, "take the cluster's security group, NAT gateway and route table off an empty shared subnet")
	c.Flags().Var(nameFlag(&f.out, "FILE"), "out", "save the plan for review, and delete nothing")
	c.Flags().Var(once(nameFlag(&f.saved, "FILE")), "plan", "delete only what this saved plan names")
	exclude(c, "out", "yes")
	exclude(c, "plan", "out", "only", "keep", "detach")
	return f
}

func includeFlag(criteria *plan.Criteria) *parsedFlag {
	return &parsedFlag{placeholder: "data,likely", choices: []string{"data", "likely", "data,likely"}, parse: func(text string) error {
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
	}}
}
