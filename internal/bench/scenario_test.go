package bench

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
	"unmoor/ui/cli"
)

// scenario is a simulated account with a cluster to delete.
type scenario struct {
	sim.Cloud
	cluster sim.Cluster
	floor   time.Duration
	source  func(transport.Options) inventory.Source
	// misbehaviour counts the throttled requests and the early polls.
	misbehaviour func() (throttled, early int)
}

func onAzure(build func(*azuresim.Cloud) sim.Cluster) func() scenario {
	return onAzureWith(azuresim.Options{}, build)
}

func onAzureWith(options azuresim.Options, build func(*azuresim.Cloud) sim.Cluster) func() scenario {
	return func() scenario {
		cloud := azuresim.New(options)
		cluster := build(cloud)
		return scenario{
			Cloud: cloud, cluster: cluster, floor: cloud.Floor(cluster.Made),
			source:       func(o transport.Options) inventory.Source { return rig.Azure(cloud, rig.AzureLatency, o) },
			misbehaviour: func() (int, int) { return cloud.Counters().Throttled, cloud.Counters().EarlyPolls },
		}
	}
}

func onScaleway(build func(*scwsim.Cloud) sim.Cluster) func() scenario {
	return func() scenario {
		cloud := scwsim.New(scwsim.Options{})
		cluster := build(cloud)
		return scenario{
			Cloud: cloud, cluster: cluster, floor: cloud.Floor(cluster.Made),
			source:       func(o transport.Options) inventory.Source { return rig.Scaleway(cloud, rig.ScalewayLatency, o) },
			misbehaviour: func() (int, int) { return cloud.Throttled(), 0 },
		}
	}
}

// unmoor runs a command as a new process would, and returns how long it took.
func (s scenario) unmoor(b testing.TB, out io.Writer, args ...string) time.Duration {
	b.Helper()
	return s.unmoorExiting(b, 0, out, args...)
}

func (s scenario) unmoorExiting(b testing.TB, want int, out io.Writer, args ...string) time.Duration {
	b.Helper()
	var complaints strings.Builder
	began := time.Now()
	code := cli.Main(b.Context(), cli.Env{
		Out: out, Err: &complaints, OutIsTerminal: true,
		Sources: func(o transport.Options) []inventory.Source { return []inventory.Source{s.source(o)} },
	}, args)
	if code != want {
		b.Fatalf("exit %d: %s", code, &complaints)
	}
	return time.Since(began)
}

func (s scenario) checkGone(b testing.TB) {
	b.Helper()
	if i := slices.IndexFunc(s.cluster.Made, s.Has); i >= 0 {
		b.Errorf("%s is left", s.cluster.Made[i])
	}
}

// freshHome gives the next command no records and no cached costs.
func freshHome(b testing.TB) {
	dir := b.TempDir()
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		b.Setenv(name, dir)
	}
}
