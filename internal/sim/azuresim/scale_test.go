package azuresim_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"unmoor/internal/sim/azuresim"
)

// BenchmarkScale is the simulator's own share of the product's benchmarks: it builds an account,
// lists it, and reads and deletes each resource. Ten times the size should cost ten times as much.
func BenchmarkScale(b *testing.B) {
	for name, build := range map[string]func(c *azuresim.Cloud, size int) []string{
		"clusters": func(c *azuresim.Cloud, size int) (made []string) {
			for i := range size / 2 {
				made = append(made, c.AddKOps(azuresim.KOpsOptions{Name: fmt.Sprintf("e2e-%d.k8s.local", i)}).Made...)
			}
			return made
		},
		"backends": func(c *azuresim.Cloud, size int) []string {
			z := c.AddCAPZ(azuresim.CAPZOptions{Workers: size})
			z.AddService(azuresim.ServiceOptions{BackendsByIP: true})
			return z.Made
		},
		"volumes": func(c *azuresim.Cloud, size int) []string {
			k := c.AddKOps(azuresim.KOpsOptions{})
			for range 2 * size {
				k.AddVolume(azuresim.VolumeOptions{Detached: true})
			}
			return k.Made
		},
	} {
		for _, size := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					// At this scale nothing waits, and no bucket runs dry.
					c := azuresim.New(azuresim.Options{TimeScale: 1e-9})
					token, _ := c.IssueToken()
					send := func(method, path string) {
						req, _ := http.NewRequest(method, origin+path+"?api-version=2024-11-01", http.NoBody)
						req.Header.Set("Authorization", "Bearer "+token)
						c.ServeHTTP(httptest.NewRecorder(), req)
					}
					made := build(c, size)
					for _, typ := range []string{azuresim.TypeVM, azuresim.TypeNIC, azuresim.TypeDisk, azuresim.TypeScaleSet, azuresim.TypeVnet} {
						send(http.MethodGet, subscription+"/providers/"+typ)
					}
					for i := range made {
						id := made[len(made)-1-i]
						send(http.MethodGet, id)
						send(http.MethodDelete, id)
					}
				}
			})
		}
	}
}

func BenchmarkBuildSmallAccount(b *testing.B) {
	for b.Loop() {
		c := azuresim.New(azuresim.Options{})
		c.AddKOps(azuresim.KOpsOptions{}).AddService(azuresim.ServiceOptions{})
		c.AddCAPZ(azuresim.CAPZOptions{})
	}
}

func BenchmarkBuildLargeAccount(b *testing.B) {
	for b.Loop() {
		c := azuresim.New(azuresim.Options{})
		c.AddUnrelated(10000, 100)
		k := c.AddKOps(azuresim.KOpsOptions{InstanceGroups: []azuresim.InstanceGroup{{Name: "nodes", Size: 1000}}})
		k.AddService(azuresim.ServiceOptions{})
		c.Floor(c.AddCAPZ(azuresim.CAPZOptions{Workers: 200}).Made)
		c.Remove(k.Group)
	}
}
