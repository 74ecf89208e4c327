package owner

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/model"
)

// Need is something that must be read before a cluster can be judged: the one resource with an ID, or else a listing of a kind.
type Need struct {
	ID   inventory.ID
	Kind string
	// Scope is the group to list, or the resource that the kind extends. Without one, the kind is looked for everywhere.
	Scope inventory.ID
}

// NeedsOf returns what one of a cluster's resources calls for only under this installer.
func (in *Installer) NeedsOf(r *model.Resource) (needs []Need) {
	if makesIdentities := in.service != nil || slices.Contains(in.Makes, model.Identity); makesIdentities && r.Is(model.Group) {
		needs = append(needs, Need{Kind: model.Identity, Scope: r.ID})
	}
	if in.needs != nil {
		needs = append(needs, in.needs(r)...)
	}
	return needs
}

// NeedsToFind returns what could show a cluster of a name that no search by tags does.
func (b *Rulebook) NeedsToFind(name string) (needs []Need) {
	for _, in := range b.Installers {
		if in.seeds != nil {
			needs = append(needs, in.seeds(name)...)
		}
	}
	return needs
}

// TagsToFind returns the tags by which a cluster of a name shows outside a marked group.
func (b *Rulebook) TagsToFind(name string) (tags []inventory.Tag) {
	for _, in := range b.Installers {
		for i, form := range in.Tags {
			isMainTagOfUnmarkedGroup := i == 0 && in.mayLackGroupMark != nil && in.mayLackGroupMark(name)
			if !in.marksItsGroup || isMainTagOfUnmarkedGroup {
				tags = append(tags, form.of(name))
			}
		}
	}
	for _, key := range controllerClusterTags {
		if name != DefaultClusterName {
			tags = append(tags, inventory.Tag{Key: key, Value: name})
		}
	}
	return tags
}

// KindsToFind returns the kinds of /resources by which any cluster shows outside a marked group.
func (b *Rulebook) KindsToFind() []*model.Kind {
	return lists.Filter(model.Kinds, func(kind *model.Kind) bool {
		shows := func(in *Installer) bool { return in.mayBeFoundBy(kind) }
		inIndex := kind != model.GroupKind && kind.Listed != model.UnderParent && kind.Listed != model.InParent
		return inIndex && (kind.Name == model.Address || kind.Name == model.LinkService || slices.ContainsFunc(b.Installers, shows))
	})
}

func (in *Installer) mayBeFoundBy(kind *model.Kind) bool {
	switch {
	case in.service != nil:
		return in.service.kind == kind.Name
	case in.marksItsGroup || len(in.Tags) == 0:
		return false
	case len(in.Makes) == 0:
		return kind.Listed == model.InGroup
	}
	return slices.Contains(in.Makes, kind.Name)
}
