package azure_test

import (
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestRecordsOnAClustersAddresses(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for name, add := range map[string]func(a *account, zone, ip string) string{
		"A":     func(a *account, zone, ip string) string { return a.AddRecord(zone, "A", "www", ip) },
		"CNAME": func(a *account, zone, ip string) string { return a.AddRecord(zone, "CNAME", "www", ip) },
		"alias": func(a *account, zone, ip string) string { return a.AddAliasRecord(zone, "www", ip) },
	} {
		each["a likely "+name+" record holds its address, and returns only if it follows that"] = func(a *account) {
			k, zone := a.kops(azuresim.KOpsOptions{}), a.AddPublicZone("dns", "example.com")
			record := add(a, zone, k.APIPublicIP)
			a.AddRecord(zone, "A", "office", "198.51.100.7")
			wantText(a, notes(a.deletes(byDefault, held, except(k.Made, k.APIPublicIP, k.Group))), "www.example.com")
			report := a.deletes(everything, done, []string{record, k.APIPublicIP, k.Group})

			restore, err := a.engine.PlanRestore(a.Context(), inventory.Scope{}, report.RunID, nil)
			a.must(err)
			a.carryOut(a.Context(), restore)
			wantSame(a, "address and record", []bool{a.Has(k.APIPublicIP), a.Has(record)}, []bool{true, name == "alias"})
		}
	}
	each.run(t)
	scenarios{
		"one that also points at a stranger stays, and holds": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.AddRecord(a.AddPublicZone("dns", "example.com"), "A", "www", k.APIPublicIP, "198.51.100.7")
			a.deletes(everything, held, except(k.Made, k.APIPublicIP, k.Group))
		},
		"one that two clusters share holds both, and says how to go on": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.aks(azuresim.AKSOptions{Name: "other"})
			zone := a.AddPublicZone("dns", "example.com")
			record := a.AddRecord(zone, "A", "www", k.OutboundIP, other.OutboundIP)
			address := a.Address(k.OutboundIP)
			a.leavesWhole(everything, "www.example.com points at "+address+" and at other addresses too; take "+address+" out of that record")
			a.Remove(record)
			record = a.AddRecord(zone, "A", "www", other.OutboundIP)
			a.deletes(everything, done, k.Made)
			a.wanted.Name = other.Name
			a.deletes(everything, done, plus(other.Made, record))
		},
		"one that is written after the review holds too": func(a *account) {
			k, zone := a.kops(azuresim.KOpsOptions{}), a.AddPublicZone("dns", "example.com")
			p := a.plan(everything)
			a.AddRecord(zone, "A", "late", k.APIPublicIP)
			wantText(a, notes(a.runs(p, held, except(k.Made, k.APIPublicIP, k.Group))), "/a/late")
		},
		"external-dns's go together, and are owned if they name the cluster": func(a *account) {
			z, zone := a.capz(azuresim.CAPZOptions{}), a.AddPublicZone("dns", "example.com")
			named, other := z.AddService(azuresim.ServiceOptions{}).PublicIP, z.AddService(azuresim.ServiceOptions{Name: "shop/api"}).PublicIP
			z.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: zone, PublicIP: named, Owner: z.Name, Legacy: true})
			z.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: zone, PublicIP: other, Name: "api", CNAME: true})
			a.deletes(byDefault, held, sim.Without(z.Made, z.Unproven, []string{other, z.Group}))
			a.deletes(everything, done, z.Made)
		},
		"one that stays holds a managed cluster whole, and stays with one that is held": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			k.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: a.AddPublicZone("dns", "example.com"), PublicIP: k.AddService(azuresim.ServiceOptions{}).PublicIP})
			a.leavesWhole(byDefault, "www.example.com")
			k.AddVolume(azuresim.VolumeOptions{})
			a.leavesWhole(plan.Criteria{Likely: true}, "has data on it")
			a.deletes(everything, done, k.Made)
		},
		"one stays with a managed cluster that is held at the last look": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			a.AddRecord(a.AddPublicZone("dns", "example.com"), "A", "www", k.OutboundIP)
			p := a.plan(everything)
			a.Add(k.NodeGroup, azuresim.TypeDatabase, "orders", "")
			a.runs(p, held, nil)
		},
		"one on an orphaned address is an orphan too": func(a *account) {
			idle := a.AddOrphans(azuresim.OrphanOptions{Group: "old"}).IdleIP
			record := a.AddRecord(a.AddPublicZone("dns", "example.com"), "A", "www", idle)
			a.wantVerdict(a.orphans(), inventory.Likely, idle, record)
		},
		"zones that cannot be read hold the addresses, unless they are skipped": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.DenyReads(azuresim.TypePublicZone)
			wantSame(a, "held", a.plan(byDefault).HoldOf(inventory.ID(k.APIPublicIP)) != nil, true)
			a.options.Skip = inventory.Skipped{"dns-zone"}
			a.deletes(byDefault, done, k.Made)
		},
		"a private record counts only in a zone that serves the cluster's network": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			balancer := z.AddService(azuresim.ServiceOptions{Internal: true}).LoadBalancer
			ip := a.resource(a.scan(), balancer).Addresses[0]
			linked, apart := a.Add("dns", azuresim.TypeDNSZone, "corp.example", ""), a.Add("dns", azuresim.TypeDNSZone, "lab.example", "")
			a.Add("dns", azuresim.TypeDNSLink, "corp.example/nodes", `{"properties": {"virtualNetwork": {"id": "`+z.Vnet+`"}}}`)
			record, stranger := a.AddRecord(linked, "A", "db", ip), a.AddRecord(apart, "A", "db", ip)
			time.Sleep(time.Hour) // for the subscription's list of zones
			s := a.scan()
			a.wantVerdict(s, inventory.Likely, record)
			wantSame(a, "the other zone's", s.Get(inventory.ID(stranger)), (*inventory.Resource)(nil))
		},
	}.run(t)
}
