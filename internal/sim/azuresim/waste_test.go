package azuresim_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestKOpsLeavesWhatKubernetesMadeInASharedGroup(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.KOpsOptions{Group: "shared"})
		service, volume := k.AddService(azuresim.ServiceOptions{}), k.AddVolume(azuresim.VolumeOptions{})
		k.DeleteAsKOps()
		c.wantIDs(k.Made, []string{service.LoadBalancer, service.PublicIP, volume})
		if lb, disk := c.get(service.LoadBalancer).raw, c.get(volume).raw; strings.Contains(lb, "backendIPConfigurations") || !strings.Contains(disk, "Unattached") {
			c.Errorf("got %s and %s", lb, disk)
		}
	})
}

func TestPublicRecordsHoldNothingAndCanBePutBack(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		in, zone := c.AddHandMade("lab", "lab"), c.AddPublicZone("dns", "example.com")
		service := in.AddService(azuresim.ServiceOptions{})
		dns, alias := in.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: zone, PublicIP: service.PublicIP}), c.AddAliasRecord(zone, "alias", service.PublicIP)
		c.wantIDs(c.list(zone+"/recordsets"), []string{zone + "/ns/@", zone + "/soa/@", dns.Record, dns.Owners[0], alias})
		c.expect(c.delete(zone+"/NS/@"), http.StatusBadRequest, "BadRequest")
		body := c.get(dns.Record).raw
		c.destroy(service.LoadBalancer, service.PublicIP, dns.Record)
		c.expect(c.do(http.MethodPut, dns.Record, body, "If-None-Match", "*"), http.StatusCreated, "")
		c.expect(c.do(http.MethodPut, dns.Record, body, "If-None-Match", "*"), http.StatusPreconditionFailed, "PreconditionFailed")
	})
}

func TestOnlyASecurityGroupTakesItsFlowLog(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		nsg, vnet := c.Add("lab", azuresim.TypeNSG, "nsg", ""), c.Add("lab", azuresim.TypeVnet, "vnet", "")
		taken := c.AddFlowLog(nsg)
		c.AddFlowLog(vnet)
		if body := strings.ToLower(c.get(nsg).raw); !strings.Contains(body, taken) {
			c.Errorf("got %s", body)
		}
		before := c.IDs()
		c.destroy(nsg, vnet)
		c.wantIDs(sim.Without(before, c.IDs()), []string{nsg, vnet, taken})
	})
}

func TestWhatListingsSayOfPowerCreatorsAndOrphans(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		z, k, orphans := c.AddCAPZ(azuresim.CAPZOptions{}), c.AddKOps(azuresim.KOpsOptions{}), c.AddOrphans(azuresim.OrphanOptions{Group: "legacy"})
		z.Stop()
		c.Deallocate(k.ScaleSets["nodes"])
		c.SetCreator("ada@example.com", k.Vnet)
		c.AddDeployment(k.Group, azuresim.DeploymentOptions{Running: true})
		c.wantIDs(c.list(subscription+"/resourceGroups/legacy/resources"), orphans.IDs())
		for target, want := range map[string]string{
			subscription + "/providers/" + azuresim.TypeVM + "?statusOnly=true": "PowerState/deallocated",
			k.ScaleSets["nodes"] + "/virtualMachines?$expand=instanceView":      "PowerState/deallocated",
			k.Group + "/resources":                            `"createdBy":"ada@example.com"`,
			k.Group + "/providers/" + azuresim.TypeDeployment: `"provisioningState":"Running"`,
			orphans.Volume:                                    `"LastOwnershipUpdateTime":"` + time.Now().UTC().AddDate(0, 0, -30).Format(time.DateOnly),
		} {
			if body := c.get(target).raw; !strings.Contains(body, want) {
				c.Errorf("%s lacks %s: %s", target, want, body)
			}
		}
	})
}
