package scaleway

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

const uuidPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

// persistentVolume matches the name that the CSI driver gives a volume, after any prefix that it was set up with.
var persistentVolume = regexp.MustCompile(`pvc-` + uuidPattern + `$`)

// judgeServerParts leaves alone what a user attached: the cluster only borrows that.
func (j *judgement) judgeServerParts(l *judge.Ledger) {
	for _, s := range j.ours(l, server) {
		for _, o := range j.resolve(s.Uses, volume, blockVolume, fileSystem, serverIP) {
			adopt := func(limit inventory.Verdict, before, after string) {
				l.Adopt(&o.Resource, &s.Resource, limit, before+s.String()+after)
			}
			switch marked := len(o.owners) > 0; {
			case marked && j.owner.outlivesServer(o):
			case o.pvName != "" && o.pvName == o.Name:
				adopt(inventory.Owned, "it is a persistent volume attached to ", "")
			case o.pvName != "":
				adopt(inventory.Likely, "it is attached to ", ", and its name ends like a persistent volume's")
			case o.ID == s.root && o.predates(s):
				adopt(inventory.Likely, "it is the root volume of ", ", but more than a day older, so someone put it there")
			case o.ID == s.root:
				adopt(inventory.Owned, "it is the root volume of ", "")
				l.Describe(&o.Resource, judge.Description{System: true})
			case o.Scratch && isScratchName(o.Name, s.Name):
				adopt(inventory.Owned, "it is a scratch volume made with ", "")
			case o.Scratch:
				adopt(inventory.Likely, "it is a scratch volume of ", ", but not named as the installer would")
			case marked:
				l.Attach(&o.Resource, &s.Resource)
			}
		}
	}
}

// isScratchName reports whether a scratch volume, which takes no tags, is named after its server.
func isScratchName(name, server string) bool {
	index, ok := strings.CutPrefix(name, server+"-scratch-")
	_, err := strconv.ParseUint(index, 10, 8)
	return ok && err == nil
}

func (j *judgement) judgeSnapshots(l *judge.Ledger) {
	for _, v := range j.ours(l, volume, blockVolume) {
		for _, o := range j.snapshots[v.ID] {
			if o.BackupLabel == nil { // a backup is meant to outlive the cluster
				l.Raise(&o.Resource, inventory.Likely, "it was taken of "+v.String()+", but anyone can take one")
			}
		}
	}
}

// judgeReservations takes the addresses without which a network of the cluster's cannot go.
func (j *judgement) judgeReservations(l *judge.Ledger) {
	for _, network := range j.ours(l, privateNetwork) {
		for _, o := range j.resolve(network.UsedBy, privateIP) {
			reserved := "it is reserved in the cluster's " + network.String()
			holder := cmp.Or(j.resolve(o.UsedBy, loadBalancer, gatewayNetwork)...)
			switch {
			case l.Verdict(holder.public()).Deletable():
				l.Adopt(&o.Resource, &holder.Resource, inventory.Likely, reserved+" and outlives "+holder.String()+", but someone booked it by hand")
			case !l.Owned(&network.Resource):
			case holder == nil:
				l.Adopt(&o.Resource, &network.Resource, inventory.Likely, reserved+" and attached to nothing, but anyone can reserve one")
			default: // it stays for as long as its holder does, which the same run may delete for another cluster
				l.Raise(&o.Resource, inventory.Likely, reserved+", but someone booked it by hand for "+holder.String())
			}
		}
	}
}
