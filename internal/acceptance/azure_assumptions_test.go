package acceptance

import (
	"context"
	"errors"
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
)

// assumptions are what a guard rests on, though no recording shows it.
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
		{"a network that is made again has a new resourceGuid", a.checkIncarnations},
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

func (a *azureAccount) checkIncarnations(ctx context.Context) error {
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
