// Package scwsim simulates Scaleway's HTTP APIs for one organisation.
//
// Make a [Cloud] with [New], fill it with [Cloud.AddKOps], [Cloud.AddCAPS] and the other Add methods,
// and point an SDK client with [AccessKey] and [SecretKey] at it, through [sim.Transport] or a socket.
// It starts no goroutine or timer, so it runs under testing/synctest.
//
// The Add methods panic on an ID that does not exist. The methods that make trouble report false
// instead, since they are called while a teardown is under way.
package scwsim

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"unmoor/internal/sim"
)

// The credentials that every Cloud accepts, and the account that they open.
const (
	AccessKey      = "SCWSIMULATED00000000"
	SecretKey      = "5ec2e700-0000-4000-8000-000000000000"
	OrganizationID = "0a9a0123-7c1e-4b52-9d36-5f8e2c41a7b0"
	// ProjectID is the key's default project, named "default".
	ProjectID = "d3fa0170-52b8-4e6d-a1c9-83f07b6e94d2"
	// DefaultZone is where a resource goes when its Place names no zone.
	DefaultZone = "fr-par-1"
)

// Options tunes a Cloud. The zero value behaves like the real service.
type Options struct {
	// TimeScale multiplies the default delays: 0.1 is ten times faster. Zero means 1.
	TimeScale float64
	// NetworkRelease is how long a private network stays in use after its last occupant left. Zero means 3 s.
	NetworkRelease time.Duration
	// MaxPageSize silently shortens every page to this many rows.
	MaxPageSize int
}

// durations are the cloud's own delays.
type durations struct {
	terminate, powerOff, powerOn          time.Duration
	volumeRelease, networkRelease         time.Duration
	loadBalancer, gatewayNetwork, gateway time.Duration
	kapsule, kapsulePool                  time.Duration
	blockSnapshot, instanceSnapshot       time.Duration
}

func (o Options) durations() durations {
	second := time.Duration(float64(time.Second) * cmp.Or(o.TimeScale, 1))
	return durations{
		terminate:        5 * second,
		powerOff:         36 * second,
		powerOn:          10 * second,
		volumeRelease:    3 * second, // a Block volume stays in use after its server is gone
		networkRelease:   cmp.Or(o.NetworkRelease, 3*second),
		loadBalancer:     2 * second,
		gatewayNetwork:   3 * second,
		gateway:          1 * second, // once its networks are detached
		kapsule:          15 * second,
		kapsulePool:      76 * second,
		blockSnapshot:    5 * second, // and as long for a volume from one
		instanceSnapshot: 46 * second,
	}
}

// Cloud is a simulated Scaleway organisation. It is safe for concurrent use.
type Cloud struct {
	sim.Front

	takes       durations
	maxPageSize int

	// mu guards everything below, and every resource.
	mu      sync.Mutex
	now     time.Time
	pending []event // soonest first
	serial  uint32  // the source of IDs and addresses
	ranges  byte    // counts the networks that share a VPC with an older one
	byID    map[string]resource
	shelves map[shelf][]resource // what exists, oldest first
	trouble trouble

	blockLimit *rate.Limiter
	throttled  int
	violations []string
}

var _ sim.Cloud = (*Cloud)(nil)

// New returns an organisation that holds one empty project, [ProjectID].
func New(opts Options) *Cloud {
	c := &Cloud{
		takes:       opts.durations(),
		maxPageSize: opts.MaxPageSize,
		now:         time.Now(),
		byID:        map[string]resource{},
		shelves:     map[shelf][]resource{},
		blockLimit:  rate.NewLimiter(blockRate, blockRate),
	}
	c.addProject(ProjectID, "default")
	return c
}

type event struct {
	at time.Time
	do func()
}

// lock takes mu and does the work that fell due, each piece at its own time.
func (c *Cloud) lock() {
	c.mu.Lock()
	now := time.Now()
	for len(c.pending) > 0 && !c.pending[0].at.After(now) {
		due := c.pending[0]
		c.pending, c.now = c.pending[1:], due.at
		due.do()
	}
	c.now = now
}

func (c *Cloud) after(delay time.Duration, do func()) {
	at := c.now.Add(delay)
	c.pending = insertByTime(c.pending, event{at, do}, func(e event) time.Time { return e.at })
}

// insertByTime keeps items in time order, and those of equal time in order of arrival.
func insertByTime[T any](items []T, item T, timeOf func(T) time.Time) []T {
	i, _ := slices.BinarySearchFunc(items, timeOf(item), func(other T, at time.Time) int {
		return cmp.Or(timeOf(other).Compare(at), -1)
	})
	return slices.Insert(items, i, item)
}
