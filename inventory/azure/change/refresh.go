package change

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

const (
	// agedReads is the age at which a finished refresh is made again, so that its write has time to leave.
	agedReads = 6 * time.Second
	// manyWanted is how many resources of one collection make its listing worth it for a single guard.
	manyWanted = 20
)

// refresh is one fresh view of some resources. It believes a listing's silence or its holders only once a GET agrees.
type refresh struct {
	*read.View
	since  time.Time
	wanted map[inventory.ID]bool
}

// Refresh implements inventory.Cloud.
func (c *Changer) Refresh(ctx context.Context, resources []*inventory.Resource, since time.Time) (inventory.Refreshed, error) {
	for _, r := range resources {
		if arm.ID(r.Ref) != r.ID {
			return inventory.Refreshed{}, read.OutOfReach(r.Ref)
		}
		if err := c.reader.CheckReach(r.Ref); err != nil {
			return inventory.Refreshed{}, err
		}
	}
	if slices.ContainsFunc(resources, func(r *inventory.Resource) bool { return r.ID == arm.GroupOf(r.ID) }) {
		release, err := c.admitEmptinessCheck(ctx)
		if err != nil {
			return inventory.Refreshed{}, err
		}
		defer release()
	}
	seen, err := c.refreshOnce(ctx, resources, since)
	if err == nil && time.Since(seen.At) > agedReads {
		// A slow read has aged the others. It is still recent itself, and is reused.
		return c.refreshOnce(ctx, resources, since)
	}
	return seen, err
}

func (c *Changer) refreshOnce(ctx context.Context, resources []*inventory.Resource, since time.Time) (inventory.Refreshed, error) {
	f := &refresh{View: c.reader.View(ctx, read.SharedSince(since), nil), since: since, wanted: map[inventory.ID]bool{}}
	sources := map[inventory.ID]string{}
	for _, r := range resources {
		f.wanted[r.ID] = true
		for _, ref := range f.lineage(r) {
			sources[arm.ID(ref)] = ref
		}
	}
	f.loadSources(sources)
	f.LoadPointersTo(lists.Filter(resources, func(r *inventory.Resource) bool { return r.Kind.Name == model.Address }), f.wanted)
	for _, r := range resources {
		f.loadSearch(r, false)
	}

	for {
		found, gaps := f.Wait(nil, nil)
		if err := inventory.FirstFailure(gaps); err != nil {
			return inventory.Refreshed{}, err
		}
		g, before, unanswered := model.NewGraph(found, c.book, nil), f.Started(), ""
		for id, ref := range sources {
			f.LoadLocksAround(ref)
			// Only its cluster's own answer shows a node group free to be changed.
			if group := g.ByID[id]; group != nil && group.Manager() != "" {
				f.Confirm(string(group.Manager()))
			}
			if r := g.ByID[id]; (r == nil || r.Unconfirmed() || f.KnownGone(id)) && !g.IsAbsent(id) {
				f.Confirm(ref)
			}
			if f.wanted[id] && g.ByID[id] == nil && !g.IsAbsent(id) {
				unanswered = ref
			}
		}
		for _, reviewed := range resources {
			if r := g.ByID[reviewed.ID]; r != nil {
				f.loadSearch(reviewed, true)
				f.loadContents(g, r)
				f.confirmHolders(g, r)
			}
		}
		switch {
		case f.Started() > before:
		case unanswered != "":
			return inventory.Refreshed{}, &inventory.Error{Message: "asked for " + arm.NameOf(unanswered) + ", Azure answered with another resource"}
		default:
			return inventory.Refreshed{At: f.AsOf(), Found: f.refreshed(g, resources), Nodes: g.Nodes()}, nil
		}
	}
}

// lineage returns what has to be read to judge r: itself, and all that could protect it.
func (f *refresh) lineage(r *inventory.Resource) []string {
	refs := []string{r.Ref}
	if model.KindOf(r.Ref).Extension {
		return append(refs, f.existing(arm.GroupOf(r.Ref))...)
	}
	for ref := arm.ParentOf(r.Ref); ref != ""; ref = arm.ParentOf(ref) {
		refs = append(refs, ref)
	}
	for _, id := range []inventory.ID{r.Parent, r.PartOf} {
		if !arm.Within(r.ID, id) {
			refs = append(refs, f.existing(string(id))...)
		}
	}
	// An inline child comes with its parent, and the namespace in an extension resource's ID is no resource.
	return slices.DeleteFunc(refs, func(ref string) bool {
		return model.KindOf(ref).Listed == model.InParent || strings.EqualFold(arm.NameOf(path.Dir(ref)), "providers")
	})
}

func (f *refresh) existing(ref string) []string {
	if id := arm.ID(ref); ref == "" || f.KnownGone(id) || f.KnownGone(arm.ParentOf(id)) || !f.Reaches(ref) {
		return nil
	}
	return []string{ref}
}

func (f *refresh) loadSources(sources map[inventory.ID]string) {
	siblings := map[string]int{}
	for id, ref := range sources {
		f.LoadLocksAround(ref)
		siblings[path.Dir(string(id))]++
	}
	for id, ref := range sources {
		kind, parent := model.KindOf(ref), arm.ParentOf(id)
		listedAnyway := kind.ListedInGroups() && f.wanted[arm.GroupOf(id)] || f.wanted[parent] && slices.Contains([]string{model.Instance, model.FileShare, model.BlobContainer}, kind.Name)
		oneOfMany := kind.Listed == model.InGroup && siblings[path.Dir(string(id))] >= manyWanted
		switch {
		case kind == model.GroupKind && f.wanted[id]:
			f.loadAllIn(ref)
		case kind == model.GroupKind:
			f.LoadGroupTags(ref)
		case listedAnyway, oneOfMany:
			f.Load(read.Around(ref), nil)
		default:
			f.LoadOne(ref)
		}
	}
}

func (f *refresh) loadContents(g *model.Graph, r *model.Resource) {
	if cluster := g.ByID[r.RunBy]; r.Kind.ViaService && cluster != nil && cluster.ManagedCluster() != nil && !f.wanted[cluster.ID] {
		f.LoadGroupTags(string(cluster.ManagedCluster().NodeGroup))
		for _, kind := range []*model.Kind{model.KindNamed(model.ScaleSet), model.VMKind} {
			f.Load(read.In(string(cluster.ManagedCluster().NodeGroup), kind), nil)
		}
	}
	for _, kind := range r.ChildKinds() {
		f.Load(read.Below(r.Ref, kind), nil)
	}
	if g.RestsOnCredentials(r) {
		f.Load(read.Below(r.Ref, model.KindNamed(model.Credential)), nil)
	}
	if r.Machine().BareExtensions {
		f.Confirm(r.Ref)
	}
	if r.ScaleSet().Flexible {
		f.Load(read.In(arm.GroupOf(r.Ref), model.VMKind), nil)
	}
	if r.AzureKind.IsOpaque() && r.AzureKind.Listed != model.InParent {
		f.Load(read.In(arm.GroupOf(r.Ref), model.OtherKind), nil)
	}
}
