package azure

import (
	"cmp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"

	"unmoor/inventory/azure/arm"
	"unmoor/inventory/judge"
)

// builtInRoles are the roles that the installers assign. Their IDs are the same everywhere.
var builtInRoles = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
	"acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
	"7f951dda-4ed3-4680-a7ca-43fe172d538d": "AcrPull",
	"4d97b98b-1d4f-4787-a291-c67834d212e7": "Network Contributor",
	"befefa01-2a29-4197-83a8-272ff33ce314": "DNS Zone Contributor",
	"ba92f5b4-2d11-453d-a403-e96b0029c9fe": "Storage Blob Data Contributor",
}

func readAssignment(r *resource, assignment armauthorization.RoleAssignment) {
	p := val(assignment.Properties)
	role := arm.NameOf(val(p.RoleDefinitionID))
	r.grantee = strings.ToLower(val(p.PrincipalID))
	r.addToFingerprint(r.grantee)
	// It neither holds its scope nor is held by it.
	r.Parent = ""
	r.AddFact("Name", r.Name)
	r.AddFact("Scope", val(p.Scope))
	if scope := arm.NameOf(val(p.Scope)); role != "" && scope != "" {
		if arm.GroupOf(r.ID) == "" {
			scope = "the subscription"
		}
		r.Name = cmp.Or(builtInRoles[strings.ToLower(role)], "role "+role) + " on " + scope
	}
}

func judgeAssignments(l ledger) {
	for _, holder := range l.ours() {
		for _, assignment := range l.assignments[holder.Principal] {
			evidence := "grants a role to the system-assigned identity of "
			if holder.is(kindIdentity) {
				evidence = "grants a role to "
			}
			l.adopt(assignment, holder, evidence+holder.String())
			l.describe(assignment, judge.Description{Follows: holder.ID})
		}
		for _, identity := range l.used(holder, kindIdentity) {
			for _, assignment := range l.assignments[identity.Principal] {
				if l.owned(holder) && !l.deletable(identity) {
					l.share(assignment, "grants a role to "+identity.String()+", which the cluster only borrows")
				}
			}
		}
	}
}

// judgeDepartedAssignments covers the assignments that have outlived a recorded machine, once that is certainly gone.
func judgeDepartedAssignments(l ledger) {
	for _, m := range l.memory {
		then := m.Resource
		if len(l.assignments[then.Principal]) == 0 {
			continue
		}
		now := l.byID[then.ID]
		if now == nil && !m.Gone && !l.isAbsent(then.ID) || now != nil && (now.presence != present && !m.Gone || now.Principal == then.Principal) {
			continue
		}
		for _, assignment := range l.assignments[then.Principal] {
			l.raise(assignment, then.Verdict, "an earlier run recorded that its principal was the identity of "+then.Name)
			l.describe(assignment, judge.Description{Role: then.Role, Pool: then.Pool})
		}
	}
}
