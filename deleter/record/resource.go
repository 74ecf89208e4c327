package record

import (
	"encoding/json"
	"slices"

	"unmoor/inventory"
)

// Resource is a resource with its evidence.
type Resource struct {
	ID          inventory.ID   `json:"id"`
	Ref         string         `json:"ref,omitempty"`
	Kind        string         `json:"kind"`
	Name        string         `json:"name"`
	Incarnation string         `json:"incarnation,omitempty"`
	Seal        string         `json:"seal,omitempty"`
	Place       string         `json:"place,omitempty"`
	Location    string         `json:"location,omitempty"`
	Zones       []string       `json:"zones,omitempty"`
	Verdict     string         `json:"verdict"`
	Evidence    string         `json:"evidence"`
	Declared    bool           `json:"declared,omitempty"` // shared, on a manifest's word
	Data        bool           `json:"data,omitempty"`
	Role        inventory.Role `json:"role,omitempty"`
	Pool        string         `json:"pool,omitempty"`
	Identity    string         `json:"identity,omitempty"`
	Parent      inventory.ID   `json:"parent,omitempty"`
	PartOf      inventory.ID   `json:"partOf,omitempty"`
	Uses        []inventory.ID `json:"uses,omitempty"`
	Lane        string         `json:"lane,omitempty"`
	Batch       string         `json:"batch,omitempty"`
	Tags        [][2]string    `json:"tags,omitempty"`
	// Definition is kept only for what can be restored.
	Definition json.RawMessage `json:"definition,omitempty"`
}

// NewResource returns the stored form of r. Only a restorable resource keeps its
// API object: a machine's may hold secrets.
func NewResource(r *inventory.Resource) Resource {
	stored := Resource{
		ID: r.ID, Ref: r.Ref, Kind: r.Kind.Name, Name: r.Name, Incarnation: r.Incarnation, Seal: r.Seal,
		Place: r.Place, Location: r.Location, Zones: r.Zones,
		Verdict: r.Verdict.String(), Evidence: r.Evidence, Data: r.Data, Role: r.Role, Pool: r.Pool, Identity: r.Identity,
		Parent: r.Parent, PartOf: r.PartOf, Uses: r.Uses, Lane: r.Lane, Batch: r.Batch,
		Declared: r.Evidence == inventory.DeclaredEvidence,
	}
	if r.Restorable() && r.Verdict.Deletable() {
		stored.Definition = r.Raw
	}
	for _, tag := range r.Tags {
		stored.Tags = append(stored.Tags, [2]string{tag.Key, tag.Value})
	}
	return stored
}

// Resource reverses NewResource. A kind that is not among kinds gets only its name.
func (r Resource) Resource(kinds []*inventory.Kind) *inventory.Resource {
	resource := &inventory.Resource{
		ID: r.ID, Ref: r.Ref, Name: r.Name, Incarnation: r.Incarnation, Seal: r.Seal,
		Place: r.Place, Location: r.Location, Zones: r.Zones, Raw: r.Definition,
		Verdict: inventory.ParseVerdict(r.Verdict), Evidence: r.Evidence, Data: r.Data, Role: r.Role, Pool: r.Pool, Identity: r.Identity,
		Parent: r.Parent, PartOf: r.PartOf, Uses: r.Uses, Lane: r.Lane, Batch: r.Batch,
	}
	if i := slices.IndexFunc(kinds, func(k *inventory.Kind) bool { return k.Name == r.Kind }); i >= 0 {
		resource.Kind = kinds[i]
	} else {
		resource.Kind = &inventory.Kind{Name: r.Kind, Label: r.Kind, Role: inventory.RoleOther}
	}
	for _, tag := range r.Tags {
		resource.Tags = append(resource.Tags, inventory.Tag{Key: tag[0], Value: tag[1]})
	}
	return resource
}
