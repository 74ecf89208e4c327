package cli

import (
	"context"
	"fmt"
	"slices"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// propose prints plans that delete, and then saves them or carries them out.
func (a *app) propose(ctx context.Context, engine *deleter.Engine, r review) error {
	if err := plan.CheckBackups(r.plans...); err != nil {
		return err
	}
	if a.yes {
		if err := a.checkOptIn(r.plans); err != nil {
			return err
		}
	}
	costs, accounts := a.readCosts(ctx, engine), text.AccountsOf(r.plans)
	cached := text.CachedPrices(engine, accounts...)
	addsUnknownCost := func(p *plan.Plan) bool { return cached.For(p).OfBackups(p.BackedUp()...).Partial }
	if r.sweep || slices.ContainsFunc(r.plans, addsUnknownCost) {
		r.prices = costs.await(ctx, accounts...)
	} else {
		r.prices = costs.cachedOrDemo(ctx, accounts...)
	}
	r.criteria, r.pending = a.criteria, a.dryRun || !a.yes || len(r.plans) == 0
	printer := a.printer()
	printer.review(r)
	if a.saveTo != "" {
		if err := a.save(engine, r); err != nil {
			return err
		}
		a.dryRun = true
	}
	if len(r.plans) == 0 {
		return a.remember(engine, r.keeps)
	}
	if !a.dryRun {
		costs.ask(accounts...) // for the report
	}
	reports, err := a.carryOut(ctx, engine, printer, r)
	if len(reports) == 0 {
		return err
	}
	r.prices = text.CachedPrices(engine, accounts...)
	return a.conclude(printer, r, reports)
}

// remember stores keeps, unless the command only looks.
func (a *app) remember(engine *deleter.Engine, keeps []record.Keep) error {
	if !a.changes || engine.ReadOnly() {
		return nil
	}
	return engine.Remember(keeps)
}

// carryOut runs plans that have been printed, if the flags and the user allow it. Otherwise there are no reports.
func (a *app) carryOut(ctx context.Context, engine *deleter.Engine, p printer, r review) ([]*run.Report, error) {
	if err := a.permit(ctx, r); err != nil || a.dryRun {
		return nil, err
	}
	ctx, done := a.work(ctx)
	defer done()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("nothing was changed: %w", context.Cause(ctx))
	}
	if err := a.remember(engine, r.keeps); err != nil {
		return nil, err
	}
	ongoing, err := engine.Start(ctx, r.plans...)
	if err != nil {
		return nil, err
	}
	waits := stepWaits{}
	for events := ongoing.Next(); len(events) > 0; events = ongoing.Next() {
		for _, event := range events {
			p.event(event)
			waits.note(ctx, event)
		}
		if a.out.err != nil {
			ongoing.Stop()
		}
	}
	return ongoing.Wait(), nil
}

// stepWaits tells the waiting line which steps are under way.
type stepWaits map[*plan.Step]func()

func (w stepWaits) note(ctx context.Context, event run.Event) {
	switch e, ok := event.(run.StepEvent); {
	case ok && w[e.Step] == nil && !e.State.Ended():
		w[e.Step] = inventory.Waiting(ctx, e.Step.Resource.String())
	case ok && w[e.Step] != nil && e.State.Ended():
		w[e.Step]()
	}
}

// conclude prints the reports and returns the exit code of the most pressing one.
func (a *app) conclude(p printer, r review, reports []*run.Report) error {
	if a.out.err != nil {
		a.note("stdout is closed or full, so the report follows here")
		p = &plainPrinter{out: a.stderr}
	}
	p.reports(r, reports)
	outcome := run.OutcomeDone
	for _, report := range reports {
		outcome = max(outcome, report.Outcome)
	}
	return exitFor(outcome)
}
