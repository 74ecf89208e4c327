package judge_test

import (
	"slices"
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// judgeZone judges the cluster "shop" in a zone, and returns the first letter of each entry's verdict.
// An entry is "TYPE NAME VALUE". The value is "ours" or "theirs" for an address, ">NAME" for a name in the zone, and the owner's ID for TXT.
func judgeZone(entries ...string) string {
	ours, theirs := inventory.Stub("ours"), inventory.Stub("theirs")
	resources := []*inventory.Resource{ours, theirs}
	for _, entry := range entries {
		fields, r := strings.Fields(entry), inventory.Stub(inventory.ID(entry))
		if fields[0] == "TXT" {
			fields[2] = sim.OwnerText(fields[2])
		}
		if name, ok := strings.CutPrefix(fields[2], ">"); ok {
			fields[2] = name + ".example.com."
		}
		r.Parent, r.DNS = "example.com", &inventory.DNSRecord{Type: fields[0], Name: strings.TrimPrefix(fields[1]+".example.com", "@."), Values: fields[2:]}
		resources = append(resources, r)
	}
	dns := judge.LinkDNS(resources, func(value string) judge.Target {
		return map[string]judge.Target{"ours": {Address: ours}, "theirs": {Address: theirs}}[value]
	})
	g := letters{inventory.NewGraph(resources)}
	return g.verdicts(judge.Case{Marks: []judge.Rule{g.marks("ours", inventory.Owned)}, Rules: []judge.Rule{dns.Rule("shop")}, Checks: []judge.Rule{dns.Check}})[2:]
}

func TestEveryNameThatExternalDNSWritesIsPaired(t *testing.T) {
	t.Parallel()
	registries := []sim.Registry{{}}
	for _, prefix := range []string{"edns-", "txt.", "txt", "_", "k8s.", "my", "team-one-", "txt%{record_type}.", "%{record_type}.", "%{record_type}-abc-.", "reg-%{record_type}-", "_owner.%{record_type}_."} {
		registries = append(registries, sim.Registry{Prefix: prefix})
	}
	for _, suffix := range []string{"-txt", "-k8s", ".owner", "-.%{record_type}", "-%{record_type}", "-%{record_type}-x"} {
		registries = append(registries, sim.Registry{Suffix: suffix})
	}
	for _, registry := range registries {
		for _, registry.Wildcard = range []string{"", "any", "wildcard"} {
			for _, legacy := range []bool{false, true} {
				var zone []string
				want := ""
				for record, target := range map[string]string{
					"A www": "ours", "AAAA www": "ours", "CNAME my-api": "ours", "A *.apps": "ours", "A x.b.c": "ours",
					"A ww": "theirs", "A my-www": "theirs", "CNAME api": "theirs", "A apps": "theirs", "A *": "theirs", "A b.c": "theirs",
				} {
					recordType, name, _ := strings.Cut(record, " ")
					owner, verdict := "shop", "o"
					if target == "theirs" {
						owner, verdict = "shop-2", "f"
					}
					entries := []string{record + " " + target, "TXT " + registry.OwnerName(name, recordType) + " " + owner}
					if old := registry.OwnerName(name, ""); legacy && recordType == "A" && !strings.Contains(old, "..") && !strings.HasPrefix(old, ".") {
						entries = append(entries, "TXT "+old+" "+owner)
					}
					zone, want = append(zone, entries...), want+strings.Repeat(verdict, len(entries))
				}
				for i, got := range judgeZone(zone...) {
					if byte(got) != want[i] {
						t.Errorf("with %+v, %s is %c, want %c", registry, zone[i], got, want[i])
					}
				}
			}
		}
	}
}

func TestOwnerRecordProvesOnlyWhatItIsSurelyAbout(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ zone, want string }{
		"a prefix":                           {"CNAME www ours, TXT edns-cname-www shop", "oo"},
		"a prefix with the type":             {"A www ours, TXT txta.www shop, A @ ours", "ool"},
		"the apex":                           {"A @ ours, TXT txta shop", "oo"},
		"a stand-in":                         {"A *.apps ours, TXT a-any.apps shop, A apps ours", "ool"},
		"a stand-in of several words":        {"A *.apps ours, TXT a-approutingwildcard.apps shop, TXT approutingwildcard.apps shop", "ooo"},
		"a host with such a name":            {"A * ours, A mywildcard theirs, TXT a-mywildcard shop", "lfs"},
		"a suffix of several words":          {"A www ours, TXT a-www-external-dns shop", "oo"},
		"a doubtful name and another owner":  {"A www ours, TXT a-www-eu other", "ls"},
		"an installation without an ID":      {"A www ours, TXT edns-a-www default", "ll"},
		"an affix that may be a host's name": {"A www ours, TXT a-www-old shop", "ll"},
		"a stand-in that may be a host":      {"A * ours, TXT a-old shop", "ll"},
		"a stand-in that is a host too":      {"A * ours, A any ours, TXT a-any shop", "lll"},
		"the longer name":                    {"A www ours, A my-www ours, TXT edns-a-my-www shop", "loo"},
		"a longer name that is gone":         {"A www ours, TXT edns-a-my-www shop", "ll"},
		"a name that ends like a type":       {"A www ours, TXT beta.www shop, TXT data-www shop", "lll"},
		"another type":                       {"A www ours, TXT edns-cname-www shop, TXT edns-aaaa-www shop, TXT txtaaaa.www shop", "llll"},
		"no type, and IPv6":                  {"AAAA www ours, TXT www shop", "ll"},
		"a record that another claims":       {"A www ours, TXT a-www other, TXT edns-a-www shop", "lll"},
		"two owners":                         {"A www ours, TXT a-www other, TXT www shop", "lll"},
		"a neighbour's leftover":             {"A * ours, A @ ours, TXT a-old other", "llf"},
		"a leftover of another naming":       {"A www ours, A api theirs, TXT a-api default, TXT a-www-old default", "lfff"},
		"a record that points elsewhere":     {"A www theirs, TXT edns-a-www shop", "fs"},
		"an old name that is another's host": {"A api ours, TXT my-a-api shop, TXT my-api shop, A my-api theirs", "ooof"},
		"another's old name that is a host":  {"A api theirs, TXT my-a-api other, TXT my-api other, A my-api ours", "fffl"},
		"an old name that may be a host's":   {"A api ours, TXT edns-a-www shop, A www ours, TXT edns-api shop, A edns-api theirs", "loosf"},
		"a record that is gone":              {"A @ theirs, TXT a-www shop, TXT mx-mail shop", "fll"},
		"a record that has no address":       {"SRV _web._tcp.np x, TXT srv-_web._tcp.np shop, MX mail x, TXT edns-mx-mail shop", "fsfs"},
		"an old name beside other types":     {"A @ ours, MX @ x, NS @ x, TXT @ shop", "offo"},
		"an alias":                           {"A in ours, TXT a-in shop, CNAME www >in, TXT cname-www shop, CNAME w >www", "ooool"},
		"an alias of a likely record":        {"A in ours, CNAME www >in, TXT cname-www shop", "lll"},
		"an alias of a neighbour's":          {"A in theirs, CNAME www >in, TXT cname-www shop", "ffs"},
		"an alias of a mixed name":           {"A in ours, TXT a-in shop, AAAA in theirs, CNAME www >in, TXT cname-www shop", "ooffs"},
		"aliases in a loop":                  {"CNAME x >y, CNAME y >x, CNAME z >z, TXT cname-x shop", "fffs"},
	} {
		entries := strings.Split(c.zone, ", ")
		got := judgeZone(entries...)
		slices.Reverse(entries)
		backwards := []byte(judgeZone(entries...))
		if slices.Reverse(backwards); got != c.want || string(backwards) != c.want {
			t.Errorf("%s: the verdicts are %s, and %s in the other order, want %s", name, got, backwards, c.want)
		}
	}
}
