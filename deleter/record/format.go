// Package record keeps run records and saved plans on disk. Its types are the file
// formats: any change but a new optional field needs a new Format and a migration.
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"unmoor/inventory"
)

// Format is the version that this build writes, and the newest that it reads.
const Format = 1

// Cluster identifies a cluster.
type Cluster struct {
	Provider    inventory.Provider `json:"provider"`
	Account     string             `json:"account"`
	AccountName string             `json:"accountName,omitempty"`
	Installer   string             `json:"installer"`
	Name        string             `json:"name"`
	Namespace   string             `json:"namespace,omitempty"`
	Group       string             `json:"group,omitempty"`
}

// NewCluster returns the stored form of c.
func NewCluster(c inventory.Cluster) Cluster {
	return Cluster{c.Account.Provider, c.Account.ID, c.Account.Name, c.Installer.Name, c.Name, c.Namespace, c.Group}
}

// Cluster reverses NewCluster. The installer gets only its name.
func (c Cluster) Cluster() inventory.Cluster {
	return inventory.Cluster{
		Account:   inventory.Account{Provider: c.Provider, ID: c.Account, Name: c.AccountName},
		Installer: inventory.Installer{Name: c.Installer, Label: c.Installer}, Name: c.Name, Namespace: c.Namespace, Group: c.Group,
	}
}

// Plan is what was confirmed, with everything that was attributed to the cluster at the time.
type Plan struct {
	Steps     []Step     `json:"steps,omitzero"`
	Held      []Held     `json:"held,omitempty"`
	Resources []Resource `json:"resources,omitzero"`
	// Incomplete says that the scan had gaps, so its verdicts may be weaker than the truth.
	Incomplete bool `json:"incomplete,omitempty"`
	// Backups is set if volumes go only after a snapshot.
	Backups *Backups `json:"snapshots,omitempty"`
	// Lapsed is set in the record of a run that took the cluster for its date. The run may delete the tag before it is done.
	Lapsed *Expiry `json:"lapsed,omitempty"`
}

// Expiry is an inventory.Expiry that has a time.
type Expiry struct {
	At     time.Time    `json:"at"`
	Born   time.Time    `json:"born,omitzero"`
	Tag    [2]string    `json:"tag"`
	Bearer inventory.ID `json:"bearer"`
	On     string       `json:"on"`
}

// NewExpiry returns the stored form of e, or nil if that has no time.
func NewExpiry(e inventory.Expiry) *Expiry {
	if e.Status != inventory.Dated {
		return nil
	}
	return &Expiry{e.At, e.Born.UTC(), [2]string{e.Tag.Key, e.Tag.Value}, e.Bearer, e.On}
}

func (e *Expiry) expiry() *inventory.Expiry {
	return &inventory.Expiry{Status: inventory.Dated, At: e.At, Born: e.Born, Tag: inventory.Tag{Key: e.Tag[0], Value: e.Tag[1]}, Bearer: e.Bearer, On: e.On}
}

// Backups is an inventory.BackupPolicy.
type Backups struct {
	Group   string `json:"group"`
	Seconds int64  `json:"keptForSeconds"`
}

// NewBackups returns the stored form of a policy, or nil for none.
func NewBackups(policy *inventory.BackupPolicy) *Backups {
	if policy == nil {
		return nil
	}
	full := policy.WithDefaults()
	return &Backups{full.Group, int64(full.Lifetime / time.Second)}
}

// Policy reverses NewBackups.
func (b *Backups) Policy() *inventory.BackupPolicy {
	if b == nil {
		return nil
	}
	return &inventory.BackupPolicy{Group: b.Group, Lifetime: time.Duration(b.Seconds) * time.Second}
}

// Step is one request.
type Step struct {
	Action       inventory.Action  `json:"action"`
	ID           inventory.ID      `json:"id"`
	Along        []inventory.ID    `json:"along,omitempty"`
	Associations []Association     `json:"associations,omitempty"`
	Tag          inventory.TagEdit `json:"tag,omitzero"`
}

// Members returns the step's resource and what goes along with it.
func (s Step) Members() []inventory.ID { return append([]inventory.ID{s.ID}, s.Along...) }

// Association is a reference that a step removes or puts back.
type Association struct {
	Slot   string       `json:"slot"`
	Target inventory.ID `json:"target"`
}

// Held is a resource that was asked for and stays.
type Held struct {
	ID     inventory.ID  `json:"id"`
	Reason string        `json:"reason"`
	Tip    inventory.Tip `json:"tip,omitzero"`
}

// Entry is a line appended to a run record: a step's new state or, with no ID, the run's outcome.
type Entry struct {
	At time.Time    `json:"at"`
	ID inventory.ID `json:"id,omitempty"`
	// Action tells a resource's steps apart. Without it, the entry is about the last of them.
	Action inventory.Action `json:"action,omitempty"`
	State  string           `json:"state"`
	// Result counts for the step until a later entry has another.
	Result inventory.Result `json:"result,omitzero"`
	Reason string           `json:"reason,omitempty"`
	// Detached is set for StateLeft alone, and Tally for the outcome alone.
	Detached time.Time `json:"detached,omitzero"`
	Tally    *Tally    `json:"tally,omitempty"`
}

// The states of an Entry that later runs act on.
const (
	StateDone    = "done"
	StateHeld    = "held"
	StateFailed  = "failed"
	StateSkipped = "skipped"
	// StateLeft is no step's. It notes when a volume that the run left behind came off its machine.
	StateLeft = "left"
)

// decodeDocument reads a file that is one JSON value with a format version.
func decodeDocument(document []byte, into any) error {
	err := checkFormat(document)
	if err == nil {
		err = json.Unmarshal(document, into)
	}
	return locate(err, document)
}

// checkFormat reads only the version, since a newer format may have changed everything else.
func checkFormat(document []byte) error {
	var version struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(document, &version); err != nil {
		return err
	}
	switch {
	case version.Format > Format:
		return fmt.Errorf("it has format %d, and this unmoor reads up to format %d; upgrade unmoor", version.Format, Format)
	case version.Format < 1:
		return errors.New("it has no format version, so unmoor did not write it")
	}
	return nil
}

// Declared returns what a manifest declared shared. Nothing in the cloud shows that,
// so a later command without the manifest would take these for the cluster's.
func (p Plan) Declared() inventory.Declared {
	var declared inventory.Declared
	for _, r := range p.Resources {
		if !r.Declared {
			continue
		}
		declaration := inventory.Declaration{Name: string(r.ID)}
		if !p.Incomplete { // otherwise the resource may not have been read in full
			declaration.Incarnation = r.Incarnation
		}
		declared = append(declared, declaration)
	}
	return declared
}
