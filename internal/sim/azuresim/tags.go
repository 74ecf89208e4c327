package azuresim

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
)

// typeTags is the extension through which any resource's tags can be patched.
const typeTags = "Microsoft.Resources/tags"

// patchTags merges or deletes the tags that a request names, and leaves the others.
func (c *Cloud) patchTags(req *request) *reply {
	var body struct {
		Operation  string
		Properties struct{ Tags map[string]string }
	}
	r := c.resources[req.parent]
	switch {
	case r == nil:
		return notFound(parseAddress(req.parent))
	case r.kind.untagged:
		return failure(http.StatusMethodNotAllowed, "MethodNotAllowed", "The requested resource does not support http method 'PATCH'.")
	case json.Unmarshal(req.body, &body) != nil || body.Operation != "Merge" && body.Operation != "Delete":
		return failure(http.StatusBadRequest, "InvalidRequestContent", "The request content was invalid and could not be deserialized.")
	}
	if refusal := c.checkLocks(req.address, verbWrite); refusal != nil {
		return refusal
	}
	for key, value := range body.Properties.Tags {
		if body.Operation == "Merge" {
			c.tag(r, key, value)
			continue
		}
		tags := maps.Clone(child(r.definition, "tags"))
		maps.DeleteFunc(tags, func(k string, v any) bool { return strings.EqualFold(k, key) && v == value })
		c.setTags(r, tags)
	}
	return respond(http.StatusOK, object{"id": req.id, "name": "default", "type": typeTags, "properties": object{"tags": child(r.definition, "tags")}})
}

// Tag adds a tag to a resource, and reports false if it is absent or its kind takes none.
func (c *Cloud) Tag(id, key, value string) bool {
	c.lock()
	defer c.mu.Unlock()
	r := c.find(id)
	if r == nil || r.kind.untagged {
		return false
	}
	c.tag(r, key, value)
	return true
}

func (c *Cloud) tag(r *resource, key, value string) {
	tags := object{key: value}
	for k, v := range child(r.definition, "tags") {
		if !strings.EqualFold(k, key) {
			tags[k] = v
		}
	}
	c.setTags(r, tags)
}

func (c *Cloud) setTags(r *resource, tags object) {
	r.definition = with(r.definition, object{"tags": tags})
	c.touch(r)
}
