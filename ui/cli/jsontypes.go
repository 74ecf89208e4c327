package cli

import (
	"time"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// These types are the JSON output that docs/automation.md describes. Programs rely on them: add fields, but change none.

type summaryJSON struct {
	record.Cluster
	Location      string    `json:"location"`
	Created       time.Time `json:"created,omitzero"`
	Machines      int       `json:"machines"`
	Resources     int       `json:"resources"`
	OnlyLeftovers bool      `json:"onlyLeftovers"`
}

type snapshotJSON struct {
	Cluster        record.Cluster `json:"cluster"`
	FailureDomains []string       `json:"failureDomains"`
	Resources      []resourceJSON `json:"resources"`
	Gaps           []gapJSON      `json:"gaps"`
}

type refJSON struct {
	ID     inventory.ID `json:"id"`
	Kind   string       `json:"kind"`
	Name   string       `json:"name"`
	Data   bool         `json:"data,omitempty"`
	Reason string       `json:"reason,omitempty"`
}

func newRefJSON(r *inventory.Resource) refJSON {
	return refJSON{ID: r.ID, Kind: r.Kind.Name, Name: r.Name, Data: r.Data}
}

func newNoteJSON(n deleter.Note) refJSON {
	ref := newRefJSON(n.Resource)
	ref.Reason = n.Reason
	return ref
}

type resourceJSON struct {
	refJSON
	Verdict    string         `json:"verdict"`
	Evidence   string         `json:"evidence"`
	Protection string         `json:"protection,omitempty"`
	Unknown    string         `json:"unknown,omitempty"`
	Place      string         `json:"place,omitempty"`
	Location   string         `json:"location,omitempty"`
	Zones      []string       `json:"zones,omitempty"`
	Role       inventory.Role `json:"role,omitempty"`
	Pool       string         `json:"pool,omitempty"`
	Workload   string         `json:"workload,omitempty"`
	Size       string         `json:"size,omitempty"`
	Bytes      int64          `json:"bytes,omitempty"`
	Created    time.Time      `json:"created,omitzero"`
	Tags       []string       `json:"tags,omitempty"`
	Facts      []factJSON     `json:"facts,omitempty"`
	PartOf     inventory.ID   `json:"partOf,omitempty"`
	BlockedBy  []inventory.ID `json:"blockedBy"`
	Blocks     []inventory.ID `json:"blocks"`
}

type factJSON struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

func idOf(r *inventory.Resource) inventory.ID { return r.ID }

func newResourceJSON(s *inventory.Snapshot, r *inventory.Resource) resourceJSON {
	return resourceJSON{
		refJSON: newRefJSON(r), Verdict: r.Verdict.String(), Evidence: r.Evidence.String(), Protection: r.Protection.String(), Unknown: r.Obstacle.String(),
		Place: r.Place, Location: r.Location, Zones: r.Zones, Role: r.Role, Pool: r.Pool, Workload: r.Workload,
		Size: r.Gist(), Bytes: r.Bytes, Created: r.Created.UTC(), Tags: mapped(r.Tags, inventory.Tag.String),
		Facts:  mapped(r.Facts, func(f inventory.Fact) factJSON { return factJSON(f) }),
		PartOf: r.PartOf, BlockedBy: mapped(s.Blockers(r.ID), idOf), Blocks: mapped(s.Blocks(r.ID), idOf),
	}
}

type gapJSON struct {
	Kind    string `json:"kind"`
	Place   string `json:"place,omitempty"`
	Skipped bool   `json:"skipped"`
	Message string `json:"message"`
}

func newGapJSON(g inventory.Gap) gapJSON {
	return gapJSON{g.Kind.Name, g.Place, g.Err == nil, g.String()}
}

type planJSON struct {
	Type            string         `json:"type"`
	Cluster         record.Cluster `json:"cluster"`
	Undoes          string         `json:"undoes,omitempty"`
	Whole           bool           `json:"whole"`
	ExpectedSeconds float64        `json:"expectedSeconds"`
	Steps           []stepJSON     `json:"steps"`
	Held            []refJSON      `json:"held"`
	Stays           []refJSON      `json:"stays"`
	Replaced        []refJSON      `json:"replaced,omitempty"`
	InPlace         []refJSON      `json:"inPlace,omitempty"`
	Lost            []refJSON      `json:"lost,omitempty"`
	Gaps            []gapJSON      `json:"gaps"`
	Warnings        []string       `json:"warnings"`
}

type stepJSON struct {
	Action inventory.Action `json:"action"`
	refJSON
	Restorable   bool                 `json:"restorable"`
	Along        []refJSON            `json:"along"`
	WaitsFor     []inventory.ID       `json:"waitsFor"`
	Associations []record.Association `json:"associations,omitempty"`
}

func newStepJSON(s *deleter.Step) stepJSON {
	return stepJSON{
		Action: s.Action, refJSON: newRefJSON(s.Resource), Restorable: s.Resource.Undoable(), Along: mapped(s.Along, newRefJSON),
		WaitsFor:     mapped(s.Waits, func(first *deleter.Step) inventory.ID { return first.Resource.ID }),
		Associations: mapped(s.Associations, func(a inventory.Association) record.Association { return record.Association(a) }),
	}
}

type absentJSON struct {
	Type       string `json:"type"`
	Name       string `json:"name"`
	FinishedBy string `json:"finishedBy,omitempty"`
}

type passedOverJSON struct {
	Type    string         `json:"type"`
	Cluster record.Cluster `json:"cluster"`
	Reason  string         `json:"reason"`
}

type phaseJSON struct {
	Type  string        `json:"type"`
	At    time.Time     `json:"at"`
	Phase deleter.Phase `json:"phase"`
}

type stepEventJSON struct {
	Type        string           `json:"type"`
	At          time.Time        `json:"at"`
	ClusterName string           `json:"clusterName"`
	Action      inventory.Action `json:"action"`
	State       deleter.State    `json:"state"`
	refJSON
	Until time.Time `json:"until,omitzero"`
}

type reportJSON struct {
	Type       string         `json:"type"`
	Cluster    record.Cluster `json:"cluster"`
	Run        string         `json:"run,omitempty"`
	Outcome    string         `json:"outcome"`
	Seconds    float64        `json:"seconds"`
	Done       []refJSON      `json:"done"`
	Relinked   []refJSON      `json:"relinked"`
	Held       []refJSON      `json:"held"`
	Failed     []refJSON      `json:"failed"`
	Recreated  []refJSON      `json:"recreated"`
	Unfinished []refJSON      `json:"unfinished"`
	Skipped    []refJSON      `json:"skipped"`
	Stays      []refJSON      `json:"stays"`
	Appeared   []refJSON      `json:"appeared"`
	Problems   []string       `json:"problems"`
	Next       []string       `json:"next"`
}
