// Package inventory describes what a cluster owns: resources, their verdicts and
// what blocks what. The provider packages below it map each cloud onto these types.
package inventory

import "strings"

// Provider names a cloud.
type Provider string

// The clouds.
const (
	Azure    Provider = "azure"
	Scaleway Provider = "scaleway"
)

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
	return strings.Join([]string{c.Account.Key(), c.Installer.Name, c.Namespace, c.Name}, "\x00")
}
