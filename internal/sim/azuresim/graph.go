package azuresim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"unmoor/internal/lists"
)

// GraphLag is how long Resource Graph misses a new resource, and still shows a deleted one.
const GraphLag = time.Minute

var graphTables = []string{"resources", "dnsresources", "authorizationresources", "computeresources"}

// graphTable returns the table that has a row for r, or "". Locks and federated credentials are in none.
func graphTable(r *resource) string {
	switch {
	case isRecord(r):
		return "dnsresources"
	case r.is(TypeRoleAssignment):
		return "authorizationresources"
	case r.is(TypeInstance):
		return "computeresources"
	case r.is(TypeDNSLink) || !r.kind.unlisted:
		return "resources"
	}
	return ""
}

// queryGraph answers a Resource Graph query. Like /resources, it silently leaves out what the caller may not read.
// Without a list of subscriptions it covers them all, those of other tenants too, and the management groups.
func (c *Cloud) queryGraph(req *request) *reply {
	var body struct {
		Subscriptions []string
		Query         string
		Options       struct {
			Top       int    `json:"$top"`
			SkipToken string `json:"$skipToken"`
		}
	}
	_ = json.Unmarshal(req.body, &body) // a bad body has no query
	q, err := parseQuery(body.Query)
	if err != nil || !slices.Contains(graphTables, q.table) || body.Options.Top > 1000 {
		return failure(http.StatusBadRequest, "BadRequest", "Query is invalid.")
	}
	inScope, readable := map[string]bool{}, len(body.Subscriptions) == 0
	for _, id := range body.Subscriptions {
		key := "/subscriptions/" + strings.ToLower(id)
		inScope[key], readable = true, readable || c.trouble.reaches(key)
	}
	if c.trouble.denies(TypeGraphQuery, verbRead) || !readable {
		return failure(http.StatusForbidden, "AccessDenied", "Access is denied to the requested resource.")
	}
	var current *resource
	currentRow := func(column string) any { return c.graphColumn(current, column) }
	found := lists.Filter(c.graphRows[q.table], func(r *resource) bool {
		current = r
		return (len(inScope) == 0 || inScope[r.subscription]) && c.isInGraph(r) && q.matches(currentRow)
	})
	if q.orderBy != "" {
		key := func(r *resource) string { return strings.ToLower(toString(c.graphColumn(r, q.orderBy))) }
		slices.SortStableFunc(found, func(a, b *resource) int { return strings.Compare(key(a), key(b)) })
	}

	start, _ := strconv.Atoi(body.Options.SkipToken)
	end := min(start+min(cmp.Or(body.Options.Top, 100), c.options.PageSize), len(found))
	if q.columns == nil {
		q.columns = graphColumns
	}
	rows := array{}
	for _, r := range found[min(start, end):end] {
		row := object{}
		for _, column := range q.columns {
			row[column] = c.graphColumn(r, column)
		}
		rows = append(rows, row)
	}
	page := object{"totalRecords": len(found), "count": len(rows), "data": rows, "facets": array{}, "resultTruncated": "false"}
	if end < len(found) {
		page["$skipToken"] = strconv.Itoa(end)
	}
	return respond(http.StatusOK, page)
}

func (c *Cloud) isInGraph(r *resource) bool {
	lately := !r.gone() || c.now.Before(r.removed.Add(c.scaled(GraphLag)))
	return lately && c.shows(r, GraphLag) && !c.trouble.denies(r.kind.name, verbRead) && c.trouble.reaches(r.key)
}

func (c *Cloud) graphColumn(r *resource, column string) any {
	switch column {
	case "id":
		return r.spelledID()
	case "name":
		return r.name
	case "type":
		return r.kind.name
	case "subscriptionId":
		return strings.TrimPrefix(r.subscription, "/subscriptions/")
	case "tenantId":
		s, _ := c.subscriptionAt(r.subscription)
		return cmp.Or(s.Tenant, TenantID)
	case "resourceGroup":
		return r.groupName
	case "properties":
		if r.is(TypeVnet) { // a peering has no row of its own
			peerings := lists.Filter(c.members(r.key, TypePeering), c.isInGraph)
			return with(r.properties(), object{"virtualNetworkPeerings": c.renderAll(peerings)})
		}
	}
	return r.definition[column]
}
