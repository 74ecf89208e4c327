package inventory

// Installer describes a tool that makes clusters. One that comes from a file has only its Name, so compare those.
type Installer struct {
	Name  string // as --installer takes it, and as files store it
	Label string // as its makers write it
	// OptIn keeps a command that asks no one from deleting such a cluster, unless --installer names the installer.
	OptIn bool
}

func (i Installer) String() string { return i.Name }

// Orphans stands in for an installer, for what Kubernetes or an installer made and no cluster claims.
var Orphans = Installer{Name: "orphans", Label: "orphans"}

// OrphansOf returns the stand-in for a cluster under which an account's orphans are scanned, planned and recorded.
func OrphansOf(account Account) Cluster {
	return Cluster{Account: account, Installer: Orphans, Name: Orphans.Name}
}

// IsOrphans reports whether c is an account's orphans rather than a cluster.
func (c Cluster) IsOrphans() bool { return c.Installer.Name == Orphans.Name }

// Advice is what an installer has to tell the user about a teardown.
type Advice struct {
	When    AdviceTime
	Text    string
	Command string // to paste; may be empty
}

// AdviceTime says when advice is of use.
type AdviceTime uint8

// The times for advice.
const (
	BeforeDeleting AdviceTime = iota // with any plan that has steps
	WhenHeld                         // with a plan that holds the managed cluster itself
	AfterTeardown                    // once the whole cluster has no machine left
)

func (a Advice) String() string {
	if a.Command == "" {
		return a.Text
	}
	return a.Text + ": " + a.Command
}
