package cli

import (
	"github.com/spf13/cobra"

	"unmoor/inventory"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "unmoor",
		Short: "Find and delete the cloud resources that a Kubernetes cluster owns",
		Long: "unmoor finds the Azure and Scaleway resources that a kOps or Cluster API cluster owns,\n" +
			"shows what holds what, and deletes the ones you pick. Without a command it opens the screens.",
		Example: `  unmoor --demo
  unmoor clusters
  unmoor delete dev.example.com --dry-run`,
		Version: a.Version, SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error {
			if err := c.ValidateRequiredFlags(); err != nil {
				return err
			}
			err := c.ValidateFlagGroups()
			a.parsed = err == nil
			return err
		},
	}
	root.SetIn(a.In)
	root.SetOut(a.out)
	root.SetErr(a.Err)

	flags := root.PersistentFlags()
	choiceFlag(root, &a.scope.Provider, "provider", "", "work on one cloud (default: each that has credentials)", string(inventory.Azure), string(inventory.Scaleway))
	choiceFlag(root, &a.installer, "installer", "", "only clusters of this installer", "kops", "cluster-api")
	flags.Var(nameFlag(&a.scope.Subscription, "NAME|ID"), "subscription", "Azure subscription (default: AZURE_SUBSCRIPTION_ID, else every enabled one)")
	flags.Var(nameFlag(&a.scope.Project, "NAME|ID"), "project", "Scaleway project (default: the profile's)")
	flags.Var(nameFlag(&a.scope.Profile, "NAME"), "profile", "Scaleway profile")
	flags.Var(nameFlag(&a.group, "NAME"), "group", "pick one of several same-named clusters by its resource group (Scaleway: zone)")
	flags.StringSliceVar(&a.skip, "skip-kind", nil, "do not read this `KIND`; what it could hold stays (repeatable)")
	flags.Var(nameFlag(&a.logFile, "FILE"), "log-file", "append a line for each request to this file")
	flags.BoolVar(&a.demo, "demo", false, "work on simulated clouds; needs no credentials")
	flags.BoolVar(&a.readOnly, "read-only", false, "refuse every request that could change a cloud")
	_ = root.RegisterFlagCompletionFunc("skip-kind", a.completeKind)

	a.browseFlags(root)
	root.AddCommand(a.browseCommand(), a.clustersCommand(), a.listCommand(), a.deleteCommand(), a.sweepCommand(), a.runsCommand(), a.restoreCommand())
	return root
}
