package arm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azarm "github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"unmoor/inventory"
	"unmoor/inventory/transport"
)

const signInAdvice = "run `az login`, or set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET"

// environment is one of Azure's separate clouds.
type environment struct {
	name   string
	config azcloud.Configuration
	portal string
}

var environments = []environment{
	{"AzurePublicCloud", azcloud.AzurePublic, "https://portal.azure.com"},
	{"AzureUSGovernmentCloud", azcloud.AzureGovernment, "https://portal.azure.us"},
	{"AzureChinaCloud", azcloud.AzureChina, "https://portal.azure.cn"},
}

// chosenEnvironment reads AZURE_ENVIRONMENT, or else goes by the authority. AZURE_AUTHORITY_HOST and
// AZURE_RESOURCE_MANAGER_URL can name a private cloud, which Microsoft's own hosts cannot vouch for.
func chosenEnvironment() (env environment, private bool, err error) {
	name, authority := os.Getenv("AZURE_ENVIRONMENT"), os.Getenv("AZURE_AUTHORITY_HOST")
	env, private = environments[0], authority != ""
	known := name == "" || strings.EqualFold(name, "AzureCloud")
	for _, e := range environments {
		byAuthority := strings.TrimSuffix(authority, "/") == strings.TrimSuffix(e.config.ActiveDirectoryAuthorityHost, "/")
		if strings.EqualFold(name, e.name) || strings.EqualFold(name+"Cloud", e.name) || name == "" && byAuthority {
			env, known = e, true
		}
		private = private && !byAuthority
	}
	if !known {
		return env, false, inventory.Usage(fmt.Sprintf("AZURE_ENVIRONMENT is %q", name), "use AzurePublicCloud, AzureUSGovernmentCloud or AzureChinaCloud")
	}
	manager := env.config.Services[azcloud.ResourceManager]
	manager.Endpoint = cmp.Or(os.Getenv("AZURE_RESOURCE_MANAGER_URL"), manager.Endpoint)
	env.config = azcloud.Configuration{
		ActiveDirectoryAuthorityHost: cmp.Or(authority, env.config.ActiveDirectoryAuthorityHost),
		Services:                     map[azcloud.ServiceName]azcloud.ServiceConfiguration{azcloud.ResourceManager: manager},
	}
	return env, private, nil
}

// Options configures a Client.
type Options struct {
	Transport transport.Options
	// Credential, if set, replaces DefaultAzureCredential, and no variable is read.
	Credential azcore.TokenCredential
	// Standalone reports whether a nested type is a resource of its own, rather than a detail of its parent.
	Standalone func(armType string) bool
}

// NewClient returns a client that signs in with its first request.
func NewClient(options Options) (*Client, error) {
	env, credential := environments[0], options.Credential
	if credential == nil {
		var private bool
		var err error
		if env, private, err = chosenEnvironment(); err != nil {
			return nil, err
		}
		credential, err = azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{
			ClientOptions:            azcore.ClientOptions{Cloud: env.config, Transport: &http.Client{Transport: options.Transport.Base}},
			DisableInstanceDiscovery: private,
		})
		if err != nil {
			return nil, inventory.Usage(firstSentence(err.Error()), "")
		}
	}
	armClient, err := azarm.NewClient("unmoor", "v1.0.0", explainedCredential{credential}, &azarm.ClientOptions{
		ClientOptions: policy.ClientOptions{
			Cloud:     env.config,
			Transport: &gates{options: options.Transport},
			// The gates retry reads, and only the deleter retries writes.
			Retry: policy.RetryOptions{MaxRetries: -1},
		},
		DisableRPRegistration: true, // or a read could register a provider
	})
	if err != nil {
		return nil, err
	}
	return &Client{pipeline: armClient.Pipeline(), endpoint: strings.TrimSuffix(armClient.Endpoint(), "/"), Portal: env.portal, standalone: options.Standalone}, nil
}

// explainedCredential replaces the SDK's pages of sign-in errors with the cause and the next step.
type explainedCredential struct{ azcore.TokenCredential }

var directoryError = regexp.MustCompile(`AADSTS\d+: [^\r\n"\\]+`)

func (c explainedCredential) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, err := c.TokenCredential.GetToken(ctx, options)
	if err == nil {
		return token, nil
	}
	failure, refused := errors.AsType[*azidentity.AuthenticationFailedError](err)
	switch reason := directoryError.FindString(err.Error()); {
	case ctx.Err() != nil:
		return token, &inventory.Error{Class: inventory.Transient, Message: "signing in was interrupted", Cause: ctx.Err()}
	case reason != "":
		return token, &inventory.Error{Message: "signing in failed: " + firstSentence(reason), Advice: signInAdvice}
	case refused && (failure.RawResponse == nil || failure.RawResponse.StatusCode >= http.StatusInternalServerError):
		return token, &inventory.Error{Class: inventory.Transient, Message: "signing in failed: " + lastAttempt(err), Advice: "check the network and HTTPS_PROXY"}
	case refused:
		return token, &inventory.Error{Message: "signing in failed with status " + failure.RawResponse.Status, Advice: signInAdvice}
	}
	return token, &inventory.Error{Message: "no credentials", Advice: signInAdvice, Cause: inventory.ErrNoCredentials}
}

// failedRequest matches net/http's wording, which the SDK passes on only as text.
var failedRequest = regexp.MustCompile(`(?:Get|Post) "https://([^/"]+)[^"]*": (.+)`)

// lastAttempt returns the network's error, or else the chain's word on the credential that it tried last.
func lastAttempt(err error) string {
	last := err.Error()
	if failed := failedRequest.FindStringSubmatch(last); failed != nil {
		return "no answer from " + failed[1] + ": " + firstSentence(failed[2])
	}
	for line := range strings.Lines(last) {
		if strings.HasPrefix(line, "\t") && !strings.HasPrefix(line, "\t\t") {
			last = line
		}
	}
	return firstSentence(last)
}
