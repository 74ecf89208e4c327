package acceptance

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"unmoor/inventory"
	"unmoor/inventory/transport"
	"unmoor/ui/cli"
)

const (
	cleanUpTime = 15 * time.Minute
	listingLag  = 5 * time.Minute
	// newTag is what the checks of updates add.
	newTag = "unmoor-test"
)

// account is a cloud account as its SDK sees it. Labels such as "etcd disk" stand for the
// trial's resources, so that a result holds no ID.
type account interface {
	// create makes the cluster, a lookalike and a stranger.
	create(ctx context.Context) error
	// existing returns the IDs of the trial's resources that exist now, by label.
	existing(ctx context.Context) (map[string]string, error)
	// cleanUp deletes whatever is left of them, however far create got.
	cleanUp(ctx context.Context) error
	script() script
}

// script is what a trial does in one cloud.
type script struct {
	// owned labels the cluster's resources.
	owned []string
	steps []step
	// assumptions come last, since they try to damage the lookalike.
	assumptions []check
}

// step is one command, and how it should change the account. All else must stay as it was.
type step struct {
	name    string
	prepare func(context.Context) error
	args    string
	exit    int
	// mayReturn is what the command is free to create again or not.
	deletes, restores, mayReturn []string
}

type check struct {
	name string
	run  func(context.Context) error
}

// trial is one run of an acceptance test.
type trial struct {
	cluster string
	account account
	// flags confine unmoor to the account.
	flags   []string
	sources func(transport.Options) []inventory.Source
	result
}

// randomName is that of a kOps cluster that needs no DNS zone.
func randomName() string {
	return "unmoor-test-" + strings.ToLower(rand.Text()[:10]) + ".k8s.local"
}

func lookalikeOf(cluster string) string { return cluster + "-2" }

// run stops at the first step that fails, and cleans up even if ctx has ended or a step panics.
func (t *trial) run(ctx context.Context) {
	if !t.check(ctx, check{"sign in", t.checkNameIsFree}) {
		return
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
		defer cancel()
		t.check(ctx, check{"clean up", t.cleanUp})
	}()
	script := t.account.script()
	checks := []check{
		{"create", t.account.create},
		{"list", func(ctx context.Context) error {
			return eventually(ctx, listingLag, func() error { return t.list(ctx, script.owned) })
		}},
	}
	for _, s := range script.steps {
		checks = append(checks, check{s.name, func(ctx context.Context) error { return t.take(ctx, s) }})
	}
	for _, c := range checks {
		if !t.check(ctx, c) {
			return
		}
	}
	for _, c := range script.assumptions {
		t.check(ctx, check{"assumed: " + c.name, c.run})
	}
}

// checkNameIsFree makes sure that cleaning up can only reach what the trial made.
func (t *trial) checkNameIsFree(ctx context.Context) error {
	existing, err := t.account.existing(ctx)
	if err == nil && len(existing) > 0 {
		return finding("the random name is taken")
	}
	return err
}

func (t *trial) cleanUp(ctx context.Context) error {
	return eventually(ctx, cleanUpTime, func() error {
		if err := t.account.cleanUp(ctx); err != nil {
			return fmt.Errorf("%w: %w", findingf("delete what is named or tagged %s by hand", t.cluster), err)
		}
		return nil
	})
}

// unmoor runs a command in this process, and returns its stdout.
func (t *trial) unmoor(ctx context.Context, args string, wantExit int) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	env := cli.Env{Version: "acceptance", In: strings.NewReader(""), Out: &stdout, Err: &stderr, Sources: t.sources}
	exit := cli.Main(ctx, env, append(strings.Fields(args), t.flags...))
	fmt.Fprintf(&t.details, "$ unmoor %s\n%s%s\n", args, &stdout, &stderr)
	if exit != wantExit {
		return nil, findingf("exit code %d, want %d", exit, wantExit)
	}
	return stdout.Bytes(), nil
}

// list passes only if unmoor calls exactly the cluster's resources owned. Nothing is deleted before it does.
func (t *trial) list(ctx context.Context, want []string) error {
	existing, err := t.account.existing(ctx)
	if err != nil {
		return err
	}
	output, err := t.unmoor(ctx, "list "+t.cluster+" -o json", 0)
	if err != nil {
		return err
	}
	var snapshot struct {
		Resources []struct{ ID, Kind, Verdict string }
	}
	if err := json.Unmarshal(output, &snapshot); err != nil {
		return err
	}
	var owned []string
	for _, r := range snapshot.Resources {
		label := "a " + r.Kind + " that the test did not make"
		for known, id := range existing {
			if strings.HasSuffix(strings.ToLower(r.ID), strings.ToLower(id)) {
				label = known
			}
		}
		if r.Verdict == "owned" {
			owned = append(owned, label)
		}
	}
	return compare(owned, want, "wrongly owned", "not found")
}

func (t *trial) take(ctx context.Context, s step) error {
	if s.prepare != nil {
		if err := s.prepare(ctx); err != nil {
			return err
		}
	}
	before, err := t.account.existing(ctx)
	if err != nil {
		return err
	}
	_, failed := t.unmoor(ctx, s.args, s.exit)
	after, err := t.account.existing(ctx)
	if err != nil {
		return err
	}
	want := append(without(slices.Collect(maps.Keys(before)), s.deletes), s.restores...)
	if err := compare(without(slices.Collect(maps.Keys(after)), s.mayReturn), want, "left behind", "missing"); err != nil {
		return err
	}
	return failed
}

// eventually retries until try succeeds or the time is up, and returns its last error.
func eventually(ctx context.Context, limit time.Duration, try func() error) error {
	var last error
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		last = try()
		return struct{}{}, last
	}, backoff.WithBackOff(backoff.NewConstantBackOff(10*time.Second)), backoff.WithMaxElapsedTime(limit))
	return last
}
