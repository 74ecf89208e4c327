package azuresim

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// costQuery is the body of a Cost Management query.
type costQuery struct {
	Type, Timeframe string
	TimePeriod      struct{ From, To time.Time }
	Dataset         struct {
		Granularity string
		Aggregation map[string]struct{ Name string }
		Grouping    []struct{ Type, Name string }
	}
}

// costDelay is how long usage takes to reach the bill.
const costDelay = 24 * time.Hour

var costQueries = limit{"Microsoft.CostManagement/Queries", 4, 4}

// queryCosts answers a query for a custom period that is grouped by ResourceId. It refuses any other.
func (c *Cloud) queryCosts(req *request) *reply {
	if c.trouble.denies(TypeCostQuery, verbRead) || c.trouble.roleGroups != nil {
		return failure(http.StatusUnauthorized, "RBACAccessDenied", "The client does not have authorization to perform action.")
	}
	if refusal := c.throttleCosts(req); refusal != nil {
		return refusal
	}
	var query costQuery
	if err := json.Unmarshal(req.body, &query); err != nil || !query.valid() {
		return failure(http.StatusBadRequest, "BadRequest", "Invalid query definition.")
	}
	if c.trouble.noCostData {
		return respond(http.StatusNoContent, nil)
	}
	from, to := query.TimePeriod.From.Truncate(24*time.Hour), query.TimePeriod.To.Truncate(24*time.Hour).Add(24*time.Hour)
	if strings.EqualFold(query.Dataset.Granularity, "Daily") {
		// With a grouping, Azure may answer for the last day alone.
		from = to.Add(-24 * time.Hour)
	}
	return c.costPage(req, query, c.bill(req.subscription, from, to, query.Type == "AmortizedCost"))
}

func (q costQuery) valid() bool {
	grouping := q.Dataset.Grouping
	return slices.Contains([]string{"ActualCost", "AmortizedCost", "Usage"}, q.Type) && q.Timeframe == "Custom" &&
		!q.TimePeriod.From.IsZero() && !q.TimePeriod.To.Before(q.TimePeriod.From) && len(q.Dataset.Aggregation) > 0 &&
		len(grouping) == 1 && grouping[0].Type == "Dimension" && strings.EqualFold(grouping[0].Name, "ResourceId")
}

// throttleCosts names its waits in headers of its own, and sends no Retry-After.
// Callers without a ClientType share one more bucket with the rest of the world, which has emptied it.
func (c *Cloud) throttleCosts(req *request) *reply {
	waits := map[string]time.Duration{"qpu": time.Second, "entity": 15 * time.Second, "tenant": 5 * time.Second}
	switch clientType := req.header.Get("ClientType"); {
	case clientType == "" || c.trouble.costClientsThrottled:
		waits = map[string]time.Duration{"clienttype": 40 * time.Second}
	case c.limiter(c.buckets, bucket{costQueries, req.subscription}).AllowN(c.now, 1):
		return nil
	}
	c.counters.Throttled++
	refusal := failure(http.StatusTooManyRequests, "429", "Too many requests. Please retry.")
	for scope, wait := range waits {
		refusal.header.Set("x-ms-ratelimit-microsoft.costmanagement-"+scope+"-retry-after", strconv.Itoa(wholeSeconds(c.scaled(wait))))
	}
	return refusal
}

// ThrottleCostClients empties the bucket of every ClientType, as other users of the same program would.
func (c *Cloud) ThrottleCostClients() {
	c.arrange(func(t *trouble) { t.costClientsThrottled = true })
}

// bill sums what each resource of a subscription cost while it existed within whole days, deleted ones too.
func (c *Cloud) bill(subscription string, from, to time.Time, amortized bool) map[string]float64 {
	if settled := c.now.Add(-costDelay); settled.Before(to) {
		to = settled
	}
	billed := map[string]float64{}
	for _, resources := range []map[string]*resource{c.graveyard, c.resources} {
		for _, r := range resources {
			start := slices.MaxFunc([]time.Time{from, r.created}, time.Time.Compare)
			end := slices.MinFunc([]time.Time{to, cmp.Or(r.removed, to)}, time.Time.Compare)
			if r.subscription != subscription || !end.After(start) {
				continue
			}
			share := float64(end.Sub(start)) / float64(month)
			if id, monthly := r.price(); monthly > 0 && (amortized || !r.reserved) {
				billed[id] += monthly * share
			}
			if id, monthly := r.ownDiskPrice(); monthly > 0 {
				billed[id] += monthly * share
			}
		}
	}
	return billed
}

// costPage puts the cost first and the currency last, as Azure does. The cost's column takes the name that was asked for.
func (c *Cloud) costPage(req *request, query costQuery, billed map[string]float64) *reply {
	ids := slices.Sorted(maps.Keys(billed))
	start, _ := strconv.Atoi(req.query.Get(skipToken))
	start = min(max(start, 0), len(ids))
	end := min(start+c.options.CostPageSize, len(ids))
	var columns array
	for _, alias := range slices.Sorted(maps.Keys(query.Dataset.Aggregation)) {
		columns = append(columns, object{"name": query.Dataset.Aggregation[alias].Name, "type": "Number"})
	}
	rows := array{}
	for _, id := range ids[start:end] {
		rows = append(rows, append(slices.Repeat(array{billed[id]}, len(columns)), id, c.options.Currency))
	}
	columns = append(columns, object{"name": "ResourceId", "type": "String"}, object{"name": "Currency", "type": "String"})
	properties := object{"columns": columns, "rows": rows, "nextLink": nil}
	if end < len(ids) {
		properties["nextLink"] = c.nextLink(req, uint64(end))
	}
	name := c.guid()
	return respond(http.StatusOK, object{"id": req.id[1:] + "/" + name, "name": name, "type": TypeCostQuery, "properties": properties})
}
