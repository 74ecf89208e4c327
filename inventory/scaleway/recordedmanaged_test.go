package scaleway

import (
	"bytes"
	"errors"
	"math"
	"testing"

	block "github.com/scaleway/scaleway-sdk-go/api/block/v1"
	instance "github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	k8s "github.com/scaleway/scaleway-sdk-go/api/k8s/v1"
	vpcgw "github.com/scaleway/scaleway-sdk-go/api/vpcgw/v2"

	"unmoor/inventory"
)

const recordedCluster = "72e99d30-f1e8-4014-aa66-8e995c55b140"

var managedReplays = map[string]replay{
	"k8s-cluster-delete-additional.json": {listing: in(managedCluster, "fr-par"), id: "96559af3-12e6-4bc0-9283-9df58cba397a", want: []string{
		"96559af3 k8s-acl-basic; kapsule; 2026-07-03; uses 295b122b; marked for 96559af3; it is deleting",
	}},
	"k8s-cluster-kosmos.json": {listing: in(managedCluster, "fr-par"), id: "ea965c2e-310e-469d-8361-4f852fe54629", want: []string{
		"ea965c2e test-multicloud; multicloud; 2026-07-03; marked for ea965c2e",
	}},
	"k8s-pool-delete.json": {listing: in(nodePool, "fr-par"), id: "fc33a525-5e0b-44b3-a019-1fb109283625", want: []string{
		"fc33a525 test-pool-version-explicit; 1 × pro2_xxs; 2026-06-22; in 72e99d30; marked for 72e99d30; it is deleting",
	}},
	"k8s-nodes-list.json": {listing: listing{poolNode, "fr-par", recordedCluster}, want: []string{
		"8a7870b5 scw-test-pool-version-test-pool-version-8a7870; 2026-06-22; in fc33a525; uses bf58117e",
	}},
	"error-404-cluster.json": {listing: in(managedCluster, "fr-par"), status: 404, class: inventory.Gone, cause: notFound{"cluster", recordedCluster}},
	"error-404-network-gone-with-cluster.json": {
		listing: in(privateNetwork, "fr-par"), status: 404, class: inventory.Gone, cause: notFound{"private_network", "295b122b-4626-4567-86f3-5f7bc8a213e2"},
	},
	"catalog-server-hourly.json":     {check: monthlyPrice("PRO2-XXS", "fr-par-1", 40.953)},
	"catalog-server-per-minute.json": {check: monthlyPrice("L4-1-24G", "pl-waw-2", 574.875)},
	"billing-consumptions.json":      {check: billedUnderOurSKUs},
	// unmoor does not read the audit trail, so its body can only stand for a reply that is some other listing.
	"audit-trail-events.json": {check: func(t *testing.T, c *cloud, _ []byte) {
		if _, err := c.list(t.Context(), in(managedCluster, "fr-par")); !errors.Is(err, errGarbled) {
			t.Errorf("as a listing of clusters it gives %v", err)
		}
	}},
}

func monthlyPrice(serverType, zone string, want float64) func(*testing.T, *cloud, []byte) {
	return func(t *testing.T, c *cloud, _ []byte) {
		costs, err := c.Costs(t.Context())
		o := readServer(&instance.Server{CommercialType: serverType, State: instance.ServerStateRunning})
		o.complete(in(server, zone))
		if got := costs.Of(&o.Resource); err != nil || got.Partial || math.Abs(got.Amounts[0].Amount-want) > 0.001 || got.Amounts[0].Currency != "EUR" {
			t.Errorf("a month costs %v (%v), want %v EUR", got, err, want)
		}
	}
}

// billedUnderOurSKUs holds the SKUs that unmoor looks prices up by against a real bill.
func billedUnderOurSKUs(t *testing.T, _ *cloud, bill []byte) {
	for o, from := range map[*resource]listing{
		readManagedCluster(&k8s.Cluster{Type: "multicloud"}):          in(managedCluster, "fr-par"),
		readManagedCluster(&k8s.Cluster{Type: "kapsule-dedicated-4"}): in(managedCluster, "fr-par"),
		readGateway(&vpcgw.Gateway{Type: "VPC-GW-M"}):                 in(gateway, paris),
		readBlockVolume(&block.Volume{Type: "sbs_15k"}):               in(blockVolume, paris),
		readBlockSnapshot(&block.Snapshot{}):                          in(blockSnapshot, paris),
	} {
		if o.complete(from); !bytes.Contains(bill, []byte(`"`+o.Charges[0].Key+`"`)) {
			t.Errorf("the bill has no SKU %s", o.Charges[0].Key)
		}
	}
}
