package inventory

// Installer describes a tool that makes clusters. One that comes from a file has only its Name, so compare those.
type Installer struct {
	Name  string // as --installer takes it, and as files store it
	Label string // as its makers write it
	// OptIn keeps a command that asks no one from deleting such a cluster, unless --installer names the installer.
	OptIn bool
}

func (i Installer) String() string { return i.Name }

// Advice is what an installer has to tell the user about a teardown.
type Advice struct {
	When    AdviceTime
	Text    string
	Command string // to paste; may be empty
	// BacksUpByHand marks advice that a plan with backups of its own does not need.
	BacksUpByHand bool
	// NamesLeftover marks advice about something of the cluster's that is not among its resources, and so stays.
	NamesLeftover bool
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
