package azuresim

import (
	"cmp"
	"strings"

	"unmoor/internal/lists"
	"unmoor/internal/sim"
)

// createApex makes the record sets that a new zone has.
func (c *Cloud) createApex(zone *resource) {
	s := site{cloud: c, created: zone.created}
	if zone.is(TypeDNSZone) {
		s.addChild(zone, "SOA", "@", object{"ttl": 3600, "soaRecord": object{
			"host": "azureprivatedns.net", "email": "azureprivatedns-host.microsoft.com", "serialNumber": 1,
		}})
		return
	}
	s.addChild(zone, "NS", "@", object{"TTL": 172800, "NSRecords": array{object{"nsdname": nameServer}}})
	s.addChild(zone, "SOA", "@", object{"TTL": 3600, "SOARecord": object{"host": nameServer, "email": "azuredns-hostmaster.microsoft.com.", "serialNumber": 1}})
}

const nameServer = "ns1-38.azure-dns.com."

func (c *Cloud) addDNSFields(r *resource, properties object) {
	switch {
	case r.is(TypeDNSZone):
		properties["numberOfRecordSets"], properties["maxNumberOfRecordSets"] = len(lists.Filter(r.children, isRecord)), 25000
		properties["numberOfVirtualNetworkLinks"] = len(c.members(r.key, TypeDNSLink))
	case r.is(TypePublicZone):
		properties["numberOfRecordSets"], properties["maxNumberOfRecordSets"] = len(lists.Filter(r.children, isRecord)), 10000
		properties["zoneType"], properties["nameServers"] = "Public", array{nameServer}
	case r.is(TypeDNSLink):
		properties["virtualNetworkLinkState"] = "Completed"
	case isRecord(r):
		properties["fqdn"] = strings.TrimPrefix(r.name+"."+r.container.name+".", "@.")
		if r.kind.isPrivateDNS() {
			properties["isAutoRegistered"] = false
		} else if properties["targetResource"] == nil {
			properties["targetResource"] = object{}
		}
	}
}

func isRecord(r *resource) bool {
	return r.kind.isRecord()
}

// AddPublicZone makes a public zone in a group, given as for Add, unless it exists. It returns the ID.
func (c *Cloud) AddPublicZone(group, name string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.siteAt(group, c.now).ensurePlain(TypePublicZone, name, global).key
}

// AddRecord adds an A, AAAA, CNAME or TXT record set to a public or private zone, and returns its ID.
// A value that is a public IP's ID stands for its address, or in a CNAME for its DNS name, which it is given if need be.
func (c *Cloud) AddRecord(zoneID, recordType, name string, values ...string) string {
	c.lock()
	defer c.mu.Unlock()
	return site{cloud: c, created: c.now}.recordSet(c.mustFind(zoneID), recordType, name, nil, values...).key
}

// AddAliasRecord adds an A record set to a public zone that names a public IP by ID, and has no value.
func (c *Cloud) AddAliasRecord(zoneID, name, ipID string) string {
	c.lock()
	defer c.mu.Unlock()
	return site{cloud: c, created: c.now}.addChild(c.mustFind(zoneID), "A", name, object{"TTL": 300, "targetResource": link(c.mustFind(ipID).id)}).key
}

// Address returns a public IP's address.
func (c *Cloud) Address(ipID string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.mustFind(ipID).ipAddress()
}

// recordSet makes one. The two sorts of zone spell the same fields in different cases.
func (s site) recordSet(zone *resource, recordType, name string, metadata object, values ...string) *resource {
	ttl, field := "TTL", recordType+"Record"
	if zone.is(TypeDNSZone) {
		ttl, field = "ttl", strings.ToLower(recordType)+"Record"
	}
	properties := object{ttl: 300}
	for _, value := range values {
		ip := s.cloud.find(value)
		switch recordType {
		case "CNAME":
			if ip != nil {
				value = s.cloud.dnsName(ip)
			}
			properties[field] = object{"cname": value}
		case "TXT":
			appendTo(properties, field+"s", object{"value": array{value}})
		case "AAAA":
			appendTo(properties, field+"s", object{"ipv6Address": value})
		default:
			if ip != nil {
				value = ip.ipAddress()
			}
			appendTo(properties, field+"s", object{"ipv4Address": value})
		}
	}
	if metadata != nil {
		properties["metadata"] = metadata
	}
	return s.addChild(zone, recordType, name, properties)
}

func (c *Cloud) dnsName(ip *resource) string {
	if fqdn := text(child(ip.properties(), "dnsSettings"), "fqdn"); fqdn != "" {
		return fqdn
	}
	return c.label(ip, "app-"+c.hex(8))
}

// ExternalDNSOptions describes a name that external-dns keeps.
type ExternalDNSOptions struct {
	// Zone and PublicIP are IDs. Name is relative to the zone, and defaults to "www".
	Zone, Name, PublicIP string
	// Owner is external-dns's owner ID, and defaults to "default". Unless it is the cluster's name, the records are Unproven.
	Owner string
	// CNAME points at the address's DNS name instead.
	CNAME bool
	// Legacy adds an owner record without the type too, as before version 0.18. A CNAME has one only under an affix.
	Legacy   bool
	Registry sim.Registry
}

// ExternalDNS names a record and its owner records.
type ExternalDNS struct {
	Record string
	Owners []string
}

// AddExternalDNS adds a record with its owner record to a zone, which is Borrowed.
func (in *Installation) AddExternalDNS(options ExternalDNSOptions) ExternalDNS {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	zone, name, recordType, s := in.borrow(c.mustFind(options.Zone)), cmp.Or(options.Name, "www"), "A", in.unproven()
	if options.CNAME {
		recordType = "CNAME"
	}
	if options.Owner == in.Name {
		s = in.home
	}
	made := ExternalDNS{Record: s.recordSet(zone, recordType, name, nil, c.mustFind(options.PublicIP).id).key}
	relative := strings.TrimPrefix(name, "@")
	names := []string{options.Registry.OwnerName(relative, recordType)}
	if legacy := options.Registry.OwnerName(relative, ""); options.Legacy && (!options.CNAME || legacy != name) {
		names = append(names, legacy)
	}
	heritage := sim.OwnerText(cmp.Or(options.Owner, "default"))
	for _, name := range names {
		made.Owners = append(made.Owners, s.recordSet(zone, "TXT", name, nil, heritage).key)
	}
	return made
}

func aRecord(address string) object {
	return object{"ttl": 300, "aRecords": array{object{"ipv4Address": address}}}
}

// global is the location of DNS zones and their links.
var global = object{"location": "global"}

func (s site) dnsLink(zone *resource, name string, tags object, vnet *resource) *resource {
	definition := with(global, object{"properties": object{"virtualNetwork": link(vnet.id), "registrationEnabled": false}})
	if tags != nil {
		definition["tags"] = tags
	}
	return s.create(zone.id+"/virtualNetworkLinks/"+name, definition)
}
