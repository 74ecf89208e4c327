package deleter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// confined is the only Cloud that a run is given. So no route to a write, be it a retry or a put-back, can leave the plan's reach.
type confined struct {
	inventory.Cloud
	reviewed *inventory.Snapshot
}

// Start implements inventory.Cloud. Each provider refuses a resource that is not in the account which it gives.
func (c confined) Start(ctx context.Context, change inventory.Change) (inventory.Operation, error) {
	for _, r := range change.Resources {
		if !c.reviewed.InReach(r) {
			return nil, &inventory.Error{Message: r.String() + " lies " + r.Account.Where() + ", and you have not allowed changes there"}
		}
	}
	return c.Cloud.Start(ctx, change)
}

// resolveReach looks up the accounts of Options.Reach, once. A name that no provider in scope knows is an error.
func (e *Engine) resolveReach(ctx context.Context, sources []inventory.Source, profile string) error {
	if len(e.reached()) > 0 {
		return nil
	}
	var accounts []inventory.Account
	for _, name := range e.options.Reach {
		before, problems := len(accounts), make([]error, len(sources))
		for i, source := range sources {
			clouds, err := source.Open(ctx, inventory.Scope{Provider: source.Provider(), Profile: profile, Account: name})
			accounts, problems[i] = append(accounts, lists.Map(clouds, inventory.Cloud.Account)...), err
		}
		if len(accounts) == before {
			if signedIn := slices.DeleteFunc(slices.Clone(problems), lacksCredentials); len(signedIn) > 0 {
				problems = signedIn
			}
			return unreachable(name, problems)
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.reach = accounts
	return nil
}

// unreachable has an error for each provider's answer.
func unreachable(name string, problems []error) error {
	return errors.Join(lists.Map(problems, func(err error) error { return fmt.Errorf("%q cannot be reached: %w", name, err) })...)
}

func (e *Engine) reached() []inventory.Account {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clip(e.reach)
}
