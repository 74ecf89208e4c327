package azuresim_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
)

const costQuery = subscription + "/providers/" + azuresim.TypeCostQuery

// lastWeek asks for the seven days that ended two days ago.
func lastWeek(costType string) string {
	day := func(ago int) string { return time.Now().UTC().AddDate(0, 0, -ago).Format(time.RFC3339) }
	return fmt.Sprintf(`{"type": %q, "timeframe": "Custom", "timePeriod": {"from": %q, "to": %q}, "dataset": {
		"aggregation": {"totalCost": {"name": "Cost", "function": "Sum"}}, "grouping": [{"type": "Dimension", "name": "ResourceId"}]}}`, costType, day(9), day(3))
}

// monthly follows the bill's pages, and scales its week to 30 days.
func (c *client) monthly(costType string) map[string]float64 {
	billed := map[string]float64{}
	for target := costQuery; target != ""; time.Sleep(15 * time.Second) {
		var page struct {
			Properties struct {
				NextLink string
				Rows     [][]any
			}
		}
		if err := json.Unmarshal([]byte(c.expect(c.do(http.MethodPost, target, lastWeek(costType), "ClientType", "test"), http.StatusOK, "").raw), &page); err != nil {
			c.Fatal(err)
		}
		for _, row := range page.Properties.Rows {
			billed[row[1].(string)] = math.Round(row[0].(float64)*30/7*100) / 100
		}
		target = page.Properties.NextLink
	}
	return billed
}

func TestTheBill(t *testing.T) {
	simulate(t, azuresim.Options{CostPageSize: 5}, func(c *client) {
		longAgo := time.Now().AddDate(0, 0, -40)
		z, k := c.AddCAPZ(azuresim.CAPZOptions{Created: longAgo}), c.AddKOps(azuresim.KOpsOptions{Created: longAgo})
		c.Reserve(z.Workers[0].ID)
		c.Deallocate(z.Workers[1].ID)
		past, fresh := c.AddPastMachine(z.Group, longAgo, time.Now().AddDate(0, 0, -1)), c.AddDisk(z.Group, "new")
		billed := c.monthly("AmortizedCost")
		for id, want := range map[string]float64{z.Workers[0].ID: 69.12, z.Workers[1].ID: 0, z.Workers[1].OSDisk: 9.6, k.ScaleSets["nodes"]: 138.24, past: 69.12, fresh: 0} {
			if billed[id] != want {
				c.Errorf("%s costs %v, want %v", id, billed[id], want)
			}
		}
		if actual := c.monthly("ActualCost")[z.Workers[0].ID]; actual != 0 || len(c.Writes()) > 0 {
			c.Errorf("a reserved machine costs %v, and the writes are %v", actual, c.Writes())
		}
	})
}

func TestTheBillsRefusals(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		query := func() response {
			return c.do(http.MethodPost, costQuery, lastWeek("AmortizedCost"), "ClientType", "test")
		}
		nameless := c.expect(c.do(http.MethodPost, costQuery, lastWeek("AmortizedCost")), http.StatusTooManyRequests, "429")
		if nameless.header.Get("x-ms-ratelimit-microsoft.costmanagement-clienttype-retry-after") != "40" {
			c.Errorf("got %v", nameless.header)
		}
		c.expect(c.get(costQuery), http.StatusMethodNotAllowed, "MethodNotAllowed")
		c.expect(c.do(http.MethodPost, costQuery, "{}", "ClientType", "test"), http.StatusBadRequest, "BadRequest")
		c.HideCosts()
		for range 3 {
			c.expect(query(), http.StatusNoContent, "")
		}
		header := c.expect(query(), http.StatusTooManyRequests, "429").header
		if header.Get("Retry-After") != "" || header.Get("x-ms-ratelimit-microsoft.costmanagement-entity-retry-after") != "15" {
			c.Errorf("got %v", header)
		}
		c.DenyReads(azuresim.TypeCostQuery)
		c.expect(query(), http.StatusUnauthorized, "RBACAccessDenied")
	})
}
