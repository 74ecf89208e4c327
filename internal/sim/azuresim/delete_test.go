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

func TestRefusalsNameTheHolder(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k, z := c.AddKOps(azuresim.KOpsOptions{}), c.AddCAPZ(fullCAPZ())
		for _, test := range []struct {
			id           string
			status       int
			code, holder string
		}{
			{k.Vnet, 400, "InUseSubnetCannotBeDeleted", "|nodes." + k.Name + "|"},
			{k.NodeNSG, 400, "InUseNetworkSecurityGroupCannotBeDeleted", k.NodeSubnet},
			{k.NodeASG, 400, "InUseApplicationSecurityGroupCannotBeDeleted", k.NodeNSG},
			{k.RouteTable, 400, "InUseRouteTableCannotBeDeleted", k.NodeSubnet},
			{k.NATGateway, 400, "CannotDeleteNatGatewayAssociatedToSubnet", k.NodeSubnet},
			{k.APIPublicIP, 400, "PublicIPAddressCannotBeDeleted", k.APILoadBalancer},
			{k.APILoadBalancer, 400, "LoadBalancerInUseByVirtualMachineScaleSet", k.ScaleSets["control-plane-eastus-1"]},
			{k.EtcdDisks[0], 409, "OperationNotAllowed", k.ScaleSets["control-plane-eastus-1"]},
			{z.Workers[0].NIC, 400, "NicInUse", z.Workers[0].ID},
			{z.AvailabilitySets[0], 409, "OperationNotAllowed", z.ControlPlanes[0].ID},
			{z.DNSZone, 409, "CannotDeleteResource", "capz-vnet-link"},
		} {
			if r := c.expect(c.delete(test.id), test.status, test.code); !strings.Contains(strings.ToLower(r.Error.Message), test.holder) {
				c.Errorf("%q does not name %s", r.Error.Message, test.holder)
			}
		}
	})
}

func TestCascades(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k, z := c.AddKOps(azuresim.KOpsOptions{}), c.AddCAPZ(fullCAPZ())
		aks := c.AddAKS("managed", "prod")
		takes := func(id string, count int) {
			c.Helper()
			before := c.IDs()
			c.expect(c.delete(id), http.StatusAccepted, "")
			time.Sleep(5 * time.Minute)
			if gone := sim.Without(before, c.IDs()); len(gone) != count {
				c.Errorf("%s took %q, want %d resources", id, gone, count)
			}
		}
		takes(k.ScaleSets["control-plane-eastus-1"], 2)
		takes(k.ScaleSets["nodes"], 3)
		takes(k.Vnet, 2)
		takes(z.APILoadBalancer, 1)
		takes(z.Workers[0].ID, 2)
		takes(z.FlexibleMembers[0].ID, 3)
		takes(z.PrivateEndpoint, 2)
		takes(aks.ID, len(aks.Made))
		if nic := c.get(z.ControlPlanes[0].NIC).raw; strings.Contains(nic, "loadBalancers/") {
			c.Errorf("the NIC still names its deleted load balancer: %s", nic)
		}
	})
}

func TestEveryClusterCanBeDeletedOneResourceAtATime(t *testing.T) {
	for name, build := range map[string]func(*azuresim.Cloud) *azuresim.Installation{
		"kOps": func(c *azuresim.Cloud) *azuresim.Installation {
			return &c.AddKOps(azuresim.ReferenceKOps()).Installation
		},
		"kOps in a shared group": func(c *azuresim.Cloud) *azuresim.Installation {
			return &c.AddKOps(azuresim.KOpsOptions{Group: "shared", RouteTable: "routes", InternalAPI: true}).Installation
		},
		"CAPZ": func(c *azuresim.Cloud) *azuresim.Installation { return &c.AddCAPZ(fullCAPZ()).Installation },
		"CAPZ in the user's network": func(c *azuresim.Cloud) *azuresim.Installation {
			return &c.AddCAPZ(azuresim.CAPZOptions{UsersGroup: true, UsersVnet: true, Private: true, UsersDNSGroup: "dns", HubGroup: "hub"}).Installation
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, azuresim.Options{TokenLifetime: 24 * time.Hour}, func(c *client) {
				in := build(c.Cloud)
				in.AddService(azuresim.ServiceOptions{})
				in.AddService(azuresim.ServiceOptions{PrivateLink: true})
				in.AddSnapshot(in.AddVolume(azuresim.VolumeOptions{}))
				in.AddFileStorage()
				want := sim.Without(c.IDs(), in.Made)
				if lost := sim.Without(in.Borrowed, want); len(lost) > 0 {
					c.Fatalf("borrowed, yet made or absent: %q", lost)
				}
				for range 4 {
					for _, id := range slices.Backward(in.Made) {
						c.delete(id)
						time.Sleep(30 * time.Second)
					}
				}
				c.wantIDs(c.IDs(), want)
			})
		})
	}
}

func TestOperations(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.KOpsOptions{})
		nodes := k.ScaleSets["nodes"]
		c.EndNextDelete(nodes, azuresim.Failed)
		for _, want := range []string{"Failed", "Succeeded"} {
			started := c.expect(c.delete(nodes), http.StatusAccepted, "").header
			c.expect(c.delete(k.Instances["nodes"][0]), http.StatusConflict, "Conflict")
			if c.get(started.Get("Azure-AsyncOperation")).Status != "InProgress" || !strings.Contains(c.get(nodes).raw, "Deleting") {
				c.Fatal("the delete does not show as running")
			}
			time.Sleep(28 * time.Second)
			if got := c.get(started.Get("Azure-AsyncOperation")).Status; got != want {
				c.Fatalf("got %s, want %s", got, want)
			}
		}
		c.expect(c.delete(nodes), http.StatusNoContent, "")
		if got := c.Counters().EarlyPolls; got != 2 {
			c.Errorf("counted %d early polls, want 2", got)
		}
	})
}

func TestOneOperationPerNetwork(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		vnet := c.Add("g", azuresim.TypeVnet, "net", "")
		c.expect(c.delete(c.Add("g", azuresim.TypeSubnet, "net/a", "")), http.StatusAccepted, "")
		c.expect(c.delete(c.Add("g", azuresim.TypeSubnet, "net/b", "")), http.StatusTooManyRequests, "RetryableError")
		c.expect(c.do(http.MethodPut, vnet+"/subnets/c", "{}"), http.StatusConflict, "AnotherOperationInProgress")
	})
}

func TestGroupDelete(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.KOpsOptions{})
		lock := c.Lock(k.RouteTable)
		c.expect(c.delete(k.Group), http.StatusConflict, "ScopeLocked")
		c.Remove(lock)

		stranger := c.AddVM(azuresim.VMOptions{Group: "other", Name: "vm", Subnet: k.NodeSubnet})
		poll := c.delete(k.Group).header.Get("Location")
		c.expect(c.get(poll), http.StatusAccepted, "")
		time.Sleep(time.Minute)
		c.expect(c.get(poll), http.StatusConflict, "ResourceGroupDeletionBlocked")

		c.destroy(stranger.ID, stranger.NIC, k.Group)
		c.expect(c.delete(k.Vnet), http.StatusNotFound, "ResourceGroupNotFound")
	})
}

func TestTrouble(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		nic := c.Add("g", azuresim.TypeNIC, "nic", "")
		c.ReserveNIC(nic, 3*time.Minute)
		c.RefuseDeletes(nic, 1, azuresim.AnotherOperationInProgress)
		c.HideHolder(nic, subscription+"/resourceGroups/x/providers/Microsoft.Compute/virtualMachines/unseen")
		c.expect(c.delete(nic), http.StatusBadRequest, "NicReservedForAnotherVm")
		time.Sleep(3 * time.Minute)
		c.expect(c.delete(nic), http.StatusConflict, "AnotherOperationInProgress")
		c.expect(c.delete(nic), http.StatusBadRequest, "NicInUse")
		c.DenyDeletes(azuresim.TypeNIC)
		c.expect(c.delete(nic), http.StatusForbidden, "AuthorizationFailed")
		c.Unregister("Microsoft.Network")
		c.expect(c.get(nic), http.StatusConflict, "MissingSubscriptionRegistration")
		c.Heal()

		before := c.get(nic).raw
		c.destroy(nic)
		if !c.Recreate(nic) || c.expect(c.get(nic), http.StatusOK, "").raw == before {
			c.Error("the NIC did not return as a new incarnation")
		}
	})
}

func TestFloor(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		if got := c.Floor(c.AddKOps(azuresim.ReferenceKOps()).Made); got != 44*time.Second {
			c.Errorf("the reference cluster's floor is %v", got)
		}
		// 200 NICs and 200 disks come free together, and only 200 deletes fit in the bucket.
		if got := c.Floor(c.AddCAPZ(azuresim.CAPZOptions{Workers: 199}).Made); got < 54*time.Second || got > 57*time.Second {
			c.Errorf("the floor of 200 VMs is %v", got)
		}
	})
}
