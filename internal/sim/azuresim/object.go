package azuresim

import (
	"maps"
	"slices"
	"time"

	"unmoor/internal/lists"
)

// Bodies are untyped JSON, as they are to ARM. A stored object is never changed in place,
// so definitions can share parts and replies can be encoded without the lock.
type (
	object = map[string]any
	array  = []any
)

// child follows a path of fields, and returns nil where it ends early.
func child(o object, path ...string) object {
	for _, field := range path {
		o, _ = o[field].(object)
	}
	return o
}

func text(o object, field string) string {
	s, _ := o[field].(string)
	return s
}

func elements(o object, field string) array {
	a, _ := o[field].(array)
	return a
}

// items returns the objects in an array field.
func items(o object, field string) []object {
	var found []object
	for _, element := range elements(o, field) {
		if item, ok := element.(object); ok {
			found = append(found, item)
		}
	}
	return found
}

// with returns a shallow copy of o with more fields.
func with(o, more object) object {
	merged := make(object, len(o)+len(more))
	maps.Copy(merged, o)
	maps.Copy(merged, more)
	return merged
}

// omit returns a shallow copy of o without some fields.
func omit(o object, fields ...string) object {
	kept := with(o, nil)
	for _, field := range fields {
		delete(kept, field)
	}
	return kept
}

// rewrite copies a JSON value, passing each copied object to change, innermost first.
// An object for which change returns false is left out.
func rewrite(value any, change func(object) bool) (result any, keep bool) {
	switch value := value.(type) {
	case object:
		copied := make(object, len(value))
		for field, v := range value {
			if v, ok := rewrite(v, change); ok {
				copied[field] = v
			}
		}
		return copied, change(copied)
	case array:
		copied := make(array, 0, len(value))
		for _, v := range value {
			if v, ok := rewrite(v, change); ok {
				copied = append(copied, v)
			}
		}
		return copied, true
	}
	return value, true
}

// rewritten is rewrite for a whole body, which is always kept.
func rewritten(o object, change func(object) bool) object {
	result, _ := rewrite(o, change)
	return result.(object)
}

func deepCopy(o object) object {
	return rewritten(o, func(object) bool { return true })
}

func appendTo(o object, field string, values ...any) {
	o[field] = append(slices.Clip(elements(o, field)), values...)
}

func arrayOf(values ...string) array {
	return lists.Map(values, func(value string) any { return value })
}

func link(id string) object {
	return object{"id": id}
}

// named is the shape of a part that lives inside its resource's body.
func named(name string, properties object) object {
	return object{"name": name, "properties": properties}
}

func timestamp(t time.Time) string {
	return t.UTC().Format("2006-01-02T15:04:05.0000000-07:00")
}
