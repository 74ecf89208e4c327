package scaleway

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unmoor/internal/lists"
	"unmoor/internal/recorded"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// replay says which request a recording answers, and what must come of it.
type replay struct {
	listing
	id inventory.ID // set for a GET of one resource
	// want has a line for each resource, or the words of the error.
	want []string

	status int
	class  inventory.Class
	cause  error

	// check, if set, stands in for all of that.
	check func(t *testing.T, c *cloud, body []byte)
}

func in(k *kind, place string) listing { return listing{kind: k, place: place} }

const (
	paris   = "fr-par-1"
	anyUUID = "00000000-0000-4000-8000-000000000000"
)

var replays = map[string]replay{
	"servers-list-sbs-root.json": {listing: in(server, paris), want: []string{
		"43028dac tf-server-datasource-private-ips-1; DEV1-S; 2026-07-30; uses 62ff1867 87a05e2f f540b816; root 62ff1867; stopped",
		"1e667cec tf-server-datasource-private-ips-0; DEV1-S; 2026-07-30; uses 73e031ff 87a05e2f f540b816; root 73e031ff; stopped",
	}},
	"server-kapsule-node.json": {listing: in(server, paris), id: "351411b7-4677-45c0-8cae-ef244936eaaa", want: []string{
		"351411b7 scw-test-pool-minimal-test-pool-minimal-018701; PRO2-XXS; 2026-01-29; uses 040288eb 0ab4d4d6 25ad55d2 3565a99e ea40d5d5; root 3565a99e; " +
			"at 51.158.97.50 2001:bc8:710:a9cf:dc00:ff:feea:c87d; marked for d3b82400",
	}},
	"instance-volume-attached.json": {listing: in(volume, paris), id: "06c1d8cc-3d57-4f56-864c-70e37c1caaca", want: []string{
		"06c1d8cc Ubuntu 22.04 Jammy Jellyfish; 20 GB; 2026-07-30; used by 32aea2b9",
	}},
	"block-volume-in-use.json": {listing: in(blockVolume, paris), id: "75ea9e1b-6f92-4e5b-823b-1c2af5a038a9", want: []string{
		"75ea9e1b Ubuntu 22.04 Jammy Jellyfish_sbs_volume_0; 20 GB; 2026-07-30; used by 6377c0e6",
	}},
	"block-volume-detaching.json": {listing: in(blockVolume, paris), id: "712a1c9d-4ac8-45a9-9980-013c2e0fc024", want: []string{
		"712a1c9d Ubuntu 22.04 Jammy Jellyfish_sbs_volume_0; 10 GB; 2025-11-04; it is still detaching from its server",
	}},
	"block-snapshots-list.json": {listing: in(blockSnapshot, paris), want: []string{"409e5776 test-ds-block-snapshot-basic-tf; 10 GB; 2026-06-15; of 2f607529"}},
	"instance-ip-attached.json": {listing: in(serverIP, paris), id: "2c36f30d-6c42-49dc-b669-4d267824c1af", want: []string{
		"2c36f30d 51.158.77.33; used by 45c4aa93; at 51.158.77.33",
	}},
	"security-group.json": {listing: in(securityGroup, paris), id: "96472440-146f-407c-a840-288468e0b877", want: []string{
		"96472440 test-pool-security-group; 2026-02-26; used by 0d9af659",
	}},
	"lbs-list.json": {listing: in(loadBalancer, paris), want: []string{
		"f9fe3608 tf-lb-datasource0; lb-s; 2026-07-21; uses 28cf6394; at 51.158.70.159",
		"0edb7039 tf-lb-datasource1; lb-s; 2026-07-21; uses 383d2ba6; at 51.15.250.7",
	}},
	"lb-ip-attached.json": {listing: in(lbIP, paris), id: "690884bd-0037-47d0-977a-c0042c08a725", want: []string{
		"690884bd 51.158.110.19; used by d274ef04; at 51.158.110.19",
	}},
	"gateway.json": {listing: in(gateway, paris), id: "4e5fe8f2-7126-4ef0-9da5-64dcbf031bb4", want: []string{
		"4e5fe8f2 test-k8s-public-ip; VPC-GW-S; 2025-10-30; uses 1a95086f; used by e3f44092; it is configuring",
	}},
	"gateway-networks-list.json": {listing: in(gatewayNetwork, paris), want: []string{"8aa9da67 8aa9da67; 2025-09-05; in 562d0fe5; uses e92b47e4"}},
	"private-networks-list.json": {listing: in(privateNetwork, "fr-par"), want: []string{
		"e920fd51 TestAccScalewayDataSourceVPCPrivateNetwork_Basic; 172.16.84.0/22; 2025-06-30",
	}},
	"ipam-ips-list.json": {listing: listing{occupant, "fr-par", anyUUID}, want: []string{
		"ac73c98a scw-test-cluster-upgr-test-cluster-upgr-8b2576 (instance_private_nic); 2026-06-22; uses 00000000",
	}},
	"k8s-clusters-list.json": {listing: in(managedCluster, "fr-par"), want: []string{
		"851045f3 tf-cluster-basic; kapsule; 2026-07-03; uses b6b1aade; marked for 851045f3",
	}},
	"ssh-keys-list.json":  {listing: in(sshKey, ""), want: []string{"66f033f6 test-ssh-key-list-1; 2026-06-19"}},
	"dns-zones-list.json": {listing: in(dnsZone, ""), want: []string{"test-data-source.scaleway-terraform.com test-data-source.scaleway-terraform.com"}},
	"dns-records-list.json": {listing: in(dnsRecord, "z.test"), want: []string{
		"9effc98b z.test; NS ns0.dom.scw.cloud.; in z.test; of a type that no installer writes",
		"7297f58c z.test; NS ns1.dom.scw.cloud.; in z.test; of a type that no installer writes",
		"5be21d42 z.test; MX 10 feedback-smtp.eu-west-1.amazonses.com.; in z.test; of a type that no installer writes",
		"ecb9088e z.test; A 127.0.0.1; in z.test",
		"997038ef z.test; MX 0 mail.scaleway.com.; in z.test; of a type that no installer writes",
		`fa9ae617 _dmarc.z.test; TXT "v=DMARC1; p=quarantine; adkim=s"; in z.test`,
	}},

	"error-401-denied-authentication.json": {listing: in(server, paris), status: 401, cause: errUnauthenticated, want: []string{"does not accept the API key"}},
	"error-403-permissions-denied.json": {listing: in(blockSnapshot, paris), status: 403, cause: inventory.ErrDenied, want: []string{
		"may not read snapshot", "BlockStorageFullAccess",
	}},
	"error-403-dns-zone-missing.json":       {listing: in(dnsRecord, "z.test"), status: 403, class: inventory.Gone},
	"error-404-not-found.json":              {listing: in(volume, paris), status: 404, class: inventory.Gone},
	"error-404-lb-untyped.json":             {listing: in(loadBalancer, paris), status: 404, class: inventory.Gone},
	"error-409-transient-state.json":        {listing: in(gateway, paris), status: 409, class: inventory.Transient, want: []string{"the gateway is configuring"}},
	"error-412-private-network-in-use.json": {listing: in(privateNetwork, "fr-par"), status: 412, class: inventory.Transient, want: []string{"must be empty"}},
}

func TestRecordedResponses(t *testing.T) {
	t.Parallel()
	replayFolder(t, "scaleway", replays)
}

func TestRecordedManagedResponses(t *testing.T) {
	t.Parallel()
	replayFolder(t, "scaleway-managed", managedReplays)
}

func replayFolder(t *testing.T, name string, replays map[string]replay) {
	for _, path := range recorded.Files(t, name) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			r, known := replays[filepath.Base(path)]
			body, err := os.ReadFile(path)
			if !known || err != nil {
				t.Fatalf("it has no case, or cannot be read: %v", err)
			}
			switch c := r.cloud(t, body); {
			case r.check != nil:
				r.check(t, c, body)
			case r.status == 0:
				r.checkResources(t, c)
			default:
				r.checkError(t, c)
			}
		})
	}
}

var (
	recordedProject = regexp.MustCompile(`"project(?:_id)?":\s*"([^"]+)"`)
	uuidTail        = regexp.MustCompile(`(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// cloud answers with the recording, in the project that it was made in.
func (r replay) cloud(t *testing.T, body []byte) *cloud {
	answer := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.kind == server {
			w.Header().Set("X-Total-Count", fmt.Sprint(len(r.want)))
		}
		w.WriteHeader(max(r.status, http.StatusOK))
		_, _ = w.Write(body)
	})
	client, err := newClient(apiKey{access: scwsim.AccessKey, secret: scwsim.SecretKey, url: "https://api.test"}, transport.Options{Base: sim.Transport{Handler: answer}})
	if err != nil {
		t.Fatal(err)
	}
	project := anyUUID
	if match := recordedProject.FindSubmatch(body); match != nil {
		project = string(match[1])
	}
	return &cloud{client: client, account: projectAccount(project, "")}
}

func (r replay) checkResources(t *testing.T, c *cloud) {
	var result listed
	var err error
	if r.id == "" {
		result, err = c.list(t.Context(), r.listing)
	} else {
		result.rows = make([]*resource, 1)
		result.rows[0], err = c.get(t.Context(), r.listing, r.id)
	}
	if err != nil {
		t.Fatal(err)
	}
	// Linked as another project's, so that a lease's holder is not expected to be listed.
	p := link(inventory.Account{}, result.rows, nil, nil)
	got := lists.Map(slices.Concat(p.byKind[r.kind], p.details[r.parent]), outline)
	if !slices.Equal(got, r.want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(r.want, "\n"))
	}
}

func (r replay) checkError(t *testing.T, c *cloud) {
	err := explain(r.kind.remove(c.call(t.Context(), r.place, anyUUID), []*resource{{}}))
	if err == nil || inventory.AsError(err).Class != r.class || r.cause != nil && !errors.Is(err, r.cause) {
		t.Fatalf("got %#v, want class %d and cause %v", err, r.class, r.cause)
	}
	for _, words := range r.want {
		if !strings.Contains(err.Error(), words) {
			t.Errorf("%q does not say %q", err, words)
		}
	}
}

// outline words a resource's facts and references, with UUIDs cut short.
func outline(o *resource) string {
	parts := []string{string(o.ID) + " " + o.Name, o.Gist()}
	if !o.Created.IsZero() {
		parts = append(parts, o.Created.Format("2006-01-02"))
	}
	for _, field := range [][2]any{{"in", o.Parent}, {"uses", o.Uses}, {"used by", o.UsedBy}, {"takes", o.Cascades}, {"root", o.root}, {"of", o.origin}, {"at", o.addresses}, {"marked for", o.service}} {
		if text := strings.Trim(fmt.Sprint(field[1]), "[]"); text != "" {
			parts = append(parts, fmt.Sprint(field[0], " ", text))
		}
	}
	if o.stopped {
		parts = append(parts, "stopped")
	}
	parts = lists.Filter(append(parts, o.BusyReason, o.Protection.String()), func(part string) bool { return part != "" })
	return uuidTail.ReplaceAllString(strings.Join(parts, "; "), "")
}
