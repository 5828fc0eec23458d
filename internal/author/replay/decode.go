package replay

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

// A verdict is a decision with its author.
type verdict struct {
	decision policy.Decision
	hook     hookID
	reason   string
}

// A hookID tells hooks apart: a name is unique only in its file.
type hookID struct{ source, name string }

// An item is one event to judge, or something that cannot be judged.
type item struct {
	line      int
	event     policy.Event
	recorded  verdict          // from a decision log; otherwise zero
	rewrites  []audit.Rewrite  // from the same record
	scripts   scripts.Given    // from the same record; any other file is absent
	machine   machine.Recorded // from the same record; all else is unknown
	memory    memory.Use       // from the same record
	digest    string           // of the policy that made the record
	rewritten bool             // the record shows a changed payload
	selected  bool             // the record's log kept only some decisions
	turn      *turn            // from a transcript; its events are known only in sequence

	obstacle obstacle
	err      error // why it is unreadable
}

// An obstacle is why a record cannot be judged.
type obstacle int

const (
	none obstacle = iota
	redacted
	cut
	omitted
	unreadable
	external
)

// items decodes a batch. The three formats are told apart line by line.
func (b *batch) items() []item {
	decoded := make([]item, 0, len(b.Lines))
	for _, l := range b.Lines {
		it, err := item{}, l.Err
		if err == nil {
			it, err = decode(l.Text)
		}
		if err != nil {
			it = item{obstacle: unreadable, err: err}
		}
		it.line = l.Number
		decoded = append(decoded, it)
	}

	s := <-b.before
	defer func() { b.after <- s }()
	items := make([]item, 0, len(decoded))
	for _, it := range decoded {
		if it.turn == nil {
			items = append(items, it)
			continue
		}
		for _, event := range s.events(it.turn) {
			items = append(items, item{line: it.line, event: event})
		}
	}
	return items
}

func decode(text []byte) (it item, err error) {
	var shape struct {
		Event jsontext.Value `json:"event"`
		Type  jsontext.Value `json:"type"`
	}
	if err := jsonval.Unmarshal(text, &shape); err != nil {
		return it, err
	}
	switch {
	case shape.Event.Kind() == '"':
		err = jsonval.Unmarshal(text, &it.event)
	case shape.Type.Kind() == '"':
		it.turn, err = decodeTurn(string(shape.Type), text)
		return it, err
	case shape.Event.Kind() == '{':
		return decodeRecord(text)
	default:
		return it, errors.New("neither an event, a decision record nor a line of a Claude Code transcript")
	}
	if err == nil && it.event.Name == "" {
		err = errors.New("the event has no name")
	}
	return it, err
}

func decodeRecord(text []byte) (item, error) {
	record, err := audit.Parse(text)
	if err != nil {
		return item{}, err
	}
	field := func(key string) string {
		value, _ := record.Result[key].(string)
		return value
	}
	it := item{event: record.Event, recorded: verdict{
		decision: policy.Decision(field("decision")),
		hook:     hookID{field("source"), field("hook")},
		reason:   field("reason"),
	}}
	if record.Result["approved"] != nil && it.recorded.decision == policy.Continue {
		it.recorded = firstAsk(record.Result)
	}
	it.rewrites, it.digest, it.rewritten = record.Rewrites, record.Digest, record.Result["delta"] != nil
	it.selected = record.Filter.Decisions != nil
	it.machine, it.memory = machine.Replay(record.Given.Machine), record.Given.Memory
	if it.scripts, err = record.Given.Source(); err != nil {
		return item{}, err
	}
	if it.event.Time.IsZero() {
		it.event.Time = record.Time
	}
	switch {
	case record.Refused != "":
		err = errors.New("the event was refused before any hook saw it")
	case strength(it.recorded.decision) < 0:
		err = errors.New("the record has no valid decision")
	case it.event.Name == "":
		err = errors.New("the record's event has no name")
	case it.recorded.decision == policy.Deny && it.recorded.hook.name == "":
		err = errors.New("the event was refused before any hook saw it")
	case record.EventOmitted():
		it.obstacle = omitted
	case record.EventCut():
		it.obstacle = cut
	case record.EventRedacted():
		it.obstacle = redacted
	}
	return it, err
}

// firstAsk returns what the policy had decided of a call that a person then approved.
func firstAsk(result map[string]any) verdict {
	var ask map[string]any
	if asks, _ := result["asks"].([]any); len(asks) > 0 {
		ask, _ = asks[0].(map[string]any)
	}
	field := func(key string) string {
		value, _ := ask[key].(string)
		return value
	}
	return verdict{policy.Ask, hookID{field("source"), field("hook")}, field("reason")}
}

// strength orders decisions from continue to deny. It is negative for anything else.
func strength(d policy.Decision) int {
	return slices.Index([]policy.Decision{policy.Continue, policy.Allow, policy.Ask, policy.Deny}, d)
}
