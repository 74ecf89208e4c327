package rest

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

var (
	fullID   = regexp.MustCompile(`(?i)/subscriptions/[^\s,'"]+`)
	nestedID = regexp.MustCompile(`(?i)'(Microsoft\.[^\s,']+)`)
	// pipedNIC starts the name by which Network knows an instance's NIC: the rest is its Compute path, joined by pipes.
	pipedNIC = regexp.MustCompile(`(?i)/providers/Microsoft\.Network/networkInterfaces/\|[^\s,'"]+`)

	lockedScope    = regexp.MustCompile(`are locked: '([^',]+)`)
	denyAssignment = regexp.MustCompile(`deny assignment with name '(.*)' and Id '[^']*' at scope '([^']*)'`)
	policyID       = regexp.MustCompile(`(?i)"((?:/[^"]*)?)/providers/Microsoft\.Authorization/policyAssignments/([^"]+)"`)
)

// unpipe gives the NICs of instances in a message their Compute IDs.
func unpipe(message string) string {
	return pipedNIC.ReplaceAllStringFunc(message, func(nic string) string {
		return strings.ReplaceAll(nic[strings.IndexByte(nic, '|'):], "|", "/")
	})
}

// holders returns the resources, other than subject and its parents, that an in-use message names.
func (c *Client) holders(message string, subject inventory.ID) []inventory.ID {
	refs := fullID.FindAllString(message, -1)
	for _, nested := range nestedID.FindAllStringSubmatch(message, -1) {
		refs = append(refs, string(arm.GroupOf(subject))+"/providers/"+nested[1])
	}
	var ids []inventory.ID
	for _, ref := range refs {
		id := arm.MachineID(strings.TrimRight(ref, ".;:)"))
		if child := arm.Prefix(id, arm.TopLevelSegments+2); c.standalone(arm.TypeOf(child)) && (child == id || arm.TypeOf(child) != strings.ToLower(arm.InstanceType)) {
			id = child
		} else {
			id = arm.TopLevel(id)
		}
		if id != "" && !arm.Within(subject, id) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// protection returns the refusal of something that was put in the way on purpose, or nil.
// A group's delete has its members' refusals as details.
func protection(refusal apiError) *inventory.Error {
	e := &inventory.Error{Message: refusal.String(), Cause: inventory.ErrProtected}
	switch {
	case refusal.Code == "ScopeLocked":
		e.Advice = "if it should be deleted, remove the lock"
		if scope := lockedScope.FindStringSubmatch(refusal.Message); scope != nil {
			e.Message, e.Advice = "Azure refuses because of a lock on "+describeScope(scope[1]), e.Advice+"; see: "+arm.ListLocks(scope[1])
		}
	case refusal.Code == "DenyAssignmentAuthorizationFailed":
		e.Advice = "no role overrides it: change the deployment stack or managed application that made it"
		if deny := denyAssignment.FindStringSubmatch(refusal.Message); deny != nil {
			e.Message = `Azure refuses because of the deny assignment "` + deny[1] + `" on ` + describeScope(deny[2])
		}
		if strings.Contains(refusal.Message, "nrg-lockdown") {
			e.Advice = "AKS has locked its node group down; lift that with `az aks update --nrg-lockdown-restriction-level Unrestricted` on the cluster"
		}
	case refusal.Code == "RequestDisallowedByPolicy":
		e.Advice = "ask the policy's owner for an exemption"
		if policy := policyID.FindStringSubmatch(refusal.Message); policy != nil {
			e.Advice += "; see: " + inventory.Command("az", "policy", "assignment", "show", "--name", policy[2], "--scope", policy[1])
		}
	case refusal.Code == "OperationNotAllowed" && strings.Contains(refusal.Message, "active shared access signature"):
		e.Message, e.Advice = "it is being exported", "end the export with `az disk revoke-access` or `az snapshot revoke-access`"
	default:
		for _, detail := range refusal.Details {
			if e := protection(detail); e != nil {
				return e
			}
		}
		return nil
	}
	return e
}

func describeScope(scope string) string {
	switch group := arm.GroupOf(scope); {
	case group == "":
		return scope
	case arm.TopLevel(scope) == "":
		return "resource group " + arm.NameOf(group)
	default:
		return arm.NameOf(scope) + " in resource group " + arm.NameOf(group)
	}
}
