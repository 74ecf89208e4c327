package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/transport"
)

const needsMFA = "Azure wants multi-factor authentication for changes"

var (
	// ErrNoRole is a request that none of the caller's roles allows. It is inventory.ErrDenied.
	ErrNoRole = fmt.Errorf("no role: %w", inventory.ErrDenied)
	// ErrNotFound is a 404. For a listing it can only be about what the listing lies in, since an empty one answers 200.
	ErrNotFound = errors.New("not found")

	errTokenExpired = errors.New("token expired")
	// errUnsupported is a type or an API version that this Azure cloud does not know. It proves no absence.
	errUnsupported = errors.New("unsupported API version")
)

// apiError is ARM's error body. Decoding ignores case, which older replies need.
type apiError struct {
	Code, Message string
	Details       []apiError
}

var (
	// A provider that the subscription never registered holds nothing, and an account for blobs alone has no file shares.
	absentCodes      = []string{"MissingSubscriptionRegistration", "SubscriptionNotRegistered", "InvalidResourceNamespace", "FeatureNotSupportedForAccount"}
	unsupportedCodes = []string{"NoRegisteredProviderFound", "InvalidResourceType", "InvalidApiVersionParameter"}
	transientCodes   = []string{
		"AnotherOperationInProgress", "Canceled", "CanceledAndSupersededDueToAnotherOperation", "Conflict",
		"InternalExecutionError", "InternalOperationError", "InternalServerError", "NicReservedForAnotherVm",
		"OperationPreempted", "PreconditionFailed", "ReferencedResourceNotProvisioned", "ResourceGroupBeingDeleted",
		"ResourceGroupDeletionTimeout", "RetryableError", "StorageAccountOperationInProgress",
		// AKS says the first of a concurrent operation. Monitor says the second for minutes after the last association has gone.
		"EtagMismatch", "ExistingAssociationsPreventDelete",
	}
	inUseCode = regexp.MustCompile(`InUse|CannotBeDeleted|CannotDelete|^OperationNotAllowed$`)

	idOrURL  = regexp.MustCompile(`(?i)(https?://|/subscriptions/)[^\s,'"]+`)
	armHost  = regexp.MustCompile(`(?i)^https?://[^/]+(/subscriptions/)`)
	urlQuery = regexp.MustCompile(`\?.*[^.;:)]`) // without the punctuation that follows it

	forSupport   = regexp.MustCompile(`(?s)(Trace ID|Policy identifiers|RequestId|To retrieve status of the operation use uri):.*`)
	aboutDrain   = regexp.MustCompile(`(?i)DrainFailure|disruption ?budget`)
	aboutMFA     = regexp.MustCompile(`(?i)multi-?factor|MFAforAzure`)
	deniedAction = regexp.MustCompile(`perform action '([^']+)'`)
)

// Explain classifies whatever the SDK returned for a request about ref.
func (c *Client) Explain(err error, ref string) error {
	if reply, ok := errors.AsType[*azcore.ResponseError](err); ok && reply.RawResponse != nil {
		body, _ := runtime.Payload(reply.RawResponse)
		return c.classify(reply.StatusCode, reply.RawResponse.Header, body, arm.ID(ref))
	}
	if err == nil {
		return nil
	}
	return inventory.AsError(err)
}

// classify reads a refusal, or the last status of an operation that did not succeed.
func (c *Client) classify(status int, header http.Header, body []byte, subject inventory.ID) *inventory.Error {
	var reply struct {
		Status string
		Error  apiError
		// Private DNS sends these without the wrapper.
		Code, Message string
	}
	_ = json.Unmarshal(body, &reply) // a proxy's page has only its status to offer
	code, message := cmp.Or(reply.Error.Code, reply.Code, header.Get("X-Ms-Error-Code"), reply.Status), cmp.Or(reply.Error.Message, reply.Message)
	if code == "RetryableError" && len(reply.Error.Details) > 0 {
		message = reply.Error.Details[0].Message
	}
	message = unpipe(message)
	refusal := apiError{cmp.Or(code, http.StatusText(status)), message, reply.Error.Details}
	e := &inventory.Error{Message: refusal.String(), RetryAfter: transport.RetryAfter(header)}

	switch protected := protection(refusal); {
	case strings.HasPrefix(code, "RequestDisallowedBy") && aboutMFA.MatchString(message):
		e.Message, e.Advice = needsMFA, "run `az logout` and `az login` with a second factor, or use a service principal"
	case protected != nil:
		return protected
	case aboutDrain.MatchString(refusal.Code + " " + message):
		e.Message = "its nodes could not be drained, most likely because of a pod disruption budget: " + e.Message
		e.Advice = "relax that budget (see `kubectl get pdb -A`) and run this again, or override it with `az aks nodepool delete --ignore-pdb`"
	case slices.Contains(unsupportedCodes, code):
		e.Cause = errUnsupported
	case code == "SubscriptionNotFound":
	case status == http.StatusTooManyRequests && costWait(header) > 0:
		e.Class, e.RetryAfter = inventory.Transient, costWait(header)
		e.Message = "Cost Management is throttling queries for another " + inventory.Duration(e.RetryAfter)
	case status == http.StatusNotFound && code == "":
		// A proxy's 404 must not make a full group look empty.
		e.Message, e.Advice = "the reply is a 404 without an error code, which Azure never sends", "check HTTPS_PROXY"
	case slices.Contains(absentCodes, code):
		e.Class = inventory.Gone
	case status == http.StatusNotFound:
		e.Class, e.Cause = inventory.Gone, ErrNotFound
	case code == "ReadOnlyDisabledSubscription":
		e.Message, e.Advice = "the subscription is disabled, and so read-only", "enable it again in the Azure portal"
	case code == "ExpiredAuthenticationToken":
		e.Class, e.Message, e.Advice, e.Cause = inventory.Transient, "the access token has expired", signInAdvice, errTokenExpired
	case code == "RBACAccessDenied": // Cost Management sends it as a 401
		e.Message, e.Advice, e.Cause = "no role allows reading costs", "ask for Cost Management Reader on the subscription", ErrNoRole
	case status == http.StatusUnauthorized:
		e.Advice = signInAdvice
	case status == http.StatusForbidden:
		e.Cause = inventory.ErrDenied
		if action := deniedAction.FindStringSubmatch(message); action != nil && code == "AuthorizationFailed" {
			e.Message, e.Advice, e.Cause = "the permission "+action[1]+" is missing", "ask for a role that has it", ErrNoRole
		}
	case code == "ResourceGroupDeletionBlocked" && len(refusal.Details) > 0:
		e.Message += ": " + refusal.Details[0].String()
	case slices.Contains(transientCodes, code) || reply.Status == "Canceled" || transport.TransientStatus(status):
		e.Class = inventory.Transient
	case inUseCode.MatchString(code):
		// It clears by itself if the holder is already on its way out.
		e.Class, e.Holders = inventory.Transient, c.holders(message, subject)
	}
	return e
}

// String leaves of each ID its name. The remedy is often in a later sentence, so all are kept.
func (e apiError) String() string {
	if e.Message == "" {
		return e.Code
	}
	return e.Code + ": " + tidy(idOrURL.ReplaceAllStringFunc(e.Message, shorten))
}

// shorten gives the name of what an ID, or ARM's address for it, stands for. Any other address stays whole.
func shorten(ref string) string {
	path := armHost.ReplaceAllString(ref, "$1")
	if !strings.HasPrefix(path, "/") {
		return ref
	}
	return arm.NameOf(urlQuery.ReplaceAllString(path, ""))
}

// tidy puts a message on one line, without what only Microsoft's support can use.
func tidy(message string) string {
	const longest = 600
	message = strings.Join(strings.Fields(forSupport.ReplaceAllString(message, "")), " ")
	if runes := []rune(message); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return strings.TrimSuffix(message, ".")
}
