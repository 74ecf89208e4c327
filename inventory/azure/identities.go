package azure

import (
	"maps"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
)

const (
	kindCredential = "federated-credential"
	identityType   = "Microsoft.ManagedIdentity/userAssignedIdentities"
	identityAPI    = "2023-01-31"
)

var (
	identityRow   = newRow(kindIdentity, "identity", identityType, identityAPI, apart, inventory.RoleOther, 0, model(readUserIdentity), mayUse(kindIdentity))
	credentialRow = newRow(kindCredential, "federated credential", identityType+"/federatedIdentityCredentials", identityAPI, underParent, inventory.RoleOther, time.Second, model(readCredential))
)

func readUserIdentity(r *resource, body struct{ Properties struct{ PrincipalID string } }) {
	r.Principal = strings.ToLower(body.Properties.PrincipalID)
	r.Incarnation = r.Principal
}

// identities are those that a resource of any kind runs as.
type identities struct {
	PrincipalID            string // of the system-assigned one
	UserAssignedIdentities map[string]struct{ PrincipalID string }
}

// readIdentities notes the user-assigned identities as resources of their own and, for a machine or a cluster, its own principal.
func (r *resource) readIdentities(own identities) {
	if r.Kind.Service || r.is(kindVM, kindScaleSet) {
		r.Principal = strings.ToLower(own.PrincipalID)
	}
	for _, ref := range slices.Sorted(maps.Keys(own.UserAssignedIdentities)) {
		r.usesIdentity(ref, own.UserAssignedIdentities[ref].PrincipalID)
	}
}

// principals returns all that a resource runs as. Some may be empty.
func (r *resource) principals() (all []string) {
	for _, identity := range r.withInline() {
		all = append(all, identity.Principal)
	}
	return all
}

func (r *resource) usesIdentity(ref, principal string) {
	identity := newResource(identityRow, envelope{ID: ref})
	identity.Principal, identity.Incarnation = strings.ToLower(principal), strings.ToLower(principal)
	r.inline = append(r.inline, identity)
	r.uses(&ref)
}

func readCredential(r *resource, body struct {
	Properties struct{ Issuer, Subject string }
},
) {
	p := body.Properties
	// Azure changes one identity's credentials one at a time.
	r.issuer, r.SerialKey = p.Issuer, string(r.Parent)
	r.addToFingerprint(p.Issuer)
	r.identifyBy(p.Issuer + p.Subject)
	r.AddFact("Issuer", p.Issuer)
	r.AddFact("Subject", p.Subject)
}

// loadCredentials reads every identity's federated credentials, since nothing leads from a cluster to those that trust it.
func (s *scan) loadCredentials(r *resource) {
	if r.cluster == nil || r.cluster.issuer == "" || s.skip.Has(&credentialRow.Kind) {
		return
	}
	s.loadEverywhere(identityRow, func(identities []*resource) {
		for _, identity := range identities {
			s.load(listingBelow(identity), credentialRow, collectionBelow(identity.Ref, credentialRow), nil, nil)
		}
	})
}

func judgeCredentials(l ledger) {
	if cluster := l.living(); cluster != nil {
		for _, credential := range l.used(cluster, kindCredential) {
			l.outlives(credential, inventory.Owned, "it trusts the cluster's OIDC issuer")
		}
	}
}
