package scwsim

import (
	"net/http"
)

type project struct{ meta }

// AddProject adds a project to the organisation and returns its ID.
func (c *Cloud) AddProject(name string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.addProject(c.newID(), name).id
}

func (c *Cloud) addProject(id, name string) *project {
	p := &project{c.newMeta(projectKind, Place{Project: id}, name)}
	p.id = id
	return store(c, p)
}

func (p *project) matches(_ *Cloud, q query) bool { return q.allows("project_ids", p.id) }

func (p *project) render(*Cloud) object {
	return p.fieldsWithout("project_id").with(object{"description": "", "qualification": nil, "status": "active"})
}

func serveAPIKey(r call) reply {
	switch {
	case r.Method != http.MethodGet:
		return methodNotAllowed
	case r.id != AccessKey:
		return notFound(apiKeyKind, r.id)
	}
	return success(object{
		"access_key": AccessKey, "secret_key": nil, "default_project_id": ProjectID, "expires_at": nil,
		"application_id": "a9911ca7-0000-4000-8000-000000000000", "description": "", "editable": true,
	})
}
