package azure

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"unmoor/internal/recorded"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
)

// decodedManaged holds the same as decoded, for the recordings of AKS, ARO, monitoring and public DNS.
var decodedManaged = map[string][]string{
	"agentpools-list.json": {
		"2 read in 2 requests", "agent-pool c000003; in aks-cluster:cliakstest000002; essential", "agent-pool c000004; in aks-cluster:cliakstest000002",
	},
	"aro-cluster-get.json":           {"aro-cluster aro000005; #2024-10; uses subnet:dev_master000003 subnet:dev_worker000004; takes resource-group:aro-p2c4xj73"},
	"datacollectionrule-msci.json":   {"data-collection-rule MSCI-eastus2-cliakstest000001; #2025-08"},
	"datacollectionrule-msprom.json": {"data-collection-rule MSProm-eastus2-cliakstest000001; #2025-08; uses data-collection-endpoint:msprom-eastus2-cliakstest000001"},
	"datacollectionruleassociation-aks.json": {
		"data-collection-association ContainerInsightsMetricsExtension on cliakstest000001; #2025-08; " +
			"uses data-collection-rule:msprom-eastus2-cliakstest000001; about aks-cluster:cliakstest000001",
	},
	"denyassignment-spec-example.json": {"1 read in 1 requests"},
	"dns-recordsets-list.json": {
		"17 read in 1 requests",
		"dns-record dnstestzone1.com; #11c9d37; in dns-zone:dnstestzone1.com; NS; ignored",
		"dns-record myns.dnstestzone1.com; #709f070; in dns-zone:dnstestzone1.com; NS",
		"dns-record mya.dnstestzone1.com; #0a5e4f5; in dns-zone:dnstestzone1.com; A 10.0.1.0, 10.0.1.1",
		"dns-record myaaaa.dnstestzone1.com; #b7c2b70; in dns-zone:dnstestzone1.com; AAAA 2001:4898:e0:99:6dc4:6329:1c99:4e69",
		"dns-record mycname.dnstestzone1.com; #396327e; in dns-zone:dnstestzone1.com; CNAME contoso.com.",
		"dns-record mytxt2.dnstestzone1.com; #55c4875; in dns-zone:dnstestzone1.com; TXT abc def, foo bar",
	},
	"federatedcredentials-list.json": {"3 read in 1 requests", "federated-credential fic1; #813a267; in user-identity:ide; trusts https://token.actions.githubusercontent.com"},
	"managedcluster-addons-oidc-lockdown.json": {
		"aks-cluster cliakstest000001; #68a7c73; uses user-identity:cliakstest000001-agentpool; " +
			"takes agent-pool:nodepool1 resource-group:mc_clitest000001_cliakstest000001_eastus2",
		"agent-pool nodepool1; #68a7c73; in aks-cluster:cliakstest000001; essential",
	},
	"managedcluster-byo-subnet-identities-private.json": {
		"aks-cluster cliakstest000006; #67dedc3; uses user-identity:cli000009 user-identity:cli000010; " +
			"takes agent-pool:nodepool1 resource-group:mc_clitest000001_cliakstest000006_eastus2euap",
		"agent-pool nodepool1; #67dedc3; in aks-cluster:cliakstest000006; uses subnet:aks-subnet; essential",
	},
	"operation-aks-delete-in-progress-with-error.json": {"done: false"},
	"prometheusrulegroup-aks.json": {
		"prometheus-rule-group NodeRecordingRulesRuleGroup-cliakstest000001; #6f679e9; about aks-cluster:cliakstest000001 accounts:defaultazuremonitorworkspace-eastus2",
	},
	"resourcegroups-list-aks-node-excerpt.json": {
		"resource-group MC_redacted1_testaks_eastus; run by aks-cluster:testaks", "resource-group MA_defaultazuremonitorworkspace-eus_eastus_managed; protected",
	},
	"resources-list-aks-aro-excerpt.json": {"19 read in 1 requests", "data-collection-rule MSCI-cliakstest2knbhf-westus2; #2022-03; cached"},
}

func TestRecordedContentsOfNodeGroupsAreRecognised(t *testing.T) {
	t.Parallel()
	var page struct{ Value []json.RawMessage }
	if err := json.Unmarshal(must(os.ReadFile(recorded.Path(t, "azure-managed", "resources-list-aks-aro-excerpt.json"))), &page); err != nil {
		t.Fatal(err)
	}
	// The excerpt lacks the groups, and the machines that would prove its two OS disks.
	for group, c := range map[string]struct {
		kind    string
		cluster string
		owned   int
	}{
		"mc_clitestdjgwby233t_cliakstestmqf2mu_eastus":  {model.AKS, "cliakstestmqf2mu", 5},
		"mc_clitestgd7pla5ztm_cliakstestzk4lgs_westus2": {model.AKS, "cliakstestzk4lgs", 6},
		"aro-tc162yqv": {model.ARO, "arocjbrbb75jx7", 1},
		"aro-wq8cdbx6": {model.ARO, "aroebrgtuv2g34", 2},
	} {
		var found []*model.Resource
		for _, raw := range page.Value {
			found = append(found, must(model.Decode(raw, model.FromResourceIndex, time.Time{})))
		}
		subscription := arm.SubscriptionOf(found[0].ID)
		body := fmt.Sprintf(`{"id": "%s/resourceGroups/%s", "managedBy": "%s/%s"}`, subscription, group, subscription+"/resourceGroups/g/providers/"+model.KindNamed(c.kind).Type, c.cluster)
		x := owner.NewRulebook().NewIndex(inventory.Account{ID: arm.NameOf(subscription)}, append(found, must(model.Decode([]byte(body), model.FromList, time.Time{}))), nil)
		l, owned := x.JudgeQuery(inventory.Query{Name: c.cluster})[0], -1 // the group
		for _, r := range l.Snapshot(nil, "").Deletable() {
			if r.Verdict == inventory.Owned && r.Data == strings.HasPrefix(r.Name, "imageregistry") {
				owned++
			}
		}
		if owned != c.owned {
			t.Errorf("%s: %d resources are owned, want %d", group, owned, c.owned)
		}
	}
}
