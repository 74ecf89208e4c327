// Package rig puts the real providers, SDK clients included, on top of simulated clouds.
// The demo, the tests and the benchmarks all go through it. It opens no socket.
package rig

import (
	"context"
	"encoding/base64"
	"errors"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/azure"
	"unmoor/inventory/scaleway"
	"unmoor/inventory/transport"
)

// The round trips that were measured on the real services.
const (
	AzureLatency    = 150 * time.Millisecond
	ScalewayLatency = 60 * time.Millisecond
)

// Azure returns the Azure provider, signed in to cloud. It replaces options.Base.
func Azure(cloud *azuresim.Cloud, latency time.Duration, options transport.Options) inventory.Source {
	options.Base = sim.Transport{Handler: cloud, Latency: latency}
	return azure.NewSource(azure.Options{Transport: options, Credential: Credential{cloud}})
}

// Scaleway returns the Scaleway provider, signed in to cloud's default project. It replaces options.Base.
func Scaleway(cloud *scwsim.Cloud, latency time.Duration, options transport.Options) inventory.Source {
	options.Base = sim.Transport{Handler: cloud, Latency: latency}
	return scaleway.NewSource(scaleway.Options{Transport: options, Profile: &scw.Profile{
		AccessKey: new(scwsim.AccessKey), SecretKey: new(scwsim.SecretKey),
		DefaultOrganizationID: new(scwsim.OrganizationID), DefaultProjectID: new(scwsim.ProjectID),
	}})
}

// Credential takes its tokens straight from a simulated cloud.
type Credential struct{ Cloud *azuresim.Cloud }

// GetToken implements azcore.TokenCredential.
// Like the Azure CLI's credential, it cannot answer a claims challenge.
func (c Credential) GetToken(_ context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	if options.Claims != "" {
		return azcore.AccessToken{}, errors.New("AzureCLICredential.GetToken(): Azure CLI requires multifactor authentication or additional claims. " +
			"Run this command then retry the operation: az login --claims-challenge " + base64.StdEncoding.EncodeToString([]byte(options.Claims)))
	}
	token, expires := c.Cloud.IssueToken()
	return azcore.AccessToken{Token: token, ExpiresOn: expires}, nil
}
