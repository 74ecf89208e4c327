package azure

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"sync/atomic"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/transport"
)

const (
	// slowestPoll keeps within Compute's limit of one poll in four seconds, and serves where no Retry-After is given.
	slowestPoll = 5 * time.Second
	// crowd is how many deletes in one collection are cheaper to watch through its listing.
	crowd        = 3
	reusePerPeer = 2 * time.Millisecond
	// vanishTimeout is how long a resource may outlast the success of its delete before that is sent again.
	vanishTimeout = 30 * time.Second
)

// operation follows a write in two ways. The resource itself shows success first: Retry-After is often
// ten times what a delete takes. The operation's own status, polled no earlier than asked, shows failure.
type operation struct {
	*cloud
	resource *inventory.Resource
	deletes  bool
	poller   *runtime.Poller[json.RawMessage]

	began, nextPoll, succeeded, lastGet time.Time
	gets                                int
	// peers counts the operations under way in the resource's collection.
	peers *atomic.Int32
}

// track returns the operation that resp announces, or nil if the write is already complete.
func (c *cloud) track(resp *http.Response, r *inventory.Resource, deletes bool) (inventory.Operation, error) {
	op := &operation{cloud: c, resource: r, deletes: deletes, began: time.Now()}
	op.schedule(resp)
	var err error
	if op.poller, err = c.client.NewPoller(resp); err != nil {
		// Accepted, but with nothing to poll: only watching is left.
		op.poller, op.succeeded = nil, time.Now()
	} else if op.poller.Done() {
		body, _ := runtime.Payload(resp)
		if e, _ := readEnvelope(body); !deletes && e.Properties.ProvisioningState == stateFailed {
			return nil, &inventory.Error{Class: inventory.Transient, Message: "Azure left it in the state Failed"}
		}
		if deletes {
			c.gone.Store(r.ID, true)
		}
		return nil, nil
	}
	peers, _ := c.watched.LoadOrStore(path.Dir(string(r.ID)), new(atomic.Int32))
	op.peers = peers.(*atomic.Int32)
	op.peers.Add(1)
	return op, nil
}

func (op *operation) schedule(resp *http.Response) {
	op.nextPoll = time.Now().Add(slowestPoll)
	if resp != nil {
		op.nextPoll = time.Now().Add(max(transport.RetryAfter(resp.Header), slowestPoll))
	}
}

func (op *operation) Poll(ctx context.Context) (status inventory.OperationStatus, err error) {
	defer func() {
		if status.Done || err != nil {
			op.peers.Add(-1)
		}
	}()
	done, trouble := op.watch(ctx)
	if done {
		return inventory.OperationStatus{Done: true}, nil
	}
	if trouble != nil && ctx.Err() == nil {
		status.Trouble = "it cannot be watched: " + trouble.Error()
	}

	if op.succeeded.IsZero() && !time.Now().Before(op.nextPoll) {
		err = op.pollStatus(ctx)
	}
	switch {
	case op.succeeded.IsZero():
	case !op.deletes || trouble != nil && op.poller != nil:
		status = inventory.OperationStatus{Done: true}
	case time.Since(op.succeeded) > vanishTimeout:
		err = &inventory.Error{Class: inventory.Transient, Message: "Azure reported it deleted, but it is still there"}
	}
	return status, err
}

// pollStatus returns the operation's failure, if it has ended in one.
func (op *operation) pollStatus(ctx context.Context) error {
	resp, err := op.poller.Poll(ctx) //nolint:bodyclose // the gate has read and closed it
	op.schedule(resp)
	if err != nil || !op.poller.Done() {
		return nil //nolint:nilerr // a failed poll says nothing about the operation
	}
	_, err = op.poller.Result(ctx)
	if err = op.client.Explain(err, op.resource.Ref); err == nil {
		op.succeeded = time.Now()
	} else if inventory.IsGone(err) {
		// It is the operation that was not found. The next attempt's guards look for the resource.
		return &inventory.Error{Class: inventory.Transient, Message: "Azure has lost track of the operation"}
	}
	return err
}

// mayGet spaces out the GETs of one instance to fit its limit, which its guards have drawn on too.
func (op *operation) mayGet() bool {
	const burst = 30
	pause := time.Second
	if op.gets >= burst {
		pause = slowestPoll
	}
	if time.Since(op.lastGet) < pause {
		return false
	}
	op.gets, op.lastGet = op.gets+1, time.Now()
	return true
}

// watch reports whether the resource shows that the write is complete.
func (op *operation) watch(ctx context.Context) (done bool, trouble error) {
	r := op.resource
	same := func(it *resource) bool {
		// A DNS link's incarnation is its etag, which the delete itself may change.
		return it.ID == r.ID && it.presence == present && (it.Incarnation == r.Incarnation || it.row.place == inParent || it.state == stateDeleting)
	}
	// Compute allows a machine only 36 GETs and then 12 a minute, but listings by the hundred.
	row, collection := rowOf(r.Ref), path.Dir(r.Ref)
	_, slow := op.slow.Load(arm.ID(collection))
	limited := row == vmRow || row.Name == kindScaleSet
	// Instances go one at a time, and their listing can have thousands.
	if row == instanceRow && !op.mayGet() {
		return false, nil
	}
	if op.deletes && op.succeeded.IsZero() && (limited || row.place == inGroup && op.peers.Load() >= crowd && !slow) {
		// The longer the listing, the longer it is reused.
		since := time.Now().Add(-inventory.WatchInterval(time.Since(op.began))/2 - time.Duration(op.peers.Load())*reusePerPeer)
		listed, _, err := op.reads.Get(ctx, string(arm.ID(collection)), since, func(ctx context.Context) (reading, error) {
			return op.list(ctx, row, collection, nil)
		})
		if err != nil || slices.ContainsFunc(listed.resources, same) {
			return false, err
		}
	}

	found, err := op.read(ctx, r.Ref)
	if err != nil {
		return false, err
	}
	if op.deletes {
		return !same(found.resources[0]), nil
	}
	return found.resources[0].state == stateSucceeded, nil
}

// earlierCreate follows a create that an interrupted run sent, and whose status URL went with that run.
type earlierCreate struct {
	*cloud
	ref string
}

func (op earlierCreate) Poll(ctx context.Context) (inventory.OperationStatus, error) {
	found, trouble := op.read(ctx, op.ref)
	switch {
	case trouble != nil:
		return inventory.OperationStatus{Trouble: "it cannot be watched: " + trouble.Error()}, nil //nolint:nilerr // the work goes on regardless
	case found.resources[0].provisioning():
		return inventory.OperationStatus{}, nil
	case found.resources[0].state == stateSucceeded:
		return inventory.OperationStatus{Done: true}, nil
	}
	return inventory.OperationStatus{}, &inventory.Error{Class: inventory.Transient, Message: "an earlier attempt to create it failed"}
}
