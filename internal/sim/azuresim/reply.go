package azuresim

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
)

// reply is a response that is yet to be encoded. A check that passes returns a nil one.
type reply struct {
	status int
	header http.Header
	body   object
	raw    string // sent in place of a nil body
}

func respond(status int, body object) *reply {
	return &reply{status: status, header: http.Header{}, body: body}
}

func verbatim(raw string) *reply {
	return &reply{status: http.StatusOK, header: http.Header{"Content-Type": {"application/json"}}, raw: raw}
}

func failure(status int, code, format string, args ...any) *reply {
	return respond(status, object{"error": problem(code, fmt.Sprintf(format, args...))})
}

func problem(code, message string, details ...any) object {
	return object{"code": code, "message": message, "details": append(array{}, details...)}
}

// retryAfter sets the header, unless seconds is zero.
func (r *reply) retryAfter(seconds int) *reply {
	if seconds > 0 {
		r.header.Set("Retry-After", strconv.Itoa(seconds))
	}
	return r
}

func (r *reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	if r.body == nil {
		w.WriteHeader(r.status)
		_, _ = io.WriteString(w, r.raw)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(r.status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r.body)
}

func groupNotFound(name string) *reply {
	return failure(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", name)
}

func notFound(a address) *reply {
	switch {
	case a.is(TypeGroup):
		return groupNotFound(a.groupName)
	case a.is(TypeRoleAssignment):
		return failure(http.StatusNotFound, "RoleAssignmentNotFound", "The role assignment '%s' is not found.", a.name)
	case a.is(TypeLock):
		return failure(http.StatusNotFound, "LockNotFound", "The lock '%s' could not be found.", a.name)
	case a.parent != a.group():
		return failure(http.StatusNotFound, "NotFound", "Resource %s not found.", a.id)
	}
	return failure(http.StatusNotFound, "ResourceNotFound",
		"The Resource '%s' under resource group '%s' was not found. For more details please go to https://aka.ms/ARMResourceNotFoundFix",
		a.relative(), a.groupName)
}

func badFilter(filter string) *reply {
	return failure(http.StatusBadRequest, "InvalidFilterInQueryString", "Invalid $filter '%s' specified in the query string.", filter)
}
