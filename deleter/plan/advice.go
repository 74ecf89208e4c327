package plan

import (
	"slices"

	"unmoor/inventory"
)

// Advice is something that the user should know or can do. Each surface words it in its own way.
type Advice struct {
	Kind    AdviceKind
	Count   int
	Text    string
	Command string
	Subject string // the resource or ID that it is about
	Tag     inventory.Tag
	Run     string // a run's ID
	// BacksUpByHand marks an installer's advice on how to take backups without unmoor.
	BacksUpByHand bool
}

// AdviceKind says what advice is about.
type AdviceKind uint8

// The kinds of advice.
const (
	Stated          AdviceKind = iota // an installer or a kind has its own Text, and perhaps a Command
	NotDrained                        // Count machines are running
	LaterWritesLost                   // Count volumes have their backup taken while in use

	DrainedFirst    // the service drains the pool Subject
	MadeByTool      // Tag says that the tool Subject manages the cluster
	RecordStays     // the TXT record Subject speaks of the cluster, and Text is why it is shared
	KeyGoes         // Subject gives a volume with a backup its key
	KeyMayGo        // Subject may hold such a key
	Unfollowed      // the ID Subject leads to where unmoor cannot look
	DateOutlasted   // another tag decides, as Text says
	NeverSwept      // the cluster that gets a date is protected or kept
	DateMayBeUnseen // what could not be read may have a tag that outlasts the date
	ServiceLost     // a restore cannot bring back the managed cluster Subject

	TakeBackups       // Count volumes stay as data, and could go after a backup
	IncludeData       // Count resources stay as data
	IncludeLikely     // Count stay as only likely the cluster's
	IncludeLikelyData // Count stay as both
	NameKept          // Count stay because an earlier run was told to keep them
	NameSpared        // the whole cluster stays on request
	OverrulesKeep     // an earlier command was told to keep the whole cluster, and this one names it
	DeletesKept       // Count resources go that an earlier command was told to keep
	TryDetach         // detaching would free something that is held

	OrphansNearby    // Count orphans lie in the cluster's groups or zones
	PauseController  // something has added to the cluster during the run
	RunAgain         // another attempt can get further
	CanRestore       // Run can be undone in part, and Count volumes are part of that
	CanMount         // Count volumes that Run deleted come back, and can be given to a cluster
	RestoreLaterRun  // Run deleted more, and should be undone first
	RestoreFormerRun // Run deleted more, and should be undone next
)

// IsParticular reports whether the advice says something that no count or table of a plan shows.
// A summary of several plans must not fold it away.
func (a Advice) IsParticular() bool {
	return slices.Contains([]AdviceKind{Stated, DrainedFirst, MadeByTool, RecordStays, KeyGoes, KeyMayGo, Unfollowed}, a.Kind)
}

// Warnings returns what the user should know before confirming.
func (p *Plan) Warnings() []Advice {
	switch p.Intent {
	case ToRestore:
		return p.restoreWarnings()
	case ToExpire:
		return p.expiryWarnings()
	}
	return p.deleteWarnings()
}

func (p *Plan) restoreWarnings() []Advice {
	warnings := caveats(p.Targets(), func(k *inventory.Kind) string { return k.Caveat })
	if cluster := managedCluster(p.Snapshot.Graph); slices.Contains(p.Lost, cluster) {
		warnings = append(warnings, Advice{Kind: ServiceLost, Subject: cluster.String()})
	}
	return slices.Concat(warnings, p.HowToMount(len(p.VolumePlaces())), p.OtherRuns())
}

// HowToMount says how a cluster gets the volumes of a restore, if there are any.
func (p *Plan) HowToMount(volumes int) []Advice {
	if volumes == 0 {
		return nil
	}
	return []Advice{{Kind: CanMount, Count: volumes, Run: p.Undoes}}
}

// caveats returns what each of the resources' kinds has to say, once.
func caveats(resources []*inventory.Resource, of func(*inventory.Kind) string) (advice []Advice) {
	said := map[*inventory.Kind]bool{}
	for _, r := range resources {
		if caveat := of(r.Kind); caveat != "" && !said[r.Kind] {
			said[r.Kind], advice = true, append(advice, Advice{Text: caveat})
		}
	}
	return advice
}

func (p *Plan) deleteWarnings() []Advice {
	warnings := p.backupWarnings()
	if running := p.undrained(); running > 0 {
		warnings = append(warnings, Advice{Kind: NotDrained, Count: running})
	}
	if kept := slices.DeleteFunc(p.Targets(), func(r *inventory.Resource) bool { return !p.Snapshot.Kept[r.ID] }); len(kept) > 0 {
		warnings = append(warnings, Advice{Kind: DeletesKept, Count: len(kept)})
	}
	for _, step := range p.Steps {
		if step.Action.Destroys() && step.Resource.Kind.Drains {
			warnings = append(warnings, Advice{Kind: DrainedFirst, Subject: step.Resource.String()})
		}
	}
	if len(p.Steps) > 0 {
		if p.OverrulesKeep() {
			warnings = append(warnings, Advice{Kind: OverrulesKeep})
		}
		if tool, tag := p.Snapshot.Provisioner(); tool != "" {
			warnings = append(warnings, Advice{Kind: MadeByTool, Subject: tool, Tag: tag})
		}
		warnings = slices.Concat(warnings, p.InstallerAdvice(inventory.BeforeDeleting), p.RecordsThatStay())
	}
	if slices.ContainsFunc(p.Held, savesFromService) {
		warnings = append(warnings, p.InstallerAdvice(inventory.WhenHeld)...)
	}
	return slices.Concat(warnings, p.UnreadAdvice(), p.NearbyOrphans())
}

// savesFromService reports whether a managed cluster is held for the sake of data, or of something protected, that it would destroy.
func savesFromService(h *Hold) bool {
	return h.Resource.Kind.Service && h.Root != nil && h.Root != h.Resource && (h.Root.Data || h.Root.Protection != nil)
}

// undrained counts the running machines that go with their pods still on them.
func (p *Plan) undrained() (running int) {
	for _, step := range p.Steps {
		if step.Action.Destroys() && !step.Resource.Kind.Drains {
			running += runningMachines(step.Members())
		}
	}
	return running
}

// RecordsThatStay names the TXT records that speak of the cluster but are not its to delete.
func (p *Plan) RecordsThatStay() (advice []Advice) {
	for _, r := range p.Snapshot.Resources() {
		if r.Verdict == inventory.Shared && r.DNS != nil && r.DNS.Type == "TXT" {
			advice = append(advice, Advice{Kind: RecordStays, Subject: r.String(), Text: r.Evidence.String()})
		}
	}
	return advice
}

// InstallerAdvice returns what the cluster's installer has to say at that time.
func (p *Plan) InstallerAdvice(when inventory.AdviceTime) (advice []Advice) {
	for _, a := range p.Snapshot.Advice {
		if needless := a.BacksUpByHand && p.Backups != nil; a.When == when && !needless {
			advice = append(advice, Advice{Text: a.Text, Command: a.Command, BacksUpByHand: a.BacksUpByHand})
		}
	}
	return advice
}

// NearbyOrphans points out what will still be billed beside the cluster, if anything.
func (p *Plan) NearbyOrphans() []Advice {
	if len(p.Snapshot.Orphans) == 0 {
		return nil
	}
	return []Advice{{Kind: OrphansNearby, Count: len(p.Snapshot.Orphans)}}
}

// OtherRuns points a restore at the rest of a cluster that took several runs to delete.
func (p *Plan) OtherRuns() (advice []Advice) {
	if p.neighbours.Later != "" && len(p.Held) > 0 {
		advice = append(advice, Advice{Kind: RestoreLaterRun, Run: p.neighbours.Later})
	}
	if p.neighbours.Earlier != "" {
		advice = append(advice, Advice{Kind: RestoreFormerRun, Run: p.neighbours.Earlier})
	}
	return advice
}

// Hints returns the ways to make the plan delete more.
func (p *Plan) Hints() (hints []Advice) {
	if p.Spared() {
		return []Advice{{Kind: NameSpared}}
	}
	counts := map[AdviceKind]int{}
	for _, n := range p.Stays {
		switch r := n.Resource; {
		case p.Snapshot.Kept[r.ID]:
			counts[NameKept]++
		case n.Cause == Data && r.Verdict == inventory.Likely:
			counts[IncludeLikelyData]++
		case n.Cause == Data:
			counts[IncludeData]++
			if r.CanBackUp() {
				counts[TakeBackups]++
			}
		case n.Cause == Unproven:
			counts[IncludeLikely]++
		}
	}
	for _, kind := range []AdviceKind{IncludeData, TakeBackups, IncludeLikely, IncludeLikelyData, NameKept} {
		// Those who pick one by one know that the others stay.
		if counts[kind] > 0 && p.Snapshot.Cluster.Traits().Whole {
			hints = append(hints, Advice{Kind: kind, Count: counts[kind]})
		}
	}
	if p.detachHelps() {
		hints = append(hints, Advice{Kind: TryDetach})
	}
	return hints
}

// detachHelps reports whether detaching would free something that the plan holds.
func (p *Plan) detachHelps() bool {
	if !slices.ContainsFunc(p.Held, func(h *Hold) bool { return h.Cause == Associated }) {
		return false
	}
	asked := Subjects(p.HeldNotes())
	for _, r := range p.Targets() {
		asked[r.ID] = true
	}
	return len(New(p.Snapshot, Selection{Delete: asked, Detach: Detachable(p.Snapshot), Keep: p.Said, Named: p.named, Elsewhere: p.elsewhere, Backups: p.Backups}).Steps) > len(p.Steps)
}
