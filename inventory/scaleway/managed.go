package scaleway

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	k8s "github.com/scaleway/scaleway-sdk-go/api/k8s/v1"

	"unmoor/internal/optional"
	"unmoor/inventory"
)

var managedRegions = placeNames(new(k8s.API).Regions())

var managedCluster = &kind{
	Kind:   inventory.Kind{Name: "kapsule-cluster", Label: "Kapsule cluster", Role: inventory.RoleControlPlane, Typical: 15 * time.Second, Service: true},
	places: managedRegions, console: "kubernetes/{place}/clusters/{id}/overview", asyncDelete: true, optional: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.k8s.ListClusters(&k8s.ListClustersRequest{
			Region: c.region, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: k8s.ListClustersRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.Clusters, r.TotalCount, readManagedCluster), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.k8s.GetCluster(&k8s.GetClusterRequest{Region: c.region, ClusterID: c.id}, c.ctx)
		return readOne(r, readManagedCluster), err
	},
	// With additional resources, the call would also destroy Retain volumes and the user's network, unseen.
	remove: func(c call, _ []*resource) error {
		_, err := c.k8s.DeleteCluster(&k8s.DeleteClusterRequest{Region: c.region, ClusterID: c.id, WithAdditionalResources: false}, c.ctx)
		return err
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.k8s.UpdateCluster(&k8s.UpdateClusterRequest{Region: c.region, ClusterID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readManagedCluster(k *k8s.Cluster) *resource {
	o := newResource(k, k.ID, k.Name, k.ProjectID, k.Tags, k.CreatedAt)
	o.Size, o.networks = k.Type, idsOf(optional.Value(k.PrivateNetworkID))
	setStatus(o, k.Status, k8s.ClusterStatusDeleting, k8s.ClusterStatusDeleted)
	o.Running = k.Status != k8s.ClusterStatusPoolRequired
	o.AddFact("Version", k.Version)
	if ends := optional.Value(k.CommitmentEndsAt); ends.After(time.Now()) {
		o.SideEffects = []string{"its commitment, which runs until " + ends.Format(time.DateOnly) + ", ends with it"}
	}
	switch k.Type {
	case "kapsule":
		o.charge("/k8s/control-plane", 1)
	case "multicloud":
		o.charge("/k8s/multicloud/control-plane", 1)
	default:
		o.charge("/k8s/control-plane/"+k.Type, 1)
	}
	return o
}

var nodePool = &kind{
	Kind:   inventory.Kind{Name: "kapsule-pool", Label: "node pool", Role: inventory.RoleNodes, Typical: 76 * time.Second, ViaService: true, Drains: true},
	places: managedRegions, console: "kubernetes", asyncDelete: true, optional: true, nested: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.k8s.ListPools(&k8s.ListPoolsRequest{Region: c.region, ClusterID: c.id, Page: c.page, PageSize: c.size}, c.ctx))
		return pageOf(r.Pools, r.TotalCount, readPool), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.k8s.GetPool(&k8s.GetPoolRequest{Region: c.region, PoolID: c.id}, c.ctx)
		return readOne(r, readPool), err
	},
	remove: func(c call, _ []*resource) error {
		_, err := c.k8s.DeletePool(&k8s.DeletePoolRequest{Region: c.region, PoolID: c.id}, c.ctx)
		return err
	},
}

func readPool(p *k8s.Pool) *resource {
	o := newResource(p, p.ID, p.Name, "", p.Tags, p.CreatedAt)
	o.Parent, o.Zones, o.Size = idOf(p.ClusterID), []string{p.Zone.String()}, fmt.Sprintf("%d × %s", p.Size, p.NodeType)
	o.external, o.isolated, o.networks = p.NodeType == "external", p.PublicIPDisabled, idsOf(optional.Value(p.PrivateNetworkID))
	setStatus(o, p.Status, k8s.PoolStatusDeleting, k8s.PoolStatusDeleted)
	return o
}

// poolNode ties a server to its pool. A node gets no request: its pool would only replace it.
var poolNode = &kind{
	Kind: inventory.Kind{Name: "kapsule-node"}, places: managedRegions, nested: true, detail: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.k8s.ListNodes(&k8s.ListNodesRequest{Region: c.region, ClusterID: c.id, Page: c.page, PageSize: c.size}, c.ctx))
		return pageOf(r.Nodes, r.TotalCount, readNode), err
	},
}

func readNode(n *k8s.Node) *resource {
	o := newResource(n, n.ID, n.Name, "", nil, n.CreatedAt)
	o.Parent = idOf(n.PoolID)
	if strings.HasPrefix(n.ProviderID, "scaleway://instance/") {
		o.Uses = idsOf(path.Base(n.ProviderID))
	}
	return o
}

// confirmGone returns nil once a managed cluster is proven gone: every region must say so of this very cluster, since a
// Kosmos pool can be in any, and must list the project's clusters without it. A region that does not offer the product has
// no cluster, but that is not believed of the regions in which the cluster left something.
func (f *freshReader) confirmGone(ctx context.Context, id inventory.ID, leftIn ...string) error {
	errExists := &inventory.Error{Class: inventory.Transient, Message: "Scaleway still shows it"}
	_, _, err := f.goneClusters.Get(ctx, fmt.Sprint(id, leftIn), time.Time{}, func(ctx context.Context) ([]bool, error) {
		answered, err := readEach(ctx, managedCluster.listings(""), func(ctx context.Context, l listing) (bool, error) {
			result, err := f.listing(ctx, l)
			switch {
			case result.notOffered, errors.Is(err, errNoProduct) && !slices.Contains(leftIn, l.place):
				return false, nil
			case err != nil:
				return false, err
			}
			_, err = managedCluster.get(f.call(ctx, l.place, id))
			switch err = explain(err); {
			case err == nil || result.find(id) != nil:
				return false, errExists
			case errors.Is(err, notFound{"cluster", id}):
				return true, nil
			}
			return false, err
		})
		if err == nil && !slices.Contains(answered, true) {
			return nil, &inventory.Error{Message: "Kapsule answers in no region"}
		}
		return answered, err
	})
	if err == nil {
		return nil
	}
	failure := *inventory.AsError(err)
	failure.Message = "the managed cluster " + string(id) + " is not proven gone: " + failure.Message
	if failure.Class == inventory.Gone { // some other 404, which must not pass for the end of what the cluster left
		failure.Class = inventory.Final
	}
	return &failure
}
