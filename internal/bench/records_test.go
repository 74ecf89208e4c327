package bench

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"unmoor/deleter/record"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// fillStore deletes a cluster, and copies the run's record as if many clusters had gone the same way.
func fillStore(b *testing.B, records int) {
	s := onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
		return cloud.AddKOps(azuresim.KOpsOptions{Name: "gone-0000.k8s.local", ControlPlanes: 3}).Cluster
	})()
	s.unmoor(b, io.Discard, "delete", s.cluster.Name, "--yes")
	store, err := record.DefaultStore()
	if err != nil {
		b.Fatal(err)
	}
	run, err := store.Run(record.Last)
	if err != nil {
		b.Fatal(err)
	}
	dir := filepath.Join(store.Dir, "runs")
	content, err := os.ReadFile(filepath.Join(dir, run.ID+".jsonl"))
	for i := 1; i < records && err == nil; i++ {
		id := run.Started.Add(-time.Duration(i)*time.Minute).Format("20060102-150405") + "-copy"
		copied := bytes.ReplaceAll(bytes.Replace(content, []byte(run.ID), []byte(id), 1), []byte("gone-0000"), fmt.Appendf(nil, "gone-%04d", i))
		err = os.WriteFile(filepath.Join(dir, id+".jsonl"), copied, 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkRecords5000 allocates no less than it holds at any one time, so B/op bounds its memory.
func BenchmarkRecords5000(b *testing.B) {
	freshHome(b)
	fillStore(b, 5000)
	for _, name := range []string{"runs", "clusters"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				kopsClusters(0)().unmoor(b, io.Discard, name)
			}
		})
	}
}

func BenchmarkRefusingAPlanOfEmptySteps(b *testing.B) {
	freshHome(b)
	path := filepath.Join(b.TempDir(), "plan.json")
	if err := os.WriteFile(path, fmt.Appendf(nil, `{"format":1,"steps":[%s{}]}`, bytes.Repeat([]byte("{},"), 10_000_000)), 0o600); err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		kopsClusters(0)().unmoorExiting(b, 2, io.Discard, "delete", "--plan", path, "--yes")
	}
}
