package acceptance

import (
	"cmp"
	"net/http"
	"os"
	"testing"

	block "github.com/scaleway/scaleway-sdk-go/api/block/v1"
	iam "github.com/scaleway/scaleway-sdk-go/api/iam/v1alpha1"
	"github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/api/k8s/v1"
	"github.com/scaleway/scaleway-sdk-go/api/lb/v1"
	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/scaleway"
	"unmoor/inventory/transport"
)

func liveScaleway(t *testing.T, project string) *trial {
	profile := &scw.Profile{}
	// The config file's errors quote it, secret key and all. Without it, the variables must serve.
	if config, err := scw.LoadConfig(); err == nil {
		profile, err = config.GetActiveProfile()
		must(t, err)
	}
	return scalewayTrial(t, project, func(options transport.Options) inventory.Source {
		options.Base = transport.Network()
		return scaleway.NewSource(scaleway.Options{Transport: options})
	}, scw.WithProfile(profile), scw.WithEnv())
}

func simulatedScaleway(t *testing.T) (*trial, sim.Cloud) {
	cloud := scwsim.New(scwsim.Options{})
	cloud.AddKOps(scwsim.KOpsOptions{})
	return scalewayTrial(t, scwsim.ProjectID, func(options transport.Options) inventory.Source {
		return rig.Scaleway(cloud, rig.ScalewayLatency, options)
	}, scw.WithAuth(scwsim.AccessKey, scwsim.SecretKey), scw.WithHTTPClient(&http.Client{Transport: sim.Transport{Handler: cloud, Latency: rig.ScalewayLatency}})), cloud
}

func scalewayTrial(t *testing.T, project string, source func(transport.Options) inventory.Source, options ...scw.ClientOption) *trial {
	zone := scw.Zone(cmp.Or(os.Getenv("UNMOOR_LIVE_SCALEWAY_ZONE"), "fr-par-1"))
	region, err := zone.Region()
	must(t, err)
	client, err := scw.NewClient(append(options, scw.WithDefaultProjectID(project), scw.WithDefaultZone(zone), scw.WithDefaultRegion(region))...)
	must(t, err)
	cluster := randomName()
	return &trial{
		cluster: cluster, flags: []string{"--provider", "scaleway", "--project", project},
		sources: func(options transport.Options) []inventory.Source { return []inventory.Source{source(options)} },
		account: &scalewayAccount{
			instances: instance.NewAPI(client), blocks: block.NewAPI(client), balancers: lb.NewZonedAPI(client), keys: iam.NewAPI(client), clusters: k8s.NewAPI(client),
			project: project, cluster: cluster, parts: map[string]string{},
		},
	}
}

type scalewayAccount struct {
	instances        *instance.API
	blocks           *block.API
	balancers        *lb.ZonedAPI
	keys             *iam.API
	clusters         *k8s.API
	project, cluster string
	// parts has the labels of root volumes and load balancers' addresses by ID, since those have no name or tag to go by.
	parts map[string]string
}

func (a *scalewayAccount) script() script {
	owned := []string{"server", "root volume", "address", "etcd volume", "load balancer", "load balancer's address", "SSH key"}
	return script{
		owned: owned,
		steps: []step{
			{name: "dry run", args: "delete " + a.cluster + " --dry-run"},
			{name: "delete", args: "delete " + a.cluster + " --yes", deletes: owned},
			{name: "restore", args: "restore last --yes", restores: []string{"SSH key"}},
			{name: "delete again", args: "delete " + a.cluster + " --include data --yes", deletes: []string{"SSH key"}},
			{
				name: "snapshot a volume, and delete it", args: "delete --orphans --only name=" + a.persistentVolume() + " --include likely --snapshot --yes",
				deletes: []string{"persistent volume"}, restores: []string{"snapshot"},
				prepare: a.createPersistentVolume,
			},
			{name: "restore the volume from its snapshot", args: "restore last --yes", restores: []string{"persistent volume"}},
			{name: "find it for Kubernetes", args: "runs last -o kubernetes"},
		},
		assumptions: a.assumptions(),
	}
}
