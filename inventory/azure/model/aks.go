package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

type (
	aksIdentity struct{ ResourceID, ObjectID string }
	aksOutbound struct {
		EffectiveOutboundIPs []struct{ ID string }
		OutboundIPs          struct{ PublicIPs []struct{ ID string } }
		OutboundIPPrefixes   struct{ PublicIPPrefixes []struct{ ID string } }
	}
	aksAddOnProfile struct {
		Identity aksIdentity
		Config   map[string]string
	}
	aksCluster struct {
		SKU        struct{ Name string }
		Properties struct {
			ResourceUID, NodeResourceGroup, CurrentKubernetesVersion, PrivateFQDN, DiskEncryptionSetID string

			NodeResourceGroupProfile struct{ RestrictionLevel string }
			PowerState               struct{ Code string }
			AgentPoolProfiles        []json.RawMessage
			IdentityProfile          map[string]aksIdentity
			AddonProfiles            map[string]aksAddOnProfile
			IngressProfile           struct{ WebAppRouting aksAddOnProfile }
			BootstrapProfile         struct{ ContainerRegistryID string }
			SecurityProfile          struct {
				AzureKeyVaultKMS struct{ KeyVaultResourceID string }
			}
			OIDCIssuerProfile      struct{ IssuerURL string }
			APIServerAccessProfile struct{ PrivateDNSZone, SubnetID string }
			NetworkProfile         struct{ LoadBalancerProfile, NATGatewayProfile aksOutbound }
		}
	}
	nodesOfSize struct {
		Size  string
		Count int
	}
	agentPool struct {
		Properties struct {
			Mode, VMSize string
			Count        int
			// VirtualMachineNodesStatus takes the place of those two in a pool of plain VMs.
			VirtualMachineNodesStatus                       []nodesOfSize
			VnetSubnetID, PodSubnetID, NodePublicIPPrefixID *string
		}
	}
)

func readAKS(r *Resource, raw json.RawMessage) error {
	var body aksCluster
	err := json.Unmarshal(raw, &body)
	p := body.Properties
	r.Incarnation, r.Running = cmp.Or(p.ResourceUID, r.Incarnation), p.PowerState.Code != "Stopped"
	r.AddFact("Kubernetes", p.CurrentKubernetesVersion)
	r.uses(&p.DiskEncryptionSetID)
	r.uses(&p.APIServerAccessProfile.SubnetID)

	cluster := ManagedCluster{Issuer: p.OIDCIssuerProfile.IssuerURL, DNSOwner: p.ResourceUID}
	cluster.Locked, cluster.Unlockable = arm.OneOf(p.NodeResourceGroupProfile.RestrictionLevel, "ReadOnly"), !arm.OneOf(body.SKU.Name, "Automatic")
	nodeGroup := arm.SubscriptionOf(r.ID) + "/resourceGroups/" + p.NodeResourceGroup
	cluster.Private = p.PrivateFQDN != ""
	cluster.noteOrigins(body, arm.ID(nodeGroup))
	if kubelet := p.IdentityProfile["kubeletidentity"]; kubelet.ResourceID != "" {
		r.usesIdentity(kubelet.ResourceID, kubelet.ObjectID)
	}
	if zone := referent(&p.APIServerAccessProfile.PrivateDNSZone); zone != "" {
		host, _, _ := strings.Cut(strings.ToLower(p.PrivateFQDN), ".")
		inZone := []inventory.ID{zone + inventory.ID("/a/"+host), zone + inventory.ID("/virtualnetworklinks/"+host)}
		r.Uses, cluster.Made = slices.Concat(r.Uses, []inventory.ID{zone}, inZone), append(cluster.Made, inZone...)
	}

	for _, profile := range p.AgentPoolProfiles {
		var pool struct{ Name, NodePublicIPPrefixID string }
		err = errors.Join(err, json.Unmarshal(profile, &pool))
		cluster.Brought = appendID(cluster.Brought, arm.ID(pool.NodePublicIPPrefixID))
		// A profile is the properties of a pool's own resource.
		own, _ := json.Marshal(map[string]any{"id": r.Ref + "/agentPools/" + pool.Name, "name": pool.Name, "properties": profile})
		err = errors.Join(err, r.addInline(agentPoolKind, own))
		r.Cascades = append(r.Cascades, arm.ID(r.Ref+"/agentPools/"+pool.Name))
	}
	for _, pool := range r.Inline {
		if pool.Kind.ViaService && !r.Running {
			pool.Obstacle = &inventory.Obstacle{Cause: inventory.ServiceStopped, Detail: r.String() + " is stopped, so AKS will not delete one of its pools", Remedy: "start the cluster, or delete all of it"}
		}
	}
	r.runs(nodeGroup, cluster)
	return err
}

// managedRegistry matches the name that AKS makes up for a registry of its own.
var managedRegistry = regexp.MustCompile(`^[0-9a-f]{32}$`)

// noteOrigins sorts what the body names into what AKS made and what the user brought.
func (cluster *ManagedCluster) noteOrigins(body aksCluster, nodeGroup inventory.ID) {
	p := body.Properties
	note := func(ref string, brought bool) {
		if brought {
			cluster.Brought = appendID(cluster.Brought, arm.ID(ref))
		} else {
			cluster.Made = appendID(cluster.Made, arm.ID(ref))
		}
	}
	identities := slices.Collect(maps.Values(p.IdentityProfile))
	for _, addOn := range append(slices.Collect(maps.Values(p.AddonProfiles)), p.IngressProfile.WebAppRouting) {
		identities = append(identities, addOn.Identity)
		note(addOn.Config["effectiveApplicationGatewayId"], addOn.Config["applicationGatewayId"] != "")
		for setting, value := range addOn.Config {
			// An add-on gives a zone of the user's by its ID, and one that it made by its name alone.
			if strings.HasSuffix(strings.ToLower(setting), "zonename") && value != "" {
				note(string(nodeGroup)+"/providers/"+publicZoneType+"/"+value, false)
			}
		}
	}
	cluster.Identities = map[inventory.ID]string{}
	for _, identity := range identities {
		if id := arm.ID(identity.ResourceID); arm.Within(id, nodeGroup) {
			cluster.Made, cluster.Identities[id] = append(cluster.Made, id), strings.ToLower(identity.ObjectID)
		}
	}
	for _, outbound := range []aksOutbound{p.NetworkProfile.LoadBalancerProfile, p.NetworkProfile.NATGatewayProfile} {
		for _, address := range outbound.EffectiveOutboundIPs {
			note(address.ID, len(outbound.OutboundIPs.PublicIPs)+len(outbound.OutboundIPPrefixes.PublicIPPrefixes) > 0)
		}
	}
	registry := arm.ID(p.BootstrapProfile.ContainerRegistryID)
	note(string(registry), !arm.Within(registry, nodeGroup) || !managedRegistry.MatchString(arm.NameOf(registry)))
	cluster.Reaches = appendID(appendID(nil, registry), arm.ID(p.SecurityProfile.AzureKeyVaultKMS.KeyVaultResourceID))
	if host, zone, _ := strings.Cut(p.PrivateFQDN, "."); zone != "" && referent(&p.APIServerAccessProfile.PrivateDNSZone) == "" {
		cluster.APIRecord = arm.ID(string(nodeGroup) + "/providers/" + zoneType + "/" + zone + "/A/" + host)
	}
}

func readAgentPool(r *Resource, pool agentPool) {
	p := pool.Properties
	r.RunBy, r.SerialKey, r.Essential = r.Parent, string(r.Parent), p.Mode == "System"
	sizes := p.VirtualMachineNodesStatus
	if p.VMSize != "" && len(sizes) == 0 {
		sizes = []nodesOfSize{{p.VMSize, p.Count}}
	}
	r.Size = strings.Join(lists.Map(sizes, func(n nodesOfSize) string { return fmt.Sprintf("%d × %s", n.Count, sizeName(n.Size)) }), " + ")
	r.AddFact("Mode", p.Mode)
	for _, used := range []*string{p.VnetSubnetID, p.PodSubnetID, p.NodePublicIPPrefixID} {
		r.uses(used)
	}
}
