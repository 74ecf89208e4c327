package deleter

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// costsLast is how long an account's costs are used before the cloud is asked again.
const costsLast = 12 * time.Hour

// DefaultCacheDir returns unmoor's folder in the user's cache folder, or "" if the user has none.
func DefaultCacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "unmoor")
}

// cachedCosts is the content of a cache file.
type cachedCosts struct {
	Fetched time.Time        `json:"fetched"`
	Costs   *inventory.Costs `json:"costs"`
}

func (c cachedCosts) fresh() bool {
	age := time.Since(c.Fetched)
	return c.Costs != nil && age >= 0 && age < costsLast
}

// Costs returns the rates of an account that Clusters or FindAll has opened, from the cache or else from the cloud.
func (e *Engine) Costs(ctx context.Context, account inventory.Account) (*inventory.Costs, error) {
	if costs := e.CachedCosts(account); costs != nil {
		return costs, nil
	}
	cloud, err := e.cloud(account)
	if err != nil {
		return nil, err
	}
	costs, _, err := e.costReads.Get(ctx, account.Key(), time.Now().Add(-costsLast), func(ctx context.Context) (*inventory.Costs, error) {
		costs, err := cloud.Costs(ctx)
		if err == nil && costs != nil {
			e.cacheCosts(account, cachedCosts{time.Now(), costs})
		}
		return costs, err
	})
	return costs, err
}

// CachedCosts returns an account's rates without asking the cloud, or nil.
func (e *Engine) CachedCosts(account inventory.Account) *inventory.Costs {
	e.mu.Lock()
	defer e.mu.Unlock()
	cached, looked := e.costs[account.Key()]
	if !looked && e.options.CacheDir != "" {
		if content, err := os.ReadFile(e.costsPath(account)); err != nil || json.Unmarshal(content, &cached) != nil {
			cached = cachedCosts{}
		}
		e.costs[account.Key()] = cached
	}
	if !cached.fresh() {
		return nil
	}
	return cached.Costs
}

// cacheCosts ignores a folder that cannot be written, since that only costs a request next time.
func (e *Engine) cacheCosts(account inventory.Account, cached cachedCosts) {
	e.mu.Lock()
	e.costs[account.Key()] = cached
	e.mu.Unlock()
	if content, err := json.Marshal(cached); err == nil && e.options.CacheDir != "" && os.MkdirAll(e.options.CacheDir, 0o700) == nil {
		_ = record.WriteWhole(e.costsPath(account), content)
	}
}

func (e *Engine) costsPath(account inventory.Account) string {
	return filepath.Join(e.options.CacheDir, "costs-"+record.FileName(account.Key())+".json")
}
