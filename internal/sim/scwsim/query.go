package scwsim

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// query holds the parameters that are set. The SDK also sends those that are not, as zero values.
type query struct{ url.Values }

func parseQuery(u *url.URL, product Product) query {
	params := u.Query()
	for name, values := range params {
		isEnum := name == "type" || name == "status" || name == "resource_type"
		switch {
		case values[0] == "", isEnum && strings.HasPrefix(values[0], "unknown"):
			delete(params, name)
		case product == Instance && name != "name":
			params[name] = strings.Split(values[0], ",")
		}
	}
	return query{params}
}

// allows reports whether the filter is unset or names one of the values.
func (q query) allows(param string, values ...string) bool {
	wanted := q.Values[param]
	return wanted == nil || slices.ContainsFunc(values, func(v string) bool { return slices.Contains(wanted, v) })
}

func (q query) allowsBool(param string, value bool) bool {
	return q.allows(param, strconv.FormatBool(value))
}

func (q query) isTrue(param string) bool { return q.Get(param) == "true" }

// count reads a positive number.
func (q query) count(param string, fallback int) (n int, ok bool) {
	if !q.Has(param) {
		return fallback, true
	}
	parsed, err := strconv.ParseInt(q.Get(param), 10, 32)
	return int(parsed), err == nil && parsed > 0
}

func (q query) selects(c *Cloud, r resource) bool {
	m := r.base()
	project, organization := "project_id", "organization_id"
	if m.kind.product == Instance {
		project, organization = "project", "organization"
	}
	if !q.allows(project, m.Project) || !q.allows(organization, OrganizationID) || !q.allowsTags(m) {
		return false
	}
	if name := q.Get("name"); name != "" && !strings.Contains(strings.ToLower(m.name), strings.ToLower(name)) {
		return false
	}
	f, ok := r.(filterable)
	return !ok || f.matches(c, q)
}

// allowsTags wants every tag on the Instance API, and any one of them elsewhere.
func (q query) allowsTags(m *meta) bool {
	if m.kind.product == Instance {
		return !slices.ContainsFunc(q.Values["tags"], func(tag string) bool { return !slices.Contains(m.tags, tag) })
	}
	return m.kind.untagged || m.kind.product == K8s || q.allows("tags", m.tags...)
}
