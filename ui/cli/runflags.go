package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

const (
	mostParallel = 1000
	selectorHelp = "a name or ID, or name=, kind=, pool=, tag= or verdict=; * is a wildcard (repeatable)"
)

func (a *app) parallelFlag(c *cobra.Command) {
	c.Flags().Var(countFlag(&a.parallel, mostParallel), "parallel", "how many changes to check and send at once")
}

// runFlags adds those of every command that changes the cloud.
func (a *app) runFlags(c *cobra.Command) {
	c.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask for confirmation")
	c.Flags().BoolVar(&a.dryRun, "dry-run", false, "print the plan and change nothing")
	c.Flags().Var(namesFlag(&a.reach, "NAME|ID"), "reach", "also change what the cluster has in this subscription or project (repeatable)")
	a.parallelFlag(c)
}

// deleteFlags adds those that delete and sweep share.
func (a *app) deleteFlags(c *cobra.Command) {
	a.runFlags(c)
	a.outputFlag(c, formatMarkdown)
	c.Flags().Var(includeFlag(&a.criteria), "include", "also delete volumes and other data (data), or what is not proven to be the cluster's (likely)")
	c.Flags().Var(selectorFlag(&a.criteria.Only, plan.ParseOnly), "only", "delete only this: "+selectorHelp)
	c.Flags().Var(selectorFlag(&a.criteria.Keep, plan.ParseSelector), "keep", "keep this, now and in later runs; takes the same values as --only (repeatable)")
	c.Flags().BoolVar(&a.criteria.Detach, "detach", false, "detach the cluster's security group, NAT gateway and route table from an empty shared subnet, so that they can go")
	a.snapshotFlags(c)
	c.Flags().Var(nameFlag(&a.saveTo, "FILE"), "out", "save the plan for review, and delete nothing")
	c.Flags().Var(once(nameFlag(&a.savedPlan, "FILE")), "plan", "carry out a plan that --out saved")
	exclude(c, "out", "yes")
	exclude(c, "plan", "out", "only", "keep", "detach", "snapshot", "snapshot-group", "snapshot-for")
}

func (a *app) snapshotFlags(c *cobra.Command) {
	snapshot := c.Flags().Bool("snapshot", false, "take a snapshot of each volume, and then delete the volume too")
	c.Flags().Var(once(nameFlag(&a.backups.Group, "GROUP")), "snapshot-group", "the resource group for Azure's snapshots (default "+inventory.DefaultBackupGroup+")")
	c.Flags().Var(once(durationFlag(&a.backups.Lifetime)), "snapshot-for", "how long to keep the snapshots (default 30d)")
	c.PreRunE = func(*cobra.Command, []string) error {
		if *snapshot {
			a.criteria.Backups = &a.backups
		} else if a.backups != (inventory.BackupPolicy{}) {
			return inventory.Usage("--snapshot-group and --snapshot-for need --snapshot", "")
		}
		return a.backups.Check()
	}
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
