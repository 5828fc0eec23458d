package wire

import (
	"encoding/base64"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// Since revision 2026-07-28, HTTP headers repeat parts of a request, so that a router need not read
// its body. If the two disagreed, the router and the policy would each see another request.

// MCP's own headers.
const (
	SessionHeader  = "Mcp-Session-Id"
	RevisionHeader = "Mcp-Protocol-Version"
	ResumeHeader   = "Last-Event-Id"
	methodHeader   = "Mcp-Method"
	nameHeader     = "Mcp-Name"
	argumentPrefix = "Mcp-Param-"
)

// A Mirror has the value that each header must have. Nil means that the header must be absent.
type Mirror map[string]any

// RequestMirror returns the headers that repeat a message's method, and the name of what it is about.
func RequestMirror(m *Message) Mirror {
	mirror := Mirror{methodHeader: m.Method}
	switch m.Method {
	case CallTool, GetPrompt:
		mirror[nameHeader] = m.Body.Text("name")
	case ReadResource:
		mirror[nameHeader] = m.Body.Text("uri")
	case GetTask, UpdateTask, CancelTask:
		mirror[nameHeader] = m.Body.Text("taskId")
	}
	return mirror
}

// CheckHeaders refuses a client's message whose headers disagree with it, or lack what its revision requires.
// It leaves out the arguments, which only the tool's schema can name.
func CheckHeaders(m *Message, header http.Header) error {
	inHeader, inBody := header.Get(RevisionHeader), m.Revision()
	_, undated := time.Parse(time.DateOnly, inHeader)
	switch {
	case inBody != "":
		if err := (Mirror{RevisionHeader: inBody}).Check(header, true); err != nil {
			return err
		}
	case inHeader != "" && undated != nil:
		return Errorf(UnsupportedRevision, "the header %s names no revision", RevisionHeader)
	case inHeader >= StatelessRevision && m.IsRequest():
		return Errorf(InvalidParams, "a request of revision %s needs %q in its _meta", inHeader, MetaRevision)
	}
	return RequestMirror(m).Check(header, inBody == StatelessRevision && m.IsRequest())
}

// ArgumentMirror returns the headers that a tool's input schema asks for, given a call's arguments.
func ArgumentMirror(schema, arguments map[string]any) Mirror {
	mirror := Mirror{}
	mirror.addArguments(schema, arguments)
	return mirror
}

func (mirror Mirror) addArguments(schema, arguments map[string]any) {
	properties, _ := schema["properties"].(map[string]any)
	for name, property := range properties {
		property, _ := property.(map[string]any)
		if header, ok := property["x-mcp-header"].(string); ok && header != "" {
			mirror[argumentPrefix+header] = arguments[name]
		}
		inner, _ := arguments[name].(map[string]any)
		mirror.addArguments(property, inner)
	}
}

const encodedStart, encodedEnd = "=?base64?", "?="

// Set writes the headers.
func (mirror Mirror) Set(header http.Header) {
	for name, value := range mirror {
		if value == nil {
			header.Del(name)
			continue
		}
		text := jsonval.Text(value)
		_, looksEncoded := cutEncoding(text)
		if looksEncoded || text != strings.TrimSpace(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			text = encodedStart + base64.StdEncoding.EncodeToString([]byte(text)) + encodedEnd
		}
		header.Set(name, text)
	}
}

func cutEncoding(text string) (inside string, encoded bool) {
	inside, starts := strings.CutPrefix(text, encodedStart)
	inside, ends := strings.CutSuffix(inside, encodedEnd)
	return inside, starts && ends
}

// Check refuses headers that disagree with the body, and if they are required, those that are missing.
func (mirror Mirror) Check(header http.Header, required bool) error {
	for name, want := range mirror {
		switch got := header.Values(name); {
		case len(got) == 0 && required && want != nil && want != "":
			return Errorf(HeaderMismatch, "the header %s is missing", name)
		case len(got) > 1, len(got) == 1 && !agrees(got[0], want):
			return Errorf(HeaderMismatch, "the header %s disagrees with the body", name)
		}
	}
	return nil
}

func agrees(header string, value any) bool {
	if inside, encoded := cutEncoding(header); encoded {
		decoded, err := base64.StdEncoding.DecodeString(inside)
		if err != nil {
			return false
		}
		header = string(decoded)
	}
	if number, ok := value.(jsonval.Number); ok {
		got, err := strconv.ParseFloat(header, 64)
		want, _ := number.Float64()
		return err == nil && got == want
	}
	return value != nil && header == jsonval.Text(value)
}

// PassedOn returns the headers of a client's request that are meant for the server itself.
// Those of the connection, of the body and of MCP are the proxy's to set.
func PassedOn(header http.Header) http.Header {
	passed := http.Header{}
	maps.Copy(passed, header)
	for name := range strings.SplitSeq(strings.Join(header.Values("Connection"), ","), ",") {
		passed.Del(strings.TrimSpace(name))
	}
	for name := range passed {
		family, _, _ := strings.Cut(name, "-")
		switch family {
		case "Accept", "Connection", "Content", "Expect", "Keep", "Last", "Mcp", "Origin", "Proxy", "Sec", "Te", "Trailer", "Transfer", "Upgrade":
			delete(passed, name)
		}
	}
	return passed
}

// HTTPStatus returns the status that a response has under revision 2026-07-28.
func (m *Message) HTTPStatus() int {
	code, _ := strconv.Atoi(string(m.Body.Raw("code")))
	switch {
	case !m.Failed:
	case Code(code) == MethodNotFound:
		return http.StatusNotFound
	case Code(code) == InvalidParams, Code(code) == HeaderMismatch, Code(code) == MissingCapability, Code(code) == UnsupportedRevision:
		return http.StatusBadRequest
	}
	return http.StatusOK
}
