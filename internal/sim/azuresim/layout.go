package azuresim

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Layout is a whole cluster as its installer really built it, read from a recording.
type Layout struct {
	Cluster string
	// Flags are what "delete CLUSTER --yes --include data" needs besides, to end as the fates say.
	Flags []string
	// Exits are the exit codes, other than 0, that such a run may have.
	Exits []int
	// Resources are ARM bodies, parents first, each with a "fate" of "go" or "stay".
	Resources []object
}

// Fates says how a layout's resources should end. The IDs are in lower case and sorted.
type Fates struct {
	Go, Stay []string
}

var (
	subscriptionPattern = regexp.MustCompile(`/subscriptions/[0-9a-f-]{36}`)
	guidPattern         = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// ReadLayout reads one file of a folder of recorded installers.
func ReadLayout(path string) (Layout, error) {
	var layout Layout
	content, err := os.ReadFile(path)
	if err != nil {
		return layout, err
	}
	if err := json.Unmarshal(content, &layout); err != nil {
		return layout, fmt.Errorf("%s: %w", path, err)
	}
	return layout, nil
}

// Lookalike returns the same cluster under another name. It shares the groups, identities and
// untagged networks that the user brought, and has its own copy of all else.
func (l Layout) Lookalike(name string) Layout {
	twin := l.respelled(func(s string) string {
		return guidPattern.ReplaceAllStringFunc(strings.ReplaceAll(s, l.Cluster, name), func(guid string) string {
			return uuid.NewSHA1(uuid.Nil, []byte(name+guid)).String()
		})
	})
	twin.Cluster = name
	for i, original := range l.Resources {
		was, is := parseAddress(text(original, "id")), parseAddress(text(twin.Resources[i], "id"))
		collides := was.groupName == is.groupName && was.name == is.name && was.parent == was.group() && !was.is(TypeGroup)
		exclusive := text(original, "fate") == "go" || original["tags"] != nil || was.is(TypePublicIP)
		if collides && exclusive {
			whole := regexp.MustCompile(regexp.QuoteMeta(is.id) + `(["/])`)
			twin = twin.respelled(func(s string) string { return whole.ReplaceAllString(s, is.id+"-2$1") })
		}
	}
	return twin
}

// respelled returns a copy in which change has rewritten the JSON of the resources.
func (l Layout) respelled(change func(string) string) Layout {
	encoded, _ := json.Marshal(object{"resources": l.Resources})
	l.Resources = items(mustDecode(change(string(encoded))), "resources")
	return l
}

// AddLayout builds a layout in the first subscription, three days old. Resources that exist already
// are left as they are. Addresses, principals, etags and back-references are the simulator's own.
func (c *Cloud) AddLayout(layout Layout) Fates {
	c.lock()
	defer c.mu.Unlock()
	layout = layout.respelled(func(s string) string {
		return subscriptionPattern.ReplaceAllLiteralString(s, c.options.Subscriptions[0].path())
	})
	var fates Fates
	principals := map[string]string{}
	for _, body := range layout.Resources {
		r := c.find(text(body, "id"))
		if r == nil {
			r = c.insertRecorded(body, principals)
		}
		if r.is(TypeIdentity) {
			principals[text(child(body, "properties"), "principalId")] = r.principalID()
		} else if recorded := text(child(body, "identity"), "principalId"); recorded != "" {
			principals[recorded] = r.principalID()
		}
		if text(body, "fate") == "go" {
			fates.Go = append(fates.Go, r.key)
		} else {
			fates.Stay = append(fates.Stay, r.key)
		}
	}
	slices.Sort(fates.Go)
	slices.Sort(fates.Stay)
	return fates
}

// insertRecorded stores a recorded body. Principals maps the recorded ones seen so far to the simulator's.
func (c *Cloud) insertRecorded(body object, principals map[string]string) *resource {
	a := parseAddress(text(body, "id"))
	definition := rewritten(writable(c.kind(a.typ), omit(body, "fate", "instanceId")), func(o object) bool {
		if principal := principals[text(o, "principalId")]; principal != "" {
			o["principalId"] = principal
		}
		return true
	})
	if a.is(TypeInstance) {
		definition["location"] = c.mustFind(a.parent).location()
	}
	r := c.insert(a.id, definition, c.now.Add(-72*time.Hour))
	if r.is(TypePrivateEndpoint, TypePrivateLinkService) {
		for _, nic := range items(child(body, "properties"), "networkInterfaces") {
			r.manage(c.mustFind(text(nic, "id")))
		}
	}
	return r
}
