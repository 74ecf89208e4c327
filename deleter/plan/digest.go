package plan

import (
	"cmp"
	"slices"

	"unmoor/inventory"
)

// Digest sums up one or more plans for a confirmation.
type Digest struct {
	// Going, Held and Staying count resources. Going is what is deleted or, for a restore, created.
	Going, Held, Staying int
	Irreversible
	// BackedUp are the volumes that go only after their backup. They are not among Data.
	BackedUp []*inventory.Resource
	// Groups has every step once, those for machines first.
	Groups []Group
	// SideEffects are what the deletes change outside the clusters' resources.
	SideEffects []Note
}

// Irreversible is what no restore brings back.
type Irreversible struct {
	// ControlPlanes counts the clusters that lose their whole control plane.
	ControlPlanes   int
	RunningMachines int
	// Addresses come back with another value, if at all. Disks are those that are not Data, such as etcd's.
	Addresses, Disks, Data []*inventory.Resource
	DataBytes              int64
	// Attached are the volumes that stay, while a machine that they are attached to goes.
	Attached []Attachment
}

// Attachment is a volume on a machine, whose Pool names its instance group.
type Attachment struct{ Machine, Volume *inventory.Resource }

// Group is the steps with one action on one kind.
type Group struct {
	Action inventory.Action
	Kind   *inventory.Kind
	Steps  []*Step
	// Along counts what goes with those steps.
	Along []KindCount
	// Undoable says that a restore brings back all that mattered of each step's resource.
	Undoable bool
}

// KindCount is a number of resources of one kind.
type KindCount struct {
	Kind  *inventory.Kind
	Count int
}

// Digested sums up the plans.
func Digested(plans ...*Plan) Digest {
	var d Digest
	for _, p := range plans {
		targets := p.Targets()
		if len(plans) > 1 {
			targets = p.WithoutRepeats(targets)
		}
		d.Going, d.Held, d.Staying = d.Going+len(targets), d.Held+len(p.Held), d.Staying+len(p.Stays)+len(p.Replaced)
		for _, step := range p.Steps {
			d.group(step)
		}
		if p.Intent == ToDelete {
			d.addLosses(p, targets)
		}
	}
	slices.SortStableFunc(d.Groups, func(a, b Group) int { return cmp.Compare(a.rank(), b.rank()) })
	return d
}

// rank is least for the greatest loss.
func (g Group) rank() int {
	switch {
	case g.Kind.Service:
		return 0
	case g.Kind.Machine || g.Kind.Role == inventory.RoleNodes:
		return 1
	case !g.Undoable:
		return 2
	}
	return 3
}

func (d *Digest) group(step *Step) {
	i := slices.IndexFunc(d.Groups, func(g Group) bool { return g.Action == step.Action && g.Kind.Name == step.Resource.Kind.Name })
	if i < 0 {
		i, d.Groups = len(d.Groups), append(d.Groups, Group{Action: step.Action, Kind: step.Resource.Kind, Undoable: step.Action.Destroys()})
	}
	g := &d.Groups[i]
	g.Steps, g.Undoable = append(g.Steps, step), g.Undoable && step.Resource.Undoable()
	for _, r := range step.Along {
		j := slices.IndexFunc(g.Along, func(c KindCount) bool { return c.Kind.Name == r.Kind.Name })
		if j < 0 {
			j, g.Along = len(g.Along), append(g.Along, KindCount{Kind: r.Kind})
		}
		g.Along[j].Count++
	}
}

func (d *Digest) addLosses(p *Plan, targets []*inventory.Resource) {
	d.RunningMachines += runningMachines(targets)
	if p.endsControlPlane() {
		d.ControlPlanes++
	}
	for _, r := range targets {
		switch {
		case p.BacksUp(r):
			d.BackedUp = append(d.BackedUp, r)
		case r.Data:
			d.Data, d.DataBytes = append(d.Data, r), d.DataBytes+r.Bytes
		case r.Kind.Lossy:
			d.Addresses = append(d.Addresses, r)
		case r.Bytes > 0 && !r.Kind.Machine:
			d.Disks = append(d.Disks, r)
		}
		for _, effect := range r.SideEffects {
			d.SideEffects = append(d.SideEffects, Note{Resource: r, Reason: effect})
		}
		if !r.HasMachines() {
			continue
		}
		for _, used := range p.Snapshot.Blocks(r.ID) {
			if used.Data && used.Bytes > 0 && p.stepOf[used] == nil {
				d.Attached = append(d.Attached, Attachment{r, used})
			}
		}
	}
}

// endsControlPlane reports whether the plan deletes the managed cluster, or every machine of the control plane.
func (p *Plan) endsControlPlane() (ends bool) {
	for _, r := range p.Snapshot.Resources() {
		computes := r.Role == inventory.RoleControlPlane && r.HasMachines()
		if !r.Verdict.Deletable() || !computes && !r.Kind.Service {
			continue
		}
		if step := p.stepOf[r]; step == nil || !step.Action.Destroys() {
			return false
		}
		ends = true
	}
	return ends
}

func runningMachines(resources []*inventory.Resource) (running int) {
	for _, r := range resources {
		if r.Running {
			running += r.UnlistedMachines
		}
		if r.Running && r.Kind.Machine {
			running++
		}
	}
	return running
}

// Saving returns what the plan's deletes save in a month.
func (p *Plan) Saving(costs *inventory.Costs) inventory.Cost {
	if p.Intent != ToDelete {
		return inventory.Cost{}
	}
	return costs.Of(p.WithoutRepeats(p.Targets())...)
}

// CostOfStaying returns what is left of the cluster after the plan will cost in a month.
func (p *Plan) CostOfStaying(costs *inventory.Costs) inventory.Cost {
	return costs.Of(slices.DeleteFunc(p.Snapshot.Deletable(), func(r *inventory.Resource) bool { return p.stepOf[r] != nil && p.Intent != ToExpire })...)
}
