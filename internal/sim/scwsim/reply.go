package scwsim

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
)

type object map[string]any

func (o object) with(more object) object {
	maps.Copy(o, more)
	return o
}

// strip deletes, at any depth, the named fields and those that are null or empty.
func (o object) strip(fields map[string]bool) {
	for name, value := range o {
		empty := value == nil || value == ""
		switch value := value.(type) {
		case object:
			value.strip(fields)
		case listRows:
			for _, item := range value {
				item.strip(fields)
			}
			continue
		case []object:
			empty = len(value) == 0
			for _, item := range value {
				item.strip(fields)
			}
		case []string:
			empty = len(value) == 0
		}
		if empty || fields[name] {
			delete(o, name)
		}
	}
}

// listRows are the rows of a listing. Every recorded listing has that field, even when it is empty.
type listRows []object

type reply struct {
	status int
	header http.Header
	body   object
}

func (r reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	if r.body != nil {
		_ = json.NewEncoder(w).Encode(r.body) // plain values into a buffer
	}
}

var (
	noContent        = reply{status: http.StatusNoContent}
	unknownService   = untyped(http.StatusNotImplemented, "unknown service")
	unknownPath      = untyped(http.StatusNotFound, "Not Found")
	methodNotAllowed = untyped(http.StatusMethodNotAllowed, "Method Not Allowed")
)

func success(body object) reply { return reply{status: http.StatusOK, body: body} }

// show answers with one resource. The Instance API wraps it in a field that is named after its kind.
func (c *Cloud) show(r resource) reply {
	if k := r.base().kind; k.product == Instance {
		return success(object{strings.TrimSuffix(k.collection, "s"): r.render(c)})
	}
	return success(r.render(c))
}

// created is show for a new resource. Only the Instance API answers 201.
func (c *Cloud) created(r resource) reply {
	answer := c.show(r)
	if r.base().kind.product == Instance {
		answer.status = http.StatusCreated
	}
	return answer
}

func untyped(status int, message string) reply {
	return reply{status: status, body: object{"message": message}}
}

func typed(status int, errorType, message string, details object) reply {
	return reply{status: status, body: object{"type": errorType, "message": message}.with(details)}
}

func notFound(k *kind, id string) reply {
	if k.product == LB {
		return untyped(http.StatusNotFound, k.collection+" not Found")
	}
	return typed(http.StatusNotFound, "not_found", "resource is not found", object{"resource": k.noun, "resource_id": id})
}

func unauthenticated(reason string) reply {
	return typed(http.StatusUnauthorized, "denied_authentication", "authentication is denied",
		object{"method": "api_key", "reason": reason})
}

func forbidden(k *kind, access Access) reply {
	return typed(http.StatusForbidden, "permissions_denied", "insufficient permissions",
		object{"details": []object{{"action": access, "resource": k.noun}}})
}

func invalidArgument(name, reason, help string) reply {
	return typed(http.StatusBadRequest, "invalid_arguments", "invalid argument(s)",
		object{"details": []object{{"argument_name": name, "reason": reason, "help_message": help}}})
}

func transientState(m *meta, state string) reply {
	return typed(http.StatusConflict, "transient_state", "resource is in a transient state",
		object{"resource": m.kind.noun, "resource_id": m.id, "current_state": state})
}

// preconditionFailed has the status 400 in the Instance API, and 412 elsewhere.
func preconditionFailed(m *meta, precondition, help string) reply {
	status := http.StatusPreconditionFailed
	if m.kind.product == Instance {
		status = http.StatusBadRequest
	}
	return typed(status, "precondition_failed", "precondition is not respected", object{"precondition": precondition, "help_message": help})
}

func stillInUse(m *meta, help string) reply {
	return preconditionFailed(m, "resource_still_in_use", help)
}
