package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// field is a place in an object. Reading one that is missing gives zero values, and the
// first field that cannot be read sets its object's err, so that readers need not check each.
type field struct {
	object *object
	node   *yaml.Node // nil if it is missing
	path   string
}

func (f field) fail(err error) { f.object.err = cmp.Or(f.object.err, err) }

// as returns the field's node if it is of this kind, and otherwise nil.
func (f field) as(kind yaml.Kind) *yaml.Node {
	if f.node == nil {
		return nil
	}
	switch node := cmp.Or(f.node.Alias, f.node); {
	case f.refuseVariable(node) || node.Tag == "!!null":
	case node.Kind == kind:
		return node
	default:
		wanted := map[yaml.Kind]string{yaml.ScalarNode: "text", yaml.MappingNode: "a set of fields", yaml.SequenceNode: "a list"}[kind]
		f.fail(fmt.Errorf("line %d: %s must be %s", node.Line, f.path, wanted))
	}
	return nil
}

// refuseVariable fails the object if node is, or holds, a template variable.
func (f field) refuseVariable(node *yaml.Node) bool {
	found := variable.FindString(node.Value)
	// YAML reads {{ x }} as a map whose key is a map, and #{x}# as a comment after no value.
	doubled := node.Kind == yaml.MappingNode && len(node.Content) == 2 && node.Content[0].Kind == yaml.MappingNode
	if doubled || node.Tag == "!!null" {
		if found = variable.FindString(f.object.source.line(node.Line)); !doubled && !strings.HasPrefix(found, "#") {
			return false
		}
	}
	if found != "" {
		f.fail(&templateError{node.Line, found})
	}
	return found != ""
}

// text returns the field's value, without the space around it.
func (f field) text() string {
	if node := f.as(yaml.ScalarNode); node != nil {
		return strings.TrimSpace(node.Value)
	}
	return ""
}

// name returns the name that the field gives, either alone or at the end of an ID.
func (f field) name() string { return strings.TrimPrefix(path.Base("/"+f.text()), "/") }

func (f field) list() (items []field) {
	if node := f.as(yaml.SequenceNode); node != nil {
		for i, item := range node.Content {
			items = append(items, field{f.object, item, fmt.Sprintf("%s[%d]", f.path, i)})
		}
	}
	return items
}

func (f field) isText() bool {
	return f.node != nil && cmp.Or(f.node.Alias, f.node).Kind == yaml.ScalarNode
}

// fields returns the fields in this one by their keys, with merge keys resolved.
func (f field) fields() (fields map[string]yaml.Node) {
	node := f.as(yaml.MappingNode)
	if node == nil {
		return nil
	}
	if len(node.Content) > 2*mostFields {
		f.fail(fmt.Errorf("line %d has more than the limit of %d fields", node.Line, mostFields))
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		f.refuseVariable(pair[0])
	}
	if err := node.Decode(&fields); err != nil {
		f.fail(oneLine(err))
	}
	return fields
}

// get follows keys down. Their letter case does not count, since versions differ in it.
func (f field) get(keys ...string) field {
	for _, key := range keys {
		fields := f.fields()
		f.node, f.path = nil, strings.TrimPrefix(f.path+"."+key, ".")
		for _, spelled := range slices.Sorted(maps.Keys(fields)) {
			if spelled == key || f.node == nil && strings.EqualFold(spelled, key) {
				f.node = new(fields[spelled])
			}
		}
	}
	return f
}
