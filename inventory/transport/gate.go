// Package transport is the HTTP layer under both clouds' SDKs. It enforces read-only mode,
// keeps requests inside the rate limits, backs off for everyone at once, and retries reads.
package transport

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"

	"unmoor/inventory"
)

const (
	callTimeout  = time.Minute
	readAttempts = 8
	// throttlePatience bounds how long one read sits out throttling.
	throttlePatience = 15 * time.Minute
)

// Options is what the user chooses about the transport.
type Options struct {
	// Base sends the requests.
	Base     http.RoundTripper
	ReadOnly bool
	// Log gets a line per request, without headers, queries or bodies. It may be nil.
	Log *slog.Logger
}

// Policy is what a provider knows about its API's limits.
type Policy struct {
	// Limits returns the budgets that a request draws on.
	Limits func(*http.Request) []*rate.Limiter
	// Throttled reports whether a 429 with this body is throttling. If nil, every 429 is.
	Throttled func(body []byte) bool
	// Queries says that every request is a read, although it is a POST.
	Queries bool
}

// Gate is an http.RoundTripper for one rate budget. Its own errors are *inventory.Error.
type Gate struct {
	options  Options
	policy   Policy
	throttle throttle

	largeReplies chan struct{}
}

// New returns a Gate.
func New(options Options, policy Policy) *Gate {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Gate{options: options, policy: policy, largeReplies: make(chan struct{}, 2)}
}

// RoundTrip implements http.RoundTripper. A write is sent at most once.
func (g *Gate) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method == http.MethodGet || req.Method == http.MethodHead || g.policy.Queries {
		return g.read(req)
	}
	if g.options.ReadOnly {
		return nil, &inventory.Error{Message: inventory.ErrReadOnly.Error(), Cause: inventory.ErrReadOnly}
	}
	admission := inventory.Admission(req.Context())
	if err := g.admit(admission, req); err != nil {
		return nil, err
	}
	// Timers stand still while a computer sleeps. Round(0) compares by the wall clock, which does not.
	if deadline, ok := admission.Deadline(); ok && time.Now().Round(0).After(deadline) {
		return nil, notSent(context.DeadlineExceeded)
	}
	resp, _, err := g.send(req)
	return resp, err
}

func (g *Gate) read(req *http.Request) (*http.Response, error) {
	ctx, began := req.Context(), time.Now()
	pauses := backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.3, MaxInterval: 2 * time.Second}
	for failures := 0; ; {
		if err := g.admit(ctx, req); err != nil {
			return nil, err
		}
		resp, throttled, err := g.send(req)
		if throttled && time.Since(began) < throttlePatience {
			continue
		}
		again := err == nil && TransientStatus(resp.StatusCode) || err != nil && inventory.AsError(err).Class == inventory.Transient
		if failures++; !again || failures == readAttempts {
			return resp, err
		}
		pause := pauses.NextBackOff()
		if resp != nil {
			pause = max(pause, RetryAfter(resp.Header))
		}
		if tooLong(ctx, time.Now().Add(pause)) {
			return resp, err
		}
		if err := sleep(ctx, pause); err != nil {
			return nil, notSent(err)
		}
	}
}

// admit waits until the request may be sent.
func (g *Gate) admit(ctx context.Context, req *http.Request) error {
	if err := g.throttle.wait(ctx, req); err != nil {
		return err
	}
	for _, limit := range g.policy.Limits(req) {
		if err := takeToken(ctx, limit, req); err != nil {
			return notSent(err)
		}
	}
	// The cloud may have begun to throttle while this request was queueing.
	return g.throttle.wait(ctx, req)
}

func takeToken(ctx context.Context, limit *rate.Limiter, req *http.Request) error {
	if limit.Tokens() < 1 {
		defer inventory.Waiting(ctx, "the rate limit of "+req.URL.Host)()
	}
	if req.Method == http.MethodGet || limit.Tokens() > -float64(limit.Limit()) {
		return limit.Wait(ctx)
	}
	// Behind more than a second of writes, several leave together. Leaving late never overdraws the budget.
	turn := limit.Reserve()
	due, err := inventory.NextTick(time.Now().Add(turn.Delay())), context.DeadlineExceeded
	if !tooLong(ctx, due) {
		err = sleep(ctx, time.Until(due))
	}
	if err != nil {
		turn.Cancel()
	}
	return err
}

// send makes one exchange. It reads the whole body, so that a reply cut short is a failed exchange.
func (g *Gate) send(req *http.Request) (resp *http.Response, throttled bool, err error) {
	ctx, cancel := context.WithTimeout(req.Context(), callTimeout)
	defer cancel()
	sent := time.Now()
	if noted, ok := ctx.Value(sentAtKey{}).(*time.Time); ok {
		*noted = sent
	}
	log := g.options.Log.With("method", req.Method, "host", req.URL.Host, "path", req.URL.Path)

	var body []byte
	attempt := req.WithContext(ctx)
	if req.GetBody != nil {
		attempt.Body, _ = req.GetBody() // a query may be sent again, and its body is in memory
	}
	resp, err = g.options.Base.RoundTrip(attempt)
	if err == nil {
		body, err = g.readBody(resp)
	}
	if err != nil {
		log.Warn("request failed", "error", err.Error())
		return nil, false, unreachable(req, err)
	}
	log.Info("request", "status", resp.StatusCode, "took", time.Since(sent))
	if to, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		// An SDK's client would follow it, and take the credentials along.
		return nil, false, &inventory.Error{Message: req.URL.Host + " redirects to " + cmp.Or(to.Host, "another path") + ", which unmoor does not follow", Advice: "check the endpoint and HTTPS_PROXY"}
	}
	resp.Body, resp.Request = io.NopCloser(bytes.NewReader(body)), req

	throttled = resp.StatusCode == http.StatusTooManyRequests && (g.policy.Throttled == nil || g.policy.Throttled(body))
	if throttled {
		g.throttle.strike(sent, RetryAfter(resp.Header))
	}
	return resp, throttled, nil
}

type sentAtKey struct{}

// WithSentAt has a request under ctx note when it left, which is how old its answer is.
func WithSentAt(ctx context.Context, sent *time.Time) context.Context {
	return context.WithValue(ctx, sentAtKey{}, sent)
}

// TransientStatus reports whether an HTTP status is worth another try, whatever its body says.
func TransientStatus(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented
}

func unreachable(req *http.Request, err error) error {
	if known, ok := errors.AsType[*inventory.Error](err); ok {
		return known
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return &inventory.Error{
			Message: "the certificate of " + req.URL.Host + " is not trusted",
			Advice:  "behind a proxy, point SSL_CERT_FILE at its certificate authority",
			Cause:   err,
		}
	}
	return &inventory.Error{Class: inventory.Transient, Message: "no answer from " + req.URL.Host + ": " + err.Error(), Cause: err}
}

func notSent(cause error) error {
	return &inventory.Error{Class: inventory.Transient, Message: "the request was held back", Cause: errors.Join(inventory.ErrNotSent, cause)}
}
