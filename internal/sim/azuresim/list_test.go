package azuresim_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestPaging(t *testing.T) {
	simulate(t, azuresim.Options{PageSize: 2}, func(c *client) {
		var disks []string
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			disks = append(disks, c.AddDisk("g", name))
		}
		path := subscription + "/RESOURCEGROUPS/G/providers/" + azuresim.TypeDisk
		if got := c.list(path); !slices.Equal(got, disks) {
			c.Errorf("got %q", got)
		}
		c.ShiftPages()
		if got := c.list(path); len(got) != 7 || !slices.Equal(slices.Compact(got), disks) {
			c.Errorf("shifting pages gave %q", got)
		}
	})
}

func TestTagFilterStartsEmptyAndDropsTags(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		c.AddKOps(azuresim.KOpsOptions{})
		c.AddUnrelated(20, 2)
		first := c.get(subscription + "/resources?$expand=createdTime&$filter=tagName eq 'kubernetescluster' and tagValue eq 'dev.k8s.local'")
		second := c.get(first.Next)
		if len(first.Value) != 0 || len(second.Value) != 13 || strings.Contains(second.raw, `"tags"`) || strings.Contains(second.raw, "createdTime") {
			c.Errorf("got %s\nthen %s", first.raw, second.raw)
		}
		c.expect(c.get(subscription+"/resources?$filter=tagName eq 'a' or tagName eq 'b'"), http.StatusBadRequest, "InvalidFilterInQueryString")
	})
}

func TestResourcesLagsBothWays(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		group, old := c.AddGroup("g"), c.AddDisk("g", "old")
		c.destroy(old)
		young, ghost := c.AddDisk("g", "young"), c.AddGhost("g", azuresim.TypeDisk, "ghost")
		if got := c.list(group + "/resources"); !slices.Equal(got, []string{old, ghost}) {
			c.Errorf("at first: %q", got)
		}
		if got := c.list(group + "/providers/" + azuresim.TypeDisk); !slices.Equal(got, []string{young}) {
			c.Errorf("the provider's own list: %q", got)
		}
		time.Sleep(5 * time.Minute)
		if got := c.list(group + "/resources"); !slices.Equal(got, []string{young, ghost}) {
			c.Errorf("later: %q", got)
		}
		c.expect(c.get(ghost), http.StatusNotFound, "ResourceNotFound")
	})
}

func TestRoleAssignmentsIncludeInheritedOnes(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.ReferenceKOps())
		const assignments = "/providers/" + azuresim.TypeRoleAssignment
		for path, want := range map[string]int{
			subscription + assignments:                                 8,
			subscription + assignments + "?$filter=atScope()":          2,
			subscription + assignments + "?$filter=principalId eq 'x'": 0,
			k.Vnet + assignments:                                       5,
		} {
			if got := c.list(path); len(got) != want {
				c.Errorf("%s: got %d, want %d", path, len(got), want)
			}
		}
	})
}

func TestThrottling(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		group := c.AddGroup("g")
		for range 250 {
			c.expect(c.get(group), http.StatusOK, "")
		}
		refused := c.expect(c.get(group), http.StatusTooManyRequests, "SubscriptionRequestsThrottled")
		if refused.header.Get("Retry-After") != "1" || c.Counters().Throttled != 1 {
			c.Errorf("got %v and %+v", refused.header, c.Counters())
		}
		time.Sleep(10 * time.Second)
		vm := c.AddVM(azuresim.VMOptions{Group: "g", Name: "vm"})
		for range 36 {
			c.expect(c.get(vm.ID), http.StatusOK, "")
		}
		c.expect(c.get(vm.ID), http.StatusTooManyRequests, "OperationNotAllowed")
	})
}

// Replies are encoded outside the lock, so this gives the race detector something to watch.
func TestReadsOverlapChanges(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		k := c.AddKOps(azuresim.ReferenceKOps())
		var readers sync.WaitGroup
		for _, path := range []string{k.Vnet, k.APILoadBalancer, k.ScaleSets["nodes"] + "/virtualMachines", k.Group + "/resources"} {
			readers.Go(func() {
				for range 20 {
					c.get(path)
				}
			})
		}
		for _, id := range slices.Backward(slices.Clone(k.Made)) {
			c.Tag(id, "touched", "yes")
			c.Remove(id)
		}
		readers.Wait()
		if left := c.IDs(); len(left) != 4 {
			c.Errorf("want only the state store, its group and two inherited roles, got %q", left)
		}
	})
}

func TestASubscriptionsListLagsBehindAGroups(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		const disks = "/providers/" + azuresim.TypeDisk
		group, old := c.AddGroup("g"), c.AddDisk("g", "old")
		c.get(group)
		both := []string{old, c.AddDisk("g", "young")}
		if wide, narrow := c.list(subscription+disks), c.list(group+disks); !slices.Equal(wide, both[:1]) || !slices.Equal(narrow, both) {
			c.Errorf("at first: %q and %q", wide, narrow)
		}
		time.Sleep(15 * time.Minute)
		if got := c.list(subscription + disks); !slices.Equal(got, both) {
			c.Errorf("later: %q", got)
		}
		for range 239 {
			c.expect(c.get(group+disks), http.StatusOK, "")
		}
		c.expect(c.get(group+disks), http.StatusTooManyRequests, "OperationNotAllowed")
	})
}

func TestAGroupsListCanLagToo(t *testing.T) {
	simulate(t, azuresim.Options{GroupListLag: time.Minute}, func(c *client) {
		disks := c.AddGroup("g") + "/providers/" + azuresim.TypeDisk
		c.get(disks)
		young := c.AddDisk("g", "young")
		c.wantIDs(c.list(disks), nil)
		time.Sleep(time.Minute)
		c.wantIDs(c.list(disks), []string{young})
	})
}

func TestNextLinksMayBeUnfitToFollow(t *testing.T) {
	simulate(t, azuresim.Options{PageSize: 1}, func(c *client) {
		group := c.AddGroup("g")
		for _, running := range []bool{true, false, true} {
			c.AddDeployment(group, azuresim.DeploymentOptions{Running: running})
		}
		running := group + "/providers/" + azuresim.TypeDeployment + "?$filter=provisioningState eq 'Running'"
		c.LinkPagesTo("elsewhere.invalid")
		if got, last := c.list(running), c.Requests()[1]; len(got) != 2 || last.Host != "elsewhere.invalid" || !last.Signed {
			c.Errorf("got %q by %+v", got, last)
		}
		c.EchoFiltersRaw()
		c.expect(c.get(c.get(running).Next), http.StatusBadRequest, "")
		c.GarbleListings(azuresim.TypeResources, "null")
		if got := c.expect(c.get(group+"/resources"), http.StatusOK, ""); got.raw != "null" {
			c.Errorf("got %s", got.raw)
		}
	})
}

func TestRepliesThatNeverEnd(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		disks := subscription + "/providers/" + azuresim.TypeDisk
		c.EndlessListings(azuresim.TypeDisk, 2)
		first := c.get(disks)
		if second := c.get(first.Next); len(second.Value) != 2 || second.Next == "" || second.Next == first.Next {
			c.Errorf("got %s", second.raw)
		}
		c.Inject(sim.Fault{Times: 1, Status: http.StatusOK, Padding: 1 << 16, Body: "{}"})
		if got := c.get(disks).raw; len(got) != 1<<16+2 || strings.TrimSpace(got) != "{}" {
			c.Errorf("got %d bytes", len(got))
		}
		c.RedirectTo("elsewhere.invalid")
		c.expect(c.get(c.expect(c.get(disks), http.StatusTemporaryRedirect, "").header.Get("Location")), http.StatusOK, "")
		if last := c.Requests()[4]; last.Host != "elsewhere.invalid" || !last.Signed {
			c.Errorf("got %+v", last)
		}
	})
}
