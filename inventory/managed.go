package inventory

// Managed is a cluster that the cloud itself runs. unmoor leaves it to the cloud's own command.
type Managed struct {
	Service string // "AKS" or "Kapsule"
	Name    string
	Delete  string // the command
}

// Protection is that of the cluster's resources.
func (m Managed) Protection() *Protection {
	return &Protection{Cause: ServiceRun, Name: m.Service, Command: m.Delete}
}

// Refusal is the answer to a user who names this cluster. It is ErrManaged.
func (m Managed) Refusal() error {
	return &Error{Message: m.Name + " is run by " + m.Service + ", so its resources are protected", Advice: "delete it with: " + m.Delete, Cause: ErrManaged}
}
