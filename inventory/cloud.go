package inventory

import (
	"context"
	"slices"
	"time"
)

// Scope narrows which accounts are opened. Empty fields mean the defaults.
type Scope struct {
	Provider     Provider
	Subscription string // name or ID
	Project      string // name or ID
	Profile      string
}

// Choice is a scope that the user can switch to.
type Choice struct {
	Label string
	Scope Scope
}

// Source signs in to one provider.
type Source interface {
	Provider() Provider
	Kinds() []*Kind
	// Open returns the accounts in scope. An account keeps its Cloud, and so its
	// rate budget, from call to call. Without credentials the error is ErrNoCredentials.
	Open(ctx context.Context, scope Scope) ([]Cloud, error)
	// Choices lists the accounts and profiles that could be opened.
	Choices(ctx context.Context, scope Scope) ([]Choice, error)
}

// Cloud is one account. It is safe for concurrent use, returns *Error, and retries reads but never writes.
type Cloud interface {
	Account() Account

	// Clusters finds the clusters that carry an installer's marks. It may hand early rows to
	// early. Rows and an error together mean that a part of the account could not be read.
	Clusters(ctx context.Context, skip Skipped, early func([]Summary)) ([]Summary, error)

	// Scan loads every cluster that the query could mean, each with at least one deletable
	// resource. Failed listings become gaps; if they may hide the whole cluster, an error.
	Scan(ctx context.Context, query Query) ([]*Snapshot, error)

	// Look reads resources again for their guards, with requests sent after since.
	Look(ctx context.Context, resources []*Resource, since time.Time) (Sightings, error)

	// Probe says whether a Create or Attach of one resource still has to be made.
	Probe(ctx context.Context, change Change) (Finding, error)

	// Start sends one change. The Operation is nil if the change is already complete.
	Start(ctx context.Context, change Change) (Operation, error)
}

// Skipped holds the names of the kinds that must not be read.
type Skipped []string

// Has reports whether kind is skipped.
func (s Skipped) Has(kind *Kind) bool { return slices.Contains(s, kind.Name) }

// Query asks for the clusters of one name.
type Query struct {
	Name      string
	Installer Installer // empty for any
	Namespace string    // empty for any
	Group     string
	Declared  Declared
	Skip      Skipped
	// Memory is what earlier runs recorded for clusters of this name in this account.
	Memory []Remembered
	// Progress, if set, is called from one goroutine while the scan runs.
	Progress func(Progress)
}

// Sightings is a fresh view of some resources.
type Sightings struct {
	// At is when the oldest of the requests behind it was sent.
	At time.Time
	// Found lacks the resources that are confirmed gone. Each has today's Incarnation, Seal,
	// Takes, Associations, Busy and Raw. Its Protection includes what it inherits, and its
	// UsedBy names everything that exists and is known to use it or to lie in it.
	Found map[ID]*Resource
}

// Action is a kind of change.
type Action string

// The actions.
const (
	Delete Action = "delete"
	Detach Action = "detach" // remove associations from a resource that stays
	Create Action = "create"
	Attach Action = "attach" // put associations back
)

// Change is one write request.
type Change struct {
	Action Action
	// Resources has several entries only if they share a Batch. For Delete and
	// Detach they come from Look; for Create and Attach, from a run record.
	Resources    []*Resource
	Associations []Association
}

// Finding is the answer of Probe. The zero value means that the change is needed.
type Finding struct {
	// InPlace says that the cloud already matches.
	InPlace bool
	// Conflict says why the change must not be made.
	Conflict string
}

// Operation is a change that the cloud is working on.
type Operation interface {
	// Poll looks once and does not sleep. An error is the operation's own failure:
	// trouble with looking is reported in Status, since the work goes on regardless.
	Poll(ctx context.Context) (Status, error)
}

// Status is the progress of an Operation.
type Status struct {
	Done    bool
	Trouble string
}

// WatchInterval is how long to wait before looking again at something awaited for elapsed.
// It grows so that the wait adds a few percent to any duration.
func WatchInterval(elapsed time.Duration) time.Duration {
	return min(max(elapsed/30, 250*time.Millisecond), 10*time.Second)
}
