package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "unmoor",
		Short: "Find the Kubernetes clusters in a cloud account, and delete what they own",
		Long: "unmoor finds the Kubernetes clusters in an Azure or Scaleway account, shows what each owns\n" +
			"and costs, and deletes what you pick. Without a command it opens the interactive screens.",
		Example: `  unmoor --demo
  unmoor clusters
  unmoor delete dev.example.com --dry-run`,
		Version: a.Version, SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error {
			err := checkFlags(c)
			a.parsed = err == nil
			return err
		},
	}
	root.SetFlagErrorFunc(withNearestFlag)
	root.SetIn(a.In)
	root.SetOut(a.out)
	root.SetErr(a.stderr)

	flags := root.PersistentFlags()
	a.scopeFlags(flags)
	flags.Var(inLowerCase(wordsFlag(&a.installers, "NAME")), "installer", "only clusters of this installer, such as kops; --yes needs it for managed clusters and OpenShift (repeatable)")
	flags.Var(once(nameFlag(&a.group, "NAME")), "group", "if clusters share a name, pick the one in this resource group (Scaleway: zone)")
	flags.StringSliceVar(&a.skip, "skip-kind", nil, "do not read this `KIND` of resource; whatever those might use stays (repeatable)")
	flags.Var(namesFlag(&a.configs, "FILE"), "config", "your team's YAML file, which lists what must never be deleted (repeatable)")
	flags.Var(nameFlag(&a.logFile, "FILE"), "log-file", "append a line for each request to this file")
	flags.Var(durationFlag(&a.timeout), "timeout", "give up after this long (default: 1h, or 110s if nothing is to be changed)")
	flags.BoolVar(&a.demo, "demo", false, "work on simulated clouds; needs no credentials")
	flags.BoolVar(&a.readOnly, "read-only", false, "refuse every request that could change a cloud")

	a.browseFlags(root)
	root.AddCommand(
		a.browseCommand(), a.clustersCommand(), a.orphansCommand(), a.listCommand(),
		a.deleteCommand(), a.expireCommand(), a.sweepCommand(), a.showCommand(), a.runsCommand(), a.restoreCommand(), a.versionCommand(),
	)
	return root
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: explained(cobra.NoArgs, "version takes no arguments"),
		Run: func(*cobra.Command, []string) { fmt.Fprintln(a.out, "unmoor version", a.Version) },
	}
}
