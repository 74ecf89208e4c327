package azuresim

import (
	"cmp"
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
	Cluster, Installer string
	// Flags are what "delete CLUSTER --yes --include data" needs besides, to end as the fates say.
	Flags []string
	// Machines, Pools and the Sizes of pools are what should be shown, where the recording says.
	Machines int
	Pools    []string
	Sizes    map[string]string
	// Resources are ARM bodies, parents first, each with a "fate" of "go" or "stay".
	Resources []object
}

// Fates says how a layout's resources should end. The IDs are in lower case and sorted.
type Fates struct {
	Go, Stay []string
	// Data is the part of Go that holds users' data, where the recording says.
	Data []string
}

var guidPattern = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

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
		collides := strings.TrimPrefix(was.key, was.subscription) == strings.TrimPrefix(is.key, is.subscription)
		isBrought := was.parent == was.group() && !was.is(TypeGroup) && (original["tags"] != nil || was.is(TypePublicIP))
		if collides && (text(original, "fate") == "go" || isBrought) {
			whole := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(is.id) + `(["/])`)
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
// A subscription in which the layout has nothing is one of Microsoft's, and is kept.
func (c *Cloud) AddLayout(layout Layout) Fates {
	c.lock()
	defer c.mu.Unlock()
	var moves []string
	for _, body := range layout.Resources {
		moves = append(moves, parseAddress(text(body, "id")).subscription, c.options.Subscriptions[0].path())
	}
	layout = layout.respelled(strings.NewReplacer(moves...).Replace)

	var fates Fates
	var added []*resource
	ownValues := map[string]string{} // for the recorded principals and public addresses
	for _, body := range layout.Resources {
		r := c.find(text(body, "id"))
		if r == nil {
			r = c.insertRecorded(body)
			added = append(added, r)
		}
		switch properties := child(body, "properties"); {
		case r.is(TypeIdentity):
			ownValues[text(properties, "principalId")] = r.principalID()
		case r.is(TypePublicIP):
			ownValues[text(properties, "ipAddress")] = r.ipAddress()
		default:
			ownValues[text(child(body, "identity"), "principalId")] = r.principalID()
		}
		if body["data"] == true {
			fates.Data = append(fates.Data, r.key)
		}
		if text(body, "fate") == "go" {
			fates.Go = append(fates.Go, r.key)
		} else {
			fates.Stay = append(fates.Stay, r.key)
		}
	}
	delete(ownValues, "")
	for _, r := range added {
		c.replaceValues(r, ownValues)
		if service := c.find(text(r.definition, "managedBy")); r.is(TypeGroup) && service != nil {
			fates.Go = append(fates.Go, keys(c.startService(service, r))...)
		}
	}
	for _, ids := range [][]string{fates.Go, fates.Stay, fates.Data} {
		slices.Sort(ids)
	}
	return fates
}

func (c *Cloud) insertRecorded(body object) *resource {
	a := parseAddress(text(body, "id"))
	definition := deepCopy(writable(c.kind(a.typ), omit(body, "fate", "data", "instanceId")))
	if a.is(TypeInstance) {
		definition["location"] = c.mustFind(a.parent).location()
	}
	r := c.insert(a.id, definition, c.now.Add(-72*time.Hour))
	if r.is(TypePrivateEndpoint, TypePrivateLinkService) {
		for _, nic := range items(child(body, "properties"), "networkInterfaces") {
			r.manage(c.mustFind(text(nic, "id")))
		}
	}
	// These come from Microsoft's own subscriptions, so nothing here would give them.
	if connections := child(body, "properties")["privateEndpointConnections"]; connections != nil {
		c.set(r, object{"privateEndpointConnections": connections})
	}
	return r
}

func (c *Cloud) replaceValues(r *resource, replacements map[string]string) {
	c.define(r, rewritten(r.definition, func(o object) bool {
		for field := range o {
			if value, replaced := replacements[text(o, field)]; replaced {
				o[field] = value
			}
		}
		return true
	}))
}

// startService hands a recorded cluster its group, and returns what a recording only implies: its pools, or its deny assignment.
func (c *Cloud) startService(service, group *resource) (implied []*resource) {
	service.manage(group)
	if service.is(TypeARO) {
		return []*resource{c.denyAssignment(group.id, c.guid())}
	}
	for _, profile := range items(service.properties(), "agentPoolProfiles") {
		pool := c.insert(service.id+"/agentPools/"+text(profile, "name"), object{"properties": omit(profile, "name")}, service.created)
		for _, machine := range slices.Concat(c.members(group.key, TypeScaleSet), c.members(group.key, TypeVM)) {
			if tags := child(machine.definition, "tags"); cmp.Or(text(tags, "aks-managed-poolName"), text(tags, "poolName")) == pool.name {
				pool.manage(machine)
			}
		}
		implied = append(implied, pool)
	}
	return implied
}
