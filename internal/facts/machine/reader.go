package machine

import (
	"context"

	"github.com/celgate/celgate/policy"
)

// maxQuestions bounds what one call asks. Past it the answer is unknown.
const maxQuestions = 4096

// A Reader is the Source of one call, and notes what the call read. It costs nothing
// until it is asked. The zero Reader knows nothing.
type Reader struct {
	// Unknowns goes up each time that a fact is read and is unknown.
	Unknowns int

	ctx           context.Context
	project, home string
	carried       *policy.Machine

	source   Source
	answered Recorded
	reads    []Read
}

// NewReader returns a reader of the context's source, or else of the disk.
func NewReader(ctx context.Context, event *policy.Event) Reader {
	return Reader{ctx: ctx, project: event.Project, home: event.Home, carried: event.Machine}
}

// Offline returns a reader that knows only what the event carries.
func Offline(event *policy.Event) Reader { return Reader{carried: event.Machine} }

// Answer implements [Source]. Asked twice, it answers the same.
func (r *Reader) Answer(q Question) Answer {
	if r == nil || r.ctx == nil {
		return nil
	}
	if r.source == nil {
		if r.source, _ = r.ctx.Value(sourceKey{}).(Source); r.source == nil {
			r.source = newDisk(r.project, r.home, r.carried)
		}
		r.answered = Recorded{}
	}
	key := q.key()
	answer, ok := r.answered[key]
	if !ok && len(r.reads) < maxQuestions {
		answer = r.source.Answer(q)
		r.answered[key], r.reads = answer, append(r.reads, Read{q, answer})
	}
	return answer
}

func (r *Reader) ask(topic Topic, path string, args ...string) Answer {
	return r.Answer(Question{Topic: topic, Path: path, Args: args})
}

// Reads lists what has been read, in order. The caller must not change it.
func (r *Reader) Reads() []Read { return r.reads }

// note counts a fact that is not known.
func (r *Reader) note(known bool) {
	if !known && r != nil {
		r.Unknowns++
	}
}

// User returns the login name of whoever runs the agent, or "".
func (r *Reader) User() string { return r.identity(User).text() }

// Groups returns the names of the user's groups. The caller must not change them.
func (r *Reader) Groups() []string { return r.identity(Groups) }

// Hostname returns the machine's name, or "".
func (r *Reader) Hostname() string { return r.identity(Hostname).text() }

// OS returns the operating system as Go names it, or "".
func (r *Reader) OS() string { return r.identity(OS).text() }

// identity never fills in from this process what an event's own machine leaves out.
func (r *Reader) identity(topic Topic) (answer Answer) {
	if r.carried != nil {
		answer = describe(r.carried, topic)
	} else {
		answer = r.ask(topic, "")
	}
	r.note(answer.known())
	return answer
}

func describe(m *policy.Machine, topic Topic) Answer {
	switch topic {
	case User:
		return unlessEmpty(m.User)
	case Groups:
		return m.Groups
	case Hostname:
		return unlessEmpty(m.Hostname)
	}
	return unlessEmpty(m.OS)
}
