package scwsim

import (
	"time"

	"unmoor/internal/lists"
)

// fields renders what a product's resources have in common. The Instance API has its own spelling.
func (m *meta) fields() object {
	o := object{"id": m.id}
	if m.name != "" {
		o["name"] = m.name
	}
	if !m.kind.untagged {
		o["tags"] = m.tags
	}
	switch products[m.kind.product].scope {
	case zonal:
		o["zone"] = m.locality
	case regional:
		o["region"] = m.locality
	}
	if m.kind.product == Instance {
		created := m.Created.UTC().Format("2006-01-02T15:04:05.000000-07:00")
		return o.with(object{"project": m.Project, "organization": OrganizationID, "creation_date": created, "modification_date": created})
	}
	created := timestamp(m.Created)
	return o.with(object{"project_id": m.Project, "organization_id": OrganizationID, "created_at": created, "updated_at": created})
}

// fieldsWithout is fields for a kind that lacks some of them.
func (m *meta) fieldsWithout(names ...string) object {
	o := m.fields()
	for _, name := range names {
		delete(o, name)
	}
	return o
}

func (m *meta) summary() object { return object{"id": m.id, "name": m.name} }

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

func nullIfEmpty(s string) any {
	if s == "" {
		return nil
	}
	return s
}

func renderAll[T resource](c *Cloud, resources []T) []object {
	return lists.Map(resources, func(r T) object { return r.render(c) })
}
