package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"
	"unicode/utf16"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// writeJSON also escapes the control characters that JSON itself allows, since it may be read on a terminal.
func writeJSON(out io.Writer, value any, indented bool) {
	var encoded, safe bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if indented {
		encoder.SetIndent("", "  ")
	}
	_ = encoder.Encode(value) // these types always encode
	for _, r := range encoded.String() {
		if r == '\n' || !text.Unsafe(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, _ = safe.WriteTo(out)
}

// mapped converts a list. The result is never nil, so JSON has [] and not null.
func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func orEmpty(list []string) []string { return append([]string{}, list...) }

// jsonPrinter writes for programs: one document for a listing, and one line per event for a run.
type jsonPrinter struct{ out io.Writer }

func (p jsonPrinter) clusters(summaries []inventory.Summary) {
	writeJSON(p.out, mapped(summaries, func(s inventory.Summary) summaryJSON {
		return summaryJSON{record.NewCluster(s.Cluster), s.Location, s.Created.UTC(), s.Machines, s.Resources, s.OnlyLeftovers()}
	}), true)
}

func (p jsonPrinter) snapshot(s *inventory.Snapshot) {
	writeJSON(p.out, snapshotJSON{
		Cluster: record.NewCluster(s.Cluster), FailureDomains: orEmpty(s.FailureDomains()), Gaps: mapped(s.Gaps, newGapJSON),
		Resources: mapped(s.Resources(), func(r *inventory.Resource) resourceJSON { return newResourceJSON(s, r) }),
	}, true)
}

func (p jsonPrinter) absent(missing *deleter.NotFoundError) {
	writeJSON(p.out, absentJSON{"absent", missing.Name, missing.FinishedBy}, false)
}

func (p jsonPrinter) plan(plan *deleter.Plan, _ bool) {
	writeJSON(p.out, planJSON{
		Type: "plan", Cluster: record.NewCluster(plan.Snapshot.Cluster), Undoes: plan.Undoes,
		Whole: plan.Whole(), ExpectedSeconds: plan.Expected.Seconds(),
		Steps: mapped(plan.Steps, newStepJSON),
		Held:  mapped(plan.HeldNotes(), newNoteJSON),
		Stays: mapped(plan.Stays, newNoteJSON), Replaced: mapped(plan.Replaced, newNoteJSON),
		InPlace: mapped(plan.InPlace, newRefJSON), Lost: mapped(plan.Lost, newRefJSON),
		Gaps: mapped(plan.Snapshot.Gaps, newGapJSON), Warnings: text.Advice(plan.Warnings()),
	}, false)
}

func (p jsonPrinter) passedOver(clusters []deleter.PassedOver) {
	for _, c := range clusters {
		writeJSON(p.out, passedOverJSON{"passed-over", record.NewCluster(c.Cluster), c.Reason}, false)
	}
}

func (p jsonPrinter) event(event deleter.Event) {
	switch e := event.(type) {
	case deleter.PhaseEvent:
		writeJSON(p.out, phaseJSON{"phase", e.At.UTC(), e.Phase}, false)
	case deleter.StepEvent:
		subject := newNoteJSON(deleter.Note{Resource: e.Step.Resource, Reason: e.Reason})
		writeJSON(p.out, stepEventJSON{"step", e.At.UTC(), e.Plan.Snapshot.Cluster.FullName(), e.Step.Action, e.State, subject, e.Until.UTC()}, false)
	}
}

func (p jsonPrinter) report(r *deleter.Report) {
	writeJSON(p.out, reportJSON{
		Type: "report", Cluster: record.NewCluster(r.Plan.Snapshot.Cluster), Run: r.RunID,
		Outcome: r.Outcome.String(), Seconds: r.Took.Round(time.Millisecond).Seconds(),
		Done: mapped(r.Done, newRefJSON), Relinked: mapped(r.Relinked, newRefJSON), Appeared: mapped(r.Appeared, newRefJSON),
		Held: mapped(r.Held, newNoteJSON), Failed: mapped(r.Failed, newNoteJSON), Recreated: mapped(r.Recreated, newNoteJSON),
		Unfinished: mapped(r.Unfinished, newNoteJSON), Skipped: mapped(r.Skipped, newNoteJSON), Stays: mapped(r.Plan.Stays, newNoteJSON),
		Problems: mapped(r.Problems, error.Error), Next: text.Advice(r.Next()),
	}, false)
}
