package plan_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/text"
)

var thing = &inventory.Kind{Name: "thing", Label: "thing", Typical: time.Second}

var kinds = map[string]*inventory.Kind{
	"service": {Name: "service", Label: "service", Service: true},
	"pool":    {Name: "pool", Label: "pool", ViaService: true},
	"vm":      {Name: "vm", Label: "VM", Machine: true},
	"ip":      {Name: "public-ip", Label: "public IP", Restorable: true, Lossy: true},
	"group":   {Name: "group", Label: "group", Role: inventory.RolePlace},
}

// graph builds a snapshot from lines such as "vm uses:disk cascades:nic in:group". Resources are owned unless a word says otherwise.
func graph(lines ...string) *inventory.Snapshot {
	var resources []*inventory.Resource
	kept := plan.Set{}
	for _, line := range lines {
		words := strings.Fields(line)
		r := &inventory.Resource{ID: inventory.ID(words[0]), Name: words[0], Kind: thing, Ownership: inventory.Ownership{Verdict: inventory.Owned}}
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, ":")
			switch id := inventory.ID(value); key {
			case "uses":
				r.Uses = append(r.Uses, id)
			case "usedby":
				r.UsedBy = append(r.UsedBy, id)
			case "cascades":
				r.Cascades = append(r.Cascades, id)
			case "associated":
				r.Uses, r.Associations = append(r.Uses, id), append(r.Associations, inventory.Association{Slot: value, Target: id})
			case "in":
				r.Parent = id
			case "partof":
				r.PartOf = id
			case "follows":
				r.Follows = id
			case "pool":
				r.Pool = value
			case "tag":
				key, value, _ := strings.Cut(strings.ReplaceAll(value, "_", " "), "=")
				r.Tags = append(r.Tags, inventory.Tag{Key: key, Value: value})
			case "runby":
				r.RunBy = id
			case "stayswith":
				r.StaysWith = append(r.StaysWith, id)
			case "kind":
				r.Kind = kinds[value]
			case "name":
				r.Name = strings.ReplaceAll(value, "_", " ")
			case "role":
				r.Role = inventory.Role(strings.ReplaceAll(value, "_", " "))
			case "essential":
				r.Essential = true
			case "running":
				r.Running = true
			case "sized":
				r.Bytes = 1 << 30
			case "kept":
				kept[r.ID] = true
			case "data":
				r.Data = true
			case "locked":
				r.Protection = &inventory.Protection{Cause: inventory.Locked, Name: "lock"}
			case "unknown":
				r.Obstacle = inventory.Unknown("a listing failed")
			default:
				r.Verdict = inventory.ParseVerdict(key)
			}
		}
		resources = append(resources, r)
	}
	s := inventory.NewSnapshot(inventory.Cluster{Name: "c"}, resources, nil)
	s.Kept = kept
	return s
}

// describe writes a plan as "a+along b<a | held1 held2", where b<a means that b waits for a.
func describe(p *plan.Plan) string {
	var steps, held []string
	for i, step := range p.Steps {
		s := step.Resource.Name
		if step.Action == inventory.Detach {
			s = "detach:" + s
		}
		for _, r := range step.Along {
			s += "+" + r.Name
		}
		for _, first := range step.Waits {
			if s += "<" + first.Resource.Name; !slices.Contains(p.Steps[:i], first) {
				s += "(out of order)"
			}
		}
		steps = append(steps, s)
	}
	for _, hold := range p.Held {
		held = append(held, hold.Resource.Name)
	}
	slices.Sort(steps)
	return strings.TrimSpace(strings.Join(steps, " ") + " | " + strings.Join(held, " "))
}

func selectors(t *testing.T, texts ...string) (all []plan.Selector) {
	t.Helper()
	for _, text := range texts {
		selector, err := plan.ParseSelector(text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, selector)
	}
	return all
}

func TestPlans(t *testing.T) {
	detach := plan.Criteria{Detach: true}
	for _, c := range []struct {
		name     string
		graph    []string
		criteria plan.Criteria
		want     string
	}{
		{"a user goes first", []string{"vm uses:disk", "disk"}, plan.Criteria{}, "disk<vm vm |"},
		{"a back-reference is the same edge", []string{"vm uses:disk", "disk usedby:vm"}, plan.Criteria{}, "disk<vm vm |"},
		{"a parent takes its children in one call", []string{"net cascades:sub", "sub in:net uses:nsg", "nsg", "vm uses:sub"}, plan.Criteria{}, "net+sub<vm nsg<net vm |"},
		{"a stranger holds a chain, and the rest goes", []string{"nic foreign uses:sub", "sub in:net uses:nsg", "net cascades:sub", "nsg", "vm"}, plan.Criteria{}, "vm | net nsg sub"},
		{"a holder that was never read still holds", []string{"ip usedby:gateway"}, plan.Criteria{}, "| ip"},
		{"data holds what would take it along", []string{"vm uses:disk cascades:disk", "disk data"}, plan.Criteria{}, "| vm"},
		{"included data goes along", []string{"vm uses:disk cascades:disk", "disk data"}, plan.Criteria{Data: true}, "vm+disk |"},
		{"something unread is not taken along", []string{"vm cascades:disk"}, plan.Criteria{}, "| vm"},
		{"children go singly when their parent is held", []string{"net cascades:a cascades:b", "a in:net", "b in:net locked"}, plan.Criteria{}, "a | b net"},
		{"protection covers contents and parts", []string{"group locked", "vm in:group", "role partof:vm", "other"}, plan.Criteria{}, "other | group role vm"},
		{"a gap holds", []string{"ip unknown in:group", "group"}, plan.Criteria{}, "| group ip"},
		{"likely needs its flag", []string{"ip likely", "disk likely data"}, plan.Criteria{Likely: true}, "ip |"},
		{"shared and foreign never go", []string{"vm uses:net", "net shared", "db foreign uses:vm"}, plan.Criteria{Data: true, Likely: true}, "| vm"},
		{"a role follows its machine", []string{"role follows:set", "set", "member in:set"}, plan.Criteria{}, "member role<set set<member |"},
		{"a role that lies in its machine still waits for it", []string{"role follows:vm in:vm", "vm"}, plan.Criteria{}, "role<vm vm |"},
		{"a record stays with its held target", []string{"record stayswith:ip", "ip locked"}, plan.Criteria{}, "| ip record"},
		{"a record need not stay with an unselected target", []string{"record stayswith:ip", "ip likely"}, plan.Criteria{}, "record |"},
		{"a likely subnet that stays can be detached", []string{"sub likely associated:nsg", "nsg"}, detach, "detach:sub nsg<sub |"},
		{"a kept subnet is not detached", []string{"sub shared associated:nsg", "nsg"}, plan.Criteria{Detach: true, Keep: selectors(t, "sub")}, "| nsg"},
		{"a role stays with its machine", []string{"role follows:vm", "vm unknown"}, plan.Criteria{}, "| role vm"},
		{"a locked role does not hold its machine", []string{"role follows:vm locked", "vm"}, plan.Criteria{}, "vm | role"},
		{"a cycle starts together", []string{"a uses:b", "b uses:a uses:c", "c", "first uses:a"}, plan.Criteria{}, "a<first b<first c<b first |"},
		{"taking each other along", []string{"a cascades:b", "b cascades:a"}, plan.Criteria{}, "a+b |"},
		{"a shared subnet holds by default", []string{"sub shared associated:nsg", "nsg"}, plan.Criteria{}, "| nsg"},
		{"detaching frees it", []string{"sub shared associated:nsg", "nsg", "vm uses:sub"}, detach, "detach:sub<vm nsg<sub vm |"},
		{"no detach under a stranger", []string{"sub shared associated:nsg", "nsg", "nic foreign uses:sub"}, detach, "| nsg"},
		{"no detach under a held machine", []string{"sub shared associated:nsg", "nsg", "vm uses:sub locked"}, detach, "| nsg vm"},
		{"no detach of a protected subnet", []string{"sub shared locked associated:nsg", "nsg"}, detach, "| nsg"},
		{"no detach for what stays anyway", []string{"sub shared associated:nsg", "nsg locked"}, detach, "| nsg"},
		{"only covers parts", []string{"a pool:x", "root partof:a", "pv partof:a data", "b pool:xy"}, plan.Criteria{Only: selectors(t, "pool=x")}, "a root |"},
		{"keep wins over only", []string{"a1", "a2", "root partof:a2"}, plan.Criteria{Only: selectors(t, "a*", "root"), Keep: selectors(t, "a2")}, "a1 |"},
		{"tags match exactly", []string{"a tag:Env=dev", "b tag:env=dev2", "c tag:solo"}, plan.Criteria{Only: selectors(t, "tag=env=dev", "tag=solo")}, "a c |"},
		{"a glob crosses slashes", []string{"/x/y/z", "/w"}, plan.Criteria{Only: selectors(t, "/X*z")}, "/x/y/z |"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := graph(c.graph...)
			if got := describe(plan.New(s, c.criteria.Select(s))); got != c.want {
				t.Errorf("the plan is %q, want %q", got, c.want)
			}
		})
	}
}

func TestASelectionCannotForceSharedOrForeign(t *testing.T) {
	s := graph("vm uses:net", "net shared", "db foreign uses:disk", "disk")
	if got := describe(plan.New(s, plan.Selection{Delete: plan.Set{"vm": true, "net": true, "db": true, "disk": true}})); got != "vm | disk" {
		t.Errorf("the plan is %q", got)
	}
}

func TestAHoldNamesItsRootCause(t *testing.T) {
	s := graph("nic foreign uses:sub", "sub uses:nat", "nat uses:ip", "ip")
	hold := plan.New(s, plan.Criteria{}.Select(s)).HoldOf("ip")
	if want := "it is used by thing nat, which stays because thing sub is used by thing nic, which is not the cluster's"; hold.Reason != want || hold.By.Name != "nat" {
		t.Errorf("the reason is %q, by %s", hold.Reason, hold.By)
	}
}

func TestExpectedIsTheLongestChain(t *testing.T) {
	s := graph("a uses:b", "b uses:c", "c", "d uses:c")
	if got := plan.New(s, plan.Criteria{}.Select(s)).Expected; got != 3*time.Second {
		t.Errorf("expected %s", got)
	}
}

func TestASelectorWithoutEffectIsRefused(t *testing.T) {
	s := graph("vm uses:net", "net shared", "pv data", "ip likely")
	for _, c := range []struct {
		criteria plan.Criteria
		want     string
	}{
		{plan.Criteria{Only: selectors(t, "vm", "typo")}, `"typo" matches nothing`},
		{plan.Criteria{Keep: selectors(t, "pool=typo")}, `"pool=typo" matches nothing`},
		{plan.Criteria{Only: selectors(t, "pv")}, "add --include data"},
		{plan.Criteria{Only: selectors(t, "ip")}, "add --include likely"},
		{plan.Criteria{Only: selectors(t, "net")}, "is shared; unmoor never deletes that"},
		{plan.Criteria{Only: selectors(t, "vm"), Keep: selectors(t, "net")}, "<nil>"},
	} {
		if got := worded(c.criteria.Check(s)); !strings.Contains(got, c.want) {
			t.Errorf("%v: got %q, want %q", c.criteria, got, c.want)
		}
	}
}

// worded is an error as the user reads it.
func worded(err error) string {
	if err == nil {
		return "<nil>"
	}
	return text.Error(err)
}
