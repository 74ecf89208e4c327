package scwsim

import (
	"cmp"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"unmoor/internal/lists"
)

// SSHKey is the definition of a key. It has no ID, so that a restored key equals the original.
type SSHKey struct {
	Name      string `json:"name"`
	PublicKey string `json:"public_key"`
	Project   string `json:"project_id"`
}

type sshKey struct {
	meta
	publicKey string
}

// AddSSHKey adds a key and returns its ID.
func (c *Cloud) AddSSHKey(at Place, name string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.addSSHKey(at, name, c.newPublicKey()).id
}

// SSHKeys returns the keys of every project, sorted.
func (c *Cloud) SSHKeys() []SSHKey {
	c.lock()
	defer c.mu.Unlock()
	keys := lists.Map(c.shelves[shelf{kind: sshKeyKind}], func(r resource) SSHKey {
		k := r.(*sshKey)
		return SSHKey{k.name, k.publicKey, k.Project}
	})
	slices.SortFunc(keys, func(a, b SSHKey) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Project, b.Project), cmp.Compare(a.PublicKey, b.PublicKey))
	})
	return keys
}

func (c *Cloud) addSSHKey(at Place, name, publicKey string) *sshKey {
	return store(c, &sshKey{c.newMeta(sshKeyKind, at, name), publicKey})
}

func (c *Cloud) newPublicKey() string {
	const header = "\x00\x00\x00\x0bssh-ed25519\x00\x00\x00\x20"
	point := sha256.Sum256([]byte(c.newID()))
	return "ssh-ed25519 " + base64.StdEncoding.EncodeToString(append([]byte(header), point[:]...))
}

// fingerprint has the form of OpenSSH's MD5 fingerprint: sixteen hex pairs.
func fingerprint(publicKey string) string {
	return strings.ReplaceAll(fmt.Sprintf("% x", md5.Sum([]byte(publicKey))), " ", ":")
}

func (c *Cloud) createSSHKey(r call) reply {
	var key SSHKey
	if !r.decode(&key) {
		return malformedBody
	}
	if len(strings.Fields(key.PublicKey)) < 2 {
		return invalidArgument("public_key", "format", "invalid SSH key")
	}
	if _, ok := find[*project](c, key.Project); !ok {
		return notFound(projectKind, key.Project)
	}
	return success(c.addSSHKey(Place{Project: key.Project}, key.Name, key.PublicKey).render(c))
}

func (k *sshKey) matches(_ *Cloud, q query) bool { return q.allowsBool("disabled", false) }

func (k *sshKey) render(*Cloud) object {
	return k.fields().with(object{
		"public_key": k.publicKey, "disabled": false,
		"fingerprint": "256 MD5:" + fingerprint(k.publicKey) + " (ssh-ed25519)",
	})
}
