// Package wire reads and writes MCP's messages, of revisions 2025-11-25 and 2026-07-28.
//
// A proxy is safe only if it reads a message as its receiver will. So [Parse] refuses
// whatever two JSON libraries could read differently, and a message that nobody
// changes is written with the bytes that it came in.
package wire

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The revisions of the protocol.
const (
	SessionRevision   = "2025-11-25" // the last in which a client starts a session with initialize
	StatelessRevision = "2026-07-28" // the first in which each request stands alone
)

// The methods that the proxy acts on.
const (
	Initialize     = "initialize"
	Initialized    = "notifications/initialized"
	Discover       = "server/discover"
	Cancelled      = "notifications/cancelled"
	Progress       = "notifications/progress"
	Log            = "notifications/message"
	Listen         = "subscriptions/listen"
	Elicit         = "elicitation/create"
	ListTools      = "tools/list"
	CallTool       = "tools/call"
	ToolsChanged   = "notifications/tools/list_changed"
	ReadResource   = "resources/read"
	GetPrompt      = "prompts/get"
	GetTask        = "tasks/get"
	UpdateTask     = "tasks/update"
	CancelTask     = "tasks/cancel"
	ListTasks      = "tasks/list"
	GetTaskResult  = "tasks/result"
	TaskChanged    = "notifications/tasks"
	TaskStatusSent = "notifications/tasks/status"
)

// The keys of a message's _meta.
const (
	MetaRevision     = "io.modelcontextprotocol/protocolVersion"
	MetaClient       = "io.modelcontextprotocol/clientInfo"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
	MetaProgress     = "progressToken"
)

// An ID is a request's id or a progress token, as JSON with one spelling for each value. "" is none.
type ID string

// TextID returns the ID that is a JSON string.
func TextID(text string) ID {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return ID(quoted)
}

// ID returns a member that is a string or a number, or else "".
func (o Object) ID(name string) ID {
	switch raw := o.Raw(name); raw.Kind() {
	case '"':
		return TextID(o.Text(name))
	case '0':
		if !strings.ContainsAny(string(raw), ".eE") {
			return ID(raw)
		}
		if number, err := strconv.ParseFloat(string(raw), 64); err == nil { // a server answers 1.0 with 1
			return ID(strconv.FormatFloat(number, 'f', -1, 64))
		}
	}
	return ""
}

// MarshalJSON returns the id, or null for none.
func (id ID) MarshalJSON() ([]byte, error) {
	if id == "" {
		return []byte("null"), nil
	}
	return []byte(id), nil
}

// A Message is a request, a notification or a response. Its methods return changed copies.
type Message struct {
	ID     ID     // "" in a notification
	Method string // "" in a response
	Body   Object // the params, the result or the error
	Failed bool   // it is a response, and Body is an error

	// Header goes with the message over HTTP, and so does Status with a failure. Either may be zero.
	Header http.Header
	Status int

	// Streamed means that a response came at the end of a stream of messages, and not by itself.
	Streamed bool

	// Mirror has the headers that repeat a call's arguments. Those in Header are never passed on.
	Mirror Mirror

	envelope Object
	line     []byte // the envelope's text, without line breaks
}

// IsRequest reports whether the message expects a response.
func (m *Message) IsRequest() bool { return m.Method != "" && m.ID != "" }

// IsResponse reports whether the message is a result or an error.
func (m *Message) IsResponse() bool { return m.Method == "" }

// Bytes returns the message as one line, without a line feed.
func (m *Message) Bytes() []byte { return m.line }

// Meta returns the body's _meta.
func (m *Message) Meta() Object { return m.Body.Object("_meta") }

// Revision returns the revision that a request names for itself, or "" if it belongs to a session.
func (m *Message) Revision() string { return m.Meta().Text(MetaRevision) }

func (m *Message) bodyName() string {
	switch {
	case m.Method != "":
		return "params"
	case m.Failed:
		return "error"
	}
	return "result"
}

func (m Message) withEnvelope(envelope Object) *Message {
	m.envelope, m.line = envelope, envelope.JSON()
	return &m
}

// WithID returns the message with another id.
func (m Message) WithID(id ID) *Message {
	m.ID = id
	return m.withEnvelope(m.envelope.With("id", id))
}

// WithBody returns the message with other params, or another result or error.
func (m Message) WithBody(body Object) *Message {
	m.Body = body
	return m.withEnvelope(m.envelope.With(m.bodyName(), body))
}

// WithMeta returns the message with one key of its _meta set.
func (m *Message) WithMeta(key string, id ID) *Message {
	return m.WithBody(m.Body.With("_meta", m.Meta().With(key, id)))
}

// WithHeader returns the message with other HTTP headers.
func (m Message) WithHeader(header http.Header) *Message {
	m.Header = header
	return &m
}

// WithMirror returns the message with other headers for its arguments.
func (m Message) WithMirror(mirror Mirror) *Message {
	m.Mirror = mirror
	return &m
}

func newMessage(m Message) *Message {
	m.envelope = Object{}.With("jsonrpc", "2.0")
	if m.ID != "" || m.IsResponse() {
		m.envelope = m.envelope.With("id", m.ID)
	}
	if m.Method != "" {
		m.envelope = m.envelope.With("method", m.Method)
	}
	return m.WithBody(m.Body)
}

// NewRequest returns a request, or with no id a notification.
func NewRequest(id ID, method string, params Object) *Message {
	return newMessage(Message{ID: id, Method: method, Body: params})
}

// NewResult returns the response to a request that worked.
func NewResult(id ID, result Object) *Message { return newMessage(Message{ID: id, Body: result}) }
