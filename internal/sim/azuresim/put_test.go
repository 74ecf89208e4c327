package azuresim_test

import (
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
)

func TestPuttingBackWhatWasReadRestoresTheDefinition(t *testing.T) {
	simulate(t, azuresim.Options{TokenLifetime: 24 * time.Hour}, func(c *client) {
		z := c.AddCAPZ(azuresim.CAPZOptions{Private: true, HubGroup: "hub", OutboundLB: true, Bastion: true, PrivateEndpoint: true, ControlPlanes: -1, Workers: -1})
		bodies, definitions := map[string]string{}, map[string]any{}
		var order []string
		for _, id := range z.Made {
			if !strings.Contains(id, "/networkinterfaces/") && !strings.Contains(id, "/soa/") {
				order, bodies[id], definitions[id] = append(order, id), c.get(id).raw, c.Definition(id)
			}
		}
		c.Remove(z.HubPeering)
		c.Remove(z.Group)

		c.expect(c.do(http.MethodPut, z.Vnet, bodies[z.Vnet]), http.StatusNotFound, "ResourceGroupNotFound")
		for _, id := range order {
			if r := c.do(http.MethodPut, id, bodies[id]); r.status >= 300 {
				c.Fatalf("%s: %s", id, r.raw)
			}
			time.Sleep(2 * time.Second)
		}
		for _, id := range order {
			if got := c.Definition(id); !reflect.DeepEqual(got, definitions[id]) {
				c.Errorf("%s:\ngot  %v\nwant %v", id, got, definitions[id])
			}
		}
	})
}

func TestPutRefusals(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.KOpsOptions{})
		ip, nat := k.NATPublicIP+"-2", k.NATGateway+"-2"
		zonal := `{"location": "eastus", "zones": ["3"]}`
		usesIP := `{"location": "eastus", "properties": {"publicIpAddresses": [{"id": "` + ip + `"}]}}`

		c.SetZones("eastus", "1", "2")
		c.expect(c.do(http.MethodPut, ip, zonal), http.StatusBadRequest, "AvailabilityZoneNotSupported")
		c.SetZones("eastus", "3")
		c.expect(c.do(http.MethodPut, nat, usesIP), http.StatusBadRequest, "InvalidResourceReference")
		c.expect(c.do(http.MethodPut, ip, zonal), http.StatusCreated, "")
		c.expect(c.do(http.MethodPut, nat, usesIP), http.StatusBadRequest, "InvalidResourceReference")
		time.Sleep(2 * time.Second)
		c.expect(c.do(http.MethodPut, nat, usesIP), http.StatusCreated, "")
		c.expect(c.do(http.MethodPut, ip, zonal, "If-None-Match", "*"), http.StatusPreconditionFailed, "PreconditionFailed")

		c.expect(c.do(http.MethodPut, k.Vnet, `{"location": "eastus"}`), http.StatusBadRequest, "InUseSubnetCannotBeDeleted")
		etag := c.get(k.NodeSubnet).Etag
		c.expect(c.do(http.MethodPut, k.NodeSubnet, "{}", "If-Match", etag), http.StatusOK, "")
		c.expect(c.do(http.MethodPut, k.NodeSubnet, "{}", "If-Match", etag), http.StatusPreconditionFailed, "PreconditionFailed")
		c.destroy(k.NodeNSG)
	})
}
