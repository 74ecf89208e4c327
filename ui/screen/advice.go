package screen

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter/plan"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// InKeys words the advice for which the command line names a flag.
var InKeys = map[plan.AdviceKind]string{
	plan.RunAgain:          "Press r to finish",
	plan.IncludeData:       "Data stays. To delete it too, press d on the cluster again, and choose delete for it",
	plan.IncludeLikely:     "What is unproven stays. Check its evidence in the tree. To delete it too, press d and change Unproven",
	plan.IncludeLikelyData: "Data that is unproven stays. Check its evidence in the tree, and mark it there",
	plan.NameKept:          "Some of it stays because you told an earlier run to keep it. To delete it, mark its own row in the tree",
	plan.TryDetach:         "Some of it is attached to a subnet that stays. Press d on the cluster again, and choose to detach it",
}

// ToReach says how to change what a run left in other accounts.
var ToReach = map[plan.Intent]string{
	plan.ToDelete:  "What lies in another account stays. To delete it too, press d on the cluster again, and change Elsewhere",
	plan.ToRestore: "What lay in another account is not back. To restore it too, restore that run again, and change Elsewhere",
}

// keysForCommands leads up to the command of the advice that a key can follow too.
var keysForCommands = map[plan.AdviceKind]string{
	plan.CanRestore:       ", press u or run",
	plan.RestoreLaterRun:  ", with R on Clusters or with",
	plan.RestoreFormerRun: ", with R on Clusters or with",
	plan.OrphansNearby:    ". Open the orphans row on Clusters, or run",
}

// AdviseWithKey is text.Advise for the summary, which names the key beside the command.
func AdviseWithKey(a plan.Advice) text.Suggestion {
	worded := text.Advise(a)
	worded.Text += keysForCommands[a.Kind]
	return worded
}

// WhatFrees names what has to be marked along with a resource that its managed cluster holds.
func WhatFrees(hold *plan.Hold) string {
	if hold.InPool {
		return "its pool, or the whole cluster"
	}
	return "the whole cluster"
}

// Commands are those that a plan or a report suggests, each once.
type Commands []string

// Add takes the commands of the advice.
func (c *Commands) Add(all ...text.Suggestion) {
	for _, advice := range all {
		if advice.Command != "" && !slices.Contains(*c, advice.Command) {
			*c = append(*c, advice.Command)
		}
	}
}

// Copy puts the commands on the clipboard, a line for each.
func (c Commands) Copy(ctx context.Context, host Host, desktop Desktop) tea.Cmd {
	if len(c) == 0 {
		host.Say(style.Plain, "There is no command to copy")
		return nil
	}
	return Attempt(ctx, host, func() error { return desktop.Copy(strings.Join(c, "\n")) }, "Copied "+text.Count(len(c), "command"), "Could not copy")
}
