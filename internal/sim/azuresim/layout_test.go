package azuresim_test

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/internal/recorded"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestARecordedLayoutCanGoWithoutItsLookalike(t *testing.T) {
	for _, file := range recorded.Files(t, "installers") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			layout, err := azuresim.ReadLayout(file)
			if err != nil {
				t.Fatal(err)
			}
			simulate(t, azuresim.Options{}, func(c *client) {
				fates, twin := c.AddLayout(layout), c.AddLayout(layout.Lookalike("my-"+layout.Cluster))
				before := c.IDs()
				if len(sim.Without(twin.Go, fates.Go, fates.Stay)) != len(fates.Go) {
					c.Fatalf("the lookalike makes %v", twin.Go)
				}
				c.checkPrincipals(fates.Go)
				if slices.Contains(layout.Flags, "--detach") {
					c.detachSubnets(fates.Stay)
				}
				c.destroyInAnyOrder(fates.Go)
				c.wantIDs(c.IDs(), sim.Without(before, fates.Go))
			})
		})
	}
}

// checkPrincipals wants every role assignment among the IDs to name the identity of another of them.
func (c *client) checkPrincipals(ids []string) {
	var bodies strings.Builder
	var principals []string
	for _, id := range ids {
		if strings.Contains(id, "/roleassignments/") {
			principals = append(principals, c.Definition(id)["properties"].(map[string]any)["principalId"].(string))
		} else {
			bodies.WriteString(c.expect(c.get(id), http.StatusOK, "").raw)
		}
	}
	for _, principal := range principals {
		if !strings.Contains(bodies.String(), principal) {
			c.Errorf("nothing has the principal %s", principal)
		}
	}
}

func (c *client) detachSubnets(ids []string) {
	for _, id := range ids {
		if strings.Contains(id, "/subnets/") {
			c.Edit(id, func(body map[string]any) { body["properties"] = map[string]any{} })
		}
	}
}

// destroyInAnyOrder asks for every delete, round after round, and for groups only at the end.
func (c *client) destroyInAnyOrder(ids []string) {
	const rounds = 10
	for round := range rounds {
		for _, id := range ids {
			if isGroup := !strings.Contains(id, "/providers/"); c.Has(id) && isGroup == (round == rounds-1) {
				c.delete(id)
			}
		}
		time.Sleep(time.Minute)
	}
}
