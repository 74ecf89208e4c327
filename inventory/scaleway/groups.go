package scaleway

import (
	"time"

	instance "github.com/scaleway/scaleway-sdk-go/api/instance/v1"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

var securityGroup = &kind{
	Kind:   inventory.Kind{Name: "security-group", Label: "security group", Role: inventory.RoleNetwork, Typical: 200 * time.Millisecond},
	places: instanceZones, console: "instance/security-groups/{place}/{id}/overview", holder: server,
	list: func(c call) (page, error) {
		r, err := byValue(c.instance.ListSecurityGroups(&instance.ListSecurityGroupsRequest{Zone: c.zone, Project: c.project, Page: c.page, PerPage: c.size}, c.ctx))
		return pageOf(r.SecurityGroups, r.TotalCount, readSecurityGroup), err
	},
	get: func(c call) (*resource, error) {
		r, err := byValue(c.instance.GetSecurityGroup(&instance.GetSecurityGroupRequest{Zone: c.zone, SecurityGroupID: c.id}, c.ctx))
		return readOne(r.SecurityGroup, readSecurityGroup), err
	},
	remove: func(c call, _ []*resource) error {
		return c.instance.DeleteSecurityGroup(&instance.DeleteSecurityGroupRequest{Zone: c.zone, SecurityGroupID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.instance.UpdateSecurityGroup(&instance.UpdateSecurityGroupRequest{Zone: c.zone, SecurityGroupID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readSecurityGroup(g *instance.SecurityGroup) *resource {
	o := newResource(g, g.ID, g.Name, g.Project, g.Tags, g.CreationDate)
	o.users = idsOf(lists.Map(g.Servers, func(s *instance.ServerSummary) string { return optional.Value(s).ID })...)
	if g.ProjectDefault {
		o.projectDefault, o.Fingerprint = true, "project default"
	}
	return o
}

var placementGroup = &kind{
	Kind:   inventory.Kind{Name: "placement-group", Label: "placement group", Role: inventory.RoleOther, Typical: 200 * time.Millisecond},
	places: instanceZones, console: "instance/placement-groups/{place}/{id}/overview", holder: server,
	list: func(c call) (page, error) {
		r, err := byValue(c.instance.ListPlacementGroups(&instance.ListPlacementGroupsRequest{Zone: c.zone, Project: c.project, Page: c.page, PerPage: c.size}, c.ctx))
		return pageOf(r.PlacementGroups, r.TotalCount, readPlacementGroup), err
	},
	get: func(c call) (*resource, error) {
		r, err := byValue(c.instance.GetPlacementGroup(&instance.GetPlacementGroupRequest{Zone: c.zone, PlacementGroupID: c.id}, c.ctx))
		return readOne(r.PlacementGroup, readPlacementGroup), err
	},
	remove: func(c call, _ []*resource) error {
		return c.instance.DeletePlacementGroup(&instance.DeletePlacementGroupRequest{Zone: c.zone, PlacementGroupID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.instance.UpdatePlacementGroup(&instance.UpdatePlacementGroupRequest{Zone: c.zone, PlacementGroupID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readPlacementGroup(g *instance.PlacementGroup) *resource {
	return newResource(g, g.ID, g.Name, g.Project, g.Tags, nil)
}
