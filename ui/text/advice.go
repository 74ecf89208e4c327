package text

import "unmoor/deleter/plan"

// Advice words each piece of advice as a sentence, with the command line's remedies.
func Advice(advice []plan.Advice) []string {
	sentences := make([]string, len(advice))
	for i, a := range advice {
		sentences[i] = sentence(a)
	}
	return sentences
}

func sentence(a plan.Advice) string {
	switch a.Kind {
	case plan.NotDrained:
		if a.Count == 1 {
			return "1 machine is running and will not be drained"
		}
		return Number(a.Count) + " machines are running and will not be drained"
	case plan.IncludeData:
		return "Data stays; --include data deletes it too"
	case plan.IncludeLikely:
		return "What is only likely the cluster's stays; check its evidence, then add --include likely"
	case plan.IncludeLikelyData:
		return "Data that is only likely the cluster's stays; check its evidence, then add --include data,likely"
	case plan.NameKept:
		return "What an earlier run was told to keep stays; --only deletes it by name"
	case plan.TryDetach:
		return "A subnet that stays holds some of it; --detach removes just those associations"
	case plan.OrphansNearby:
		return "No cluster claims " + Count(a.Count, "resource") + " nearby that Kubernetes made; see: unmoor orphans"
	case plan.PauseController:
		return "Something is still running this cluster. Pause its controller or autoscaler, then run again"
	case plan.RunAgain:
		return "Run it again to finish"
	case plan.CanRestore:
		return "To bring back what holds no data and is not a machine: unmoor restore " + a.Run
	case plan.RestoreLaterRun:
		return "A later run deleted more, which this may need. Undo that one first: unmoor restore " + a.Run
	case plan.RestoreFormerRun:
		return "An earlier run deleted more of this cluster. Undo that one next: unmoor restore " + a.Run
	}
	return a.Text + when(a.Command != "", ": "+a.Command)
}
