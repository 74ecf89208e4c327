package cli

import (
	"cmp"
	"fmt"
	"strings"

	"unmoor/inventory"
	"unmoor/ui/text"
)

// costOf is a resource's cell in a table. What is never charged for needs no rates to say so.
func costOf(r *inventory.Resource, costs *inventory.Costs) string {
	return text.Cost(cmp.Or(costs, &inventory.Costs{}).Of(r))
}

func evidence(r *inventory.Resource) string {
	if r.Protection != nil {
		return r.Evidence.String() + "; protected: " + r.Protection.String()
	}
	return r.Evidence.String()
}

// verdictCell is a resource's verdict, and whether it is data or protected.
func verdictCell(r *inventory.Resource) string {
	words := r.Verdict.String()
	if r.Data && r.Verdict.Deletable() {
		words += ",data"
	}
	if r.Protection != nil {
		words += ",protected"
	}
	return words
}

// nameCell is a resource's name, with its account if that is not the cluster's.
func nameCell(r *inventory.Resource) string {
	if r.Account.IsSet() {
		return r.DisplayName() + " (" + r.Account.Where() + ")"
	}
	return r.DisplayName()
}

// withCloudName ends a row's last cell with a volume's generated name, where its length is in nobody's way.
func withCloudName(cell string, r *inventory.Resource) string {
	if name := text.CloudName(r); name != "" {
		return strings.TrimPrefix(cell+"; named "+name, "; ")
	}
	return cell
}

func blockedBy(blockers []*inventory.Resource) string {
	switch len(blockers) {
	case 0:
		return "-"
	case 1:
		return blockers[0].String()
	}
	return fmt.Sprintf("%s +%d", blockers[0], len(blockers)-1)
}
