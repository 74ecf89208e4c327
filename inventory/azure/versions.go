package azure

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"unmoor/inventory"
)

// providersAPI is old enough for every cloud, since it is how the others are found.
const providersAPI = "2021-04-01"

// withVersion calls request with r's API version. A type without a row has none, and a sovereign
// cloud may lack the SDK's: then it asks the provider for the newest that it serves.
func (c *cloud) withVersion(ctx context.Context, r *row, request func(version string) error) error {
	version := r.apiVersion
	if served, ok := c.versions.Load(strings.ToLower(r.armType)); ok {
		return request(served.(string))
	}
	unsupported := error(&inventory.Error{Message: "Azure names no API version for " + r.armType})
	if version != "" {
		if unsupported = request(version); !errors.Is(unsupported, errUnsupported) {
			return unsupported
		}
	}

	namespace, typeName, _ := strings.Cut(r.armType, "/")
	provider, _, err := c.providers.Get(ctx, strings.ToLower(namespace), time.Time{}, func(ctx context.Context) (p armresources.Provider, err error) {
		err = c.get(ctx, c.url(c.root+"/providers/"+namespace, providersAPI, nil), &p)
		return p, err
	})
	if err != nil && !inventory.IsGone(err) {
		return err
	}
	if served := newestVersion(provider, typeName); served != "" {
		c.versions.Store(strings.ToLower(r.armType), served)
		return request(served)
	}
	if r.place == inOwnedGroup {
		return &inventory.Error{Class: inventory.Gone, Message: "this Azure cloud has no " + r.armType}
	}
	return unsupported
}

// newestVersion prefers a stable version to a preview. A child type without an entry uses its parent's.
func newestVersion(provider armresources.Provider, typeName string) string {
	for ; typeName != "."; typeName = path.Dir(typeName) {
		var stable, all []string
		for _, t := range provider.ResourceTypes {
			if t == nil || !strings.EqualFold(val(t.ResourceType), typeName) {
				continue
			}
			for _, version := range t.APIVersions {
				if all = append(all, val(version)); len(val(version)) == len(time.DateOnly) {
					stable = append(stable, *version)
				}
			}
		}
		if len(stable) > 0 {
			return slices.Max(stable)
		}
		if len(all) > 0 {
			return slices.Max(all)
		}
	}
	return ""
}
