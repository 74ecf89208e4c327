package deleter_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

// costQueries asks for the costs in a new process, and returns how many queries the cloud has had in all.
func (w *world) costQueries() (queries int) {
	w.Helper()
	p := w.plan()
	costs, err := w.engine.Costs(w.Context(), p.Snapshot.Cluster.Account)
	if err != nil || len(p.Saving(costs).Amounts) == 0 {
		w.Fatalf("no saving is known: %v", err)
	}
	for _, request := range w.cloud.Requests() {
		if request.Method == http.MethodPost {
			queries++
		}
	}
	return queries
}

func TestCostsAreCachedForHalfADay(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.CacheDir = filepath.Join(t.TempDir(), "unmoor")
		account := inventory.Account{Provider: inventory.Azure, ID: azuresim.SubscriptionID}
		if w.restart().CachedCosts(account) != nil || w.costQueries() != 1 {
			t.Error("the first command should ask once")
		}
		time.Sleep(11 * time.Hour)
		if w.restart().CachedCosts(account) == nil || w.costQueries() != 1 {
			t.Error("the second should use the cache")
		}
		time.Sleep(2 * time.Hour)
		if w.restart().CachedCosts(account) != nil || w.costQueries() != 2 {
			t.Error("the third should ask again")
		}

		files, err := filepath.Glob(filepath.Join(w.options.CacheDir, "*"))
		w.must(err)
		w.must(os.WriteFile(files[0], []byte(`{"fetched":`), 0o600))
		if w.costQueries() != 3 {
			t.Error("a damaged cache should count as none")
		}
		if w.options.CacheDir = filepath.Join(files[0], "below-a-file"); w.costQueries() != 4 {
			t.Error("a cache that cannot be written should do no harm")
		}
	})
}
