package plan

import (
	"slices"
	"time"

	"unmoor/inventory"
)

// NewExpiry plans giving a cluster a date or, for the zero time, taking its date away. The latest tag
// wins, so it edits each that counts. Its error is inventory.ErrUsage.
func NewExpiry(s *inventory.Snapshot, at time.Time) (*Plan, error) {
	p, edit := empty(ToExpire, s), inventory.TagEdit{Key: inventory.ExpiryTag}
	if !at.IsZero() {
		edit.Value = at.UTC().Format(time.RFC3339)
	}
	p.Asked = at.UTC().Truncate(time.Second)
	own, _ := s.DateBearers()
	own = slices.DeleteFunc(own, func(r *inventory.Resource) bool { return !takesTags(s, r) || !s.InReach(r) })
	for _, r := range own {
		if slices.ContainsFunc(r.Tags, edit.Covers) {
			p.retag(r, edit)
		}
	}
	switch {
	case at.IsZero() && p.Expiry().Status != inventory.Dated && len(s.Gaps) == 0:
		return p, nil
	case at.IsZero(): // a tag that is not unmoor's to remove still dates it, and so may one on what was not read
		edit.Value = inventory.NeverExpires
	}
	if len(own) == 0 {
		return nil, inventory.Usage("there is nowhere to write the date: nothing that is proven to belong to "+s.Cluster.FullName()+" takes tags", "")
	}
	// Machines come and go, so the date is also put on what lasts.
	p.retag(slices.MinFunc(own, func(a, b *inventory.Resource) int { return transience(a) - transience(b) }), edit)
	return p, nil
}

// takesTags leaves out what has no tags of its own, such as a subnet, a record or a scale set's machine.
func takesTags(s *inventory.Snapshot, r *inventory.Resource) bool {
	if r.Kind.Service || r.Kind.Role == inventory.RolePlace {
		return true
	}
	parent := s.Get(r.Parent)
	return len(r.Tags) > 0 && r.DNS == nil && (parent == nil || parent.Kind.Role == inventory.RolePlace)
}

// transience is least for what stays with a cluster longest, and is deleted last.
func transience(r *inventory.Resource) int {
	comesAndGoes := r.Kind.Machine || r.PartOf != "" || r.Pool != "" || r.Workload != ""
	switch {
	case r.Kind.Service:
		return 0
	case r.Kind.Role == inventory.RolePlace:
		return 1
	case !comesAndGoes && !r.Data && !r.EditsReincarnate:
		return 2
	case r.Kind.Machine && r.Role == inventory.RoleControlPlane:
		return 3
	case !r.Data:
		return 4
	}
	return 5
}

func (p *Plan) retag(r *inventory.Resource, edit inventory.TagEdit) {
	if p.stepOf[r] == nil {
		p.stepOf[r] = &Step{Action: inventory.Retag, Resource: r}
		p.Steps = append(p.Steps, p.stepOf[r])
	}
	p.stepOf[r].Tag = edit
}

// Expiry returns what the cluster's tags will say once the plan has run.
func (p *Plan) Expiry() inventory.Expiry {
	edited := map[inventory.ID]*inventory.Resource{}
	for _, step := range p.Steps {
		edited[step.Resource.ID] = &inventory.Resource{Tags: step.Tag.Applied(step.Resource.Tags)}
	}
	return p.Snapshot.Retagged(edited).Expiry()
}

// expiryWarnings say why a date will not do what the user expects.
func (p *Plan) expiryWarnings() (warnings []Advice) {
	if p.Asked.IsZero() {
		return nil
	}
	if expiry := p.Expiry(); !expiry.Time().Equal(p.Asked) {
		warnings = append(warnings, Advice{Kind: DateOutlasted, Text: expiry.String()})
	}
	if p.Snapshot.Protected() || p.Snapshot.Spared {
		warnings = append(warnings, Advice{Kind: NeverSwept})
	}
	if len(p.Snapshot.Gaps) > 0 {
		warnings = append(warnings, Advice{Kind: DateMayBeUnseen})
	}
	return warnings
}
