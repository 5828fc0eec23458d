package suite

import (
	"cmp"
	"maps"
	"reflect"
	"strconv"
	"time"

	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/policy"
)

// checkSteps checks a test that is a sequence of events.
func (r *reader) checkSteps(n *configtree.Node, t *test) {
	if len(t.Steps) == 0 {
		r.fail(n.Get("steps"), "list them, each with a command or an event", "the test has no steps")
	}
	if !reflect.ValueOf(t.step).IsZero() {
		r.fail(n, "move command, event, after and what is wanted into a step", "a test with steps has no event or result of its own")
	}
	r.checkAnswers(n, t.Answers)
	for i := range t.Steps {
		step, at := &t.Steps[i], n.Get("steps").Items[i]
		step.Want = cmp.Or(step.Want, policy.Continue)
		if step.Steps != nil {
			r.fail(at.Get("steps"), "", "a step cannot have steps")
		}
		if step.After > 0 && (!step.Time.IsZero() || step.Event != nil && !step.Event.Time.IsZero()) {
			r.fail(at.Get("after"), "remove one of them", "a step cannot have both after and a time")
		}
		r.checkEvent(at, step)
	}
}

// sequence returns a test's steps, or the test as its only step, each with its event.
// The time and the session stay as they are until a step changes them.
func (s *suite) sequence(t *test) []test {
	steps := t.Steps
	if steps == nil {
		steps = []test{*t}
	}
	clock := cmp.Or(t.Time, s.Time)
	if t.Steps != nil {
		clock = cmp.Or(clock, time.Now())
	}
	var session string
	for i := range steps {
		step := &steps[i]
		if step.Command != nil {
			step.Event = new(inspect.ShellEvent(*step.Command))
		}
		step.Event.Name, step.givens = cmp.Or(step.Event.Name, policy.PreToolUse), []given{s.Given, t.Given, step.Given}
		session = cmp.Or(step.Event.SessionID, session)
		step.Event.SessionID = session
		answers := map[string]answer{}
		for _, more := range []map[string]answer{s.Answers, t.Answers, step.Answers} {
			maps.Copy(answers, more)
		}
		step.Answers = answers
		clock = cmp.Or(step.Event.Time, step.Time, clock.Add(time.Duration(step.After)))
		step.Event.Time = clock
		if t.Steps != nil {
			step.label = "step " + strconv.Itoa(i+1) + ": "
			if step.Name != "" {
				step.label = "step " + strconv.Itoa(i+1) + " (" + step.Name + "): "
			}
		}
	}
	return steps
}
