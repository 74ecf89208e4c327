package record

import (
	"errors"
	"slices"
	"time"

	"unmoor/inventory"
)

// Keep is something that the user said must stay.
type Keep struct {
	Of      KeepScope `json:"of"`
	Cluster Cluster   `json:"cluster"`
	// Resources are what stays. Those of a whole cluster also tell it from its namesakes and its successors.
	Resources []KeptResource `json:"resources,omitempty"`
	// Selectors are the user's own words, and Existed is a Unix time at which the cluster existed. Both are for OfUnread.
	Selectors []string `json:"selectors,omitempty"`
	Existed   int64    `json:"existed,omitempty"`
	// Revision is that of the account's keeps when this was last said.
	Revision int `json:"revision,omitempty"`
}

// KeepScope says what a Keep is about.
type KeepScope string

// The scopes.
const (
	OfResources KeepScope = "resources"
	OfCluster   KeepScope = "cluster"
	// OfBorrowed is a manifest's word that the cluster did not make the resources.
	OfBorrowed KeepScope = "borrowed"
	// OfUnread is for a cluster that could not be read in full: each later scan of it applies the selectors.
	// Without a cluster's name it is for all that the account had.
	OfUnread KeepScope = "unread"
)

// KeptResource is one incarnation of a resource or, if that was not known, any.
type KeptResource struct {
	ID          inventory.ID `json:"id"`
	Incarnation string       `json:"incarnation,omitempty"`
	Kind        string       `json:"kind,omitempty"`
	Name        string       `json:"name,omitempty"`
	// Account is the ID of the one that it lies in, if that is not the cluster's.
	Account string `json:"account,omitempty"`
}

// Resource returns what is known of the resource.
func (k KeptResource) Resource() *inventory.Resource {
	return Resource{ID: k.ID, Incarnation: k.Incarnation, Kind: k.Kind, Name: k.Name}.Resource(nil)
}

// NewKeep returns the keep of some of a snapshot's resources.
func NewKeep(of KeepScope, s *inventory.Snapshot, resources []*inventory.Resource) Keep {
	unread := map[string]bool{}
	for _, gap := range s.Gaps {
		unread[gap.Kind.Name] = true
	}
	keep := Keep{Of: of, Cluster: NewCluster(s.Cluster)}
	for _, r := range resources {
		kept := KeptResource{r.ID, r.Incarnation, r.Kind.Name, r.Name, r.Account.ID}
		if unread[r.Kind.Name] { // a full read may give it another incarnation
			kept.Incarnation = ""
		}
		keep.Resources = append(keep.Resources, kept)
	}
	return keep
}

// Elsewhere returns the keep's part in each account but its cluster's.
func (k *Keep) Elsewhere() map[inventory.Account]Keep {
	parts := map[inventory.Account]Keep{}
	for _, r := range k.Resources {
		if account := (inventory.Account{Provider: k.Cluster.Provider, ID: r.Account}); account.IsSet() {
			parts[account] = Keep{Of: k.Of, Cluster: k.Cluster, Resources: append(parts[account].Resources, r)}
		}
	}
	return parts
}

// NewUnreadKeep returns the keep of whatever the selectors would have matched, had the cluster been read.
func NewUnreadKeep(cluster inventory.Cluster, selectors []string) Keep {
	return Keep{Of: OfUnread, Cluster: NewCluster(cluster), Selectors: selectors, Existed: time.Now().Unix()}
}

func (k *Keep) check() error {
	if k == nil || k.Cluster.Provider == "" || k.Cluster.Account == "" || !slices.Contains([]KeepScope{OfResources, OfCluster, OfBorrowed, OfUnread}, k.Of) {
		return errors.New(`one of its keeps names no account, or is not "of" resources, cluster, borrowed or unread`)
	}
	return nil
}

// isFor reports whether the keep was said of a cluster that is called as c is.
func (k *Keep) isFor(c inventory.Cluster) bool { return k.Cluster.Cluster().NameKey() == c.NameKey() }

// mayHaveMeant reports whether s may be a cluster that could not be read: it has that one's name, and was not made later.
func (k *Keep) mayHaveMeant(s *inventory.Snapshot) bool {
	if k.Cluster.Name != "" && !k.isFor(s.Cluster) {
		return false
	}
	oldest, _ := s.Created()
	return oldest.Unix() <= k.Existed
}
