package report

import (
	"time"

	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/policy"
)

// secondEventWithin is how long after a call's first event its second may come.
const secondEventWithin = time.Minute

// A finding is one thing that the report counts once for a call, such as that a hook was waived.
type finding struct {
	column       string
	exceptionKey // only Hook is set, unless it is the use of an exception
}

func hookFinding(column, hook string) finding {
	return finding{column, exceptionKey{Hook: short(hook)}}
}

// repeats recognises what a call's second event finds again.
//
// That event has no id, and a log may omit its input. So each finding of a first event
// cancels one like it in a second event of the same user, session and tool.
type repeats struct {
	expected recent[repeatKey, expectation]
}

type repeatKey struct {
	user, session, tool string
	finding
}

type expectation struct {
	count int // calls may run in parallel
	last  time.Time
}

// isNew reports whether a record's finding has yet to be counted for its call.
func (r *repeats) isNew(d *trail.Decision, f finding) bool {
	second := isSecondEvent(d.Event)
	if !second && (d.Event.Name != policy.PreToolUse || d.Told() == policy.Deny) { // no second event will come
		return true
	}
	user, _ := d.Caller()
	key := repeatKey{short(user), short(d.Event.SessionID), short(d.Event.Tool), f}
	e, _ := r.expected.take(key)
	if d.Time.Sub(e.last).Abs() > secondEventWithin {
		e.count = 0
	}
	if !second {
		r.expected.put(key, expectation{e.count + 1, d.Time})
		return true
	}
	if e.count > 1 {
		r.expected.put(key, expectation{e.count - 1, e.last})
	}
	return e.count == 0
}

// isSecondEvent reports whether a host raises such an event after pre_tool_use, for the same call.
func isSecondEvent(e policy.Event) bool {
	return e.Name == policy.PermissionRequest || e.Name == policy.PreToolUse && e.Agent.Host == "cursor" && e.ToolUseID == ""
}
