package azuresim

// WorkloadIdentity names a user's identity and two of its federated credentials.
type WorkloadIdentity struct {
	// Credential trusts the cluster's issuer, and is Made. The identity and Other, which trusts GitHub, are Borrowed.
	Identity, Credential, Other string
}

// AddWorkloadIdentity lets a service account act as the named identity in the group "identities", created if absent.
func (k *AKS) AddWorkloadIdentity(name string) WorkloadIdentity {
	c := k.home.cloud
	c.lock()
	defer c.mu.Unlock()
	theirs := k.theirs("identities")
	identity := k.borrow(theirs.ensurePlain(TypeIdentity, name))
	trust := func(s site, issuer, subject string) *resource {
		return s.addChild(identity, "federatedIdentityCredentials", "fic-"+c.hex(6),
			object{"issuer": issuer, "subject": subject, "audiences": array{"api://AzureADTokenExchange"}})
	}
	return WorkloadIdentity{
		Identity:   identity.key,
		Credential: trust(k.home, k.Issuer, "system:serviceaccount:default:"+name).key,
		Other:      k.borrow(trust(theirs, "https://token.actions.githubusercontent.com", "repo:example/shop:ref:refs/heads/main")).key,
	}
}
