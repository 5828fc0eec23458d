package wire

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// MaxBytes is the limit on a message.
const MaxBytes = jsonval.MaxBytes

// ErrTooLarge is in the cause of a message past [MaxBytes].
var ErrTooLarge = jsonval.ErrTooLarge

// A Fault is a message that was refused, with what could still be read of it.
type Fault struct {
	Cause      error
	ID         ID
	IsResponse bool // so the request's sender is the one who waits for word of the fault
	isBatch    bool
}

// Response returns the error that answers a refused request, or stands in for a refused response.
func (f *Fault) Response() *Message { return NewError(f.ID, f.Cause) }

// MayHideResponse reports whether the message may have answered a request that cannot be named.
// A server's stray line of logging does not count.
func (f *Fault) MayHideResponse() bool { return f.ID == "" && (f.IsResponse || f.isBatch) }

// Parse reads one message, and keeps data. Exactly one of its results is nil.
func Parse(data []byte) (*Message, *Fault) {
	if len(data) > MaxBytes {
		return nil, faultIn(data, data, errTooLarge)
	}
	data = bytes.Trim(bytes.TrimPrefix(data, []byte("\ufeff")), " \t\r\n")
	m, err := parse(data)
	if err != nil {
		return nil, faultIn(data, data, err)
	}
	return m, nil
}

var errTooLarge = Errorf(InvalidRequest, "the message is %w", ErrTooLarge)

func parse(data []byte) (*Message, error) {
	if bytes.HasPrefix(data, []byte("[")) {
		return nil, Errorf(InvalidRequest, "batches are refused: send one message at a time")
	}
	envelope, err := parseObject(data)
	// A line break between tokens would start a new message for a reader of lines. Invalid
	// UTF-8 is replaced here, so that the receiver gets the text that the policy saw.
	if err != nil || bytes.IndexByte(data, '\n') >= 0 || bytes.IndexByte(data, '\r') >= 0 {
		if data, err = jsontext.AppendFormat(nil, data, jsontext.AllowInvalidUTF8(true)); err == nil {
			envelope, err = parseObject(data)
		}
	}
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName), errors.Is(err, errNotObject):
		return nil, Errorf(InvalidRequest, "%w", jsonval.Describe(err))
	case err != nil:
		return nil, Errorf(ParseError, "%w", jsonval.Describe(err))
	}
	m := &Message{ID: envelope.ID("id"), Method: envelope.Text("method"), Failed: envelope.Has("error"), envelope: envelope, line: data}
	m.Body = envelope.Object(m.bodyName())
	if err := envelope.checkNames(envelopeNames); err != nil {
		return nil, err
	}
	if err := m.checkShape(); err != nil {
		return nil, err
	}
	return m, m.Body.checkNames(bodyNames)
}

func (m *Message) checkShape() error {
	e := m.envelope
	var problem string
	switch {
	case e.Text("jsonrpc") != "2.0":
		problem = `"jsonrpc" must be "2.0"`
	case e.index("id") >= 0 && m.ID == "" && !m.Failed:
		problem = `"id" must be a string or a number`
	case e.index("method") >= 0 && (m.Method == "" || e.index("result") >= 0 || e.index("error") >= 0):
		problem = `"method" must be a name, with no result or error beside it`
	case m.IsResponse() && (e.Has("result") == m.Failed || m.ID == "" && !m.Failed):
		problem = "a message needs a method, or an id with either a result or an error"
	case m.Body == nil && e.Has(m.bodyName()):
		problem = `"` + m.bodyName() + `" must be an object`
	default:
		return checkMethod(m)
	}
	return Errorf(InvalidRequest, "%s", problem)
}

// judgedRequests are those whose params or results the proxy checks.
var judgedRequests = []string{Initialize, Discover, ListTools, CallTool, ReadResource, GetPrompt, GetTask, UpdateTask, CancelTask, ListTasks, GetTaskResult}

// checkMethod refuses what a lenient receiver would take for a judged request, although the proxy would not.
func checkMethod(m *Message) error {
	i := slices.IndexFunc(judgedRequests, func(method string) bool { return strings.EqualFold(method, strings.TrimSpace(m.Method)) })
	switch {
	case i < 0:
		return nil
	case m.Method != judgedRequests[i]:
		return Errorf(MethodNotFound, "the method %q must be spelt %q", m.Method, judgedRequests[i])
	case m.ID == "":
		return Errorf(InvalidRequest, "%s needs an id", m.Method)
	}
	return nil
}

// trailingID finds the id where the TypeScript SDK puts it, after the params or the result.
var trailingID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[,{]\s*("id"\s*:\s*(?:-?\d+|"[^"\\]*"))\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?}\s*$`)
})

const tailBytes = 512

// faultIn looks for a refused message's id at its start and at its end, so that nobody waits for ever.
func faultIn(start, end []byte, cause error) *Fault {
	envelope, _ := parseObject(start, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	f := &Fault{Cause: cause, ID: envelope.ID("id"), isBatch: bytes.HasPrefix(start, []byte("[")) && bytes.Contains(start, []byte(`"jsonrpc"`))}
	f.IsResponse = envelope.index("method") < 0 && (envelope.index("result") >= 0 || envelope.index("error") >= 0)
	if f.ID != "" || len(envelope) == 0 {
		return f
	}
	if found := trailingID().FindSubmatch(end[max(0, len(end)-tailBytes):]); found != nil {
		f.ID = objectOf(slices.Concat([]byte("{"), found[1], []byte("}"))).ID("id")
	}
	return f
}
