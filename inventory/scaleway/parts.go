package scaleway

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"unmoor/inventory"
)

// persistentVolume matches the name that the CSI driver gives a volume, after any prefix that it was set up with.
var persistentVolume = regexp.MustCompile(`pvc-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// isScratchName reports whether Cluster API, which tags no scratch volume, would give this name to one of a server's.
func isScratchName(name, server string) bool {
	index, ok := strings.CutPrefix(name, server+"-scratch-")
	_, err := strconv.ParseUint(index, 10, 8)
	return ok && err == nil
}

// adopt makes o a part of whole, and no more surely the cluster's than whole is.
func (j *judgement) adopt(o, whole *object, verdict inventory.Verdict, evidence string) *object {
	if len(o.owners) > 0 && !j.verdict(o.ID).Deletable() { // another cluster's mark outweighs an attachment
		return j.take(o)
	}
	part := j.give(o, min(verdict, whole.Verdict), evidence)
	if part.Verdict.Deletable() {
		part.MakePartOf(&whole.Resource)
	}
	return part
}

// judgeServerParts leaves alone what a user attached: the cluster only borrows that.
func (j *judgement) judgeServerParts() {
	for _, s := range j.ours(server) {
		for _, o := range j.resolve(s.Uses, volume, blockVolume, serverIP) {
			name := persistentVolume.FindString(o.Name)
			switch marked := j.verdict(o.ID).Deletable(); {
			case name != "" && name == o.Name:
				j.adopt(o, s, inventory.Owned, "it is a persistent volume attached to "+s.String())
			case name != "":
				j.adopt(o, s, inventory.Likely, "it is attached to "+s.String()+", and its name ends like a persistent volume's")
			case o.ID == s.root:
				if root := j.adopt(o, s, inventory.Owned, "it is the root volume of "+s.String()); root.PartOf == s.ID {
					root.Data, root.Role = false, s.Role
				}
			case o.scratch && isScratchName(o.Name, s.Name):
				j.adopt(o, s, inventory.Owned, "it is a scratch volume made with "+s.String())
			case o.scratch:
				j.adopt(o, s, inventory.Likely, "it is a scratch volume of "+s.String()+", but not named as the installer would")
			case marked && o.tagValue(kopsEtcdTag) == "": // etcd's volumes outlive their server by design
				j.adopt(o, s, inventory.Owned, "")
			}
		}
	}
}

// judgeServices attributes the cloud controller's load balancers, which name no cluster, by their backends.
func (j *judgement) judgeServices() {
	for _, o := range j.byKind[loadBalancer] {
		backends := collect(o.UsedBy, j.verdict)
		switch {
		case !o.hasTag(controllerTag) || len(o.owners) > 0 || !slices.ContainsFunc(backends, inventory.Verdict.Deletable):
		case j.predatesCluster(o):
			j.give(o, inventory.Likely, "its backends are the cluster's servers, but it is older than the cluster, which may have inherited their addresses")
		case o.strays == 0 && slices.Min(backends) == inventory.Owned:
			j.give(o, inventory.Owned, "the cloud controller made it, and all of its backends are the cluster's servers")
		default:
			j.give(o, inventory.Likely, "the cloud controller made it, but only some of its backends are proven to be the cluster's servers")
		}
	}
}

// predatesCluster reports whether o was made before everything that carries the cluster's marks and a creation time.
func (j *judgement) predatesCluster(o *object) bool {
	dated := filter(j.byOwner[j.owner], func(marked *object) bool { return !marked.Created.IsZero() })
	return !o.Created.IsZero() && len(dated) > 0 && !slices.ContainsFunc(dated, func(marked *object) bool { return !marked.Created.After(o.Created) })
}

// judgeFronts judges the addresses and attachments of load balancers and gateways.
func (j *judgement) judgeFronts() {
	for _, front := range j.ours(loadBalancer, gateway) {
		verdict, evidence := inventory.Likely, "it is the address of "+front.String()+", but has no mark, and a Service can bring its own"
		if !front.hasTag(controllerTag) {
			verdict, evidence = j.owner.address(front)
		}
		for _, o := range j.resolve(front.Uses, lbIP, gatewayIP) {
			j.adopt(o, front, verdict, evidence).Workload = front.Workload
		}
		attachments := j.resolve(front.UsedBy, gatewayNetwork)
		for _, o := range attachments {
			if slices.ContainsFunc(o.networks, j.livesIn) {
				j.adopt(o, front, inventory.Owned, "it attaches "+front.String()+" to the cluster's network")
			} else if len(attachments) == 1 { // a stranger's too is the only one, once the cluster's is deleted
				j.adopt(o, front, inventory.Likely, "it is the only attachment of "+front.String()+", but nothing of the cluster's is in that network")
			}
		}
	}
}

func (j *judgement) livesIn(network inventory.ID) bool {
	return j.verdict(network).Deletable() || slices.ContainsFunc(j.ours(server, loadBalancer), func(o *object) bool { return slices.Contains(o.networks, network) })
}

func (j *judgement) judgeSnapshots() {
	for _, o := range slices.Concat(j.byKind[snapshot], j.byKind[blockSnapshot]) {
		if len(o.owners) == 0 && j.verdict(o.origin).Deletable() {
			j.give(o, inventory.Likely, "it was taken of "+j.copies[o.origin].String()+", but anyone can take one")
		}
	}
}
