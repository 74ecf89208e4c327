package rest

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azarm "github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"unmoor/inventory"
	"unmoor/inventory/transport"
)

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
		credential, err = azidentity.NewDefaultAzureCredential(chainOptions(env, private, options.Transport.Base))
		if err != nil {
			return nil, inventory.Usage(tidy(err.Error()), "")
		}
	}
	endpoint, err := url.Parse(env.config.Services[azcloud.ResourceManager].Endpoint)
	if err != nil || endpoint.Scheme != "https" || endpoint.Host == "" {
		return nil, inventory.Usage("AZURE_RESOURCE_MANAGER_URL is not an https URL", "write it like https://management.azure.com")
	}
	gates := newGates(options.Transport, endpoint)
	armClient, err := azarm.NewClient("unmoor", "v1.0.0", &explainedCredential{TokenCredential: credential}, &azarm.ClientOptions{
		ClientOptions: policy.ClientOptions{
			Cloud:     env.config,
			Transport: gates,
			// The gates retry reads, and only the deleter retries writes.
			Retry: policy.RetryOptions{MaxRetries: -1},
		},
		DisableRPRegistration: true, // or a read could register a provider
	})
	if err != nil {
		return nil, err
	}
	return &Client{pipeline: armClient.Pipeline(), gates: gates, endpoint: strings.TrimSuffix(armClient.Endpoint(), "/"), Portal: env.portal, standalone: options.Standalone}, nil
}

func chainOptions(env environment, private bool, base http.RoundTripper) *azidentity.DefaultAzureCredentialOptions {
	// A redirect would take the client secret along.
	client := &http.Client{Transport: base, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &azidentity.DefaultAzureCredentialOptions{
		ClientOptions:            azcore.ClientOptions{Cloud: env.config, Transport: client},
		DisableInstanceDiscovery: private,
		TenantID:                 os.Getenv("AZURE_TENANT_ID"), // az, azd and PowerShell get it no other way
	}
}
