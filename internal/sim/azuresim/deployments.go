package azuresim

import (
	"strconv"
)

// DeploymentOptions describes one entry of a group's deployment history.
type DeploymentOptions struct {
	// Running leaves it unfinished, so that it names no outputs yet.
	Running bool
	// Ending is "Failed" or "Canceled" for one that did not succeed. Only its operations then name what it made.
	Ending string
	// Outputs are the IDs of what it made, which need not exist any more.
	Outputs []string
}

// AddDeployment adds one to a group, given as for Add, and returns its ID. /resources never shows it.
func (c *Cloud) AddDeployment(group string, options DeploymentOptions) string {
	c.lock()
	defer c.mu.Unlock()
	s := c.siteAt(group, c.now)
	properties := object{"mode": "Incremental", "correlationId": c.guid()}
	deployment := s.create(s.id(TypeDeployment, "deployment-"+strconv.FormatUint(c.next(), 10)), object{"properties": properties})
	if options.Running {
		deployment.stuck = "Running"
		return deployment.key
	}
	outputs := array{}
	for _, id := range options.Outputs {
		if r := c.find(id); r != nil {
			id = r.id
		}
		outputs = append(outputs, link(id))
		if options.Ending != "" {
			s.addChild(deployment, "operations", c.hex(16), object{"provisioningOperation": "Create", "targetResource": link(id)})
		}
	}
	if options.Ending != "" {
		deployment.stuck = options.Ending
		return deployment.key
	}
	c.set(deployment, object{"outputResources": outputs})
	return deployment.key
}
