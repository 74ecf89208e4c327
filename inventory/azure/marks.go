package azure

import (
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// rivals reports whether it is another cluster's, by a mark of its own or by lying in a namesake's territory.
func (j *judge) rivals(it *resource) bool {
	namesakes := j.installer.marks(j.cluster.Name, it) && j.ceiling(arm.GroupOf(it.ID)) == inventory.Foreign && !it.is(kindZoneLink)
	return namesakes || j.otherCluster(it) != ""
}

// otherCluster names a different cluster that it is marked for, or returns "". A mark that its group has too says nothing.
func (j *judge) otherCluster(it *resource) string {
	for _, tag := range it.Tags {
		for _, in := range installers {
			if name := in.clusterOf(tag); name != "" && (in != j.installer || name != j.cluster.Name) && j.ownTag(it, tag.Key) != "" {
				return in.name.Label + " cluster " + name
			}
		}
	}
	return ""
}

// ownTag words the first of these tags that it has and that its group cannot have given it, or returns "".
func (j *judge) ownTag(it *resource, keys ...string) string {
	for _, key := range keys {
		value, tagged := it.lookupTag(key)
		if groups, inherited := j.group(it).lookupTag(key); tagged && (!inherited || groups != value) {
			return inventory.Tag{Key: key, Value: value}.String()
		}
	}
	return ""
}

func (j *judge) judgeMarks() {
	name := j.cluster.Name
	tagged := "tagged " + j.installer.mark(name).String()
	var proven []*resource
	doubted := map[*resource]bool{}
	for _, it := range j.resources {
		if j.declared.Covers(&it.Resource) {
			it.Verdict, it.Evidence.Source = inventory.Shared, inventory.FromManifest
			continue
		}
		ceiling := j.ceiling(arm.GroupOf(it.ID))
		if !j.installer.marks(name, it) || ceiling == inventory.Foreign {
			continue
		}
		inherits := it.row != groupRow && j.installer.marks(name, j.group(it))
		sign := ""
		if inherits {
			sign = j.installer.secondSign(j, it)
		}
		switch other := j.otherCluster(it); {
		case other != "" && inherits:
			continue // its second signs are that cluster's
		case other != "":
			it.Judge(inventory.Shared, tagged+", but also for the "+other)
		case j.installer.borrows(name, it):
			it.Judge(inventory.Shared, tagged+", but not named after the cluster: "+j.installer.name.Label+" also tags what it only borrows")
		case it.is(kindIdentity):
			it.Judge(inventory.Shared, "users bring their own user-assigned identities")
		case !it.is(j.installer.makes...):
			it.Judge(inventory.Likely, tagged+", but "+j.installer.name.Label+" does not tag this kind")
		case inherits && sign == "":
			it.Judge(inventory.Likely, tagged+", but so is its group, and a policy may have copied the tag")
			doubted[it] = ceiling == inventory.Owned
		case ceiling == inventory.Likely:
			it.Judge(inventory.Likely, tagged+namesakeEvidence)
		case inherits:
			it.Judge(inventory.Owned, tagged+", and "+sign)
		default:
			it.Judge(inventory.Owned, tagged)
		}
		j.installer.describe(name, it)
		if it.Verdict == inventory.Owned {
			proven = append(proven, it)
		}
	}

	// A reference is a second sign too, except to what users also bring: addresses, disks,
	// load balancers, and the networks that a DNS link reaches out to.
	for ; len(proven) > 0; proven = proven[1:] {
		for _, used := range j.referredTo(proven[0]) {
			if doubted[used] && !used.is(kindAddress, kindDisk, kindBalancer, kindNetwork) {
				doubted[used] = false
				used.Judge(inventory.Owned, tagged+", and "+proven[0].String()+" uses it")
				proven = append(proven, used)
			}
		}
	}
}

// referredTo returns what it uses, directly or through a subnet of an owned network.
func (j *judge) referredTo(it *resource) []*resource {
	used := j.used(it)
	for _, subnet := range used {
		if network := j.byID[subnet.Parent]; subnet.is(kindSubnet) && network != nil && network.Verdict == inventory.Owned {
			used = append(used, j.used(subnet)...)
		}
	}
	return used
}
