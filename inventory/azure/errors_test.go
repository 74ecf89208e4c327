package azure

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
)

// refusal returns what the client makes of a reply to a delete of ref.
func refusal(t *testing.T, status int, body, ref string) error {
	client := canned(func(*http.Request) (int, http.Header, string) { return status, nil, body }).cloud(t, "s").client
	return client.Explain(&azcore.ResponseError{StatusCode: status, RawResponse: &http.Response{Body: io.NopCloser(strings.NewReader(body))}}, ref)
}

func TestRepliesAreClassified(t *testing.T) {
	t.Parallel()
	const vnet = "/subscriptions/s/resourcegroups/g/providers/microsoft.network/virtualnetworks/v"
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{404, `{"error": {"code": "ResourceGroupNotFound"}}`, "gone ResourceGroupNotFound"},
		{404, `{"code": "NotFound", "message": "The resource record 'a' does not exist."}`, "gone NotFound"},
		{409, `{"error": {"code": "MissingSubscriptionRegistration"}}`, "gone MissingSubscriptionRegistration"},
		{404, `{"error": {"code": "SubscriptionNotFound"}}`, "final SubscriptionNotFound"},
		{404, `{"error": {"code": "InvalidResourceType"}}`, "final InvalidResourceType"},
		{404, `<html>Not here</html>`, "final the reply is a 404 without an error code, which Azure never sends"},
		{502, `<html>Bad gateway</html>`, "transient Bad Gateway"},
		{403, `{"error": {"code": "DenyAssignmentAuthorizationFailed"}}`, "final DenyAssignmentAuthorizationFailed"},
		{409, `{"error": {"code": "ResourceGroupDeletionBlocked"}}`, "final ResourceGroupDeletionBlocked"},
		{200, `{"status": "Canceled"}`, "transient Canceled"},
		{
			409, `{"error": {"code": "OperationNotAllowed", "message": "Attached to VM /subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/set/virtualMachines/set_3."}}`,
			"transient OperationNotAllowed; held by instance:3",
		},
	} {
		if got := describeError(refusal(t, c.status, c.body, vnet)); got != c.want {
			t.Errorf("%d %s: got %q, want %q", c.status, c.body, got, c.want)
		}
	}
}
