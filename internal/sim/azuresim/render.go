package azuresim

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"unmoor/internal/lists"
)

// render is the body of a GET: the definition, the read-only fields and the back-references.
func (c *Cloud) render(r *resource) object {
	properties := with(r.properties(), nil)
	body := with(r.definition, object{"id": r.spelledID(), "name": r.name, "type": r.kind.name, "properties": properties})
	if r.kind.hasState() {
		properties["provisioningState"] = r.state()
	}
	if r.kind.incarnation != "" {
		properties[r.kind.incarnation] = r.guid
	}
	if r.kind.birth != "" {
		properties[r.kind.birth] = timestamp(r.created)
	}
	etag := r.etag()
	if etag != "" {
		body["etag"] = etag
	}
	if identity := r.identity(); identity != nil {
		body["identity"] = identity
	}
	for _, field := range r.kind.inline {
		properties[field] = r.renderParts(field, etag)
	}
	c.addNetworkFields(r, properties)
	c.addDNSFields(r, properties)
	c.addComputeFields(r, body, properties)
	c.addCopyFields(r, properties)
	c.addAKSFields(r, body, properties)
	if r.kind.stamped {
		body["systemData"] = r.systemData()
	}
	if r.is(TypeIdentity) {
		properties["principalId"], properties["tenantId"] = r.principalID(), TenantID
	}
	return body
}

func (c *Cloud) renderAll(resources []*resource) array {
	return lists.Map(resources, func(r *resource) any { return c.render(r) })
}

func (r *resource) renderParts(field, etag string) array {
	segment := "/" + r.kind.partSegment(field)
	parts := array{}
	for _, part := range items(r.properties(), field) {
		parts = append(parts, with(part, object{
			"id":         r.id + segment + "/" + text(part, "name"),
			"type":       r.kind.name + segment,
			"etag":       etag,
			"properties": with(child(part, "properties"), object{"provisioningState": r.state()}),
		}))
	}
	return parts
}

func (r *resource) spelledID() string {
	switch r.kind.name {
	case TypeDisk, TypeSnapshot:
		return shoutGroup(r.id)
	case TypeAKS, TypeAgentPool, TypeIdentity, TypeFederatedCredential:
		return strings.Replace(r.id, "/resourceGroups/", "/resourcegroups/", 1)
	}
	return r.id
}

const stateSucceeded = "Succeeded"

func (r *resource) state() string {
	op := r.operation
	if op == nil && r.container != nil && !r.container.is(TypeGroup) {
		op = r.container.operation
	}
	switch {
	case op != nil && op.deletes:
		return "Deleting"
	case op != nil:
		return "Updating"
	}
	return cmp.Or(r.stuck, stateSucceeded)
}

func (r *resource) etag() string {
	version := r.versioned().version
	switch {
	case r.kind.isDNS():
		return guidOf(version)
	case strings.HasPrefix(r.kind.name, namespaceNetwork):
		return `W/"` + guidOf(version) + `"`
	case r.is(TypeVM, TypeScaleSet, TypeInstance):
		return fmt.Sprintf(`"%d"`, version)
	}
	return ""
}

func (r *resource) systemData() object {
	who, at := cmp.Or(r.creator, ClientID), timestamp(r.created)
	sort := "Application"
	if strings.Contains(who, "@") {
		sort = "User"
	}
	return object{"createdBy": who, "createdByType": sort, "createdAt": at, "lastModifiedBy": who, "lastModifiedByType": sort, "lastModifiedAt": at}
}

func (r *resource) principalID() string {
	return guidOf(r.principal)
}

func (r *resource) identity() object {
	identity := child(r.definition, "identity")
	if strings.Contains(text(identity, "type"), "SystemAssigned") {
		return with(identity, object{"principalId": r.principalID(), "tenantId": TenantID})
	}
	return identity
}

// ipAddress is a public IP's address, which no later incarnation gets again.
func (r *resource) ipAddress() string {
	return fmt.Sprintf("20.%d.%d.%d", 64+byte(r.principal>>16)%128, byte(r.principal>>8), byte(r.principal))
}

// renderer returns how to render what the request asks for. With statusOnly a VM has no tags and no profiles.
func (c *Cloud) renderer(req *request) func(*resource) object {
	switch isMachine := req.is(TypeVM) || req.is(TypeInstance); {
	case req.is(TypeVM) && req.groupName == "" && strings.EqualFold(req.query.Get("statusOnly"), "true"):
		return func(vm *resource) object {
			return object{"id": vm.id, "name": vm.name, "type": vm.kind.name, "location": vm.location(), "properties": object{
				"vmId": vm.guid, "provisioningState": vm.state(), "instanceView": vm.instanceView(),
			}}
		}
	case isMachine && req.expandsView():
		return func(machine *resource) object {
			body := c.render(machine)
			child(body, "properties")["instanceView"] = machine.instanceView()
			return body
		}
	case req.is(TypeVM) && req.name == "" && c.trouble.bareExtensions:
		return func(vm *resource) object {
			extensions := array{}
			for _, extension := range c.members(vm.key, TypeVMExtension) {
				extensions = append(extensions, link(extension.id))
			}
			return with(c.render(vm), object{"resources": extensions})
		}
	}
	return c.render
}

// ListExtensionsByID makes a list of VMs give only the IDs of their extensions. No recording shows which form Azure uses.
func (c *Cloud) ListExtensionsByID() {
	c.arrange(func(t *trouble) { t.bareExtensions = true })
}

func (req *request) expandsView() bool {
	return strings.EqualFold(req.query.Get("$expand"), "instanceView")
}

func viewNeedsFilter() *reply {
	return failure(http.StatusBadRequest, "BadRequest", "Expand Instance View is only supported when Virtual Machine Scale Set resource filter is applied")
}
