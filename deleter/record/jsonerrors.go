package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// embedded drops the names of embedded structs, which the file does not have.
var embedded = strings.NewReplacer("ClusterPlan.", "", "Plan.", "")

// withoutGoTypes words a JSON error in the file's own terms.
func withoutGoTypes(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be the JSON %s", cmp.Or(embedded.Replace(mismatch.Field), "a plan"), mismatch.Value)
	}
	if date, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Errorf("the date %q is not written as unmoor wrote it, like 2024-12-31T23:59:00Z", date.Value)
	}
	return err
}

// locate adds to a JSON error the line of the document at which it arose, if that is known.
func locate(err error, document []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(document[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is not valid JSON at line %d: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %w", line(mismatch.Offset), withoutGoTypes(err))
	}
	return withoutGoTypes(err)
}
