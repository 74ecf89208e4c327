package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// object is a Kubernetes object, or a list of them.
type object struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct {
		Name, Namespace string
		Labels          map[string]string
	}
	Spec  yaml.Node
	Items []yaml.Node
}

func (o object) group() string {
	group, _, _ := strings.Cut(o.APIVersion, "/")
	return group
}

// parse returns the objects of every document, with lists unpacked.
func parse(text []byte) ([]object, error) {
	// JSON is YAML too, except for some of its escapes. It is rewritten only if need be, since that moves its lines.
	if value := any(nil); json.Unmarshal(text, &value) == nil && yaml.Unmarshal(text, new(yaml.Node)) != nil {
		text, _ = yaml.Marshal(value)
	}
	var objects []object
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, fmt.Errorf("it is neither YAML nor JSON: %w", oneLine(err))
		}
		found, err := unpack(document.Content)
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
}

// unpack returns the objects in nodes, and those in arrays and in Lists.
func unpack(nodes []*yaml.Node) (objects []object, err error) {
	for queue := nodes; len(queue) > 0; queue = queue[1:] {
		switch node := queue[0]; {
		case node.Kind == yaml.SequenceNode:
			queue = append(queue, node.Content...)
		case node.Tag == "!!null":
		case node.Kind != yaml.MappingNode:
			return nil, fmt.Errorf("line %d is not a Kubernetes object", node.Line)
		default:
			var o object
			if err := node.Decode(&o); err != nil {
				return nil, oneLine(err)
			}
			if o.Kind == "" {
				return nil, fmt.Errorf("the object at line %d has no kind", node.Line)
			}
			for i := range o.Items {
				queue = append(queue, &o.Items[i])
			}
			objects = append(objects, o)
		}
	}
	return objects, nil
}

func oneLine(err error) error {
	return errors.New(strings.TrimPrefix(strings.Join(strings.Fields(err.Error()), " "), "yaml: "))
}
