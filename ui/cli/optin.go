package cli

import (
	"errors"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// checkOptIn refuses --yes for a cluster whose installer has to be named as well.
func (a *app) checkOptIn(plans []*plan.Plan) error {
	var refusals []error
	for _, p := range plans {
		if c := p.Snapshot.Cluster; deleter.NeedsOptingIn(c, a.installers) && !p.Spared() {
			refusals = append(refusals, inventory.Usage(
				"nothing was changed, since --yes deletes "+text.Cluster(c)+" only if you also name its installer", "add "+inventory.Command(installerFlags(plans)...)))
		}
	}
	return errors.Join(refusals...)
}

// installerFlags returns the flags that name every plan's installer, since naming one leaves out the others.
func installerFlags(plans []*plan.Plan) (words []string) {
	for _, name := range lists.SortedSet(lists.Map(plans, func(p *plan.Plan) string { return p.Snapshot.Cluster.Installer.Name })) {
		words = append(words, "--installer", name)
	}
	return words
}
