package azuresim_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func (c *client) sdk(secret string) (azcore.TokenCredential, *arm.ClientOptions) {
	options := azcore.ClientOptions{
		Transport: &http.Client{Transport: sim.Transport{Handler: c.Cloud}},
		Cloud: cloud.Configuration{
			ActiveDirectoryAuthorityHost: "https://login.invalid/",
			Services:                     map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: {Endpoint: origin, Audience: origin}},
		},
	}
	credential, err := azidentity.NewClientSecretCredential(azuresim.TenantID, azuresim.ClientID, secret,
		&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	if err != nil {
		c.Fatal(err)
	}
	return credential, &arm.ClientOptions{ClientOptions: options}
}

func TestSignIn(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		credential, _ := c.sdk("wrong")
		_, err := credential.GetToken(c.Context(), policy.TokenRequestOptions{Scopes: []string{origin + "/.default"}})
		if err == nil || !strings.Contains(err.Error(), "AADSTS7000215") || len(c.Requests()) > 0 {
			c.Errorf("got %v, and logged %v", err, c.Requests())
		}
		c.expect(c.get(origin+subscription), http.StatusBadRequest, "MissingApiVersionParameter")
		c.ExpireTokens()
		c.expect(c.get(subscription), http.StatusUnauthorized, "ExpiredAuthenticationToken")
		c.token = "forged"
		c.expect(c.get(subscription), http.StatusUnauthorized, "InvalidAuthenticationToken")
	})
}

func TestTheSDKFollowsEveryStyleOfOperation(t *testing.T) {
	simulate(t, azuresim.Options{}, func(c *client) {
		z := c.AddCAPZ(fullCAPZ())
		credential, options := c.sdk(azuresim.ClientSecret)
		resources, err := armresources.NewClient(azuresim.SubscriptionID, credential, options)
		if err != nil {
			c.Fatal(err)
		}
		vm := z.Workers[0]
		for _, id := range []string{vm.ID, vm.NIC, vm.OSDisk, z.DNSLink, z.APIRecord, z.HubPeering, z.RoleAssignments[0], z.Group} {
			poller, err := resources.BeginDeleteByID(c.Context(), id, "2024-11-01", nil)
			if err == nil {
				_, err = poller.PollUntilDone(c.Context(), nil)
			}
			// The network's group still holds the NAT gateway.
			if held := id == z.Group; (err != nil) != held || c.Has(id) != held {
				c.Errorf("%s: %v", id, err)
			}
			time.Sleep(time.Second)
		}
		if got := c.Counters(); got.EarlyPolls > 0 || got.Throttled > 0 {
			c.Errorf("got %+v", got)
		}
	})
}
