package scwsim

import (
	"net/http"

	"unmoor/internal/lists"
)

const defaultGroupName = "Default security group"

type securityGroup struct {
	meta
	servers []*server
}

func (c *Cloud) addSecurityGroup(at Place, name string, tags ...string) *securityGroup {
	return store(c, &securityGroup{meta: c.newMeta(securityGroupKind, at, name, tags...)})
}

// sharedSecurityGroup is a group that Scaleway makes once per project and zone, on first use.
func (c *Cloud) sharedSecurityGroup(at Place, name string) *securityGroup {
	if g, ok := findNamed[*securityGroup](c, shelf{securityGroupKind, at.Zone}, at.Project, name); ok {
		return g
	}
	return c.addSecurityGroup(at, name)
}

func (g *securityGroup) isDefault() bool { return g.name == defaultGroupName }

func (g *securityGroup) matches(_ *Cloud, q query) bool {
	return q.allowsBool("project_default", g.isDefault())
}

func (g *securityGroup) delete(c *Cloud, _ query) reply {
	if len(existing(g.servers)) > 0 {
		return typed(http.StatusConflict, "conflict", "group is in use", nil)
	}
	return c.deleteNow(g)
}

func (g *securityGroup) render(*Cloud) object {
	return g.fields().with(object{
		"servers": lists.Map(existing(g.servers), (*server).summary), "description": nil, "state": "available",
		"project_default": g.isDefault(), "organization_default": false, "stateful": true,
		"inbound_default_policy": "accept", "outbound_default_policy": "accept", "enable_default_security": true,
	})
}

// placementGroup can be deleted with servers in it. No recording shows a refusal, so none can be counted on.
type placementGroup struct {
	meta
	servers []*server
}

// AddPlacementGroup adds an empty placement group and returns its ID.
func (c *Cloud) AddPlacementGroup(at Place, name string, tags ...string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.addPlacementGroup(at, name, tags...).id
}

func (c *Cloud) addPlacementGroup(at Place, name string, tags ...string) *placementGroup {
	return store(c, &placementGroup{meta: c.newMeta(placementGroupKind, at, name, tags...)})
}

func (g *placementGroup) serveSub(_ *Cloud, r call) reply {
	if r.Method != http.MethodGet || r.sub != "servers" {
		return unknownPath
	}
	return success(object{"servers": lists.Map(existing(g.servers), (*server).summary)})
}

func (g *placementGroup) render(*Cloud) object {
	return g.fieldsWithout("creation_date", "modification_date").with(object{
		"policy_mode": "optional", "policy_type": "max_availability", "policy_respected": true,
	})
}
