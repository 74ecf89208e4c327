package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unmoor/internal/recorded"
	"unmoor/internal/sim/azuresim"
)

func TestEveryManagedLayoutIsShownAndEndsAsLabelled(t *testing.T) {
	t.Parallel()
	for _, file := range recorded.Files(t, "managed-layouts") {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			inShell(t, func(s *shell) {
				layout, err := azuresim.ReadLayout(file)
				s.must(err)
				fates := s.azure.AddLayout(layout)
				s.checkOverview(layout)
				s.azure.AddLayout(layout.Lookalike("my-" + layout.Cluster))
				s.checkListing(layout, fates)

				flags := layout.Flags
				if len(fates.Data) > 0 {
					flags = append(flags, "--include", "data")
				}
				defer s.expectGone(fates.Go)()
				s.run(0, "delete --yes --installer "+layout.Installer+" "+layout.Cluster, flags...)
				if violations := s.azure.Violations(); len(violations) > 0 {
					t.Errorf("requests reached past the service: %v", violations)
				}
			})
		})
	}
}

// checkOverview wants the layout's cluster once and active, and no orphans.
func (s *shell) checkOverview(layout azuresim.Layout) {
	s.Helper()
	var rows []struct {
		Name, Installer, State string
		Machines               int
	}
	s.run(0, "clusters -o json")
	s.must(json.Unmarshal([]byte(s.out), &rows))
	if got, want := fmt.Sprint(rows), fmt.Sprintf("[{%s %s active %d}]", layout.Cluster, layout.Installer, layout.Machines); got != want {
		s.Errorf("the clusters are %s, want %s", got, want)
	}
	s.run(0, "orphans -o json")
	s.lacks(s.out, "/subscriptions/")
}

// checkListing wants the layout's machines, pools, sizes and data.
func (s *shell) checkListing(layout azuresim.Layout, fates azuresim.Fates) {
	s.Helper()
	var listed struct {
		Resources []struct {
			ID, Kind, Name, Verdict, Pool, Size string
			Data                                bool
		}
	}
	s.run(0, "list -o json --installer "+layout.Installer+" "+layout.Cluster)
	s.must(json.Unmarshal([]byte(s.out), &listed))
	machines, pools := 0, map[string]bool{}
	for _, r := range listed.Resources {
		if r.Kind == "vm" || r.Kind == "instance" {
			machines++
		}
		if r.Pool != "" {
			pools[r.Pool] = true
		}
		if size := layout.Sizes[r.Name]; r.Kind == "agent-pool" && size != "" && r.Size != size {
			s.Errorf("pool %s has the size %q, want %q", r.Name, r.Size, size)
		}
		if r.Verdict == "owned" && r.Data != slices.Contains(fates.Data, r.ID) {
			s.Errorf("%s %s: data is %t", r.Kind, r.Name, r.Data)
		}
	}
	if got := slices.Sorted(maps.Keys(pools)); machines != layout.Machines || !slices.Equal(got, slices.Sorted(slices.Values(layout.Pools))) {
		s.Errorf("%d machines in the pools %v, want %d in %v", machines, got, layout.Machines, layout.Pools)
	}
}

func TestMonitoringThatClustersShareGoesWhenAllOfThemDo(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		a, b := s.azure.AddAKS("", "a"), s.azure.AddAKS("", "b")
		shared := []string{s.azure.AddAlert("alerts", "both", a.ID, b.ID), s.azure.Associate(b.ID, a.AddMonitoring(azuresim.MonitoringOptions{}).PrometheusRule)}
		s.run(0, "delete a --dry-run")
		s.lacks(s.out, "Held")
		defer s.expectGone(a.Made, b.Made, shared)()
		s.run(0, "delete b a --yes --installer aks")
	})
}

func TestAROsLinkToMicrosoftsGatewayIsNoLeftover(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddARO(azuresim.AROOptions{})
		s.run(0, "delete aro --include data --dry-run")
		s.contains(s.out, "Delete all of aro")
		s.lacks(s.out+s.err, "is tied to")
	})
}
