// Package owner decides whose each Azure resource is. It does no I/O.
//
// A Rulebook has the installers, one file each, and the rules that all of them share. It reads the marks off
// decoded resources and makes an Index of them. Judging that gives a Ledger for each cluster, and a Ledger gives
// a snapshot. What an installer needs read, it says as a Need.
package owner

import (
	"slices"

	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// Rulebook is all that decides ownership. The order of its rules and checks decides nothing.
type Rulebook struct {
	Installers []*Installer
	// Rules and Checks hold for every installer.
	Rules, Checks []Rule
}

// NewRulebook returns the rulebook with every installer that unmoor knows.
func NewRulebook() *Rulebook {
	return &Rulebook{
		Installers: []*Installer{new(kops), new(capz), new(aks), new(aro), new(openShift), new(unknownInstaller)},
		Rules: []Rule{
			proveByReferences, adoptInstances, adoptDisks, adoptNICs, adoptOpaqueChildren, judgeSubnets, judgePeerings,
			judgeBalancers, judgeServiceAddresses, judgeLinkServices, judgeVolumes, judgeSnapshots, judgeFileShares, judgeAccountContents,
			judgeDetachedSystemDisks, judgeAssignments, judgeDepartedAssignments, judgeDNSRecords, judgeLinksFromOutside,
		},
		Checks: []Rule{doubtWhatCameFirst, doubtBackups, doubtRestoredDisks, doubtDNSRecords, holdForUnknownBackends, holdForMixedRecords},
	}
}

// serviceOf returns the installer whose managed clusters are of a kind, or nil.
func (b *Rulebook) serviceOf(kind *model.Kind) *Installer {
	for _, in := range b.Installers {
		if in.service != nil && in.service.kind == kind.Name {
			return in
		}
	}
	return nil
}

// Service implements model.Makers.
func (b *Rulebook) Service(kind *model.Kind) (rules model.NodeGroupRules) {
	if in := b.serviceOf(kind); in != nil {
		rules = in.service.nodeGroup
	}
	return rules
}

// MayFillPool implements model.Makers. The cloud provider names a backend pool after its cluster.
func (b *Rulebook) MayFillPool(set *model.Resource, pool string) bool {
	namedAfter := func(cluster string) bool { return arm.OneOf(pool, cluster, cluster+"-IPv6") }
	marks := b.MarksOf(set)
	return len(marks) == 0 || namedAfter(DefaultClusterName) || slices.ContainsFunc(marks, func(m Mark) bool { return namedAfter(m.Name) })
}
