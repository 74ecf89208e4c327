package scwsim

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// State is a server's power state.
type State string

// The states of a server. Only a Running or StoppedInPlace one can be terminated, and only a Stopped one deleted.
const (
	Running        State = "running"
	Stopped        State = "stopped"
	StoppedInPlace State = "stopped in place"
	Starting       State = "starting"
	Stopping       State = "stopping"
)

var allowedActions = map[State][]string{
	Running:        {"poweroff", "terminate", "reboot", "stop_in_place", "backup"},
	StoppedInPlace: {"poweron", "poweroff", "terminate", "backup"},
	Stopped:        {"poweron", "backup"},
	Starting:       {"backup"},
	Stopping:       {"backup"},
}

// stateAfter is the state that an action other than terminate leads to.
var stateAfter = map[string]State{"poweroff": Stopping, "poweron": Starting, "reboot": Starting, "stop_in_place": StoppedInPlace}

func (s *server) stateDetail() string {
	switch {
	case s.terminating:
		return "terminating"
	case s.state == Running:
		return "booted"
	}
	return ""
}

func (c *Cloud) enter(s *server, state State) {
	s.state, s.settlesAt = state, time.Time{}
	settle := func(delay time.Duration, next State) {
		s.settlesAt = c.now.Add(delay)
		c.after(delay, func() {
			if s.settlesAt.Equal(c.now) { // or else another change has overtaken this one
				c.enter(s, next)
			}
		})
	}
	switch state {
	case Starting:
		settle(c.takes.powerOn, Running)
	case Stopping:
		settle(c.takes.powerOff, Stopped)
	}
}

func (s *server) serveSub(c *Cloud, r call) reply {
	switch r.Method + " " + r.sub {
	case "GET private_nics":
		return list(c, r, nicKind, existing(s.nics))
	case "GET action":
		return success(object{"actions": allowedActions[s.state]})
	case "POST action":
		var body struct{ Action string }
		if !r.decode(&body) {
			return malformedBody
		}
		return s.act(c, body.Action)
	}
	return unknownPath
}

func (s *server) act(c *Cloud, action string) reply {
	next, changesState := stateAfter[action]
	switch {
	case !changesState && action != "terminate":
		return invalidArgument("action", "constraint", "not a valid value")
	case s.protected && action != "poweron":
		return preconditionFailed(&s.meta, "protected_resource", "server is protected")
	case s.state == Starting || s.state == Stopping:
		return transientState(&s.meta, string(s.state))
	case !slices.Contains(allowedActions[s.state], action):
		return preconditionFailed(&s.meta, "resource_not_usable", fmt.Sprintf("a %s server does not offer %s", s.state, action))
	case changesState:
		c.enter(s, next)
	default:
		s.state, s.terminating = Stopping, true
		c.after(c.takes.terminate, func() { c.finishTerminate(s) })
	}
	// The real task says nothing about progress either: clients must watch the server.
	return reply{status: http.StatusAccepted, body: object{"task": object{
		"id": c.newID(), "description": "fake task", "status": "pending", "progress": 0, "zone": s.Zone,
	}}}
}

func (c *Cloud) finishTerminate(s *server) {
	if !s.exists() || slices.Contains(c.trouble.hung, s) {
		return
	}
	for _, v := range s.volumes {
		if s.holds(v) && v.volumeType != SBS && !v.spared {
			c.drop(v)
		}
	}
	c.drop(s)
}

func (s *server) delete(c *Cloud, _ query) reply {
	if s.state != Stopped {
		return stillInUse(&s.meta, "instance should be powered off")
	}
	return c.deleteNow(s)
}
