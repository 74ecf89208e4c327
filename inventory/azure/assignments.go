package azure

import (
	"cmp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// builtInRoles are the roles that the installers assign. Their IDs are the same everywhere.
var builtInRoles = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
	"acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
	"ba92f5b4-2d11-453d-a403-e96b0029c9fe": "Storage Blob Data Contributor",
}

func readAssignment(it *resource, assignment armauthorization.RoleAssignment) {
	p := val(assignment.Properties)
	role := arm.NameOf(val(p.RoleDefinitionID))
	it.principal = strings.ToLower(val(p.PrincipalID))
	it.addToFingerprint(it.principal)
	// It neither holds its scope nor is held by it.
	it.Parent = ""
	it.AddFact("Name", it.Name)
	it.AddFact("Scope", val(p.Scope))
	if scope := arm.NameOf(val(p.Scope)); role != "" && scope != "" {
		if arm.GroupOf(it.ID) == "" {
			scope = "the subscription"
		}
		it.Name = cmp.Or(builtInRoles[strings.ToLower(role)], "role "+role) + " on " + scope
	}
}

func (j *judge) judgeAssignments() {
	byPrincipal := map[string]*resource{}
	for _, it := range j.ofKind(kindVM, kindScaleSet) {
		byPrincipal[it.Principal] = it
	}
	identities := map[string]*resource{}
	for _, identity := range j.ofKind(kindIdentity) {
		if user := firstOwned(j.users(identity)); user != nil {
			identities[identity.principal] = identity
		}
	}
	// An assignment outlives its machine. Only a machine that is certainly gone leaves orphans.
	departed := map[string]*inventory.Resource{}
	for _, m := range j.memory {
		if now := j.byID[m.Resource.ID]; m.Gone || j.isAbsent(m.Resource.ID) || now != nil && now.presence == present {
			departed[m.Resource.Principal] = m.Resource
		}
	}

	for _, assignment := range j.ofKind(kindAssignment) {
		machine, identity, gone := byPrincipal[assignment.principal], identities[assignment.principal], departed[assignment.principal]
		switch {
		case assignment.principal == "":
		case machine != nil:
			if j.adopt(assignment, machine, "grants a role to the system-assigned identity of "+machine.String()) {
				assignment.Follows = machine.ID
			}
		case identity != nil:
			j.raise(assignment, inventory.Shared, "grants a role to "+identity.String()+", which the cluster only borrows")
		case gone != nil:
			j.raise(assignment, gone.Verdict, "an earlier run recorded that its principal was the identity of "+gone.Name)
			assignment.Pool, assignment.Role = gone.Pool, gone.Role
		}
	}
}
