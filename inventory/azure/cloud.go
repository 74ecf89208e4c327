package azure

import (
	"context"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/azure/change"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
	"unmoor/inventory/azure/scan"
)

// cloud is one subscription. Its scans and its guards share a reader, and with it a budget and what has been seen.
type cloud struct {
	*scan.Scanner
	*change.Changer
	client  *rest.Subscription
	reader  *read.Reader
	account inventory.Account
}

func newCloud(signedIn *rest.Client, book *owner.Rulebook, account inventory.Account, tenant map[inventory.ID]inventory.Account) *cloud {
	client := &rest.Subscription{Client: signedIn, Path: "/subscriptions/" + account.ID, Tenant: tenant}
	reader := read.New(client, book)
	return &cloud{scan.New(reader, book, account, client.Portal), change.New(client, reader, book), client, reader, account}
}

func (c *cloud) Account() inventory.Account { return c.account }

// Start implements inventory.Cloud. The engine goes by a resource's Account, so that has to agree with where the write would go.
func (c *cloud) Start(ctx context.Context, change inventory.Change) (inventory.Operation, error) {
	for _, r := range change.Resources {
		if r.Account.Key() != c.reader.AccountOf(r.Ref).Key() {
			return nil, read.OutOfReach(r.Ref)
		}
	}
	return c.Changer.Start(ctx, change)
}
