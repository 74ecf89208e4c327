package inventory

import "time"

// crowdTick is the grid on which waits end when very many are under way. Waking for each
// alone takes more processor time than the work that follows.
const crowdTick = 500 * time.Millisecond

// NextTick returns the first time on that grid after t.
func NextTick(t time.Time) time.Time { return t.Add(t.Truncate(crowdTick).Add(crowdTick).Sub(t)) }

// WatchInterval is how long to wait before looking again at something awaited for elapsed.
// It grows so that the wait adds a few percent to any duration.
func WatchInterval(elapsed time.Duration) time.Duration {
	return min(max(elapsed/30, 250*time.Millisecond), 10*time.Second)
}
