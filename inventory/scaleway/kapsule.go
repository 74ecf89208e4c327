package scaleway

import (
	"cmp"
	"slices"
	"strings"

	"github.com/scaleway/scaleway-sdk-go/validation"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

const (
	kapsuleName = "kapsule"
	kapsuleTag  = "kapsule="
)

// kapsuleInstaller covers Kosmos too, which is a type of cluster in the same API.
var kapsuleInstaller = &installer{
	Installer: inventory.Installer{Name: kapsuleName, Label: "Kapsule", OptIn: true},
	marks:     kapsuleMarks, link: linkKapsule, find: findKapsule,
	owners: func(marks []string) []owner {
		return lists.Map(tagValues(marks, kapsuleTag), func(id string) owner { return kapsule{inventory.ID(id)} })
	},
}

// kapsule is a managed cluster. Its marks are its ID, which is never given out twice.
type kapsule struct{ id inventory.ID }

// kapsuleMarks spells every mark as a node's tag, wherever the cluster's ID stands.
func kapsuleMarks(o *resource) (marks []string) {
	ids := tagValues(o.tags, kapsuleTag)
	switch prefix, rest, _ := strings.Cut(o.Name, "_"); {
	case o.kind == managedCluster:
		ids = []string{o.Ref}
	case o.kind == nodePool:
		ids = []string{string(o.Parent)}
	case o.kind == loadBalancer && o.hasTag("kapsule"):
		ids = append(tagValues(o.tags, "cluster="), prefix)
	case o.pvName != "" && o.pvName == rest:
		ids = append(ids, prefix)
	}
	for _, id := range lists.Filter(ids, validation.IsUUID) {
		marks = append(marks, kapsuleTag+strings.ToLower(id))
	}
	return marks
}

// linkKapsule has a cluster take along what it runs, and hold what outlives it.
func linkKapsule(p *reading) {
	run := func(whole, part *resource) {
		part.RunBy, whole.Cascades = cmp.Or(whole.RunBy, whole.ID), append(whole.Cascades, part.ID)
	}
	for _, pool := range p.byKind[nodePool] {
		if cluster := p.byID[pool.Parent]; cluster != nil {
			run(cluster, pool)
		}
	}
	for _, cluster := range p.byKind[managedCluster] {
		for _, node := range p.details[cluster.ID] {
			pool, servers := p.byID[node.Parent], p.resolve(node.Uses, server)
			if len(node.Uses) == 0 { // a node names its server only once it has joined
				servers = lists.Filter(p.byOwner[kapsule{cluster.ID}], func(o *resource) bool { return o.kind == server && o.hasTag("node="+node.Ref) })
			}
			switch {
			case pool == nil:
			case len(servers) > 0:
				s := servers[0]
				run(pool, s)
				s.Uses, s.NodeOf = append(s.Uses, pool.ID), pool.ID
				for _, part := range p.resolve(s.Uses, volume, blockVolume, serverIP) {
					if part.ID == s.root || part.kind == serverIP && part.service == cluster.ID {
						run(s, part)
						part.NodeOf = pool.ID
					}
				}
			case pool.external:
				pool.SideEffects = append(slices.Clip(pool.SideEffects), "the external node "+node.Name+" leaves the cluster, but its machine keeps running")
			}
		}
		for _, o := range p.byOwner[kapsule{cluster.ID}] {
			if o != cluster && o.RunBy == "" {
				cluster.Uses = append(cluster.Uses, o.ID)
			}
		}
	}
}

// findKapsule names a cluster that is gone by its ID, unless it is remembered by the name that is asked for.
func findKapsule(p *reading, query inventory.Query) (found []possibleCluster, err error) {
	if query.Namespace != "" {
		return nil, p.kapsuleHint(query)
	}
	remembered, ids := rememberedBy(kapsuleName, query), map[string][]inventory.ID{}
	for _, marked := range p.owners {
		if who, ok := marked.(kapsule); ok {
			name := string(who.id)
			if cluster := p.byID[who.id]; cluster != nil {
				name = cluster.Name
			}
			if cmp.Or(query.Name, name) == name {
				ids[name] = append(ids[name], who.id)
			}
		}
	}
	// The latest cluster of a name keeps that to itself. What its predecessors left is found by their IDs.
	if id := latestKapsule(remembered, query.Group); id != "" && p.byID[id] == nil && (len(ids) == 0 || query.Group != "") {
		ids[query.Name] = lists.SortedSet(append(ids[query.Name], id))
	}
	for name, namesakes := range ids {
		for _, id := range lists.Filter(namesakes, func(id inventory.ID) bool { return query.Group == "" || idOf(query.Group) == id }) {
			c := possibleCluster{owner: kapsule{id}, cluster: inventory.Cluster{Name: name}, memory: kapsuleMemory(remembered, id)}
			if len(namesakes) > 1 || query.Group != "" {
				c.cluster.Group = string(id)
			}
			if p.byID[id] == nil {
				c.unlisted = id
			}
			found = append(found, c)
		}
	}
	return found, p.kapsuleHint(query)
}

// latestKapsule returns the ID of the newest remembered cluster that group could mean, or "".
func latestKapsule(remembered []inventory.Remembered, group string) inventory.ID {
	remembered = lists.Filter(remembered, func(m inventory.Remembered) bool {
		id := rememberedKapsule(m)
		return id != "" && (group == "" || idOf(group) == id)
	})
	if len(remembered) == 0 {
		return ""
	}
	return rememberedKapsule(slices.MaxFunc(remembered, func(a, b inventory.Remembered) int { return a.Resource.Created.Compare(b.Resource.Created) }))
}

// rememberedKapsule returns the ID of the cluster that a remembered resource is or is named after.
func rememberedKapsule(m inventory.Remembered) inventory.ID {
	switch {
	case m.Resource.Kind.Name == managedCluster.Name && m.Resource.Verdict == inventory.Owned:
		return m.Resource.ID
	case validation.IsUUID(m.Cluster.Name):
		return idOf(m.Cluster.Name)
	}
	return ""
}

// kapsuleMemory leaves out what was remembered for another cluster of the name.
func kapsuleMemory(remembered []inventory.Remembered, id inventory.ID) []inventory.Remembered {
	groups := map[string]bool{string(id): true}
	for _, m := range remembered {
		groups[m.Cluster.Group] = groups[m.Cluster.Group] || rememberedKapsule(m) == id
	}
	return lists.Filter(remembered, func(m inventory.Remembered) bool { return groups[m.Cluster.Group] })
}

// kapsuleHint says why a query may have missed a cluster: it goes by another name, or the key may not list it.
func (p *reading) kapsuleHint(query inventory.Query) error {
	if query.Name == "" {
		return nil
	}
	meant := lists.Filter(p.byKind[managedCluster], func(cluster *resource) bool {
		return cluster.Name != query.Name && (cluster.ID == idOf(query.Name) || p.isManagedAs(cluster, query))
	})
	if names := lists.SortedSet(lists.Map(meant, func(cluster *resource) string { return cluster.Name })); len(names) > 0 {
		message := query.Name + " stands for the Kapsule cluster " + strings.Join(names, " or ")
		if len(names) > 1 {
			message += ", so decide which you mean"
		}
		return inventory.Usage(message, "").WithTip(inventory.PickInstaller, kapsuleName)
	}
	marked := slices.ContainsFunc(p.owners, func(who owner) bool { _, ok := who.(kapsule); return ok })
	if query.Installer == kapsuleName || marked && len(query.Memory) == 0 {
		return inventory.FirstFailure(lists.Filter(p.gaps, func(gap inventory.Gap) bool {
			markedThere := func(o *resource) bool { return o.service != "" && o.Location == gap.Place }
			return gap.Kind == &managedCluster.Kind && (!isLocal(gap) || slices.ContainsFunc(p.all, markedThere))
		}))
	}
	return nil
}

func (k kapsule) serviceID() inventory.ID { return k.id }

func (kapsule) annotate(s *inventory.Snapshot) { annotateManaged(s) }

func (kapsule) makes(k *kind) bool {
	return slices.Contains([]*kind{managedCluster, nodePool, server, serverIP, volume, blockVolume, fileSystem, loadBalancer, privateNetwork, gateway}, k)
}

func (k kapsule) evidence(o *resource) string {
	switch {
	case o.kind == managedCluster:
		return "it is the cluster itself"
	case o.kind == nodePool:
		return "Kapsule lists it as a pool of the cluster"
	case madeForManaged(o):
		return "Cluster API made it for the managed cluster in its network: it is " + managedEvidence(o)
	case o.hasTag(kapsuleTag + string(k.id)):
		return "tagged " + kapsuleTag + string(k.id)
	}
	return "its name or tags have the cluster's ID, " + string(k.id)
}

func (k kapsule) doubt(j *judgement, o *resource) (reason string, doubted bool) {
	switch cluster := j.byID[k.id]; {
	case madeForManaged(o) && cluster != nil:
		return j.doubtManaged(o, cluster)
	case surroundsManaged(o.kind):
		return "Kapsule makes no " + o.kind.Label, true
	case o.kind == loadBalancer && (o.renamed || !strings.HasPrefix(o.Name, string(k.id)+"_")):
		return renamedDoubt, true
	case o.kind == server && o.RunBy == "":
		return "Kapsule does not list it as a node", true
	}
	return "", false
}

func (kapsule) outlivesServer(o *resource) bool { return o.pvName != "" }

func (kapsule) describe(_ *reading, o *resource) judge.Description {
	switch o.kind {
	case nodePool:
		return judge.Description{Role: inventory.RoleNodes, Pool: o.Name}
	case server:
		return judge.Description{Pool: tagValue(o.tags, "pool-name=")}
	}
	return judge.Description{}
}

func (k kapsule) needs(l inventory.Listing) bool {
	return l.Kind == &managedCluster.Kind || l.Key == string(k.id)
}

// rules goes by the list of nodes, since no source says that Kosmos tags its servers.
func (k kapsule) rules(j *judgement) []judge.Rule {
	return []judge.Rule{j.dns.Rule(string(k.id), j.cluster.Name), j.dns.ByOwner(string(k.id)), j.judgeCLINetworks, func(l *judge.Ledger) {
		for _, whole := range j.ours(l, managedCluster, nodePool) {
			for _, id := range whole.Cascades {
				l.Adopt(l.Get(id), &whole.Resource, inventory.Owned, "Kapsule lists it in "+whole.String())
			}
		}
	}}
}

// cliNetworkTag is on the network that `scw k8s cluster create` makes unless it is given one. It does not name the cluster.
const cliNetworkTag = "created-along-with-k8s-cluster"

func (o *resource) isCLINetwork() bool { return o.kind == privateNetwork && o.hasTag(cliNetworkTag) }

// judgeCLINetworks takes such a network if no other cluster is in it, and the cluster is not much younger.
func (j *judgement) judgeCLINetworks(l *judge.Ledger) {
	for _, cluster := range j.ours(l, managedCluster) {
		for _, network := range j.resolve(cluster.networks, privateNetwork) {
			if network.isCLINetwork() && len(j.resolve(network.UsedBy, managedCluster)) == 1 && !network.predates(cluster) {
				l.Raise(&network.Resource, inventory.Likely, "the scw command made it along with a cluster, and no other is in it, but its tag does not say which")
			}
		}
	}
}
