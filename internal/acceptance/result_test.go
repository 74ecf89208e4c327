package acceptance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/internal/sim"
)

// result is what a trial found.
type result struct {
	// summary is fit to publish. Details are not: they hold IDs and the clouds' own messages.
	summary, details strings.Builder
	failed           bool
}

// finding is an error whose words are the test's own, and so hold no ID.
type finding string

func (f finding) Error() string { return string(f) }

func findingf(format string, args ...any) error { return finding(fmt.Sprintf(format, args...)) }

func (r *result) check(ctx context.Context, c check) (passed bool) {
	start := time.Now()
	err := c.run(ctx)
	took := time.Since(start).Round(time.Second)
	if err == nil {
		fmt.Fprintf(&r.summary, "ok      %6s  %s\n", took, c.name)
		return true
	}
	r.failed = true
	fmt.Fprintf(&r.summary, "FAILED  %6s  %s: %s\n", took, c.name, publishable(err))
	fmt.Fprintf(&r.details, "%s: %v\n", c.name, err)
	return false
}

// publishable describes an error without its message, unless the test wrote that.
func publishable(err error) string {
	if f, ok := errors.AsType[finding](err); ok {
		return string(f)
	}
	if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return fmt.Sprintf("%d %s", refusal.StatusCode, refusal.ErrorCode)
	}
	if refusal, ok := errors.AsType[*scw.ResponseError](err); ok {
		return fmt.Sprintf("%d %s", refusal.StatusCode, refusal.Type)
	}
	if refusal, ok := errors.AsType[scw.SdkError](err); ok {
		err = refusal
	}
	return fmt.Sprintf("%T", err)
}

// compare names the labels that are only in got, and those only in want.
func compare(got, want []string, ifExtra, ifMissing string) error {
	if extra, missing := without(got, want), without(want, got); len(extra)+len(missing) > 0 {
		return findingf("%s %q, %s %q", ifExtra, extra, ifMissing, missing)
	}
	return nil
}

var without = sim.Without
