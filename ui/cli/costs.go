package cli

import (
	"cmp"
	"context"
	"sync"
	"time"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// costPatience is the longest that a command waits for costs once its own work is done.
const costPatience = 5 * time.Second

// costReader reads accounts' costs beside a command's work. They never fail the command.
type costReader struct {
	app     *app
	engine  *deleter.Engine
	ctx     context.Context
	reading sync.WaitGroup

	mu    sync.Mutex // guards the rest
	reads []*costRead
	asked map[string]bool
}

type costRead struct {
	account inventory.Account
	done    chan struct{} // closed once err is set
	err     error
}

// readCosts returns a reader that lasts until the command ends.
func (a *app) readCosts(ctx context.Context, engine *deleter.Engine) *costReader {
	r := &costReader{app: a, engine: engine, asked: map[string]bool{}}
	var cancel context.CancelFunc
	r.ctx, cancel = context.WithCancel(ctx)
	a.cleanups = append(a.cleanups, r.reading.Wait, cancel)
	return r
}

// ask begins to read the accounts' costs, unless it has.
func (r *costReader) ask(accounts ...inventory.Account) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, account := range accounts {
		if !r.asked[account.Key()] {
			read := &costRead{account: account, done: make(chan struct{})}
			r.asked[account.Key()], r.reads = true, append(r.reads, read)
			r.reading.Go(func() {
				defer close(read.done)
				_, read.err = r.engine.Costs(r.ctx, account)
			})
		}
	}
}

// await asks for the accounts' costs and waits a little. One note says what is missing.
func (r *costReader) await(ctx context.Context, accounts ...inventory.Account) text.Prices {
	r.ask(accounts...)
	ctx, done := r.app.work(ctx)
	defer done()
	ctx, cancel := context.WithTimeout(ctx, costPatience)
	defer cancel()
	defer inventory.Waiting(ctx, "the costs")()

	var first string
	missing := 0
	for _, read := range r.reads {
		why := "they did not come in time"
		select {
		case <-read.done:
			if read.err != nil {
				why = read.err.Error()
			}
		case <-ctx.Done():
		}
		if r.engine.CachedCosts(read.account) == nil {
			first, missing = cmp.Or(first, text.Account(read.account)+": "+why), missing+1
		}
	}
	if missing > 1 {
		first = text.Count(missing, "account") + ", such as " + first
	}
	if missing > 0 {
		r.app.note("no costs for " + first)
	}
	return text.CachedPrices(r.engine, accounts...)
}

// atHand returns the costs that need no wait. A demo has no cache from earlier commands, so it reads them.
func (r *costReader) atHand(ctx context.Context, accounts ...inventory.Account) text.Prices {
	if r.app.demo {
		return r.await(ctx, accounts...)
	}
	return text.CachedPrices(r.engine, accounts...)
}
