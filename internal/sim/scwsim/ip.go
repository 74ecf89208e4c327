package scwsim

// publicIP is what the flexible IPs of the three products share.
type publicIP struct {
	meta
	address string
}

func (c *Cloud) newPublicIP(k *kind, at Place, tags ...string) publicIP {
	return publicIP{c.newMeta(k, at, "", tags...), c.newPublicAddress()}
}

func (ip *publicIP) publicAddress() string { return ip.address }

// AddIP reserves a detached address in the Instance, LB or Gateway product and returns its ID.
func (c *Cloud) AddIP(product Product, at Place, tags ...string) string {
	c.lock()
	defer c.mu.Unlock()
	switch product {
	case Instance:
		return c.addServerIP(at, tags...).id
	case LB:
		return store(c, &frontIP{publicIP: c.newPublicIP(lbIPKind, at, tags...)}).id
	case Gateway:
		return store(c, &frontIP{publicIP: c.newPublicIP(gatewayIPKind, at, tags...)}).id
	}
	panic("scwsim: no flexible IPs in " + product)
}

// serverIP can be deleted even while a running server uses it.
type serverIP struct {
	publicIP
	server  *server
	dynamic bool
}

func (c *Cloud) addServerIP(at Place, tags ...string) *serverIP {
	return store(c, &serverIP{publicIP: c.newPublicIP(serverIPKind, at, tags...)})
}

func (ip *serverIP) attached() bool { return ip.server != nil && ip.server.exists() }

func (ip *serverIP) matches(_ *Cloud, q query) bool {
	user := ""
	if ip.attached() {
		user = ip.server.id
	}
	return q.allows("type", "routed_ipv4") && q.allows("server", user) && q.allowsBool("detached", user == "")
}

func (ip *serverIP) render(*Cloud) object {
	o := ip.fieldsWithout("creation_date", "modification_date").with(object{
		"address": ip.address, "type": "routed_ipv4", "ipam_id": ip.id, "prefix": nil, "reverse": nil,
		"state": "detached", "server": nil,
	})
	if ip.attached() {
		o["state"], o["server"] = "attached", ip.server.summary()
	}
	return o
}

func (ip *serverIP) renderOnServer() object {
	return object{
		"id": ip.id, "address": ip.address, "dynamic": ip.dynamic, "gateway": "62.210.0.1", "netmask": "32",
		"family": "inet", "provisioning_mode": "dhcp", "tags": ip.tags, "state": "attached", "ipam_id": ip.id,
	}
}

// frontIP is the address of a load balancer or a gateway, and cannot be deleted before it.
type frontIP struct {
	publicIP
	user *meta
}

// addFrontIP gives user a new address, which has no tags whoever asked for it.
func (c *Cloud) addFrontIP(k *kind, user *meta) *frontIP {
	return store(c, &frontIP{c.newPublicIP(k, user.Place), user})
}

func (ip *frontIP) userID() string {
	if ip.user == nil || !ip.user.exists() {
		return ""
	}
	return ip.user.id
}

func (ip *frontIP) matches(_ *Cloud, q query) bool {
	free := ip.userID() == ""
	return q.allows("ip_address", ip.address) && q.allows("ip_type", "all", "ipv4") &&
		q.allowsBool("attached", !free) && q.allowsBool("is_free", free)
}

func (ip *frontIP) delete(c *Cloud, _ query) reply {
	if ip.userID() != "" {
		return stillInUse(&ip.meta, "IP is attached to a "+ip.user.kind.noun)
	}
	return c.deleteNow(ip)
}

func (ip *frontIP) render(*Cloud) object {
	user := nullIfEmpty(ip.userID())
	if ip.kind == gatewayIPKind {
		return ip.fields().with(object{"address": ip.address, "gateway_id": user, "reverse": nil})
	}
	return ip.fieldsWithout("created_at", "updated_at").with(object{
		"ip_address": ip.address, "lb_id": user, "region": ip.region(), "reverse": "",
	})
}
