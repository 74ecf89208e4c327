package acceptance

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"unmoor/internal/sim"
)

// liveTime is the least that a live trial is given, apart from its cleaning up.
const liveTime = 30 * time.Minute

// simulated returns a trial on a new simulated cloud.
type simulated func(*testing.T) (*trial, sim.Cloud)

func TestAzure(t *testing.T) {
	accept(t, "UNMOOR_LIVE_AZURE_SUBSCRIPTION", liveAzure, simulatedAzure)
}

func TestScaleway(t *testing.T) {
	accept(t, "UNMOOR_LIVE_SCALEWAY_PROJECT", liveScaleway, simulatedScaleway)
}

func accept(t *testing.T, variable string, live func(*testing.T, string) *trial, simulate simulated) {
	keepRecordsApart(t)
	if id := os.Getenv(variable); id != "" {
		runLive(t, live(t, id))
		return
	}
	synctest.Test(t, func(t *testing.T) {
		trial, cloud := simulate(t)
		runSimulated(t.Context(), t, trial, cloud)
		t.Logf("simulated, since %s is not set\n%s", variable, &trial.summary)
		if trial.failed {
			t.Error(&trial.details)
		}
	})
}

// keepRecordsApart leaves the user's own runs alone, so that "restore last" can only mean the trial's.
func keepRecordsApart(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func runLive(t *testing.T, trial *trial) {
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// go test ends the process at its deadline, so the trial must leave time to clean up.
	if deadline, limited := t.Deadline(); limited {
		if time.Until(deadline) < liveTime+cleanUpTime {
			t.Fatal("a live run needs -timeout 1h")
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-cleanUpTime-time.Minute))
		defer cancel()
	}
	t.Logf("creating resources named after %s", trial.cluster)
	trial.run(ctx)
	fmt.Printf("\nTo paste into a bug report:\n\n%s, live, %s %s/%s\n%s\n", t.Name(), runtime.Version(), runtime.GOOS, runtime.GOARCH, &trial.summary)
	if !trial.failed {
		return
	}
	details, err := os.CreateTemp("", "unmoor-acceptance-*.log")
	must(t, err)
	_, err = details.WriteString(trial.details.String())
	must(t, err)
	must(t, details.Close())
	t.Errorf("%s has the details, with IDs: read it before you share it", details.Name())
}

var identifier = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-|/subscriptions/`)

// runSimulated also checks the trial itself: that it leaves the account as it was, and names no ID.
func runSimulated(ctx context.Context, t *testing.T, trial *trial, cloud sim.Cloud) {
	t.Helper()
	before := cloud.IDs()
	trial.run(ctx)
	if after := cloud.IDs(); !slices.Equal(after, before) {
		t.Errorf("left %q, lost %q", without(after, before), without(before, after))
	}
	if identifier.MatchString(trial.summary.String()) {
		t.Errorf("the summary holds an ID:\n%s", &trial.summary)
	}
}

func TestATrialCleansUpWhereverItStops(t *testing.T) {
	keepRecordsApart(t)
	for name, simulate := range map[string]simulated{"Azure": simulatedAzure, "Scaleway": simulatedScaleway} {
		for _, writes := range []int{1, 2, 4, 7, 11, 16} {
			t.Run(fmt.Sprintf("%s, interrupted at write %d", name, writes), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					trial, cloud := simulate(t)
					ctx, interrupt := context.WithCancel(t.Context())
					defer interrupt()
					// The cloud acts on this write, but its reply never arrives.
					cloud.Before(func(req *http.Request) {
						if sim.IsWrite(req.Method, req.URL.Path) && len(cloud.Writes())+1 >= writes {
							interrupt()
						}
					})
					runSimulated(ctx, t, trial, cloud)
					if summary := trial.summary.String(); !trial.failed || strings.Count(summary, "FAILED") != 1 {
						t.Errorf("want one failure in:\n%s", summary)
					}
				})
			})
		}
	}
}

func TestATrialNoticesAWrongDeletion(t *testing.T) {
	keepRecordsApart(t)
	synctest.Test(t, func(t *testing.T) {
		trial, cloud := simulatedAzure(t)
		stranger := trial.account.(*azureAccount).id("stranger")
		cloud.Before(func(req *http.Request) {
			if req.Method == http.MethodDelete {
				cloud.Remove(stranger)
			}
		})
		runSimulated(t.Context(), t, trial, cloud)
		if summary := trial.summary.String(); !strings.Contains(summary, `missing ["stranger"]`) {
			t.Errorf("got:\n%s", summary)
		}
	})
}

func TestATrialNoticesAWrongAssumption(t *testing.T) {
	keepRecordsApart(t)
	synctest.Test(t, func(t *testing.T) {
		trial, cloud := simulatedAzure(t)
		account := trial.account.(*azureAccount)
		// These stand for a list that keeps old tags, and for a Resource Graph without public records.
		cloud.Before(func(req *http.Request) {
			switch {
			case strings.HasSuffix(req.URL.Path, "/networkSecurityGroups"):
				cloud.Tag(account.id("lookalike's security group"), newTag, "")
			case req.Method == http.MethodPost && cloud.Has(account.id("DNS record")):
				cloud.Remove(account.id("DNS record"))
			}
		})
		runSimulated(t.Context(), t, trial, cloud)
		summary := trial.summary.String()
		if !strings.Contains(summary, "groups shows a new tag at once: it still shows the old tags") || !strings.Contains(summary, "by its value: it has no row") {
			t.Errorf("got:\n%s", summary)
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
