package scaleway

import (
	"slices"

	k8s "github.com/scaleway/scaleway-sdk-go/api/k8s/v1"
	"github.com/scaleway/scaleway-sdk-go/validation"

	"unmoor/inventory"
)

var kapsule = &kind{
	Kind:   inventory.Kind{Name: "kapsule-cluster", Label: "Kapsule cluster", Role: inventory.RoleOther},
	places: placeNames(new(k8s.API).Regions()), console: "kubernetes/clusters/{place}/{id}/overview",
	list: func(c call) (page, error) {
		r, err := plain(c.k8s.ListClusters(&k8s.ListClustersRequest{
			Region: c.region, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: k8s.ListClustersRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.Clusters, r.TotalCount, readKapsule), err
	},
}

func readKapsule(k *k8s.Cluster) *object {
	o := newObject(k, k.ID, k.Name, k.ProjectID, k.Tags, k.CreatedAt)
	o.networks = idsOf(value(k.PrivateNetworkID))
	return o
}

func managed(name, id, region string) inventory.Managed {
	return inventory.Managed{Service: "Kapsule", Name: name, Delete: inventory.Command("scw", "k8s", "cluster", "delete", id, "region="+region)}
}

// kapsuleProtection goes by tags alone, so it holds even for a key that may not list clusters.
func kapsuleProtection(o *object) *inventory.Protection {
	const uuidLength = 36
	id := o.tagValue("kapsule=")
	switch prefix := o.Name[:min(uuidLength, len(o.Name))]; {
	case o.kind == kapsule:
		id = string(o.ID)
	case id != "":
	case o.kind != loadBalancer || !o.hasTag("kapsule"):
		return nil
	case validation.IsUUID(prefix): // a load balancer's name begins with its cluster's ID
		id = prefix
	default:
		id = "CLUSTER_ID"
	}
	return managed(o.Name, id, o.Location).Protection()
}

// managedRefusal answers a query that names a Kapsule cluster, or the Cluster API object behind one.
func managedRefusal(objects []*object, name string) error {
	i := slices.IndexFunc(objects, func(o *object) bool {
		return o.kind == kapsule && (o.Name == name || o.hasTag("caps-scalewaymanagedcluster="+name) || o.hasTag("caps-scalewaymanagedcontrolplane="+name))
	})
	if i < 0 {
		return nil
	}
	return managed(name, string(objects[i].ID), objects[i].Location).Refusal()
}
