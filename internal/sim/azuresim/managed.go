package azuresim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"unmoor/internal/sim"
)

// Managed is what AKS and ARO clusters have in common. Group is the user's, in which the cluster
// resource lies. Services and volumes are made in NodeGroup. Made holds the cluster, its node group
// with all that it made there, and what it made elsewhere.
type Managed struct {
	Installation
	ID, NodeGroup string
	// DenyAssignment lies on the node group, if that is locked down.
	DenyAssignment string
}

// beginNodeGroup makes the group that the service runs, and moves the cluster's home there.
func (m *Managed) beginNodeGroup(name string, tags object) {
	c := m.home.cloud
	cluster := c.mustFind(m.ID)
	definition := object{"location": cluster.location()}
	if tags != nil {
		definition["tags"] = tags
	}
	m.home.group = m.home.create(c.spellScope(cluster.subscription)+"/resourceGroups/"+name, definition)
	c.handTo(cluster, m.home.group)
	m.NodeGroup = m.home.group.key
}

// handTo makes a group that of a service, which takes it along.
func (c *Cloud) handTo(service, group *resource) {
	service.manage(group)
	c.define(group, with(group.definition, object{"managedBy": service.spelledID()}))
}

func (m *Managed) lockDown(name string) {
	deny := m.home.cloud.denyAssignment(m.home.group.id, name)
	m.record(deny)
	m.DenyAssignment = deny.key
}

// Leftovers returns the part of Made that the cluster's own delete leaves behind, sorted.
func (m *Managed) Leftovers() []string {
	c := m.home.cloud
	c.lock()
	defer c.mu.Unlock()
	doomed, _ := c.cascade(c.mustFind(m.ID))
	return sim.Without(m.Made, keys(doomed))
}

// Orphan removes the cluster and leaves its node group whole, still naming the cluster in managedBy.
// What the cluster made outside that group turns Unproven, but for the roles of identities in it and public DNS records.
func (m *Managed) Orphan() {
	c := m.home.cloud
	c.lock()
	defer c.mu.Unlock()
	cluster := c.mustFind(m.ID)
	for _, service := range append([]*resource{cluster}, c.members(cluster.key, TypeAgentPool)...) {
		service.managed = nil
	}
	c.remove(cluster)
	for _, service := range c.members(m.NodeGroup, TypePrivateLinkService) {
		c.edit(service, func(definition object) { delete(child(definition, "properties"), "privateEndpointConnections") }) // the service's own
	}
	m.forgetGone()
	identities := c.members(m.NodeGroup, TypeIdentity)
	for _, id := range sim.Without(m.Made, m.Unproven) {
		principal := text(c.resources[id].properties(), "principalId")
		public := isRecord(c.resources[id]) && c.resources[id].container.is(TypePublicZone)
		if !public && !within(id, m.NodeGroup) && !slices.ContainsFunc(identities, func(r *resource) bool { return r.principalID() == principal }) {
			m.Unproven = append(m.Unproven, id)
		}
	}
}

func (r *resource) runsGroup() bool {
	return len(r.managed) > 0 && r.managed[0].is(TypeGroup)
}

// removeService destroys a service's group with whatever lies in it, and then the service. If something
// is held, the rest is destroyed all the same, and the result is the operation's error.
func (c *Cloud) removeService(service *resource) object {
	group := service.managed[0]
	if refusal := cmp.Or(c.checkLocks(group.address, verbDelete), c.checkBrought(service)); refusal != nil {
		return child(refusal.body, "error")
	}
	if service.is(TypeARO) {
		c.detachSecurityGroups(group)
	}
	if !group.gone() {
		if failed := c.removeGroup(group, c.checkRemovableByService); failed != nil {
			return failed
		}
	}
	c.remove(service)
	return nil
}

// checkBrought fails the delete of a cluster whose user-assigned identity or private zone went first.
func (c *Cloud) checkBrought(cluster *resource) *reply {
	needed := []string{text(child(cluster.properties(), "apiServerAccessProfile"), "privateDNSZone")}
	for id := range child(cluster.definition, "identity", "userAssignedIdentities") {
		needed = append(needed, id)
	}
	if i := slices.IndexFunc(needed, func(id string) bool { return strings.HasPrefix(id, "/") && c.find(id) == nil }); i >= 0 {
		return failure(http.StatusNotFound, "ResourceNotFound", "The Resource '%s' was not found.", needed[i])
	}
	return nil
}
