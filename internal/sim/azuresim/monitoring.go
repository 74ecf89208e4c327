package azuresim

import (
	"cmp"
	"slices"
)

// MonitoringOptions varies what AddMonitoring makes.
type MonitoringOptions struct {
	// Legacy names the Insights rule as in 2022, puts it in the workspace's group, and leaves the
	// cluster's ID out of the rule groups' scopes. Those then only name the cluster, and are Unproven.
	Legacy bool
	// AssociationsOutlive leaves the associations behind when the cluster goes, so that they hold their rules.
	AssociationsOutlive bool
}

// Monitoring names what Container Insights and managed Prometheus add to a cluster.
type Monitoring struct {
	InsightsRule, PrometheusRule, Endpoint string
	Associations, RuleGroups               []string
	Alert                                  string
}

// AddMonitoring turns on both, as the Azure CLI does. Nothing but an association ties a rule to the cluster.
func (k *AKS) AddMonitoring(options MonitoringOptions) Monitoring {
	c := k.home.cloud
	c.lock()
	defer c.mu.Unlock()
	cluster := c.mustFind(k.ID)
	region, s := cluster.location(), k.home
	s.group = cluster.container
	// The workspace, its solution and the account serve every cluster of the region.
	shared := k.theirs("DefaultResourceGroup-" + region)
	workspace := k.borrow(shared.ensurePlain(TypeWorkspace, "DefaultWorkspace-"+region))
	k.borrow(shared.ensurePlain("Microsoft.OperationsManagement/solutions", "ContainerInsights("+workspace.name+")"))
	account := k.borrow(shared.ensurePlain(TypeMonitorAccount, "DefaultAzureMonitorWorkspace-"+region))
	if !account.runsGroup() {
		own := k.theirs("MA_" + account.name + "_" + region + "_managed")
		c.handTo(account, own.group)
		own.add(TypeCollectionRule, account.name, nil, object{"dataCollectionEndpointId": own.ensurePlain(TypeCollectionEndpoint, account.name).id})
	}
	c.set(cluster, object{
		"addonProfiles": with(child(cluster.properties(), "addonProfiles"), object{
			"omsagent": object{"enabled": true, "config": object{"logAnalyticsWorkspaceResourceID": workspace.id, "useAADAuth": "true"}},
		}),
		"azureMonitorProfile": object{"metrics": object{"enabled": true}},
	})

	linux, insightsSite, insightsName := object{"kind": "Linux"}, s, "MSCI-"+region+"-"+k.Name
	if options.Legacy {
		insightsSite.group, insightsName = shared.group, "MSCI-"+k.Name+"-"+region
	}
	insights := insightsSite.add(TypeCollectionRule, cutTo(insightsName, 64), nil, object{
		"immutableId":  "dcr-" + c.hex(32),
		"destinations": object{"logAnalytics": array{object{"name": "la-workspace", "workspaceResourceId": workspace.id}}},
	}, linux)
	endpoint := s.add(TypeCollectionEndpoint, cutTo("MSProm-"+region+"-"+k.Name, 44), nil, object{"immutableId": "dce-" + c.hex(32)}, linux)
	prometheus := s.add(TypeCollectionRule, cutTo("MSProm-"+region+"-"+k.Name, 64), nil, object{
		"immutableId": "dcr-" + c.hex(32), "dataCollectionEndpointId": endpoint.id,
		"destinations": object{"monitoringAccounts": array{object{"name": "MonitoringAccount1", "accountResourceId": account.id}}},
	}, linux)
	m := Monitoring{InsightsRule: insights.key, PrometheusRule: prometheus.key, Endpoint: endpoint.key}
	for _, association := range []*resource{
		s.associate(cluster, "ContainerInsightsExtension", insights),
		s.associate(cluster, "ContainerInsightsMetricsExtension", prometheus),
		s.associate(cluster, "configurationAccessEndpoint", endpoint),
	} {
		if options.AssociationsOutlive {
			association.leaveContainer()
		}
		m.Associations = append(m.Associations, association.key)
	}

	scopes := array{account.id, cluster.id}
	if options.Legacy {
		scopes = scopes[:1]
	}
	for _, prefix := range []string{"NodeRecordingRulesRuleGroup-", "KubernetesRecordingRulesRuleGroup-", "UXRecordingRulesRuleGroup - -"} {
		m.RuleGroups = append(m.RuleGroups, s.add(TypeRuleGroup, prefix+k.Name, nil, object{
			"enabled": true, "clusterName": k.Name, "scopes": scopes, "interval": "PT1M",
			"rules": array{object{"record": "node:up:sum", "expression": "sum(up)"}},
		}).key)
	}
	if options.Legacy {
		k.Unproven = append(k.Unproven, m.RuleGroups...)
	}
	m.Alert = s.metricAlert("CPU Usage Percentage - "+k.Name, cluster).key
	return m
}

func (s site) associate(target *resource, name string, with *resource) *resource {
	field := "dataCollectionRuleId"
	if with.is(TypeCollectionEndpoint) {
		field = "dataCollectionEndpointId"
	}
	return s.addChild(target, "providers/"+TypeAssociation, name, object{field: with.id})
}

func (s site) metricAlert(name string, targets ...*resource) *resource {
	var scopes array
	for _, target := range targets {
		scopes = append(scopes, target.id)
	}
	return s.add(TypeMetricAlert, name, nil, object{"enabled": true, "severity": 3, "scopes": scopes}, global)
}

// Associate has another resource, such as a VM or a second cluster, use a collection rule or
// endpoint too. It returns the association's ID, and changes no cluster's ground truth.
func (c *Cloud) Associate(targetID, ruleID string) string {
	c.lock()
	defer c.mu.Unlock()
	return site{cloud: c, created: c.now}.associate(c.mustFind(targetID), "association-"+c.hex(8), c.mustFind(ruleID)).key
}

// AddAlert makes a metric alert on several resources in a group, given as for Add, and returns its ID.
func (c *Cloud) AddAlert(group, name string, targetIDs ...string) string {
	c.lock()
	defer c.mu.Unlock()
	var targets []*resource
	for _, id := range targetIDs {
		targets = append(targets, c.mustFind(id))
	}
	return c.siteAt(group, c.now).metricAlert(name, targets...).key
}

func (c *Cloud) associationsOf(rule *resource) (associations []*resource) {
	if rule == nil {
		return nil
	}
	for _, ref := range c.usersOf(rule, TypeAssociation) {
		associations = append(associations, ref.user)
	}
	slices.SortFunc(associations, func(a, b *resource) int { return cmp.Compare(a.serial, b.serial) })
	return associations
}
