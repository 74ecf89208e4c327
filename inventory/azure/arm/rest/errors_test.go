package rest

import (
	"net/http"
	"strings"
	"testing"
)

func TestAMessageKeepsItsLaterSentences(t *testing.T) {
	body := `{"error": {"code": "Stuck", "message": "It cannot go.\nStop the replication first. Trace ID: 1234"}}`
	if got, want := new(Client).classify(http.StatusBadRequest, nil, []byte(body), "").Error(), "Stuck: It cannot go. Stop the replication first"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGroupsDeleteGivesItsMembersRefusal(t *testing.T) {
	body := `{"error": {"code": "ResourceGroupDeletionBlocked", "details": [{"code": "ScopeLocked", "message": "following scope(s) are locked: '/subscriptions/s/resourceGroups/g'."}]}}`
	if got, want := new(Client).classify(http.StatusConflict, nil, []byte(body), "").Message, "Azure refuses because of a lock on resource group g"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALockdownsRefusalNamesTheCommandThatLiftsIt(t *testing.T) {
	body := `{"error": {"code": "DenyAssignmentAuthorizationFailed", "message": "denied because of the deny assignment with name ` +
		`'kubernetes.azure.com/1: node resource group deny assignment created by Azure Kubernetes Services for nrg-lockdown' and Id '1' at scope '/subscriptions/s/resourceGroups/g'."}}`
	if got := new(Client).classify(http.StatusForbidden, nil, []byte(body), "").Advice; !strings.Contains(got, "az aks update --nrg-lockdown-restriction-level Unrestricted") {
		t.Errorf("got %q", got)
	}
}

func TestAMessageShortensIDsAndBreaksNoAddress(t *testing.T) {
	for message, want := range map[string]string{
		"use uri: https://management.azure.com/subscriptions/s/providers/Microsoft.Network/locations/eastus/operations/c3f0?api-version=2024-05-01. Then retry": "use uri: c3f0. Then retry",
		"see https://portal.azure.com/#resource/subscriptions/s/resourceGroups/g for more":                                                                      "see https://portal.azure.com/#resource/subscriptions/s/resourceGroups/g for more",
		"in use by /subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkInterfaces/nic, so":                                                     "in use by nic, so",
	} {
		if got := (apiError{Code: "Busy", Message: message}).String(); got != "Busy: "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
