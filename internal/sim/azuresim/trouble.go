package azuresim

import (
	"net/http"
	"strings"
	"time"
)

// Conflict is a refusal that clears by waiting.
type Conflict int

// The conflicts that RefuseDeletes takes.
const (
	// AnotherOperationInProgress is a 409 without Retry-After.
	AnotherOperationInProgress Conflict = iota
	// RetryableError is a 429 with Retry-After that is not throttling.
	RetryableError
	// EtagMismatch is AKS's 409 for a concurrent operation, although the request set no condition.
	EtagMismatch
	// LingeringAssociations is Monitor's 400 for a collection rule whose associations have just gone.
	LingeringAssociations
)

// trouble is what tests have asked to go wrong. Its maps are by key, or by type in lower case.
type trouble struct {
	outcomes       map[string]Outcome
	reservedUntil  map[string]time.Time
	conflicts      map[string][]Conflict
	hiddenHolders  map[string]string
	denied         map[string]bool // by action
	unregistered   map[string]bool
	outdated       map[string]bool
	throttledUntil time.Time
	throttledWait  time.Duration
	bare           bool
	strippedFields []string

	roleGroups       []*resource // where the caller has a role; nil is everywhere
	closed           []string    // the subscriptions in which the caller has none
	mfa              MFARefusal
	policies         []denyPolicy
	recordedVersions bool
	nicLinger        time.Duration
	lingeringNICs    map[string]lingeringNIC // by the subnet's key

	garbled        map[string]string
	endless        map[string]int
	shiftingPages  bool
	rawNextLinks   bool
	pageHost       string
	operationHost  string
	redirectHost   string
	noCostData     bool
	bareExtensions bool

	costClientsThrottled bool
}

func newTrouble() trouble {
	return trouble{
		outcomes:      map[string]Outcome{},
		reservedUntil: map[string]time.Time{},
		conflicts:     map[string][]Conflict{},
		hiddenHolders: map[string]string{},
		denied:        map[string]bool{},
		unregistered:  map[string]bool{},
		outdated:      map[string]bool{},
		lingeringNICs: map[string]lingeringNIC{},
		garbled:       map[string]string{},
		endless:       map[string]int{},
	}
}

func (c *Cloud) arrange(change func(t *trouble)) {
	c.lock()
	defer c.mu.Unlock()
	change(&c.trouble)
}

// Heal ends the injected faults and all other trouble. An operation that was never to end is
// canceled. Locks, deny assignments, ghosts and zones stay as they are.
func (c *Cloud) Heal() {
	c.Front.Heal()
	c.lock()
	defer c.mu.Unlock()
	c.trouble = newTrouble()
	for _, op := range c.operations {
		if op.outcome == Never {
			op.outcome, op.due = Canceled, c.now
			c.finish(op)
		}
	}
}

// EndNextDelete makes the next accepted delete of a resource end badly, and the resource stay.
// A synchronous kind has no operation, so it answers 500 instead.
func (c *Cloud) EndNextDelete(id string, outcome Outcome) {
	c.arrange(func(t *trouble) { t.outcomes[strings.ToLower(id)] = outcome })
}

// ReserveNIC refuses deletes of a NIC with NicReservedForAnotherVm, from now until the duration has passed.
func (c *Cloud) ReserveNIC(id string, duration time.Duration) {
	c.arrange(func(t *trouble) { t.reservedUntil[strings.ToLower(id)] = c.now.Add(duration) })
}

// RefuseDeletes refuses the next deletes of a resource with a conflict.
func (c *Cloud) RefuseDeletes(id string, times int, conflict Conflict) {
	key := strings.ToLower(id)
	c.arrange(func(t *trouble) {
		for range times {
			t.conflicts[key] = append(t.conflicts[key], conflict)
		}
	})
}

// HideHolder refuses deletes of a resource as in use by holderID, which no listing or back-reference shows.
func (c *Cloud) HideHolder(id, holderID string) {
	c.arrange(func(t *trouble) { t.hiddenHolders[strings.ToLower(id)] = holderID })
}

// lingeringNIC is the NIC of a deleted instance that Network has not yet let go of.
type lingeringNIC struct {
	id    string
	until time.Time
}

// LingerInstanceNICs makes a subnet refuse its delete for this long after an instance in it has gone.
func (c *Cloud) LingerInstanceNICs(duration time.Duration) {
	c.arrange(func(t *trouble) { t.nicLinger = duration })
}

// LinkOperationsTo makes the URLs of operations name another host.
func (c *Cloud) LinkOperationsTo(host string) {
	c.arrange(func(t *trouble) { t.operationHost = host })
}

// RedirectTo answers every ARM request with a 307 to the same URL on another host.
func (c *Cloud) RedirectTo(host string) {
	c.arrange(func(t *trouble) { t.redirectHost = host })
}

// Unregister answers every request to a provider, such as "Microsoft.Storage", with
// 409 MissingSubscriptionRegistration until a client registers it.
func (c *Cloud) Unregister(namespace string) {
	c.arrange(func(t *trouble) { t.unregistered[strings.ToLower(namespace)] = true })
}

// Throttle answers every ARM request with 429 for a duration. A zero retryAfter sends no header.
func (c *Cloud) Throttle(duration, retryAfter time.Duration) {
	c.arrange(func(t *trouble) { t.throttledUntil, t.throttledWait = c.now.Add(duration), retryAfter })
}

// StripOptionalFields leaves only the ID, name, type and tags in what reads return.
func (c *Cloud) StripOptionalFields() {
	c.arrange(func(t *trouble) { t.bare = true })
}

// StripFields removes the named fields, at any depth, from what reads return.
func (c *Cloud) StripFields(fields ...string) {
	c.arrange(func(t *trouble) { t.strippedFields = append(t.strippedFields, fields...) })
}

func (t *trouble) strip(body object) object {
	if t.bare {
		for field := range body {
			if field != "id" && field != "name" && field != "type" && field != "tags" {
				delete(body, field)
			}
		}
	}
	if t.strippedFields == nil {
		return body
	}
	return rewritten(body, func(o object) bool {
		for _, field := range t.strippedFields {
			delete(o, field)
		}
		return true
	})
}

// troubleFor returns the refusal that a test has arranged for this delete.
func (c *Cloud) troubleFor(req *request, r *resource) *reply {
	if c.now.Before(c.trouble.reservedUntil[r.key]) {
		return failure(http.StatusBadRequest, "NicReservedForAnotherVm",
			"Nic(s) in request is reserved for another Virtual Machine for 180 seconds. Please provide another nic(s) or retry after 180 seconds. Reserved VM: %s/providers/%s/%s",
			r.container.id, TypeVM, strings.TrimSuffix(r.name, "-nic"))
	}
	queued := c.trouble.conflicts[r.key]
	if len(queued) == 0 {
		return nil
	}
	c.trouble.conflicts[r.key] = queued[1:]
	other := &operation{id: c.guid(), target: r}
	switch queued[0] {
	case RetryableError:
		return c.retryableError(other)
	case EtagMismatch:
		return failure(http.StatusConflict, "EtagMismatch", "Operation is not allowed: Another operation is in progress.")
	case LingeringAssociations:
		return failure(http.StatusBadRequest, "ExistingAssociationsPreventDelete", "Existing associations with Azure Monitor Data Collection Rule prevent its deletion.")
	default:
		return anotherOperation(req, other)
	}
}

func (c *Cloud) lingerNIC(r *resource) {
	if c.trouble.nicLinger == 0 || !r.is(TypeInstance) {
		return
	}
	for _, ref := range r.references {
		if subnet := c.resources[ref.target]; subnet != nil && subnet.is(TypeSubnet) {
			c.trouble.lingeringNICs[subnet.key] = lingeringNIC{ref.spelledForRefusal(subnet), c.now.Add(c.trouble.nicLinger)}
		}
	}
}
