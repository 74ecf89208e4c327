package manifest_test

import (
	"fmt"
	"strings"
	"testing"
)

func expectRefusal(t *testing.T, text string, wanted ...string) {
	t.Helper()
	got := describe(text, "")
	for _, want := range append(wanted, "error: ") {
		if !strings.Contains(got, want) {
			t.Errorf("%.300s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestATemplateVariableIsCalledOneWhereverItStands(t *testing.T) {
	const onAzure = kops + "metadata: {name: a}\nspec:\n  cloudProvider: azure\n"
	places := []string{
		onAzure + "  networkID: @\n",
		onAzure + "  networkID: @-vnet\n",
		onAzure + "  networkID: \"net-@\"\n",
		onAzure + "  networking: @\n",
		onAzure + "  cloudConfig:\n    azure:\n      subscriptionId: @\n",
		kops + "metadata: {name: a}\nspec:\n  cloudProvider: @\n",
		kops + "metadata:\n  name: @\nspec: {cloudProvider: azure}\n",
		"apiVersion: kops.k8s.io/v1alpha2\nkind: @\n",
		azureCluster + "spec:\n  networkSpec:\n    vnet: @\n",
		azureCluster + "---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata:\n  name: @\nspec: {infrastructureRef: {kind: AzureCluster, name: shop-infra}}\n",
		azureCluster + "---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nspec:\n  infrastructureRef:\n    name: @\n",
	}
	for _, variable := range []string{"$VNET_ID", "${VNET}", "${VNET:=net}", "$(VNET)", "{{ .Values.net }}", "{{net}}", `{{ .a | default "b" }}`, "${{ vars.NET }}", "%VNET%", "<vnet-name>", "#{VNET}#"} {
		for _, place := range places {
			if strings.Contains(variable, `"`) && strings.Contains(place, `"`) {
				continue
			}
			before, _, _ := strings.Cut(place, "@")
			line := 1 + strings.Count(before, "\n")
			expectRefusal(t, strings.Replace(place, "@", variable, 1), fmt.Sprintf("line %d: %s is a template variable", line, variable))
		}
	}
	for _, block := range []string{"{{ if .shared }}", "{{- include \"net\" . }}", "{% if shared %}", "${NETWORK}"} {
		expectRefusal(t, onAzure+"  "+block+"\n  networkID: net\n", "line 6: "+block+" is a template variable")
	}
	expectRefusal(t, kops+"metadata: {name: ${NAME}}\n", "${NAME} is a template variable")
	expectRefusal(t, "kind: A\nrun: echo $HOME\n\tspec: b", "neither YAML nor JSON")
}

func TestAManifestThatCannotServeSaysWhatToDoInstead(t *testing.T) {
	const cluster = "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {name: shop, namespace: team}\n"
	const classy = cluster + "spec: {topology: {class: azure, version: v1.33.0}}\n"
	expectRefusal(t, classy+"---\napiVersion: infrastructure.cluster.x-k8s.io/v1beta1\nkind: AzureClusterTemplate\n",
		"made from a ClusterClass", "kubectl get azurecluster --namespace team --selector cluster.x-k8s.io/cluster-name=shop -o yaml", "without --manifest")
	expectRefusal(t, cluster, "pass its AzureCluster or ScalewayCluster")

	for kind, installer := range map[string]string{
		"AzureManagedControlPlane": "aks", "AzureManagedCluster": "aks", "AzureASOManagedControlPlane": "aks", "AzureManagedControlPlaneTemplate": "aks",
		"ScalewayManagedCluster": "kapsule", "ScalewayManagedControlPlane": "kapsule",
	} {
		expectRefusal(t, classy+"---\napiVersion: infrastructure.cluster.x-k8s.io/v1beta1\nkind: "+kind+"\nmetadata: {name: shop}\n", kind, "--installer "+installer)
		expectRefusal(t, cluster+"spec: {infrastructureRef: {kind: "+kind+"}}\n", "--installer "+installer)
	}
	expectRefusal(t, "apiVersion: containerservice.azure.com/v1api20240901\nkind: ManagedCluster\n", "an AKS cluster")
}

func TestInputPastALimitIsRefused(t *testing.T) {
	expectRefusal(t, strings.Repeat("#", 17<<20), "larger than the limit of 16 MiB")
	expectRefusal(t, "["+strings.Repeat("a,", 2_000_000)+"a]", "limit of 1,000,000 values")
	expectRefusal(t, "&a {kind: List, items: [*a, *a]}", "the alias *a stands for something that contains it")
	expectRefusal(t, "kind: List\nitems: &a\n- {kind: List, items: *a}\n", "line 3: the alias *a")

	doubling := "kind: List\nitems:\n- &a0 {kind: A}\n"
	wide := "kind: A\n"
	for i := range 1001 {
		doubling += fmt.Sprintf("- &a%d {kind: List, items: [*a%d, *a%d]}\n", i+1, i, i)
		wide += fmt.Sprintf("k%d: v\n", i)
	}
	expectRefusal(t, doubling, "with its aliases expanded")
	expectRefusal(t, wide, "limit of 1000 fields")
}
