package deleter

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"unmoor/deleter/plan"
	"unmoor/internal/textfile"
	"unmoor/inventory"
)

const largestTeamFile = 1 << 20

// Load adds what a team's file says. It refuses all that it does not understand, since the file
// might then protect less than its author thinks. kinds are those of every provider. Its errors are inventory.ErrUsage.
func (t *Team) Load(path string, kinds []*inventory.Kind) error {
	if err := t.load(path, kinds); err != nil {
		return inventory.Usage("the team's file "+path+" cannot be used: "+err.Error(), "")
	}
	return nil
}

func (t *Team) load(path string, kinds []*inventory.Kind) error {
	text, err := textfile.ReadFile(path, largestTeamFile)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text)) == 0 { // as a failed download leaves it
		return errors.New("it is empty; if that is meant, write a comment in it")
	}
	adders := map[string]func(*yaml.Node) error{
		"ownerTags":  addTagKey(&t.OwnerTags),
		"expiryTags": addTagKey(&t.ExpiryTags),
		"protect": func(entry *yaml.Node) error {
			rule, err := plan.ParseProtectRule(strings.TrimSpace(entry.Value), fmt.Sprintf("%s:%d", path, entry.Line), kinds)
			t.Protect = append(t.Protect, rule)
			return err
		},
	}
	documents, err := textfile.YAML(text)
	if err != nil {
		return locate(err, text)
	}
	for _, document := range documents {
		if err := eachEntry(text, document, adders); err != nil {
			return err
		}
	}
	return nil
}

var yamlErrorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// locate gives a YAML error the line with which it first appears. The parser names no line for some errors, and an earlier one for others.
func locate(failure error, text []byte) error {
	lines := slices.Collect(bytes.Lines(text))
	faulty := sort.Search(len(lines), func(last int) bool {
		_, err := textfile.YAML(bytes.Join(lines[:last+1], nil))
		return err != nil && err.Error() == failure.Error()
	})
	return fmt.Errorf("line %d is not valid YAML: %s", faulty+1, yamlErrorPrefix.ReplaceAllString(failure.Error(), ""))
}

func addTagKey(keys *[]string) func(*yaml.Node) error {
	return func(entry *yaml.Node) error {
		if strings.ContainsAny(entry.Value, "=,*“”") {
			return fmt.Errorf("%q is not the key of one tag", entry.Value)
		}
		*keys = append(*keys, strings.TrimSpace(entry.Value))
		return nil
	}
}

// eachEntry hands the entries of each list in a document to the function for its key.
func eachEntry(text []byte, document *yaml.Node, adders map[string]func(*yaml.Node) error) error {
	const null, keys = "!!null", "protect, ownerTags and expiryTags"
	if document.Kind != yaml.MappingNode && document.Tag != null {
		return fmt.Errorf("line %d: expected the keys %s", document.Line, keys)
	}
	for i := 0; i < len(document.Content); i += 2 {
		key, list := document.Content[i], document.Content[i+1]
		add := adders[key.Value]
		switch {
		case add == nil:
			return fmt.Errorf("line %d: there is no key %q; the keys are %s", key.Line, key.Value, keys)
		case list.Kind != yaml.SequenceNode && list.Tag != null:
			return fmt.Errorf(`line %d: %s takes a list, such as ["a", "b"]`, list.Line, key.Value)
		}
		for _, entry := range list.Content {
			isText := entry.Kind == yaml.ScalarNode && entry.Tag != null && entry.Style&yaml.TaggedStyle == 0
			if !isText || strings.TrimSpace(entry.Value) == "" {
				return fmt.Errorf("line %d: each entry of %s must be a text; put it in quotes", entry.Line, key.Value)
			}
			if joinsLines(text, entry) {
				return fmt.Errorf("line %d: this entry runs on into the next line; give each a dash, and indent them alike", entry.Line)
			}
			if err := add(entry); err != nil {
				return fmt.Errorf("line %d: %w", entry.Line, err)
			}
		}
	}
	return nil
}

// joinsLines reports whether YAML has made one entry of several lines, as it does after a slip in indenting.
// In double quotes an escape would look the same, and no slip joins those.
func joinsLines(text []byte, entry *yaml.Node) bool {
	value := strings.TrimSpace(entry.Value)
	return entry.Style&yaml.DoubleQuotedStyle == 0 && strings.ContainsAny(value, " \n") && !bytes.Contains(text, []byte(value))
}
