// Package azuresim simulates Azure Resource Manager and its sign-in endpoints at the HTTP level.
//
// Make a [Cloud] with [New], fill it with [Cloud.AddKOps], [Cloud.AddCAPZ], [Cloud.AddAKS],
// [Cloud.AddARO], [Cloud.AddOpenShift] and strangers such as [Cloud.Add], and serve it through
// sim.Transport or any TLS server. It starts no goroutine and no timer, so it runs under testing/synctest.
//
// Methods take IDs in any case and return them in lower case. Builders panic when a scenario
// cannot exist, such as two resources with one ID.
package azuresim

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"unmoor/internal/sim"
)

// Cloud is one simulated tenant. It is safe for concurrent use.
type Cloud struct {
	sim.Front
	options Options

	// mu guards everything below. Take it with lock.
	mu  sync.Mutex
	now time.Time
	store
	trouble    trouble
	counters   Counters
	violations []string
	serial     uint64
	serving    bool // an ARM request has arrived, so new resources lag in /resources
	operations map[string]*operation
	pending    []*operation // by due time
	buckets    map[bucket]*rate.Limiter
	tokens     map[string]time.Time
	zones      map[string][]string // by location, where not the default
}

var _ sim.Cloud = (*Cloud)(nil)

// Counters says how well a client has behaved.
type Counters struct {
	// Throttled counts the requests refused by a rate limit or by Throttle.
	Throttled int
	// EarlyPolls counts the polls of an operation made before its Retry-After had passed.
	EarlyPolls int
	// Conflicts counts the writes refused because their network or scale set was busy.
	Conflicts int
	// Refusals counts the deletes refused because the resource was in use or locked.
	Refusals int
	// Tokens counts the tokens issued.
	Tokens int
}

// New returns a tenant that holds only the role assignments which every subscription
// inherits from the root and from a management group.
func New(options Options) *Cloud {
	options = options.withDefaults()
	c := &Cloud{
		options:    options,
		now:        time.Now(),
		store:      newStore(),
		trouble:    newTrouble(),
		operations: map[string]*operation{},
		buckets:    map[bucket]*rate.Limiter{},
		tokens:     map[string]time.Time{},
		zones:      map[string][]string{},
	}
	c.assignRole("", c.guid(), roleOwner, c.now)
	c.assignRole(managementGroup, c.guid(), roleContributor, c.now)
	return c
}

// lock takes mu and finishes the operations that have fallen due.
func (c *Cloud) lock() {
	c.mu.Lock()
	now := time.Now()
	for len(c.pending) > 0 && !c.pending[0].due.After(now) {
		op := c.pending[0]
		c.pending, c.now = c.pending[1:], op.due
		c.finish(op)
	}
	c.now = now
}

// IDs lists everything that exists now, in lower case and sorted. That includes subnets,
// scale set instances, record sets, locks and role assignments, the inherited ones too.
func (c *Cloud) IDs() []string {
	c.lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.resources))
}

// Has reports whether the resource exists now. One that is being deleted still does.
func (c *Cloud) Has(id string) bool {
	c.lock()
	defer c.mu.Unlock()
	return c.find(id) != nil
}

// Remove makes a resource vanish at once with all that its delete would take along, whatever holds it.
func (c *Cloud) Remove(id string) {
	c.lock()
	defer c.mu.Unlock()
	if r := c.find(id); r != nil {
		c.remove(r)
	}
}

// Counters returns the counts so far.
func (c *Cloud) Counters() Counters {
	c.lock()
	defer c.mu.Unlock()
	return c.counters
}

func (c *Cloud) next() uint64 {
	c.serial++
	return c.serial
}

func (c *Cloud) guid() string {
	return guidOf(c.next())
}

// hex returns up to 32 random digits.
func (c *Cloud) hex(digits int) string {
	return strings.ReplaceAll(c.guid(), "-", "")[:digits]
}

func guidOf(serial uint64) string {
	return uuid.NewSHA1(uuid.Nil, binary.BigEndian.AppendUint64(nil, serial)).String()
}

// randomSuffix returns five characters of the alphabet that Kubernetes uses for generated names.
func (c *Cloud) randomSuffix() string {
	const alphabet = "bcdfghjklmnpqrstvwxz2456789"
	suffix := []byte(c.hex(10))
	for i := range 5 {
		suffix[i] = alphabet[(int(suffix[i])*16+int(suffix[i+5]))%len(alphabet)]
	}
	return string(suffix[:5])
}
