package change

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
	"unmoor/inventory/transport"
)

const (
	// slowestPoll keeps within Compute's limit of one poll in four seconds, and serves where no Retry-After is given.
	slowestPoll = 5 * time.Second
	// vanishTimeout is how long a resource may seem untouched by its delete before that is sent again.
	vanishTimeout = 30 * time.Second
)

// operation follows a write in two ways. The resource itself shows success first: Retry-After is often
// ten times what a delete takes. The operation's own status, polled no earlier than asked, shows failure.
type operation struct {
	*Changer
	target   *inventory.Resource
	watch    *read.Watch
	deletes  bool
	accepted *http.Response
	poller   *runtime.Poller[json.RawMessage]
	// unpollable says that the last poll was refused, so that only the resource can show a failure.
	unpollable bool

	began, nextPoll, succeeded time.Time
}

// track returns the operation that resp announces, or nil if the write is already complete.
func (c *Changer) track(resp *http.Response, r *inventory.Resource, deletes bool) (inventory.Operation, error) {
	op := &operation{Changer: c, target: r, watch: c.reader.Watch(r), deletes: deletes, accepted: resp, began: time.Now()}
	op.schedule(resp)
	var err error
	if op.poller, err = c.client.NewPoller(resp); err != nil {
		// Accepted, but with nothing to poll: only watching is left.
		op.poller, op.succeeded = nil, time.Now()
	} else if op.poller.Done() {
		body, _ := runtime.Payload(resp)
		if _, state := model.Peek(body); !deletes && state == model.StateFailed {
			return nil, &inventory.Error{Class: inventory.Transient, Message: "Azure left it in the state Failed"}
		}
		if deletes {
			c.reader.NoteGone(r.ID)
		}
		return nil, nil
	}
	return op, nil
}

func (op *operation) schedule(resp *http.Response) {
	wait := slowestPoll
	if resp != nil {
		wait = max(wait, transport.RetryAfter(resp.Header))
	}
	op.nextPoll = time.Now().Add(wait)
}

func (op *operation) Poll(ctx context.Context) (status inventory.OperationStatus, err error) {
	live, trouble := op.observe(ctx)
	if live != nil && op.complete(live) {
		return inventory.OperationStatus{Done: true}, nil
	}
	if trouble != nil && ctx.Err() == nil {
		status.Trouble = "it cannot be watched: " + trouble.Error()
	}

	if op.isOnSchedule(live) && time.Until(op.nextPoll) < slowestPoll {
		op.nextPoll = time.Now().Add(slowestPoll)
	}
	if op.succeeded.IsZero() && !time.Now().Before(op.nextPoll) {
		err = op.pollStatus(ctx)
	}
	switch {
	case op.succeeded.IsZero():
		status.IdleUntil = slices.MinFunc([]time.Time{op.watch.NextLook, op.nextPoll}, time.Time.Compare)
		atRest := live != nil && (live.State == model.StateSucceeded || live.State == model.StateFailed)
		if op.unpollable && atRest && time.Since(op.began) > vanishTimeout {
			err = &inventory.Error{Class: inventory.Transient, Message: "Azure has stopped working on it, and does not let these credentials see why"}
		}
	case !op.deletes || trouble != nil && op.poller != nil:
		status = inventory.OperationStatus{Done: true}
	case live != nil && time.Since(op.succeeded) > vanishTimeout:
		err = &inventory.Error{Class: inventory.Transient, Message: "Azure reported it deleted, but it is still there"}
	}
	return status, err
}

// isOnSchedule reports whether the resource itself shows a delete at work that is not overdue. Its status could tell no more.
// A delete that the watch finds too early to look at counts too.
func (op *operation) isOnSchedule(live *model.Resource) bool {
	atWork := live != nil && live.Deleting || live == nil && time.Now().Before(op.watch.NextLook)
	return op.deletes && atWork && time.Since(op.began) < 2*op.target.Kind.Typical
}

// pollStatus returns the operation's failure, if it has ended in one.
func (op *operation) pollStatus(ctx context.Context) error {
	resp, err := op.poller.Poll(ctx) //nolint:bodyclose // the gate has read and closed it
	op.schedule(resp)
	op.unpollable = err != nil && inventory.AsError(op.client.Explain(err, op.target.Ref)).Class != inventory.Transient
	if err != nil || !op.poller.Done() {
		return nil //nolint:nilerr // a failed poll says nothing about the operation
	}
	_, err = op.poller.Result(ctx)
	refused := resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden
	switch err = op.client.Explain(err, op.target.Ref); {
	case err == nil:
		op.succeeded = time.Now()
	case refused && !errors.Is(err, inventory.ErrProtected):
		// It is the poll that was refused. The SDK takes that for the operation's end, so its poller is spent.
		op.unpollable = true
		op.poller, err = op.client.NewPoller(op.accepted)
	case inventory.IsGone(err):
		// It is the operation that was not found. The next attempt's guards look for the resource.
		return &inventory.Error{Class: inventory.Transient, Message: "Azure has lost track of the operation"}
	}
	return err
}

// observe returns the resource as it is now, or nil if it is not time to look yet.
func (op *operation) observe(ctx context.Context) (*model.Resource, error) {
	if op.deletes && op.succeeded.IsZero() {
		return op.watch.LookForDelete(ctx)
	}
	return op.watch.Look(ctx)
}

// complete reports whether the live resource shows that the write is.
func (op *operation) complete(live *model.Resource) bool {
	if !op.deletes {
		return live.State == model.StateSucceeded
	}
	// A DNS link's incarnation is its etag, which the delete itself may change.
	same := live.Incarnation == op.target.Incarnation || live.AzureKind.Listed == model.InParent || live.State == model.StateDeleting
	return !live.Exists() || !same
}

// earlierCreate follows a create that an interrupted run sent, and whose status URL went with that run.
type earlierCreate struct {
	reader *read.Reader
	ref    string
}

func (op earlierCreate) Poll(ctx context.Context) (inventory.OperationStatus, error) {
	found, trouble := op.reader.Get(ctx, op.ref)
	switch {
	case trouble != nil:
		return inventory.OperationStatus{Trouble: "it cannot be watched: " + trouble.Error()}, nil //nolint:nilerr // the work goes on regardless
	case found.Provisioning():
		return inventory.OperationStatus{}, nil
	case found.State == model.StateSucceeded:
		return inventory.OperationStatus{Done: true}, nil
	}
	return inventory.OperationStatus{}, &inventory.Error{Class: inventory.Transient, Message: "an earlier attempt to create it failed"}
}
