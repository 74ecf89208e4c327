package judge

import (
	"path"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// An alias is a CNAME for another name of its own zone. It leads wherever that name's records do. It holds
// no address, since it leads nowhere once those records have gone.

// isAlias relies on a zone's ID being its name, or a path that ends in that.
func isAlias(r *inventory.Resource) bool {
	return r.DNS.Type == "CNAME" && len(r.DNS.Values) == 1 &&
		strings.HasSuffix("."+PlainValue(r.DNS.Values[0]), "."+path.Base(string(r.Parent)))
}

// linkAlias has an alias stay with the records that it names. The link that would close a loop is left out.
func (d *DNS) linkAlias(alias *inventory.Resource) {
	named := lists.Filter(d.Named(PlainValue(alias.DNS.Values[0])), func(r *inventory.Resource) bool { return r.Parent == alias.Parent })
	if d.leadBackTo(named, alias) {
		return
	}
	d.aliased[alias] = named
	for _, record := range named {
		d.pointingAt[record] = append(d.pointingAt[record], alias)
		alias.StaysWith = append(slices.Clip(alias.StaysWith), record.ID)
	}
}

func (d *DNS) leadBackTo(records []*inventory.Resource, alias *inventory.Resource) bool {
	return slices.ContainsFunc(records, func(r *inventory.Resource) bool { return r == alias || d.leadBackTo(d.aliased[r], alias) })
}

// leastVerdict is that of the least sure of the records, or of what they lead to.
func (d *DNS) leastVerdict(l *Ledger, records []*inventory.Resource) inventory.Verdict {
	return slices.Min(lists.Map(records, func(r *inventory.Resource) inventory.Verdict {
		if d.isPrivateOutOfPlace(r) {
			return min(l.Verdict(r), inventory.Likely)
		}
		return min(l.Verdict(r), d.Verdict(l, r))
	}))
}
