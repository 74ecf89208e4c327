package bench

import (
	"fmt"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

const savedVolumes = 200

// afterOneCopy adds a snapshot's time to the floor, since the cloud takes all of them side by side.
func afterOneCopy(build func() scenario, takes time.Duration) func() scenario {
	return func() scenario {
		s := build()
		s.floor += takes
		return s
	}
}

func withAttachedVolumes(add func(*azuresim.Cloud) *azuresim.Installation) func() scenario {
	return afterOneCopy(onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
		in := add(cloud)
		for i := range savedVolumes {
			in.AddVolume(azuresim.VolumeOptions{Claim: fmt.Sprintf("shop/data-%d", i)})
		}
		return in.Cluster
	}), 300*time.Millisecond)
}

var snapshotCommands = []command{
	{name: "snapshots-200-aks", line: "delete shop --installer aks --snapshot --yes", deletes: true, build: withAttachedVolumes(func(cloud *azuresim.Cloud) *azuresim.Installation {
		return &cloud.AddAKSWith(azuresim.AKSOptions{Name: "shop", AgentPools: []azuresim.AgentPool{{Name: "system", Size: 10}}}).Installation
	})},
	{name: "snapshots-200-kops", line: "delete dev.example.com --snapshot --yes", deletes: true, build: withAttachedVolumes(func(cloud *azuresim.Cloud) *azuresim.Installation {
		options := azuresim.ReferenceKOps()
		options.Name = "dev.example.com"
		return &cloud.AddKOps(options).Installation
	})},
	{name: "snapshots-200-kapsule", line: "delete shop --installer kapsule --snapshot --yes", deletes: true, build: afterOneCopy(onScaleway(func(cloud *scwsim.Cloud) sim.Cluster {
		k := cloud.AddKapsule(scwsim.KapsuleOptions{Name: "shop", Pools: []scwsim.Group{{Name: "default", Size: 20}}})
		for range savedVolumes {
			cloud.AddCSIVolume(k, scwsim.CSIVolumeOptions{})
		}
		return k.Cluster
	}), 5*time.Second)},
}

func TestTwoHundredSnapshotsStayWithinTheirRequests(t *testing.T) {
	for _, c := range snapshotCommands {
		t.Run(c.name, func(t *testing.T) {
			c.simulate(t, 1200, nil)
		})
	}
}

func BenchmarkSnapshots(b *testing.B) {
	benchmark(b, snapshotCommands)
}
