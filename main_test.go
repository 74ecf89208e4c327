package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

func TestTheBinaryDeletesAClusterOnEachCloud(t *testing.T) {
	m := newMachine(t)
	azure, scaleway := m.signIn()
	onAzure := azure.AddKOps(azuresim.KOpsOptions{Name: "dev.example.com"})
	azure.AddKOps(azuresim.KOpsOptions{Name: "my-dev.example.com"})
	onScaleway := scaleway.AddKOps(scwsim.KOpsOptions{Name: "lab.example.com", DNSZone: "example.com"})
	scaleway.AddKOps(scwsim.KOpsOptions{Name: "my-lab.example.com", DNSZone: "example.com"})
	defer m.expectGone(azure, onAzure.Made)()
	defer m.expectGone(scaleway, onScaleway.Made)()

	m.run(0, "delete dev.example.com --yes")
	if tokens := azure.Counters().Tokens; tokens != 1 {
		t.Errorf("it signed in %d times", tokens)
	}
	m.run(0, "delete lab.example.com --yes")
}

func TestASecondRunFinishesAfterKill(t *testing.T) {
	m := newMachine(t)
	azure, scaleway := m.signIn()
	// Once their machines are gone, only the record ties these clusters' disks to them.
	onAzure := azure.AddCAPZ(azuresim.CAPZOptions{Name: "shop", Group: "platform", UsersGroup: true, HubGroup: "hub", SystemIdentities: true})
	onScaleway := scaleway.AddKOps(scwsim.KOpsOptions{Name: "lab"})
	defer m.expectGone(azure, onAzure.Made)()
	defer m.expectGone(scaleway, onScaleway.Made)()

	// The disks' deletes fail until the process is dead, so that it always dies between machine and disk.
	azure.Inject(sim.Fault{Method: http.MethodDelete, Path: "/disks/", Status: http.StatusServiceUnavailable})
	scaleway.Inject(sim.Fault{Method: http.MethodDelete, Path: "/volumes/", Status: http.StatusServiceUnavailable})
	m.signalAt("gone        VM", os.Kill, "delete --yes shop")
	m.signalAt("gone        server", os.Kill, "delete --yes lab")
	if runs := m.run(0, "runs"); strings.Count(runs, "unfinished") != 2 {
		t.Errorf("the runs were not cut short:\n%s", runs)
	}

	azure.Heal()
	scaleway.Heal()
	m.run(0, "delete --yes shop")
	m.run(0, "delete --yes lab")
}

func TestASignalStopsTheRunAndExits130(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			m := newMachine(t)
			azure, _ := m.signIn()
			k := azure.AddKOps(azuresim.KOpsOptions{Name: "dev"})
			azure.EndNextDelete(k.ScaleSets["nodes"], azuresim.Never)
			code, output := m.signalAt("deleting    scale set nodes", signal, "delete dev --yes")
			if code != 130 || !strings.Contains(output, "nodes.dev (with 2 more): the cloud is still working on it") || !azure.Has(k.Vnet) {
				t.Errorf("exit %d:\n%s", code, output)
			}
		})
	}
}

func TestBothCloudsGoThroughTheProxy(t *testing.T) {
	m := newMachine(t)
	azure, scaleway := m.signIn()
	azure.AddKOps(azuresim.KOpsOptions{Name: "on-azure"})
	scaleway.AddKOps(scwsim.KOpsOptions{Name: "on-scaleway"})
	// Go never proxies a loopback address, so this needs a name. The test certificate covers this one, which has no address.
	const host = "https://cloud.example.com"
	m.env = append(m.env, "AZURE_AUTHORITY_HOST="+host, "AZURE_RESOURCE_MANAGER_URL="+host, "SCW_API_URL="+host)
	for provider, url := range map[string]string{"azure": m.serve(azure), "scaleway": m.serve(scaleway)} {
		m.env = append(m.env, "HTTPS_PROXY="+m.proxy(url))
		if output := m.run(0, "clusters --provider "+provider); !strings.Contains(output, "on-"+provider) {
			t.Errorf("%s:\n%s", provider, output)
		}
	}
}

func TestCredentialTroubleGetsAShortMessage(t *testing.T) {
	m := newMachine(t)
	expect := func(line string, wanted ...string) {
		t.Helper()
		output := m.run(1, line)
		for _, want := range wanted {
			if !strings.Contains(output, want) || len(output) > 500 || strings.Contains(output, "wrong-secret") {
				t.Errorf("%s: want a short message with %q:\n%s", line, want, output)
			}
		}
	}
	expect("clusters", "az login", "scw init")
	expect("delete dev --yes --provider scaleway", "SCW_ACCESS_KEY")

	_, scaleway := m.signIn()
	scaleway.ExpireKey()
	m.env = append(m.env, "AZURE_CLIENT_SECRET=wrong-secret")
	expect("delete dev --yes", "AADSTS", "expired")
	m.env = append(m.env, "SSL_CERT_FILE="+os.DevNull)
	expect("clusters --provider scaleway", "is not trusted", "SSL_CERT_FILE")
}

func TestOneCloudsCredentialsAreEnough(t *testing.T) {
	m := newMachine(t)
	azure, scaleway := m.signIn()
	azure.AddKOps(azuresim.KOpsOptions{Name: "on-azure"})
	scaleway.AddKOps(scwsim.KOpsOptions{Name: "on-scaleway"})
	all := m.env
	for without, want := range map[string]string{"AZURE_CLIENT": "on-scaleway", "SCW_": "on-azure"} {
		m.env = nil
		for _, variable := range all {
			if !strings.HasPrefix(variable, without) {
				m.env = append(m.env, variable)
			}
		}
		if output := m.run(0, "clusters"); !strings.Contains(output, want) || strings.Contains(output, "credentials") {
			t.Errorf("without %s:\n%s", without, output)
		}
	}
}

func TestTheDemoLeavesTheUsersStateAlone(t *testing.T) {
	m := newMachine(t)
	output := m.run(0, "--demo delete dev.example.com --include data --yes")
	for _, want := range []string{"this is a demo", "retrying", "Done: "} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is missing:\n%s", want, output)
		}
	}
	if files, err := os.ReadDir(m.home); err != nil || len(files) > 0 {
		t.Errorf("the home folder has %v, %v", files, err)
	}
}

func BenchmarkHelp(b *testing.B) {
	for b.Loop() {
		if err := exec.Command(binary, "--help").Run(); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAClosedPipeDoesNotKillARun(t *testing.T) {
	m := newMachine(t)
	azure, _ := m.signIn()
	azure.AddKOps(azuresim.KOpsOptions{Name: "dev"})
	command := m.command("delete", "dev", "--yes")
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	m.must(err)
	m.must(command.Start())
	for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.Contains(lines.Text(), "deleting"); {
		continue
	}
	m.must(stdout.Close())
	_ = command.Wait() // the exit code says it
	if code := command.ProcessState.ExitCode(); code != 130 || !strings.Contains(stderr.String(), "Interrupted: ") {
		t.Errorf("exit %d:\n%s", code, &stderr)
	}
}

func TestASavedPlanIsShownWithoutCredentials(t *testing.T) {
	m := newMachine(t)
	m.run(0, "--demo delete e2e-4821 --out plan.json")
	if output := m.run(0, "show plan.json"); !strings.Contains(output, "Delete e2e-4821 (Cluster API)") {
		t.Error(output)
	}
}
