package deleter

import "unmoor/deleter/plan"

// The former names of what is now in package plan. They go once no caller uses them.
type (
	Plan      = plan.Plan
	Step      = plan.Step
	Note      = plan.Note
	Hold      = plan.Hold
	Set       = plan.Set
	Selection = plan.Selection
	Criteria  = plan.Criteria
	Selector  = plan.Selector
)

// The former names of its functions.
var (
	NewPlan       = plan.New
	ParseSelector = plan.ParseSelector
	Glob          = plan.Glob
	WithParts     = plan.WithParts
	Detachable    = plan.Detachable
)
