package acceptance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"unmoor/internal/lists"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/azure"
	"unmoor/inventory/transport"
)

func liveAzure(t *testing.T, subscription string) *trial {
	credential, err := azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{TenantID: os.Getenv("AZURE_TENANT_ID")})
	must(t, err)
	return azureTrial(t, subscription, credential, nil, func(options transport.Options) inventory.Source {
		options.Base = transport.Network()
		return azure.NewSource(azure.Options{Transport: options})
	})
}

func simulatedAzure(t *testing.T) (*trial, sim.Cloud) {
	cloud := azuresim.New(azuresim.Options{})
	cloud.AddKOps(azuresim.KOpsOptions{})
	options := &arm.ClientOptions{}
	options.Transport = &http.Client{Transport: sim.Transport{Handler: cloud, Latency: rig.AzureLatency}}
	return azureTrial(t, azuresim.SubscriptionID, rig.Credential{Cloud: cloud}, options, func(options transport.Options) inventory.Source {
		return rig.Azure(cloud, rig.AzureLatency, options)
	}), cloud
}

func azureTrial(t *testing.T, subscription string, credential azcore.TokenCredential, options *arm.ClientOptions, source func(transport.Options) inventory.Source) *trial {
	client, err := armresources.NewClient(subscription, credential, options)
	must(t, err)
	raw, err := arm.NewClient("acceptance", "v0.0.0", credential, options)
	must(t, err)
	cluster, location := randomName(), cmp.Or(os.Getenv("UNMOOR_LIVE_AZURE_LOCATION"), "eastus")
	account := &azureAccount{client: client, raw: raw, subscription: subscription, cluster: cluster, resources: azureResources(subscription, location, cluster)}
	account.extras = azureExtras(account.id("lookalike's group"), location, cluster)
	return &trial{
		cluster: cluster, flags: []string{"--provider", "azure", "--subscription", subscription},
		sources: func(options transport.Options) []inventory.Source { return []inventory.Source{source(options)} },
		account: account,
	}
}

type azureAccount struct {
	client *armresources.Client
	// raw sends the requests that client has no method for.
	raw                   *arm.Client
	subscription, cluster string
	resources, extras     []azureResource
}

func (a *azureAccount) script() script {
	restorable := []string{"application security group", "security group", "route table", "network", "subnet"}
	fronts := []string{"public IP", "load balancer"}
	disposable := slices.Concat(restorable, fronts, []string{"scale set", "etcd disk"})
	return script{
		owned: append([]string{"group", "volume"}, disposable...),
		steps: []step{
			{name: "dry run", args: "delete " + a.cluster + " --dry-run"},
			{name: "delete, keeping data", args: "delete " + a.cluster + " --yes", exit: 3, deletes: disposable},
			{name: "restore", args: "restore last --yes", restores: restorable, mayReturn: fronts},
			{
				name: "snapshot the volume, and delete it", args: "delete " + a.cluster + " --snapshot --snapshot-group " + lookalikeOf(a.cluster) + " --yes",
				exit: 3, deletes: append([]string{"volume"}, disposable...),
			},
			{name: "restore the volume from its snapshot", args: "restore " + a.cluster + " --only verdict=data --yes", restores: []string{"volume"}},
			{name: "find it for Kubernetes", args: "runs last -o kubernetes"},
			{name: "delete with data, beside a stranger", args: "delete " + a.cluster + " --include data,likely --yes", exit: 3, deletes: append([]string{"volume"}, disposable...)},
			{
				name: "delete the empty group", args: "delete " + a.cluster + " --yes", deletes: []string{"group"},
				prepare: func(ctx context.Context) error { return a.delete(ctx, "stranger") },
			},
		},
		assumptions: a.assumptions(),
	}
}

func (a *azureAccount) resource(label string) azureResource {
	all := slices.Concat(a.resources, a.extras)
	return all[slices.IndexFunc(all, func(r azureResource) bool { return r.label == label })]
}

func (a *azureAccount) id(label string) string { return a.resource(label).id }

var everyTwoSeconds = &runtime.PollUntilDoneOptions{Frequency: 2 * time.Second}

func (a *azureAccount) beginPut(ctx context.Context, label string) (*runtime.Poller[armresources.ClientCreateOrUpdateByIDResponse], error) {
	r := a.resource(label)
	var body armresources.GenericResource
	if err := json.Unmarshal([]byte(r.body), &body); err != nil {
		return nil, err
	}
	return a.client.BeginCreateOrUpdateByID(ctx, r.id, r.version, body, nil)
}

// put makes resources one after another.
func (a *azureAccount) put(ctx context.Context, labels ...string) error {
	for _, label := range labels {
		poller, err := a.beginPut(ctx, label)
		if err == nil {
			_, err = poller.PollUntilDone(ctx, everyTwoSeconds)
		}
		if err != nil {
			return errors.Join(findingf("%s: %s", label, publishable(err)), err)
		}
	}
	return nil
}

// send decodes the answer to a request into reply. The body may be nil.
func (a *azureAccount) send(ctx context.Context, method, url string, body, reply any) error {
	request, err := runtime.NewRequest(ctx, method, url)
	if err == nil && body != nil {
		err = runtime.MarshalAsJSON(request, body)
	}
	if err != nil {
		return err
	}
	response, err := a.raw.Pipeline().Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return runtime.NewResponseError(response)
	}
	return runtime.UnmarshalAsJSON(response, reply)
}

func (a *azureAccount) url(path, version string) string {
	return runtime.JoinPaths(a.raw.Endpoint(), path) + "?api-version=" + version
}

func (a *azureAccount) get(ctx context.Context, label string) (armresources.GenericResource, error) {
	reply, err := a.client.GetByID(ctx, a.id(label), a.resource(label).version, nil)
	return reply.GenericResource, err
}

func (a *azureAccount) delete(ctx context.Context, label string) error {
	poller, err := a.client.BeginDeleteByID(ctx, a.id(label), a.resource(label).version, nil)
	if err == nil {
		_, err = poller.PollUntilDone(ctx, everyTwoSeconds)
	}
	return err
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return refusal.StatusCode
	}
	return 0
}

func (a *azureAccount) create(ctx context.Context) error {
	return a.put(ctx, lists.Map(a.resources, func(r azureResource) string { return r.label })...)
}

func (a *azureAccount) existing(ctx context.Context) (map[string]string, error) {
	ids := map[string]string{}
	for _, r := range a.resources {
		if _, err := a.get(ctx, r.label); err == nil {
			ids[r.label] = r.id
		} else if statusOf(err) != http.StatusNotFound {
			return nil, err
		}
	}
	return ids, nil
}

// cleanUp deletes the two groups, which hold all that the trial made. The snapshot and the extras are in the lookalike's.
func (a *azureAccount) cleanUp(ctx context.Context) error {
	var failures []error
	for _, label := range []string{"group", "lookalike's group"} {
		if err := a.delete(ctx, label); statusOf(err) != http.StatusNotFound {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}
