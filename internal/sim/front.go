package sim

import (
	"bytes"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Fault makes matching requests fail.
type Fault struct {
	Method string                   // empty matches every method
	Path   string                   // a substring of the path, in any case; empty matches every path
	Match  func(*http.Request) bool // narrows further, unless nil
	Times  int                      // how often it strikes; zero is without end
	Rate   float64                  // the share of matching requests that it strikes; zero is all

	// Status, Header and Body are the reply. A zero Status drops the connection.
	Status int
	Header http.Header
	Body   string
	// AfterWork lets the cloud act on the request before its reply is replaced.
	AfterWork bool
	// Padding is how many spaces precede Body. They are made as the client reads, so a gigabyte costs no memory.
	Padding int64
	// Hang sends no reply until the client gives up.
	Hang bool
}

// Request is one entry of the request log.
type Request struct {
	At     time.Time
	Method string
	Host   string
	Path   string
	Query  string
	Status int // zero for a dropped connection
	// Signed says that it carried a token or a secret key.
	Signed bool
}

// Front stands before a simulated cloud: it injects faults and logs requests.
// The zero value is ready, and draws the same random numbers every time.
type Front struct {
	mu     sync.Mutex
	random rand.PCG
	faults []*Fault
	hooks  []func(*http.Request)
	log    []Request
}

// Seed picks which requests a Fault with a Rate strikes.
func (f *Front) Seed(seed uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.random.Seed(seed, seed)
}

// Inject adds a fault. The first one that matches a request strikes it.
func (f *Front) Inject(fault Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults = append(f.faults, &fault)
}

// Heal removes every injected fault.
func (f *Front) Heal() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults = nil
}

// Before calls hook ahead of every request. No lock is held, so hook may change the cloud.
func (f *Front) Before(hook func(*http.Request)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hooks = append(f.hooks, hook)
}

// Requests returns the log, oldest first.
func (f *Front) Requests() []Request {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.log)
}

// Writes returns the logged requests that ask for a change.
func (f *Front) Writes() []Request {
	return slices.DeleteFunc(f.Requests(), func(r Request) bool { return !IsWrite(r.Method, r.Path) })
}

// IsWrite reports whether a request asks for a change. A query is a read, although it is a POST.
func IsWrite(method, path string) bool {
	if method == http.MethodPost {
		return !strings.HasSuffix(path, "/query") && !strings.HasSuffix(path, "/Microsoft.ResourceGraph/resources")
	}
	return method != http.MethodGet && method != http.MethodHead
}

// Serve answers req from cloud, unless a fault strikes.
func (f *Front) Serve(w http.ResponseWriter, req *http.Request, cloud http.HandlerFunc) {
	f.mu.Lock()
	hooks := f.hooks
	f.mu.Unlock()
	for _, hook := range hooks {
		hook(req)
	}

	fault := f.strike(req)
	reply := httptest.NewRecorder()
	if fault == nil || fault.AfterWork {
		cloud(reply, req)
	}
	status, header, body := reply.Code, reply.Header(), reply.Body.Bytes()
	if fault != nil {
		status, header, body = fault.Status, fault.Header, []byte(fault.Body)
	}

	signed := req.Header.Get("Authorization") != "" || req.Header.Get("X-Auth-Token") != ""
	f.mu.Lock()
	f.log = append(f.log, Request{time.Now(), req.Method, req.Host, req.URL.Path, req.URL.RawQuery, status, signed})
	f.mu.Unlock()
	if fault != nil && fault.Hang {
		<-req.Context().Done()
	}
	if status == 0 {
		panic(http.ErrAbortHandler)
	}
	if len(body) > 0 {
		w.Header().Set("Content-Type", "application/json")
	}
	maps.Copy(w.Header(), header)
	w.WriteHeader(status)
	if fault != nil && fault.Padding > 0 {
		// The wrapper hides WriteTo, so that a Transport is handed the reader unread.
		_, _ = io.Copy(w, struct{ io.Reader }{io.MultiReader(io.LimitReader(spaces{}, fault.Padding), bytes.NewReader(body))})
		return
	}
	_, _ = w.Write(body)
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func (f *Front) strike(req *http.Request) *Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	path := strings.ToLower(req.URL.Path)
	for i, fault := range f.faults {
		matches := (fault.Method == "" || fault.Method == req.Method) && strings.Contains(path, strings.ToLower(fault.Path))
		if !matches || fault.Match != nil && !fault.Match(req) || fault.Rate > 0 && rand.New(&f.random).Float64() >= fault.Rate {
			continue
		}
		if fault.Times--; fault.Times == 0 {
			f.faults = slices.Delete(f.faults, i, i+1)
		}
		return fault
	}
	return nil
}
