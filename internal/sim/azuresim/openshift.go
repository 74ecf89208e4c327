package azuresim

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// OpenShiftOptions describes an installer-provisioned OpenShift or OKD cluster.
type OpenShiftOptions struct {
	// Name defaults to "ocp". The infraID is made from the name, unless InfraID is set.
	Name, InfraID string
	// Minor is the x of version 4.x, and defaults to 19. What it builds changes at 12, 13, 15, 17 and 19.
	Minor int
	// SuppliedGroup names an empty group that the user made for it. The installer tags that as its
	// own and destroys it, so it is Made. The default is "INFRAID-rg".
	SuppliedGroup string
	// UsersVnet puts the machines in two subnets of "shared-vnet", in the group "network".
	UsersVnet bool
	// BaseDomain defaults to "example.com". Its public zone lies in the group "dns", created if absent.
	BaseDomain string
	// Workers defaults to three. A negative number is none.
	Workers int
	// Gallery adds the boot images that OKD has. From 4.12 to 4.18 every cluster has them, and before that a managed image.
	Gallery bool
	// PrivateRegistry puts the image registry behind a private endpoint.
	PrivateRegistry bool
	// Bootstrap leaves the bootstrap machine, as a failed install does.
	Bootstrap bool
	// Created defaults to three days ago.
	Created time.Time
}

// OpenShift is such a cluster. Its Name is the infraID, and its Pools are "master" and "worker".
type OpenShift struct {
	Installation
	// PlainName is the name that the user gave it.
	PlainName                    string
	IngressIP                    string
	Masters, Workers             []VM
	Gallery                      string
	BootStorage, RegistryStorage string
	// APIRecord is a CNAME and AppsRecord an A record, both in the user's public zone.
	APIRecord, AppsRecord string
}

type openShiftBuilder struct {
	*OpenShift
	options                          OpenShiftOptions
	master, worker, public, internal *resource
	identity                         object
	// owned is the installer's own tag. The others are by who makes the resource in this version.
	owned, installerTags, networkTags, masterTags, workerTags object
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]+`)

func (c *Cloud) infraID(name string) string {
	return strings.TrimRight(cutTo(notAlphanumeric.ReplaceAllString(name, "-"), 21), "-") + "-" + c.randomSuffix()
}

// AddOpenShift builds an installer-provisioned cluster, with its ingress and its image registry.
func (c *Cloud) AddOpenShift(options OpenShiftOptions) *OpenShift {
	c.lock()
	defer c.mu.Unlock()
	options.Minor, options.BaseDomain = cmp.Or(options.Minor, 19), cmp.Or(options.BaseDomain, "example.com")
	o := &OpenShift{PlainName: cmp.Or(options.Name, "ocp")}
	infraID := cmp.Or(options.InfraID, c.infraID(o.PlainName))
	o.begin(c, infraID, c.groupID("", cmp.Or(options.SuppliedGroup, infraID+"-rg")), "", options.Created, true)
	b := openShiftBuilder{OpenShift: o, options: options}
	b.chooseTags()
	b.tagGroup()
	b.addNetwork()
	b.addIdentity()
	b.addLoadBalancers()
	b.addMachines()
	b.addStorage(o.Name+"-image-registry-"+c.hex(20), "vhd", "ignition")
	if options.Minor < 12 {
		b.home.add(TypeManagedImage, b.Name, nil, object{"storageProfile": object{"osDisk": object{"osType": "Linux", "osState": "Generalized"}}})
	} else if options.Gallery || options.Minor < 19 {
		b.addGallery()
	}
	if options.PrivateRegistry {
		b.home.privateAccess(c.mustFind(b.RegistryStorage), b.worker, "privatelink.blob.core.windows.net", b.owned)
	}
	b.addDNS()
	return o
}

func (b *openShiftBuilder) capzTag() object {
	return object{capzTagPrefix + "cluster_" + b.Name: "owned"}
}

// namedByCAPZ returns the tags that Cluster API gives most of what it makes.
func (b *openShiftBuilder) namedByCAPZ(name string) object {
	return with(b.capzTag(), object{"Name": name})
}

func (b *openShiftBuilder) chooseTags() {
	b.owned = object{"kubernetes.io_cluster." + b.Name: "owned"}
	switch minor := b.options.Minor; {
	case minor < 13:
		b.workerTags = object{"kubernetes.io-cluster-" + b.Name: "owned"}
	case minor < 17:
		b.installerTags, b.networkTags, b.masterTags, b.workerTags = b.owned, b.owned, b.owned, b.owned
	default:
		b.installerTags, b.networkTags, b.masterTags, b.workerTags = b.owned, b.capzTag(), with(b.owned, b.capzTag()), b.owned
	}
}

func (b *openShiftBuilder) tagGroup() {
	tags := b.owned
	if b.options.SuppliedGroup != "" {
		tags = with(tags, object{"openshift_region": b.home.group.location(), "openshift_basedomainRG": "dns"})
		if b.options.UsersVnet {
			tags["openshift_networkRG"] = "network"
		}
	} else if b.options.Minor >= 19 {
		tags = b.capzTag()
	}
	b.home.cloud.setTags(b.home.group, tags)
}

func (b *openShiftBuilder) addIdentity() {
	identity := b.home.add(TypeIdentity, b.Name+"-identity", b.installerTags, object{})
	b.assignRole(b.home.group.id, identity, roleContributor)
	if b.options.UsersVnet && b.options.Minor < 17 {
		b.assignRole(b.theirs("network").group.id, identity, roleContributor)
	}
	b.identity = userIdentities(identity)
}

func (b *openShiftBuilder) addMachines() {
	add := func(name string, index int, tags, nicTags, diskTags object, subnet *resource, pools array) VM {
		vm, nic := b.home.vm(machineSpec{
			name: b.Name + "-" + name, tags: tags, nicTags: nicTags, diskTags: diskTags, identity: b.identity, zones: allZones[index%3:], size: "Standard_D4s_v3",
			ipConfiguration: object{"subnet": link(subnet.id), "loadBalancerBackendAddressPools": pools},
		}, "Detach", nil)
		b.machines, b.backends = append(b.machines, vm), append(b.backends, nic)
		return describeVM(vm, nic)
	}
	b.inPool("master", func() {
		names := []string{"master-0", "master-1", "master-2"}
		if b.options.Bootstrap {
			names = append(names, "bootstrap")
		}
		for i, name := range names {
			b.Masters = append(b.Masters, add(name, i, b.masterTags, b.masterTags, nil, b.master, array{firstPool(b.public), firstPool(b.internal)}))
		}
	})
	nicTags, diskTags := b.workerTags, object(nil)
	if b.options.Minor < 13 {
		nicTags, diskTags = nil, b.workerTags
	}
	b.inPool("worker", func() {
		for i := range cmp.Or(b.options.Workers, 3) {
			name := fmt.Sprintf("worker-%s%d-%s", b.home.group.location(), i%3+1, b.home.cloud.randomSuffix())
			b.Workers = append(b.Workers, add(name, i, b.workerTags, nicTags, diskTags, b.worker, array{firstPool(b.public)}))
		}
	})
}

func (b *openShiftBuilder) addStorage(registryContainer string, bootContainers ...string) {
	c, plain := b.home.cloud, strings.ReplaceAll(b.Name, "-", "")
	name := "cluster" + c.randomSuffix()
	if b.options.Minor >= 17 {
		name = cutTo(plain, 22) + "sa"
	}
	boot, registry := b.home.storageAccount(name, b.installerTags), b.home.storageAccount("imageregistry"+cutTo(plain, 6)+c.randomSuffix(), b.owned)
	for _, name := range bootContainers {
		b.home.container(boot, name)
	}
	for _, master := range b.Masters {
		b.home.bootDiagnostics(boot, c.mustFind(master.ID))
	}
	b.BootStorage, b.RegistryStorage = boot.key, registry.key
	b.Data = append(b.Data, b.RegistryStorage, b.home.container(registry, registryContainer).key)
}

func (b *openShiftBuilder) addGallery() {
	gallery := b.home.add(TypeGallery, "gallery_"+strings.ReplaceAll(b.Name, "-", "_"), b.installerTags, object{})
	nested := func(id string, properties object) *resource {
		return b.home.create(id, object{"location": gallery.location(), "tags": with(b.installerTags, nil), "properties": properties})
	}
	for _, name := range []string{b.Name, b.Name + "-gen2"} {
		image := nested(gallery.id+"/images/"+name, object{"osType": "Linux", "osState": "Generalized"})
		nested(fmt.Sprintf("%s/versions/4%d.92.20250101", image.id, b.options.Minor),
			object{"storageProfile": object{"osDiskImage": object{"source": link(b.home.cloud.mustFind(b.BootStorage).id)}}})
	}
	b.Gallery = gallery.key
}
