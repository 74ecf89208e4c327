package azuresim_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestAKSDestroysItsNodeGroupAndLeavesItsTies(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddAKSWith(azuresim.AKSOptions{
			Lockdown: true, UsersVnet: true, UsersOutboundIP: true, UsersPrivateZone: true, Registry: true, KarpenterNodes: 1,
			AppRoutingZone: c.AddPublicZone("dns", "example.com"),
		})
		k.AddService(azuresim.ServiceOptions{})
		k.AddVolume(azuresim.VolumeOptions{})
		k.AddFileShare(k.AddFileStorage())
		m, workload := k.AddMonitoring(azuresim.MonitoringOptions{}), k.AddWorkloadIdentity("app")
		stranger, leftovers := c.AddDatabase(k.NodeGroup, "orders"), k.Leftovers()
		c.wantIDs(leftovers, slices.Concat(k.RoleAssignments[1:], m.RuleGroups,
			[]string{m.InsightsRule, m.PrometheusRule, m.Endpoint, m.Alert, workload.Credential, k.APIRecord, k.DNSLink}))
		c.wantIDs(c.list(m.Endpoint+"/associations"), m.Associations[2:])
		c.wantIDs(c.list(k.ID+"/providers/"+azuresim.TypeAssociation), m.Associations)
		c.expect(c.delete(m.InsightsRule), http.StatusBadRequest, "ExistingAssociationsPreventDelete")

		poll, gone := c.await(k.ID)
		c.wantIDs(gone, append(sim.Without(k.Made, leftovers), stranger))
		c.destroy(m.PrometheusRule, m.Endpoint)
		if poll.Status != "Succeeded" || poll.Error.Code != "NotLatestOperation" || c.Violations() != nil {
			c.Errorf("got %s, and the violations %q", poll.raw, c.Violations())
		}
	})
}

func TestAKSDestroysTheRestBeforeItSticks(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddAKS("managed", "prod")
		volume := k.AddVolume(azuresim.VolumeOptions{})
		c.AddVM(azuresim.VMOptions{Group: "other", Name: "jump", Subnet: k.NodeSubnet})
		if poll, _ := c.await(k.ID); poll.Status != "Failed" || c.Has(volume) || !c.Has(k.Vnet) || !c.Has(k.ID) {
			c.Errorf("got %s", poll.raw)
		}
	})
}

func TestAgentPools(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddAKSWith(azuresim.AKSOptions{AgentPools: []azuresim.AgentPool{{Name: "system", Size: 1}, {Name: "a", Size: 2}, {Name: "b", Size: 1}}})
		c.expect(c.delete(k.AgentPools["system"]), http.StatusBadRequest, "OperationNotAllowed")
		_, gone := c.await(k.AgentPools["a"])
		c.wantIDs(gone, k.Pools["a"])
		k.Stop()
		c.expect(c.delete(k.AgentPools["b"]), http.StatusBadRequest, "OperationNotAllowed")
		if body := c.get(k.ID).raw; !strings.Contains(body, `"Stopped"`) || strings.Contains(body, `"name":"a"`) {
			c.Errorf("got %s", body)
		}
	})
}

func TestReachingPastAServiceIsAViolationUntilItIsGone(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddAKS("managed", "prod")
		c.destroy(k.AddVolume(azuresim.VolumeOptions{Detached: true}), k.KubeletIdentity)
		k.Orphan()
		c.destroy(k.NodeScaleSet, k.NodeGroup)
		c.wantIDs(c.Violations(), []string{"DELETE " + k.KubeletIdentity})
	})
}

func TestARO(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		a := c.AddARO(azuresim.AROOptions{})
		a.AddService(azuresim.ServiceOptions{})
		a.AddVolume(azuresim.VolumeOptions{})
		c.expect(c.delete(a.Workers[0].ID), http.StatusForbidden, "DenyAssignmentAuthorizationFailed")
		_, gone := c.await(a.ID)
		c.wantIDs(gone, a.Made)
	})
}

func TestOpenShiftsGroupLeavesItsPublicRecords(t *testing.T) {
	for _, minor := range []int{12, 13, 17, 19} {
		simulate(t, azuresim.Options{}, func(c *client) {
			o := c.AddOpenShift(azuresim.OpenShiftOptions{Minor: minor, Gallery: true})
			c.expect(c.delete(o.Gallery), http.StatusConflict, "CannotDeleteResource")
			if body := c.get(o.AppsRecord).raw; !strings.Contains(body, c.Address(o.IngressIP)) || strings.Contains(body, "metadata") != (minor > 12) {
				c.Errorf("4.%d: got %s", minor, body)
			}
			before := c.IDs()
			c.delete(o.Group)
			time.Sleep(10 * time.Minute)
			c.wantIDs(sim.Without(before, c.IDs()), sim.Without(o.Made, []string{o.APIRecord, o.AppsRecord}))
		})
	}
}

func TestAFleetRunsItsHub(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		fleet := c.AddFleet("fleets", "europe")
		if body := strings.ToLower(c.get(fleet.HubGroup).raw); !strings.Contains(body, `"managedby":"`+fleet.ID) {
			c.Errorf("got %s", body)
		}
		c.await(fleet.Hub.ID)
		c.wantIDs(c.Violations(), []string{"DELETE " + fleet.Hub.ID})
	})
}

func TestAKSCannotGoOnceItsIdentityHas(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddAKSWith(azuresim.AKSOptions{UsersIdentity: true, Private: true, CAPZ: true})
		rules := k.AddMonitoring(azuresim.MonitoringOptions{Legacy: true, AssociationsOutlive: true})
		c.Remove(k.Identity)
		if poll, gone := c.await(k.ID); poll.Status != "Failed" || len(gone) > 0 {
			c.Errorf("got %s, and lost %q", poll.raw, gone)
		}
		c.Remove(k.ID)
		c.expect(c.delete(rules.InsightsRule), http.StatusBadRequest, "ExistingAssociationsPreventDelete")
		c.destroy(rules.Associations[0], rules.InsightsRule)
	})
}
