package deleter

import (
	"context"
	"slices"

	"unmoor/inventory"
)

// passNamesakes passes over the clusters that share their name, also across accounts and installers.
// Only clusters that exist count, so one that a record alone knows makes no name ambiguous.
func passNamesakes(matches []sweepMatch) {
	hasNamesake := namesakeTest(matches)
	for i, c := range matches {
		staysAnyway := c.Cause == Protected || c.Cause == Spared || c.Cause == SparedEarlier
		if c.Snapshot != nil && !staysAnyway && hasNamesake(c.Cluster) {
			matches[i].pass(Ambiguous, "its name is ambiguous")
		}
	}
}

// namesakeTest returns a test for a match whose name another has too. A namespace tells only one installer's clusters apart.
func namesakeTest(matches []sweepMatch) func(inventory.Cluster) bool {
	type ofInstaller struct{ name, installer string }
	byName, byFullName, byInstaller := map[string]int{}, map[string]int{}, map[ofInstaller]int{}
	for _, c := range matches {
		byName[c.Cluster.Name]++
		byFullName[c.Cluster.FullName()]++
		byInstaller[ofInstaller{c.Cluster.Name, c.Cluster.Installer.Name}]++
	}
	return func(c inventory.Cluster) bool {
		return byFullName[c.FullName()] > 1 || byName[c.Name] > byInstaller[ofInstaller{c.Name, c.Installer.Name}]
	}
}

// withoutVanished drops the unscanned namesakes of which nothing is left. Their names came from a record, or from a list that lags.
func (e *Engine) withoutVanished(ctx context.Context, matches []sweepMatch) []sweepMatch {
	hasNamesake := namesakeTest(matches)
	var doubtful []inventory.Cluster
	for _, c := range matches {
		if c.Cause == NeedsOptIn && hasNamesake(c.Cluster) {
			doubtful = append(doubtful, c.Cluster)
		}
	}
	vanished := map[string]bool{}
	for i, scanned := range e.scanClusters(ctx, doubtful, inventory.ToShow, nil, nil) {
		vanished[doubtful[i].Key()] = scanned.Err == nil && !scanned.Snapshot.Exists()
	}
	return slices.DeleteFunc(matches, func(c sweepMatch) bool { return vanished[c.Cluster.Key()] })
}
