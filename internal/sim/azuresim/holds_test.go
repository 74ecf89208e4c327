package azuresim_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
)

func TestAdministratorsRefusals(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.KOpsOptions{})
		nodes := k.ScaleSets["nodes"]
		deny := c.AddDenyAssignment(nodes)
		c.expect(c.delete(k.Instances["nodes"][0]), http.StatusForbidden, "DenyAssignmentAuthorizationFailed")
		if got := c.list(k.Group + "/providers/" + azuresim.TypeDenyAssignment); !slices.Equal(got, []string{deny}) {
			c.Errorf("listed %q", got)
		}
		c.Remove(deny)

		lock := c.LockElsewhere(nodes, k.StateAccount)
		c.mentions(c.expect(c.delete(nodes), http.StatusConflict, "ScopeLocked"), "locked: '"+k.StateAccount)
		c.Remove(lock)

		c.DenyAction(k.Group, azuresim.TypeInstance)
		c.mentions(c.expect(c.delete(k.Instances["nodes"][0]), http.StatusForbidden, "RequestDisallowedByPolicy"), azuresim.DenyPolicyName)
		c.destroy(nodes)
	})
}

func TestWritesNeedASecondFactor(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		disk := c.AddDisk("g", "disk")
		c.RequireMFA(azuresim.ClaimsChallenge)
		c.expect(c.get(disk), http.StatusOK, "")
		refusal := c.expect(c.delete(disk), http.StatusUnauthorized, "RequestDisallowedByAzure")
		if !strings.Contains(refusal.header.Get("WWW-Authenticate"), "insufficient_claims") {
			c.Errorf("got %v", refusal.header)
		}
		c.RequireMFA(azuresim.MFAPolicy)
		c.mentions(c.expect(c.delete(disk), http.StatusForbidden, "RequestDisallowedByPolicy"), "multi-factor")
	})
}

func TestARoleGoesWithItsGroup(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		mine, other := c.AddDisk("mine", "disk"), c.AddDisk("other", "disk")
		group := c.AddGroup("mine")
		c.LimitRoleTo(group)
		c.expect(c.get(other), http.StatusForbidden, "AuthorizationFailed")
		c.expect(c.get(subscription+"/providers/"+azuresim.TypeLock), http.StatusForbidden, "AuthorizationFailed")
		for _, path := range []string{"/resources", "/providers/" + azuresim.TypeDisk} {
			if got := c.list(subscription + path); !slices.Equal(got, []string{mine}) {
				c.Errorf("%s: %q", path, got)
			}
		}
		poll := c.delete(group).header.Get("Location")
		c.expect(c.get(poll), http.StatusAccepted, "")
		time.Sleep(time.Minute)
		for _, target := range []string{poll, group, mine, subscription + "/resources"} {
			c.expect(c.get(target), http.StatusForbidden, "AuthorizationFailed")
		}
	})
}

func TestASubnetNamesAnInstancesNICWithPipes(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.KOpsOptions{})
		c.LingerInstanceNICs(time.Minute)
		for _, set := range k.ScaleSets {
			c.Remove(set)
		}
		c.mentions(c.expect(c.delete(k.NodeSubnet), http.StatusBadRequest, "InUseSubnetCannotBeDeleted"),
			"/networkInterfaces/|providers|Microsoft.Compute|virtualMachineScaleSets|")
		time.Sleep(time.Minute)
		c.destroy(k.NodeSubnet)
	})
}

func TestDiskStates(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		vm := c.AddVM(azuresim.VMOptions{Group: "g", Name: "vm"})
		c.Deallocate(vm.ID)
		c.mentions(c.get(vm.OSDisk), `"Reserved"`)
		c.mentions(c.get(subscription+"/providers/"+azuresim.TypeVM+"?statusOnly=true"), "PowerState/deallocated")
		time.Sleep(time.Hour - time.Minute)
		c.Remove(vm.ID)
		c.ExportDisk(vm.OSDisk, true)
		c.mentions(c.get(vm.OSDisk), `"ActiveSAS"`, `"LastOwnershipUpdateTime":"2000-01-01T00:59`)
		c.expect(c.delete(vm.OSDisk), http.StatusConflict, "OperationNotAllowed")
	})
}

func TestARegionRefusesAListedVersion(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		disk := origin + c.AddDisk("g", "disk") + "?api-version="
		c.ServeRecordedVersions()
		c.mentions(c.get(subscription+"/providers/Microsoft.Compute"), "2026-03-02")
		c.expect(c.get(disk+"2026-03-02"), http.StatusBadRequest, "NoRegisteredProviderFound")
		c.expect(c.get(disk+"2025-01-02"), http.StatusOK, "")
	})
}
