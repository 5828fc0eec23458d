package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// A Call is one message from a host, which wants one answer.
type Call struct {
	Host  *Host // who really sent it
	Event policy.Event

	configured *Host  // whom the hook was set up for
	name       string // the host's name for the event
	traits     events.Traits
	builtin    bool
	message    message // what is not yet in Event; the rest becomes its payload
	err        error

	threadSuffix string // see [Call.Thread]
	advice       string // see [Call.Advise]
}

// A message is the top level of a host's JSON.
type message map[string]any

func (m message) has(key string) bool { return m[key] != nil }

// Read reads a message. It always returns a call that can be refused in the right
// shape, as far as a broken message shows who sent it and for which event.
func (h *Host) Read(data []byte, o Options) *Call {
	var value any
	if err := jsonval.Unmarshal(data, &value); err != nil {
		return h.newCall(salvage(data), err, o)
	}
	m, isObject := value.(map[string]any)
	if !isObject {
		return h.newCall(message{}, errors.New("it must be a JSON object"), o)
	}
	return h.newCall(m, nil, o)
}

// ReadStart is a quick [Host.Read] of as much of a message as has arrived, for a call that will be refused.
func (h *Host) ReadStart(data []byte, o Options) *Call {
	const quickToDecode = 128 << 10
	if len(data) <= quickToDecode {
		return h.Read(data, o)
	}
	return h.newCall(salvage(data), errors.New("it was not read to its end"), o)
}

// newCall makes a call of a message, or of what was salvaged from one that is broken.
func (h *Host) newCall(m message, broken error, o Options) *Call {
	c := &Call{configured: h, message: m, err: broken}
	c.name = cmp.Or(c.text("hook_event_name"), o.Event)
	c.Host = h.recognise(m, c.name)
	if c.name == "" && c.Host.guessEvent != nil {
		c.name = c.Host.guessEvent(m)
	}
	if c.name == "" {
		c.fail(errors.New(`no "hook_event_name"`))
		c.name = c.Host.likeliestEvent(m)
	}
	c.traits, c.builtin = c.Host.traits(c.name)
	// As an unknown event, a misspelt one would meet no hook.
	if name := c.Host.spelling(c.name); name != "" && !c.builtin {
		c.name = name
		c.traits, c.builtin = c.Host.traits(c.name)
	}

	c.readCommon()
	if c.Host.read != nil {
		c.Host.read(c)
	}
	if broken != nil {
		c.Event.Payload = nil // only the top of it was read
	}
	if o.Getenv != nil && c.Host.ProjectVar != "" {
		c.Event.Project = cmp.Or(c.Event.Project, o.Getenv(c.Host.ProjectVar))
	}
	c.Event.Project, c.Event.Home = cmp.Or(o.Project, c.Event.Project), o.Home
	if c.builtin && c.traits.Tool && c.traits.Gate && c.Event.Tool == "" {
		c.fail(errors.New("a tool event without the name of a tool"))
	}
	return c
}

// Err says why the message cannot be decided, or is nil.
func (c *Call) Err() error { return c.err }

// readCommon reads the fields that hosts took over from Claude Code.
func (c *Call) readCommon() {
	c.Event = policy.Event{
		Name:      c.traits.Name,
		Tool:      c.text("tool_name"),
		ToolUseID: c.text("tool_use_id"),
		SessionID: c.text("session_id"),
		Cwd:       c.text("cwd"),
		Agent: policy.Agent{
			Host: c.Host.Name, Mode: c.text("permission_mode"),
			ID: c.text("agent_id"), Type: c.text("agent_type"),
		},
		Payload: c.message,
	}
	c.rename("tool_input", "input")
	c.rename("tool_response", "output")
	if path, ok := c.message["file_path"]; ok && c.traits.Name == policy.FileChanged {
		c.message["path"] = path
	}
}

func (c *Call) fail(err error) { c.err = cmp.Or(c.err, err) }

// text takes a string out of the message.
func (c *Call) text(key string) string {
	value := c.message[key]
	delete(c.message, key)
	text, ok := value.(string)
	if !ok && value != nil {
		c.fail(fmt.Errorf("%q must be a string", key))
	}
	return text
}

func (c *Call) rename(from, to string) {
	if value, ok := c.message[from]; ok {
		delete(c.message, from)
		c.message[to] = value
	}
}

// unwrap decodes a field that holds JSON as a string. Other text stays text,
// but an object that does not decode is a fault: the host may read it otherwise.
func (c *Call) unwrap(key string) {
	text, ok := c.message[key].(string)
	data := bytes.TrimSpace([]byte(text))
	if !ok || len(data) == 0 || data[0] != '{' {
		return
	}
	var value any
	if err := jsonval.Unmarshal(data, &value); err == nil {
		c.message[key] = value
	} else if key == "input" {
		c.fail(fmt.Errorf("the tool's input: %w", err))
	}
}

// salvage returns the top-level keys that come before a message breaks, with
// their values if those are strings. A key that is given twice has none.
func salvage(data []byte) message {
	m := message{}
	dec := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(data, []byte("\ufeff"))),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return m
	}
	for dec.PeekKind() == '"' {
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		key, value := token.String(), ""
		if dec.PeekKind() != '"' {
			err = dec.SkipValue()
		} else if token, err = dec.ReadToken(); err == nil && !m.has(key) {
			value = token.String()
		}
		if m[key] = value; err != nil {
			break
		}
	}
	return m
}
