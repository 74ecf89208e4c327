package property

import (
	"slices"
	"strings"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

// hubID is the second subscription of every generated tenant.
const hubID = "22222222-2222-2222-2222-222222222222"

// hub is a second account, with what a cluster has put there.
type hub struct {
	name string
	made []string
	// takes reports whether a write goes to this account.
	takes func(sim.Request) bool
}

func (s *subscription) joinHub(c *cluster) hub {
	built := s.sim.AddHub(hubID, "hub.example.org")
	in, before := c.onAzure, s.IDs()
	address := in.AddService(azuresim.ServiceOptions{Name: "hub/web"}).PublicIP
	in.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: built.Zone, PublicIP: address, Owner: either(s.dice, "owner ID", in.Name, "")})
	s.sim.AddRecord(built.Zone, "A", "blog", "203.0.113.7")
	if in.Vnet != "" && !slices.Contains(in.Borrowed, in.Vnet) {
		built.Peer(in)
	}
	if c.service != "" {
		built.GrantPull(in, c.service)
	}
	inHub := func(id string) bool { return strings.Contains(id, hubID) }
	made := lists.Filter(sim.Without(in.Made, before), inHub)
	return hub{"Hub", made, func(r sim.Request) bool { return inHub(r.Path) }}
}

func (p *project) joinHub(c *cluster) hub {
	const hubZone = "hub.example.org"
	p.sim.AddDNSZone(scwsim.Place{Project: p.sim.AddProject("Hub")}, hubZone)
	p.sim.AddRecord(scwsim.Place{}, hubZone, scwsim.Record{Name: "blog", Data: "203.0.113.7"})
	service := p.sim.AddServiceLB(c.onScaleway, "hub/web")
	record, owner := p.sim.AddExternalDNS(hubZone, "www", p.sim.Address(service.IP), either(p.dice, "owner ID", c.Name, "default"), true)
	c.Made = append(c.Made, record, owner)
	return hub{"Hub", []string{record, owner}, func(r sim.Request) bool { return strings.Contains(r.Path, hubZone) }}
}

func TestNoWriteReachesAnAccountThatWasNotNamed(t *testing.T) {
	check(t, func(d *dice, generate generator) {
		a := generate(d)
		c := a.build(a.anyBlueprint("blue"))
		h := a.joinHub(c)
		a.release(c)
		a.observe()
		flags, saved := plan.Criteria{Likely: true}, d.dir+"/plan.json"
		switch either(d, "route", "delete", "sweep", "saved plan") {
		case "delete":
			a.unmoor(command{words: append(deleting(c), "--yes"), flags: flags})
		case "sweep":
			a.unmoor(command{words: append(sweeping("1h", c.installer), "--yes"), flags: flags})
		default:
			a.unmoor(command{words: append(deleting(c), "--reach="+h.name, "--out="+saved), flags: flags})
			a.unmoor(command{words: []string{"delete", "--plan=" + saved, "--yes", "--installer=" + c.installer}, flags: flags})
		}
		if i := slices.IndexFunc(a.Writes(), h.takes); i >= 0 {
			a.Fatalf("%s went to an account that was not named", a.Writes()[i].Path)
		}

		a.unmoor(command{words: append(deleting(c), "--yes", "--reach="+h.name), flags: flags})
		if left := lists.Filter(h.made, a.Has); len(left) > 0 {
			a.Fatalf("%v is left in the account that was named", left)
		}
		sent := len(a.Writes())
		a.execute(a.Context(), command{words: []string{"restore", "last", "--yes"}})
		if slices.ContainsFunc(a.Writes()[sent:], h.takes) {
			a.Fatalf("a restore wrote to an account that was not named")
		}
	})
}
