package acceptance

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
)

// subscriptionListLag is how long to wait for a new resource to show in a list of the whole subscription. Users have seen 15 minutes.
const subscriptionListLag = 20 * time.Minute

// assumptions are what unmoor relies on, though no recording shows it.
func (a *azureAccount) assumptions() []check {
	return []check{
		{"a deleted group answers 404, with a code", func(ctx context.Context) error {
			_, err := a.get(ctx, "group")
			return wantRefusal(err, http.StatusNotFound, "ResourceGroupNotFound")
		}},
		{"If-None-Match keeps a restore from overwriting a network resource", func(ctx context.Context) error {
			_, err := a.beginPut(policy.WithHTTPHeader(ctx, http.Header{"If-None-Match": {"*"}}), "lookalike's route table")
			return wantRefusal(err, http.StatusPreconditionFailed, "")
		}},
		{"a stale If-Match keeps --detach from changing a subnet", func(ctx context.Context) error {
			stale := http.Header{"If-Match": {`W/"00000000-0000-0000-0000-000000000000"`}}
			_, err := a.beginPut(policy.WithHTTPHeader(ctx, stale), "lookalike's subnet")
			return wantRefusal(err, http.StatusPreconditionFailed, "")
		}},
		{"a route table in use cannot be deleted", func(ctx context.Context) error {
			return wantRefusal(a.delete(ctx, "lookalike's route table"), http.StatusBadRequest, "InUseRouteTableCannotBeDeleted")
		}},
		{"an application security group that a rule names cannot be deleted", func(ctx context.Context) error {
			return wantRefusal(a.delete(ctx, "lookalike's application security group"), http.StatusBadRequest, "")
		}},
		{"a network that is made again has a new resourceGuid", a.checkNewGUID},
		{"a network can be deleted while a hub is peered with it", func(ctx context.Context) error {
			if err := a.put(ctx, "hub", "spoke", "hub's peering", "spoke's peering"); err != nil {
				return err
			}
			return a.delete(ctx, "spoke")
		}},
		{"Resource Graph finds a public DNS record by its value", a.checkRecordInGraph},
		{"the subscription's list of security groups shows a new tag at once", a.checkTagIsListed("lookalike's security group")},
		{"the subscription's list of disks shows a new tag at once", a.checkTagIsListed("lookalike's etcd disk")},
	}
}

// wantRefusal takes any code if code is empty.
func wantRefusal(err error, status int, code string) error {
	if err == nil {
		return finding("Azure accepted the request")
	}
	if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok && refusal.StatusCode == status && (code == "" || refusal.ErrorCode == code) {
		return nil
	}
	return err
}

func (a *azureAccount) checkNewGUID(ctx context.Context) error {
	const label = "lookalike's network"
	first, err := a.get(ctx, label)
	if err != nil {
		return err
	}
	if err := errors.Join(a.delete(ctx, label), a.put(ctx, label)); err != nil {
		return err
	}
	second, err := a.get(ctx, label)
	guid := func(properties any) any {
		fields, _ := properties.(map[string]any)
		return fields["resourceGuid"]
	}
	if err == nil && guid(first.Properties) == guid(second.Properties) {
		return finding("it has the same one")
	}
	return err
}

func (a *azureAccount) checkRecordInGraph(ctx context.Context) error {
	if err := a.put(ctx, "DNS zone", "DNS record"); err != nil {
		return err
	}
	search := map[string]any{
		"subscriptions": []string{a.subscription},
		"query":         "dnsresources | where type startswith 'microsoft.network/dnszones/' and tostring(properties) contains '" + recordValue + "' | project id",
	}
	return eventually(ctx, listingLag, func() error {
		var found struct{ Data []listedResource }
		if err := a.send(ctx, http.MethodPost, a.url("/providers/Microsoft.ResourceGraph/resources", "2021-03-01"), search, &found); err != nil {
			return err
		}
		if !slices.ContainsFunc(found.Data, a.resource("DNS record").is) {
			return finding("it has no row for the record")
		}
		return nil
	})
}

// checkTagIsListed waits until the subscription's list has the resource, tags that, and reads the list again.
func (a *azureAccount) checkTagIsListed(label string) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := eventually(ctx, subscriptionListLag, func() error {
			_, err := a.listedTags(ctx, label)
			return err
		}); err != nil {
			return err
		}
		merge := map[string]any{"operation": "Merge", "properties": map[string]any{"tags": map[string]string{newTag: "new"}}}
		if err := a.send(ctx, http.MethodPatch, a.url(a.id(label)+"/providers/Microsoft.Resources/tags/default", "2021-04-01"), merge, new(any)); err != nil {
			return err
		}
		tags, err := a.listedTags(ctx, label)
		if err == nil && tags[newTag] == "" {
			return finding("it still shows the old tags")
		}
		return err
	}
}

// listedResource is a row of a list or of Resource Graph.
type listedResource struct {
	ID   string
	Tags map[string]string
}

func (r azureResource) is(row listedResource) bool { return strings.EqualFold(row.ID, r.id) }

// listedTags returns a resource's tags as its provider's list of the whole subscription has them.
func (a *azureAccount) listedTags(ctx context.Context, label string) (map[string]string, error) {
	r := a.resource(label)
	id, err := arm.ParseResourceID(r.id)
	if err != nil {
		return nil, err
	}
	for url := a.url("/subscriptions/"+a.subscription+"/providers/"+id.ResourceType.String(), r.version); url != ""; {
		var page struct {
			Value    []listedResource
			NextLink string
		}
		if err := a.send(ctx, http.MethodGet, url, nil, &page); err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(page.Value, r.is); i >= 0 {
			return page.Value[i].Tags, nil
		}
		url = page.NextLink
	}
	return nil, findingf("the %s is not in the list", label)
}
