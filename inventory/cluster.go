// Package inventory describes what a cluster owns: resources, their verdicts and
// what blocks what. The provider packages below it map each cloud onto these types.
package inventory

import (
	"strings"
	"time"
)

// Provider names a cloud.
type Provider string

// The clouds.
const (
	Azure    Provider = "azure"
	Scaleway Provider = "scaleway"
)

// Installer names the tool that made a cluster.
type Installer string

// The installers.
const (
	KOps       Installer = "kops"
	ClusterAPI Installer = "cluster-api"
)

// Label is the installer's name as its makers write it.
func (i Installer) Label() string {
	switch i {
	case KOps:
		return "kOps"
	case ClusterAPI:
		return "Cluster API"
	}
	return string(i)
}

// Account is an Azure subscription or a Scaleway project.
type Account struct {
	Provider Provider
	ID       string
	Name     string // empty when the credentials may not read it
}

func (a Account) String() string {
	if a.Name == "" {
		return string(a.Provider) + " " + a.ID
	}
	return string(a.Provider) + " " + a.Name + " (" + a.ID + ")"
}

// Key is equal for equal accounts, however their IDs are spelled and whether or not their names are known.
func (a Account) Key() string { return string(a.Provider) + "\x00" + strings.ToLower(a.ID) }

// Cluster identifies a cluster.
type Cluster struct {
	Account   Account
	Installer Installer
	Name      string
	Namespace string // Cluster API on Scaleway only
	// Group picks one of several clusters that carry the same marks in one subscription.
	Group string
}

// FullName is the name as the command line takes it.
func (c Cluster) FullName() string {
	if c.Namespace == "" {
		return c.Name
	}
	return c.Namespace + "/" + c.Name
}

// Key is equal for clusters that carry the same marks in the same account, whatever their Group.
func (c Cluster) Key() string {
	return strings.Join([]string{c.Account.Key(), string(c.Installer), c.Namespace, c.Name}, "\x00")
}

// Summary is one row of the list of clusters.
type Summary struct {
	Cluster   Cluster
	Location  string
	Created   time.Time // of the oldest resource; zero when unknown
	Machines  int
	Resources int
	// Counted is false for an early row, whose numbers are not known yet.
	Counted bool
}

// OnlyLeftovers reports whether the cluster has no machine left.
func (s Summary) OnlyLeftovers() bool { return s.Counted && s.Machines == 0 }
