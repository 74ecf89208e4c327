package azuresim

// WorkloadIdentity names a user's identity and the federated credential by which it trusts a cluster.
type WorkloadIdentity struct {
	// Credential is Made. The identity is Borrowed, and so is its other credential, which trusts GitHub.
	Identity, Credential string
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
	credential := trust(k.home, k.Issuer, "system:serviceaccount:default:"+name)
	k.borrow(trust(theirs, "https://token.actions.githubusercontent.com", "repo:example/shop:ref:refs/heads/main"))
	return WorkloadIdentity{identity.key, credential.key}
}
