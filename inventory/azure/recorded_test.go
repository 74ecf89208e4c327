package azure

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"unmoor/internal/recorded"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
)

// recording is a real exchange with Azure.
type recording struct {
	method, path, body string
	status             int
	header             http.Header
}

func loadRecordings(t *testing.T, dir string) map[string]recording {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(string(must(os.ReadFile(filepath.Join(dir, "SOURCES.tsv"))))))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = '\t', true, -1
	table := must(reader.ReadAll())
	recordings := map[string]recording{}
	for _, line := range table[1:] {
		field := func(name string) string { return line[slices.Index(table[0], name)] }
		request := strings.Fields(field("request"))
		recordings[field("file")] = recording{
			method: request[0], path: must(url.Parse(request[1])).Path, status: must(strconv.Atoi(field("status"))),
			header: http.Header{"Retry-After": {field("retry_after")}}, body: string(must(os.ReadFile(filepath.Join(dir, field("file"))))),
		}
	}
	return recordings
}

// replay has the provider take the recording as the reply to its first request, and words what it made of it.
func (r recording) replay(t *testing.T, file string) []string {
	if strings.HasPrefix(file, "operation-") || strings.Contains(r.path, "/operationresults/") {
		return []string{r.replayPoll(t)}
	}
	requests := 0
	c := canned(func(req *http.Request) (int, http.Header, string) {
		if strings.HasSuffix(req.URL.Path, "/providers/microsoft.authorization") { // no row gives this type's version
			return http.StatusOK, nil, `{"resourceTypes": [{"resourceType": "denyAssignments", "apiVersions": ["2022-04-01"]}]}`
		}
		if requests++; requests > 1 {
			return http.StatusOK, nil, `{"value": []}`
		}
		return r.status, r.header, r.body
	}).cloud(t, arm.Segments(r.path)[1])

	reader := read.New(c.client, owner.NewRulebook())
	var found []*model.Resource
	var err error
	switch {
	case r.method != http.MethodGet && r.status >= http.StatusBadRequest:
		_, err = c.client.Send(t.Context(), r.method, c.client.URL(r.path, model.KindNamed(model.Network).APIVersion, nil), nil, nil) //nolint:bodyclose // the gate has read and closed it
	case arm.NameOf(r.path) == "resources":
		found, err = reader.List(t.Context(), read.In(path.Dir(r.path), model.OtherKind))
	case strings.Contains(file, "-list"):
		anyKind := &model.Kind{APIVersion: model.GroupKind.APIVersion, PathBelow: path.Base(r.path)}
		found, err = reader.List(t.Context(), read.Below(path.Dir(r.path), anyKind))
	default:
		var one *model.Resource
		if one, err = reader.Get(t.Context(), r.path); err == nil {
			found = one.WithInline()
		}
	}
	if err != nil {
		return []string{describeError(err)}
	}
	lines := []string{fmt.Sprintf("%d read in %d requests", len(found), requests)}
	for _, r := range found {
		if !r.Is(model.Assignment) || reader.Reaches(r.Ref) && r.Place != "" {
			lines = append(lines, describeResource(r))
		}
	}
	return lines
}

// replayPoll serves the recording as the status of a delete whose resource cannot be watched.
func (r recording) replayPoll(t *testing.T) string {
	const ref = "/subscriptions/s/resourceGroups/g"
	header := map[bool]string{true: "Azure-Asyncoperation", false: "Location"}[r.status == http.StatusOK]
	c := canned(func(req *http.Request) (int, http.Header, string) {
		switch {
		case req.Method == http.MethodDelete:
			return http.StatusAccepted, http.Header{header: {"https://management.azure.com" + r.path}}, ""
		case req.URL.Path == r.path:
			return r.status, r.header, r.body
		}
		return http.StatusForbidden, nil, ""
	}).cloud(t, "s")
	operation := must(c.Start(t.Context(), inventory.Change{Action: inventory.Delete, Resources: []*inventory.Resource{&model.Absent(ref).Resource}}))
	time.Sleep(5 * time.Second) // until the first poll is due
	status, err := operation.Poll(t.Context())
	if err != nil {
		return describeError(err)
	}
	return fmt.Sprint("done: ", status.Done)
}

func describeError(err error) string {
	e := inventory.AsError(err)
	code, _, _ := strings.Cut(e.Message, ":")
	class := map[inventory.Class]string{inventory.Final: "final", inventory.Transient: "transient", inventory.Gone: "gone"}[e.Class]
	return class + " " + code + references("held by", e.Holders) + when(e.RetryAfter > 0, "after "+e.RetryAfter.String())
}

func describeResource(r *model.Resource) string {
	if r.Is(model.Lock) {
		return "lock " + r.Name + references("on", []inventory.ID{arm.ExtensionScope(r.ID)})
	}
	return r.Kind.Name + " " + r.Name + when(r.Incarnation != "", fmt.Sprintf("#%.7s", strings.Trim(r.Incarnation, `"`))) +
		when(r.Unconfirmed(), "cached") + when(r.ScaleSet().Flexible, "flexible") + when(r.State == model.StateDeleting, "deleting") +
		references("in", slices.DeleteFunc([]inventory.ID{r.Parent}, func(id inventory.ID) bool { return id == arm.GroupOf(r.ID) })) +
		references("uses", r.Uses) + references("takes", r.Cascades) + references("used by", r.UsedBy) +
		references("run by", []inventory.ID{r.Manager()}) + references("about", r.Watcher().Scopes) + when(r.Essential, "essential") + when(r.TrustedIssuer() != "", "trusts "+r.TrustedIssuer()) +
		when(r.DNS != nil, r.Gist()) + when(r.Seen.Absent, "ignored") + when(isProtected(r), "protected")
}

func when(condition bool, text string) string {
	if !condition || text == "" {
		return ""
	}
	return "; " + text
}

// references names each resource by its kind. An instance's name is its number.
func references(label string, ids []inventory.ID) string {
	var names []string
	for _, id := range ids {
		if id != "" {
			names = append(names, arm.NameOf(model.KindOf(id).Name)+":"+arm.NameOf(id))
		}
	}
	return when(len(names) > 0, label+" "+strings.Join(names, " "))
}

func TestEveryRecordedResponseDecodes(t *testing.T) {
	t.Parallel()
	replayAll(t, recorded.Path(t, "azure"), decoded)
	replayAll(t, recorded.Path(t, "azure-managed"), decodedManaged)
}

func replayAll(t *testing.T, dir string, decoded map[string][]string) {
	t.Helper()
	recordings, files := loadRecordings(t, dir), must(filepath.Glob(filepath.Join(dir, "*.json")))
	if len(files) != len(decoded) {
		t.Errorf("there are %d files and %d cases", len(files), len(decoded))
	}
	for _, file := range files {
		file = filepath.Base(file)
		t.Run(file, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				got := recordings[file].replay(t, file)
				if want := decoded[file]; len(want) == 0 || slices.ContainsFunc(want, func(line string) bool { return !slices.Contains(got, line) }) {
					t.Errorf("got:\n%s\nwant among them:\n%s", strings.Join(got, "\n"), cmp.Or(strings.Join(want, "\n"), "a case for this file"))
				}
			})
		})
	}
}

func isProtected(r *model.Resource) bool {
	linked := model.NewGraph([]*model.Resource{r}, owner.NewRulebook(), nil).ByID[r.ID]
	return linked != nil && linked.Protection != nil
}
