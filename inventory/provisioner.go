package inventory

import (
	"slices"
	"strings"
)

var (
	provisioners = []string{"Terraform", "OpenTofu", "Pulumi", "Crossplane"}
	managerKeys  = []string{"managedby", "provisioner", "provisionedby", "createdby", "deployedby", "iac", "tool", "source"}
)

// Provisioner returns the tool that the cluster's tags say manages it, and the tag. The name is empty for none.
func (s *Snapshot) Provisioner() (name string, tag Tag) {
	for _, r := range s.Resources() {
		if r.Verdict != Owned || s.Cluster.IsOrphans() {
			continue
		}
		for _, tag := range r.Tags {
			if name := provisionerIn(tag.split()); name != "" {
				return name, tag
			}
		}
	}
	return "", Tag{}
}

// provisionerIn reads managed-by=terraform, terraform=true, and the tools' own keys, such as pulumi:stack and crossplane-kind.
func provisionerIn(tag Tag) string {
	key, value := plainKey(tag.Key), plainKey(tag.Value)
	for _, name := range provisioners {
		tool := strings.ToLower(name)
		rest, isToolsKey := strings.CutPrefix(key, tool)
		ownKey := isToolsKey && (strings.HasPrefix(rest, ":") || slices.Contains([]string{"", "managed", "workspace", "stack", "kind"}, rest))
		if ownKey && value != "false" && value != "no" || value == tool && slices.Contains(managerKeys, key) {
			return name
		}
	}
	return ""
}
