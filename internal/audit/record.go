package audit

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/audit/chain"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

// version changes only when an older reader would misread a record.
const version = 1

// An Entry is one decision, as the engine knows it.
type Entry struct {
	Time     time.Time
	Digest   string // of the policy
	Event    policy.Event
	Result   any // marshals to the result's JSON object
	Answer   Answer
	Duration time.Duration
	TraceID  string

	// A log that keeps only some decisions goes by these.
	Decision policy.Decision // the result's
	Notable  bool            // an exception, an approval, a failure or a shadow hook had a part in it

	Refused  string // the kind of refusal, if no hook could be asked
	Rewrites []Rewrite
	Scripts  []scripts.Read
	Machine  []machine.Read
	Memory   memory.Use

	filter Filter // set by Log

	// Set by Logs.
	scanner secrets.Scanner
	origin  origin
}

// A Rewrite is what an external hook did to the payload. With it, a replay need not ask the hook again.
type Rewrite struct {
	Hook   string         `json:"hook"`
	Source string         `json:"source,omitzero"`
	Delta  map[string]any `json:"delta"`
}

// A Record is one line of the log, as a reader sees it.
type Record = record[policy.Event]

type record[E any] struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Digest  string    `json:"digest,omitzero"`

	// User and Machine are the account and the host name of the process that decided. Under
	// `serve` they are the server's: what a caller says of itself is in the event's Machine.
	// Older records have neither.
	User    string `json:"user,omitzero"`
	Machine string `json:"machine,omitzero"`

	// Layers says which policy each layer held. It is empty in older records, and if the policy did not load.
	Layers []compiled.Version `json:"layers,omitzero"`

	Event E `json:"event"`

	// Result is the JSON of an eval.Result. Its "waived" lists each use of an exception,
	// and its "approved" says who let the call through.
	Result map[string]any `json:"result"`

	// Answer is zero only in older records.
	Answer Answer `json:"answer,omitzero"`

	DurationNS int64  `json:"duration_ns"`
	TraceID    string `json:"trace_id,omitzero"`

	Refused  string    `json:"refused,omitzero"`
	Rewrites []Rewrite `json:"rewrites,omitzero"`
	Given    Given     `json:"given,omitzero"`

	// Redacted and Cut point, by JSON pointers into the record, at every value
	// that is not as the engine saw it.
	Redacted []string `json:"redacted,omitzero"`
	Cut      []Cut    `json:"cut,omitzero"`

	// Filter is what the log was told to leave out when it got this record.
	Filter Filter `json:"filter,omitzero"`

	// Chain is nil in older records. The writer adds it to the encoded line, as its last key.
	Chain *chain.Link `json:"chain,omitzero"`
}

// A Cut marks a value of which the record holds only the start, or nothing.
type Cut struct {
	Path string `json:"path"`
	Size int    `json:"size,omitzero"` // what it had: bytes of a string, or entries of a list or map

	// Omitted says that the policy's log.omit left the value out, and not its size. A result's
	// reasons, context and errors go with the content that they could quote.
	Omitted bool `json:"omitted,omitzero"`
}

// Parse reads one line of a log.
func Parse(line []byte) (Record, error) {
	var r Record
	err := jsonval.Unmarshal(line, &r)
	switch {
	case r.Version > version:
		err = fmt.Errorf("the record is version %d, and this celgate reads up to version %d", r.Version, version)
	case err == nil && r.Version < 1:
		err = errors.New("the record has no valid version")
	}
	return r, err
}

// EventRedacted reports whether a secret was masked in the record's event.
func (r *record[E]) EventRedacted() bool { return slices.ContainsFunc(r.Redacted, inEvent) }

// EventCut reports whether a part of the record's event is missing.
func (r *record[E]) EventCut() bool {
	return slices.ContainsFunc(r.Cut, func(c Cut) bool { return inEvent(c.Path) })
}

// EventOmitted reports whether the policy's log.omit left out a part of the record's event.
func (r *record[E]) EventOmitted() bool {
	return slices.ContainsFunc(r.Cut, func(c Cut) bool { return c.Omitted && inEvent(c.Path) })
}

// inEvent counts the rewrites and what was given too, since hooks judged the event with them.
func inEvent(path string) bool {
	return strings.HasPrefix(path, "/event/") || strings.HasPrefix(path, "/rewrites") || strings.HasPrefix(path, "/given/")
}

// encode returns the entry's line, newline included.
func encode(entry Entry) ([]byte, error) {
	m := masker{scanner: entry.scanner, filter: entry.filter}
	event, err := m.event(entry.Event)
	if err != nil {
		return nil, err
	}
	entry = m.withoutDerived(entry)
	keep := keepAll
	if m.mayQuoteOmitted(entry.Refused) {
		keep = m.withoutQuotes
	}
	result, err := m.object("/result", entry.Result, keep)
	if err != nil {
		return nil, err
	}
	rewrites := slices.Clone(entry.Rewrites)
	for i, r := range rewrites {
		rewrites[i].Delta, _ = m.field(fmt.Sprintf("/rewrites/%d/delta", i), r.Delta).(map[string]any)
	}
	given := Given{Scripts: m.scripts(entry.Scripts), Machine: m.machineReads(entry.Machine), Memory: m.memoryUse(entry.Memory)}
	line, err := jsonval.Marshal(record[map[string]any]{
		Version:    version,
		Time:       entry.Time.UTC(),
		Digest:     entry.Digest,
		User:       entry.origin.user,
		Machine:    entry.origin.machine,
		Layers:     entry.origin.layers,
		Event:      event,
		Answer:     entry.Answer,
		Result:     result,
		DurationNS: entry.Duration.Nanoseconds(),
		TraceID:    entry.TraceID,
		Rewrites:   rewrites,
		Given:      given,
		Refused:    entry.Refused,
		Redacted:   m.redacted,
		Cut:        m.cut,
		Filter:     entry.filter,
	})
	return append(line, '\n'), err
}

func (m *masker) event(event policy.Event) (map[string]any, error) {
	// Spell out the defaults, which a reader on another machine cannot know.
	if event.Project == "" {
		event.Project, _ = os.Getwd()
	}
	if event.Home == "" {
		event.Home, _ = os.UserHomeDir()
	}
	payload, unfit := jsonval.Normal(event.Payload)
	event.Payload = nil
	fields, err := m.object("/event", event, keepAll)
	switch {
	case err != nil:
		return nil, err
	case unfit != nil: // the engine has refused it, and that is worth a record
		m.cut = append(m.cut, Cut{Path: "/event/payload"})
		m.omitted = len(m.filter.Omit) > 0 // the reason may quote it
	case payload != nil:
		fields["payload"] = m.field("/event/payload", m.withoutContent(event.Name, payload))
	}
	return fields, nil
}

func keepAll(_ string, value any) (kept any, ok bool) { return value, true }

// object masks the JSON form of v field by field, so that a huge payload
// cannot crowd out the decision next to it. Keep first says what is left of each field.
func (m *masker) object(path string, v any, keep func(key string, value any) (any, bool)) (map[string]any, error) {
	data, err := jsonval.Marshal(v)
	if err != nil {
		return nil, err
	}
	var raw map[string]jsontext.Value
	if err := json.Unmarshal(data, &raw, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	fields := make(map[string]any, len(raw)+1)
	for _, key := range sortedKeys(raw) {
		var value any
		if jsonval.Unmarshal(raw[key], &value) != nil { // past a limit
			m.cut = append(m.cut, Cut{Path: child(path, key)})
			continue
		}
		if value, ok := keep(key, value); ok {
			fields[key] = m.field(child(path, key), value)
		}
	}
	return fields, nil
}
