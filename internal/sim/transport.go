// Package sim holds what the simulated clouds share: an in-memory transport,
// fault injection, a request log and the ground truth that tests check against.
// The clouds themselves are in azuresim and scwsim. None of it knows the product's types.
package sim

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"time"
)

// errConnectionLost is what a client sees when the handler drops the connection.
var errConnectionLost = errors.New("connection reset by peer")

// Transport serves requests from a handler without a socket, so it runs under testing/synctest.
type Transport struct {
	Handler http.Handler
	// Latency is the round trip: half passes before the handler runs and half after.
	Latency time.Duration
}

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		defer func() { _ = req.Body.Close() }()
	}
	if err := t.travel(req); err != nil {
		return nil, err
	}
	reply, delivered := t.serve(req)
	if err := t.travel(req); err != nil {
		return nil, err
	}
	if !delivered {
		return nil, errConnectionLost
	}
	resp := reply.Result()
	resp.Request = req
	if reply.stream != nil {
		resp.Body = io.NopCloser(reply.stream)
	}
	return resp, nil
}

// recorder keeps a body that is copied to it unread.
type recorder struct {
	*httptest.ResponseRecorder
	stream io.Reader
}

func (r *recorder) ReadFrom(stream io.Reader) (int64, error) {
	r.stream = stream
	return 0, nil
}

func (t Transport) serve(req *http.Request) (reply *recorder, delivered bool) {
	defer func() {
		// net/http's own convention for dropping a connection.
		if p := recover(); p != nil && p != any(http.ErrAbortHandler) {
			panic(p)
		}
	}()
	received := req.Clone(req.Context())
	received.Host = req.URL.Host
	if received.Body == nil {
		received.Body = http.NoBody
	}
	reply = &recorder{ResponseRecorder: httptest.NewRecorder()}
	t.Handler.ServeHTTP(reply, received)
	return reply, true
}

func (t Transport) travel(req *http.Request) error {
	select {
	case <-req.Context().Done():
		return req.Context().Err()
	case <-time.After(t.Latency / 2):
		return req.Context().Err()
	}
}
