package azuresim

import (
	"encoding/json"
	"strings"
)

// Definition returns what a PUT can set on a resource, or nil if it is absent. IDs are in lower
// case and empty values are left out, so a faithful restore gives a deeply equal result.
// A network's subnets and peerings have definitions of their own.
func (c *Cloud) Definition(id string) map[string]any {
	c.lock()
	defer c.mu.Unlock()
	r := c.find(id)
	if r == nil {
		return nil
	}
	encoded, _ := json.Marshal(writable(r.kind, r.definition))
	return rewritten(mustDecode(string(encoded)), func(o object) bool {
		for field, value := range o {
			if s, ok := value.(string); ok && strings.HasPrefix(strings.ToLower(s), "/subscriptions/") {
				o[field] = strings.ToLower(s)
			}
			if a, ok := value.(array); value == nil || ok && len(a) == 0 {
				delete(o, field)
			}
		}
		return len(o) > 0
	})
}

// writable drops the read-only fields and back-references from a body.
func writable(k *kind, body object) object {
	properties := omit(child(body, "properties"), append([]string{"provisioningState", k.incarnation, k.birth}, k.computed...)...)
	for _, field := range k.inline {
		parts := array{}
		for _, part := range items(properties, field) {
			parts = append(parts, with(omit(part, "id", "etag", "type"), object{
				"properties": omit(child(part, "properties"), computedInParts...),
			}))
		}
		properties[field] = parts
	}
	definition := with(omit(body, "id", "name", "type", "etag", "systemData", "resources"), object{"properties": properties})
	if k.name == TypeDisk {
		delete(definition, "managedBy")
	}
	if k.untagged {
		delete(definition, "tags")
	}
	return definition
}

var computedInParts = []string{
	"provisioningState", "backendIPConfigurations", "backendIPConfiguration", "loadBalancingRules",
	"inboundNatRules", "inboundNatPools", "outboundRules", "privateLinkServiceConnectionState",
}

func mustDecode(body string) object {
	decoded := object{}
	if body == "" {
		return decoded
	}
	if err := json.Unmarshal([]byte(body), &decoded); err != nil {
		panic("azuresim: the body is not a JSON object: " + err.Error())
	}
	return decoded
}
