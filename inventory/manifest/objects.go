package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"go.yaml.in/yaml/v3"

	"unmoor/internal/textfile"
)

// The limits of a manifest. A value takes some hundred bytes of memory, and the YAML library compares each key of a map with every other.
const (
	mostBytes  = 16 << 20
	mostValues = 1_000_000
	mostFields = 1000
)

var errTooManyValues = fmt.Errorf("it has more than the limit of %s values, with its aliases expanded", humanize.Comma(mostValues))

// object is a Kubernetes object, or a list of them.
type object struct {
	field
	source               source
	group, version, kind string
	// err is the first of its fields that could not be read.
	err error
}

func (o *object) metadata(key string) string { return o.get("metadata", key).text() }

// kindByFields recognises the files that users have at hand and that need not state a kind. For any other it returns "".
func (o *object) kindByFields() string {
	has := func(key string) bool { return o.get(key).node != nil }
	switch {
	case has("infraID") || has("clusterName") && has("clusterID"):
		return openShiftMetadata
	case has("baseDomain") && has("platform"):
		return installConfig
	case has("clusters") && has("contexts"):
		return kubeconfig
	}
	return ""
}

// source is a manifest's lines.
type source [][]byte

func (s source) line(number int) string { return string(s[min(number, len(s))-1]) }

// parse returns the objects of every document, with lists unpacked.
func parse(text []byte) ([]*object, error) {
	// Each value but a map's key begins after one of these, so this bounds the work before it is done.
	values := 0
	for _, opener := range []string{"\n", ",", "[", "{", "- ", "? "} {
		values += bytes.Count(text, []byte(opener))
	}
	if values > mostValues {
		return nil, errTooManyValues
	}
	// Text copied from a web page has these for spaces. In a key they would hide its field without a word.
	text = bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" "))
	nodes, err := textfile.YAML(text)
	// JSON is YAML too, except for some of its escapes. It is rewritten only if need be, since that moves its lines.
	if value := any(nil); err != nil && json.Unmarshal(text, &value) == nil {
		text, _ = yaml.Marshal(value)
		nodes, err = textfile.YAML(text)
	}
	if err != nil {
		return nil, blameTemplate(text, fmt.Errorf("it is neither YAML nor JSON: %w%s", oneLine(err), usualCause(text)))
	}
	if _, err := (expansion{}).of(nodes); err != nil {
		return nil, err
	}
	return unpack(nodes, bytes.Split(text, []byte("\n")))
}

// usualCause names what the YAML library calls only a character that cannot start a token.
func usualCause(text []byte) string {
	switch lines := append([]byte("\n"), text...); {
	case bytes.Contains(lines, []byte("\n```")):
		return "; remove the ``` lines around it"
	case bytes.Contains(lines, []byte("\n//")):
		return "; a comment begins with #, not //"
	case bytes.Contains(lines, []byte("\n\t")):
		return "; indent it with spaces, not tabs"
	}
	return ""
}

// expansion remembers how many values each anchor stands for, once all of it has been counted.
type expansion map[*yaml.Node]int

// of counts the values in nodes as if every alias were written out.
func (e expansion) of(nodes []*yaml.Node) (total int, err error) {
	for _, node := range nodes {
		values, counted := e[node.Alias]
		if node.Alias != nil && !counted {
			return 0, fmt.Errorf("line %d: the alias *%s stands for something that contains it", node.Line, node.Value)
		}
		inside, err := e.of(node.Content)
		if err != nil {
			return 0, err
		}
		if node.Anchor != "" {
			e[node] = inside
		}
		if total += 1 + values + inside; total > mostValues {
			return 0, errTooManyValues
		}
	}
	return total, nil
}

// unpack returns the objects in nodes, and those in arrays and in Lists.
func unpack(nodes []*yaml.Node, lines source) (objects []*object, err error) {
	for queue := nodes; len(queue) > 0; queue = queue[1:] {
		node := cmp.Or(queue[0].Alias, queue[0])
		o := &object{source: lines}
		switch o.field = (field{object: o, node: node}); {
		case o.refuseVariable(node):
		case node.Tag == "!!null":
		case node.Kind == yaml.SequenceNode:
			queue = append(queue, node.Content...)
		case node.Kind != yaml.MappingNode:
			o.fail(fmt.Errorf("line %d is not a Kubernetes object%s", node.Line, usualCause([]byte(node.Value))))
		default:
			o.group, o.version, _ = strings.Cut(o.get("apiVersion").text(), "/")
			if o.kind = o.get("kind").text(); o.kind == "" {
				o.kind = o.kindByFields()
			}
			if o.kind == "" {
				o.fail(fmt.Errorf("the object at line %d has no kind", node.Line))
			}
			for _, item := range o.get("items").list() {
				queue = append(queue, item.node)
			}
			objects = append(objects, o)
		}
		if o.err != nil {
			return nil, o.err
		}
	}
	return objects, nil
}

func oneLine(err error) error {
	return errors.New(strings.TrimPrefix(strings.TrimPrefix(strings.Join(strings.Fields(err.Error()), " "), "yaml: "), "unmarshal errors: "))
}
