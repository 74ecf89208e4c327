package scwsim

import (
	"net/http"
)

// updateMethod is PUT for a load balancer, whose update replaces every field.
func (k *kind) updateMethod() string {
	if k == lbKind {
		return http.MethodPut
	}
	return http.MethodPatch
}

// update takes the whole list of tags, so whatever the request leaves out is lost.
func (c *Cloud) update(r call, target resource) reply {
	var body struct {
		Name *string
		Tags *[]string
	}
	if !r.decode(&body) {
		return malformedBody
	}
	m := target.base()
	if body.Name != nil {
		m.name = *body.Name
	}
	if body.Tags != nil {
		m.tags = *body.Tags
	} else if r.Method == http.MethodPut {
		m.tags = nil
	}
	return c.show(target)
}
