package azuresim

import "strings"

// AddShare makes a file share in a storage account, and returns its ID. The file CSI driver does
// so in any account of the cluster's group that fits, and names it "pvc-" and the claim's UID.
func (c *Cloud) AddShare(accountID, name string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.create(c.mustFind(accountID).id+"/fileServices/default/shares/"+name, object{"properties": object{"shareQuota": 100, "enabledProtocols": "SMB"}}, c.now).key
}

// AddContainer makes a blob container in a storage account, and returns its ID.
func (c *Cloud) AddContainer(accountID, name string) string {
	c.lock()
	defer c.mu.Unlock()
	account := c.mustFind(accountID)
	return c.siteAt(account.group(), c.now).container(account, name).key
}

func (s site) container(account *resource, name string) *resource {
	return s.addChild(account, "blobServices/default/containers", name, object{"publicAccess": "None", "leaseState": "Available", "hasLegalHold": false})
}

// bootDiagnostics makes the container into which Compute writes a machine's console log.
func (s site) bootDiagnostics(account, vm *resource) {
	s.container(account, "bootdiagnostics-"+cutTo(strings.ToLower(notAlphanumeric.ReplaceAllString(vm.name, "")), 9)+"-"+vm.guid)
}

// AddFileStorage adds the file CSI driver's storage account, and returns its ID. It is Data,
// and Unproven even in the cluster's own group: the driver shares an account between clusters.
func (in *Installation) AddFileStorage() string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	account := in.unproven().storageAccount("f"+c.hex(22), object{csiCreatedByTag: "azure"}).key
	in.Data = append(in.Data, account)
	return account
}

// AddFileShare adds a volume's share to an account from AddFileStorage, and returns its ID. It is Data.
func (in *Installation) AddFileShare(accountID string) string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	share := in.unproven().addChild(c.mustFind(accountID), "fileServices/default/shares", "pvc-"+c.guid(),
		object{"shareQuota": 100, "enabledProtocols": "SMB", "accessTier": "TransactionOptimized"})
	in.Data = append(in.Data, share.key)
	return share.key
}

// FileEndpoint names what the file CSI driver makes to reach its account privately.
type FileEndpoint struct {
	Endpoint, NIC, Zone, Link, Record string
}

// AddFileEndpoint gives an account from AddFileStorage a private endpoint in the nodes' subnet,
// with a private zone and its link. None has a tag, so all are Unproven.
func (in *Installation) AddFileEndpoint(accountID string) FileEndpoint {
	const zoneName = "privatelink.file.core.windows.net"
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	account, subnet, s := c.mustFind(accountID), c.mustFind(in.NodeSubnet), in.unproven()
	endpoint := s.privateEndpoint(account.name+"-pvtendpoint", nil, subnet, account)
	zone := s.ensurePlain(TypeDNSZone, zoneName, global)
	linkName := subnet.container.name + "-vnetlink"
	zoneLink := c.find(zone.id + "/virtualNetworkLinks/" + linkName)
	if zoneLink == nil {
		zoneLink = s.dnsLink(zone, linkName, nil, subnet.container)
	}
	record := s.addChild(zone, "A", account.name, aRecord(privateAddress(endpoint.serial)))
	return FileEndpoint{endpoint.key, endpoint.managed[0].key, zone.key, zoneLink.key, record.key}
}

func (s site) storageAccount(name string, tags object) *resource {
	return s.add(TypeStorageAccount, name, tags, object{"accessTier": "Hot"}, sku("Standard_LRS"), object{"kind": "StorageV2"})
}

func (s site) ensureStorageAccount(name string) *resource {
	return s.ensure(TypeStorageAccount, name, func() *resource { return s.storageAccount(name, nil) })
}
