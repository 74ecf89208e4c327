package inventory

import (
	"context"
	"slices"
	"time"
)

// Scope narrows which accounts are opened. Empty fields mean the defaults.
type Scope struct {
	Provider Provider
	// Subscriptions and Projects are names or IDs.
	Subscriptions, Projects []string
	Profile                 string
	// Account is the name or ID of an account of Provider, which counts where the fields above name none.
	Account string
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
	Installers() []Installer
	// Named reports whether the scope names an account or a profile of this provider.
	Named(scope Scope) bool
	// Open returns the accounts in scope. An account keeps its Cloud, and so its
	// rate budget, from call to call. Without credentials the error is ErrNoCredentials.
	Open(ctx context.Context, scope Scope) ([]Cloud, error)
	// Choices lists the accounts and profiles that could be opened.
	Choices(ctx context.Context, scope Scope) ([]Choice, error)
}

// Cloud is one account. It is safe for concurrent use, returns *Error, and retries reads but never writes.
type Cloud interface {
	Account() Account

	// Names finds the clusters that carry an installer's marks, in as few requests as it can. It may
	// name one that has just gone, and it does not tell same-named clusters apart.
	Names(ctx context.Context, skip Skipped) ([]Cluster, error)
	// Clusters counts those clusters, and the account's orphans if it has any. It may hand early rows
	// to early. Rows and an error together mean that a part of the account could not be read.
	Clusters(ctx context.Context, skip Skipped, early func([]Summary)) ([]Summary, error)
	// Scan answers each query of the search, and shares its reads between them.
	Scan(ctx context.Context, search Search) []Scanned
	// Costs reads the account's rates. It never delays another request, and works in read-only mode.
	Costs(ctx context.Context) (*Costs, error)
	// Refresh reads resources again for their guards, with requests sent after since.
	Refresh(ctx context.Context, resources []*Resource, since time.Time) (Refreshed, error)
	// Reread returns one resource's tags, Incarnation and Fingerprint as they are now, or nil if it is gone.
	// It reads nothing around the resource, so it is no basis for a delete.
	Reread(ctx context.Context, r *Resource) (*Resource, error)

	// Probe says whether a Create or Attach of one resource still has to be made.
	Probe(ctx context.Context, change Change) (Comparison, error)

	BackupFinder
	// Start sends one change. The Operation is nil if the change is already complete, and has no Result.
	Start(ctx context.Context, change Change) (Operation, error)
}

// Skipped holds the names of the kinds that must not be read.
type Skipped []string

// Has reports whether kind is skipped.
func (s Skipped) Has(kind *Kind) bool { return slices.Contains(s, kind.Name) }

// Search asks for clusters by name.
type Search struct {
	Queries []Query
	Skip    Skipped
	// Since is when the command began, or zero. A slow search that has been made since is not made again.
	Since time.Time
	// Progress, if set, is called from one goroutine while the scan runs.
	Progress func(Progress)
}

// Query asks for the clusters of one name or, with the name and installer of Orphans, for the orphans.
type Query struct {
	Name      string
	Installer string // empty for any
	Namespace string // empty for any
	Group     string
	Declared  Declared
	// Memory is what earlier runs recorded for clusters of this name in this account.
	// For the orphans it is what they recorded for any cluster there, since that is claimed.
	Memory []Remembered
	// Made is set for the orphans. It has the backups and volumes that runs made so lately that a listing may miss them.
	Made    []ID
	Purpose Purpose
}

// Purpose says what a scan is for, and so which slow reads it can do without.
type Purpose uint8

// The purposes.
const (
	ToPlan   Purpose = iota // leaves out nothing
	ToShow                  // may leave a kind Unsearched
	ToVerify                // as ToShow, and after a run: it may rely on earlier reads of what that had no dealings with
)

// Scanned is every cluster that a query could mean, each with at least one deletable resource.
// Failed listings become gaps; if they may hide the whole cluster, an error.
type Scanned struct {
	Snapshots []*Snapshot
	Err       error
	// Meant names the clusters that people call by the query's name, though unmoor does not.
	Meant []string
}

// Refreshed is a fresh view of some resources.
type Refreshed struct {
	// At is when the oldest of the requests behind it was sent.
	At time.Time
	// Found lacks the resources that are confirmed gone. Each has today's Incarnation, Fingerprint,
	// Cascades, Associations, Busy and Raw. Its Protection includes what it inherits, and its
	// UsedBy names everything that exists and is known to use it or to lie in it.
	Found map[ID]*Resource
	// Nodes nominates what may have a NodeOf among the resources, asked for or not. Each can be passed to Refresh.
	Nodes []*Resource
}

// Change is one write request.
type Change struct {
	Action Action
	// Resources has several entries only if they share a BatchKey. For Delete and
	// Detach they come from Refresh; for Create and Attach, from a run record.
	Resources    []*Resource
	Associations []Association
	Tag          TagEdit // of a Retag
	// Backup is set for TakeBackup, whose one resource comes from Refresh.
	Backup BackupOrder
}

// Operation is a change that the cloud is working on.
type Operation interface {
	// Poll looks once and does not sleep. An error is the operation's own failure:
	// trouble with looking is reported in Status, since the work goes on regardless.
	Poll(ctx context.Context) (OperationStatus, error)
}

// OperationStatus is the progress of an Operation.
type OperationStatus struct {
	Done    bool
	Trouble string
	// Progress says how far a long operation is, if the cloud does.
	Progress string
	// Result is set as soon as it is known, which may be before the operation is done.
	Result Result
	// IdleUntil, if set, is the time before which another Poll would do nothing.
	IdleUntil time.Time
}
