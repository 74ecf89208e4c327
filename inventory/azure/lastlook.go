package azure

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const (
	// concurrentLooks is how many last looks the read budget can finish while they are fresh: each takes some thirty requests.
	concurrentLooks = 2
	// longestTurn keeps a last look that hangs from holding up the others.
	longestTurn = 10 * time.Second

	deploymentType = "Microsoft.Resources/deployments"
	// deploymentMaxAge is well beyond the 18 minutes for which /resources has been seen to miss something new.
	deploymentMaxAge = time.Hour
)

var deploymentRow = newRow("deployment", "deployment", deploymentType, resourcesAPI, apart, inventory.RoleOther, 0)

// admitLastLook waits until the budget can finish one more last look at a group in time.
func (c *cloud) admitLastLook(ctx context.Context) (release func(), err error) {
	defer inventory.Waiting(ctx, "a turn to check that a resource group is empty")()
	select {
	case c.lastLooks <- struct{}{}:
	case <-ctx.Done():
		return nil, &inventory.Error{Class: inventory.Transient, Message: "the read was interrupted", Cause: ctx.Err()}
	}
	once := sync.OnceFunc(func() { <-c.lastLooks })
	overdue := time.AfterFunc(longestTurn, once)
	return func() {
		overdue.Stop()
		once()
	}, nil
}

func inLastLook(kind *row) bool { return kind.place == inGroup || kind.place == inOwnedGroup }

// loadGroup asks each provider's list of this one group: a list of the whole subscription can miss what is new.
// For all other types it asks /resources, which lags by many minutes, Resource Graph, which lags by one, and the deployments.
func (f *refresh) loadGroup(ref string) {
	f.confirm(ref, true)
	f.loadList(otherRow, resourcesIn(ref), f.since)
	for _, kind := range rows {
		if inLastLook(kind) {
			f.loadList(kind, collectionIn(ref, kind), f.since)
		}
	}
	f.Go(inventory.Listing{Kind: &deploymentRow.Kind, Place: arm.NameOf(ref)}, func(ctx context.Context) ([]*resource, error) {
		return nil, f.readDeployments(ctx, ref)
	})
	f.Go(inventory.Listing{Kind: &otherRow.Kind, Place: arm.NameOf(ref), Key: "graph"}, func(ctx context.Context) ([]*resource, error) {
		found, err := arm.Search[struct{ ID string }](ctx, f.client, "resourceGroup =~ "+quote(arm.NameOf(ref)), "id")
		for _, content := range found {
			if made := arm.TopLevel(content.ID); !inLastLook(rowOf(made)) {
				f.confirm(made, true)
			}
		}
		return nil, err
	})
}

type deployment struct {
	ID         string
	Properties struct {
		ProvisioningState string
		Timestamp         string
		OutputResources   []struct{ ID string }
	}
}

// readDeployments finds what is too new for /resources and of a type that no row lists.
func (f *refresh) readDeployments(ctx context.Context, group string) error {
	var all []deployment
	var at time.Time
	err := f.withVersion(ctx, deploymentRow, func(version string) (err error) {
		all, at, err = arm.List[deployment](ctx, f.client.Client, f.client.URL(collectionIn(group, deploymentRow), version, nil))
		return err
	})
	if f.showsAbsence(ctx, group, err) {
		return nil
	} else if err != nil {
		return err
	}
	f.noteRead(at)
	for _, d := range all {
		if !slices.Contains([]string{stateSucceeded, stateFailed, "Canceled"}, d.Properties.ProvisioningState) {
			f.mu.Lock()
			f.deploying[arm.ID(group)] = append(f.deploying[arm.ID(group)], arm.ID(d.ID))
			f.mu.Unlock()
		}
		if when, err := time.Parse(time.RFC3339, d.Properties.Timestamp); err == nil && time.Since(when) > deploymentMaxAge {
			continue
		}
		for _, output := range d.Properties.OutputResources {
			// What the group's own lists have learnt of needs no GET, and neither does another deployment.
			made := arm.TopLevel(output.ID)
			if arm.Within(arm.ID(made), arm.ID(group)) && !f.onceListed(arm.ID(made)) && !strings.EqualFold(arm.TypeOf(made), deploymentType) {
				f.confirm(made, true)
			}
		}
	}
	return nil
}

// isStaleEntry reports whether only /resources still shows a holder that has gone: the group's own
// list of its kind lacks it, and has either had it before or been borne out by a GET.
func (f *refresh) isStaleEntry(holder *resource) bool {
	return holder != nil && holder.presence == cached && inLastLook(holder.row) && (f.onceListed(holder.ID) || f.knownGone(holder.ID))
}
