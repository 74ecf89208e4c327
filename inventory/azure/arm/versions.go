package arm

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"unmoor/inventory"
)

// providersAPI is old enough for every cloud, since it is how the others are found.
const providersAPI = "2021-04-01"

// ErrNoSuchType is a type of which this Azure cloud serves no version.
var ErrNoSuchType = errors.New("no such type")

// Subscription is a client for one subscription.
type Subscription struct {
	*Client
	Path string

	providers inventory.SharedReads[provider]
	versions  sync.Map // by type: the API version to use, where it is not the one asked for
}

type provider struct {
	ResourceTypes []struct {
		ResourceType string
		APIVersions  []string
	}
}

// WithVersion calls request with version. If that is empty, or a sovereign
// cloud lacks it, it asks the provider for the newest that it serves.
func (c *Subscription) WithVersion(ctx context.Context, armType, version string, request func(version string) error) error {
	if served, ok := c.versions.Load(strings.ToLower(armType)); ok {
		return request(served.(string))
	}
	unsupported := error(&inventory.Error{Message: "Azure names no API version for " + armType})
	if version != "" {
		if unsupported = request(version); !errors.Is(unsupported, errUnsupported) {
			return unsupported
		}
	}

	namespace, typeName, _ := strings.Cut(armType, "/")
	offer, _, err := c.providers.Get(ctx, strings.ToLower(namespace), time.Time{}, func(ctx context.Context) (p provider, err error) {
		err = c.Get(ctx, c.URL(c.Path+"/providers/"+namespace, providersAPI, nil), &p)
		return p, err
	})
	if err != nil && !inventory.IsGone(err) {
		return err
	}
	if served := newestVersion(offer, typeName); served != "" {
		c.versions.Store(strings.ToLower(armType), served)
		return request(served)
	}
	return &inventory.Error{Message: unsupported.Error(), Cause: ErrNoSuchType}
}

// newestVersion prefers a stable version to a preview. A child type without an entry uses its parent's.
func newestVersion(offer provider, typeName string) string {
	for ; typeName != "."; typeName = path.Dir(typeName) {
		var all []string
		for _, t := range offer.ResourceTypes {
			if strings.EqualFold(t.ResourceType, typeName) {
				all = append(all, t.APIVersions...)
			}
		}
		stable := slices.DeleteFunc(slices.Clone(all), func(version string) bool { return len(version) != len(time.DateOnly) })
		if len(stable) > 0 {
			return slices.Max(stable)
		}
		if len(all) > 0 {
			return slices.Max(all)
		}
	}
	return ""
}
