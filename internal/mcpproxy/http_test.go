//go:build unix

package mcpproxy_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// send makes a request whose headers are "Name: value". An empty value removes one.
func send(t *testing.T, method, url, body string, headers ...string) *http.Response {
	r := must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)))
	for _, line := range append([]string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}, headers...) {
		name, value, _ := strings.Cut(line, ": ")
		if r.Header.Set(name, value); value == "" {
			r.Header.Del(name)
		}
	}
	r.Host = r.Header.Get("Host")
	return must(http.DefaultClient.Do(r))
}

// whole returns a response's status, headers and body.
func whole(response *http.Response) string {
	defer func() { _ = response.Body.Close() }()
	return fmt.Sprintf("%s %v %s", response.Status, response.Header, must(io.ReadAll(response.Body)))
}

func post(t *testing.T, url, body string, headers ...string) string {
	return whole(send(t, "POST", url, body, headers...)) //nolint:bodyclose // whole closes it
}

func TestAccess(t *testing.T) {
	t.Parallel()
	s := newSite(t, simplePolicy)
	out, err := s.command("mcp", "--name", "x", "--listen", ":0", "--", "cat").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "needs a token") {
		t.Errorf("it listens to all without a token: %v: %s", err, out)
	}
	denied := toolCall(1, "drop", "{}")
	url := s.listen(demoCommand()...)
	wantParts(t, post(t, url, denied, "Origin: "+strings.TrimSuffix(url, "/mcp")), "200 OK", "No.")
	wantParts(t, post(t, url, denied, "Origin: http://localhost:1"), "403")
	wantParts(t, post(t, url, denied, "Origin: http://rebound.example", "Host: rebound.example"), "403")

	heard := make(chan http.Header, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		heard <- r.Header
		w.Header().Set("WWW-Authenticate", "Bearer realm=x")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	s.write("token", "0123456789abcdef\n")
	url = s.listen("--token-file", "token", "--url", server.URL, "--header", "X-Key: ${KEY}")
	wantParts(t, post(t, url, denied), "401", "needs its token")
	wantParts(t, post(t, url, toolCall(1, "read", "{}"), "Authorization: Bearer 0123456789abcdef", "X-Team: a", "Mcp-Param-Path: /etc"), "401", "realm=x")
	wantParts(t, fmt.Sprint(<-heard), "X-Key:[from-the-environment]", "X-Team:[a]", "!0123456789abcdef", "!/etc")
}

func TestHeadersMustAgreeWithTheBody(t *testing.T) {
	t.Parallel()
	url := newSite(t, simplePolicy).listen(demoCommand()...)
	call := request(1, "tools/call", `{"name":"echo","arguments":{"region":"é"},`+statelessMeta+`}`)
	good := []string{"Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: echo", "Mcp-Param-Region: =?base64?w6k=?="}
	for _, wrong := range []string{
		"Mcp-Protocol-Version: 2025-11-25", "Mcp-Protocol-Version: ", "Mcp-Method: ping", "Mcp-Method: ",
		"Mcp-Name: drop", "Mcp-Name: ", "Mcp-Param-Region: us", "Mcp-Param-Region: ",
	} {
		wantParts(t, post(t, url, call, append(good, wrong)...), "400", "-32020")
	}
	wantParts(t, post(t, url, toolCall(1, "echo", "{}"), "Mcp-Name: drop"), "400", "-32020")
	wantParts(t, post(t, url, call, append(good, "Content-Type: text/plain")...), "415")
	wantParts(t, post(t, url, "["+call+"]", good...), "400", "batches")
	wantParts(t, post(t, url, call+strings.Repeat(" ", wire.MaxBytes)+"x", good...), "413")
	wantParts(t, post(t, url, call, append(good, "Content-Type: Application/JSON; charset=utf-8")...), "200", "run 1:")
}

// events returns the lines of a stream as they come.
func events(t *testing.T, method, url, body string, headers ...string) *peer {
	response := send(t, method, url, body, headers...)
	t.Cleanup(func() { _ = response.Body.Close() })
	return newPeer(t, response.Body, struct {
		io.Writer
		io.Closer
	}{nil, response.Body})
}

// next returns the value of the stream's next field of a name.
func (p *peer) next(name string) string {
	p.t.Helper()
	for range 20 {
		if value, found := strings.CutPrefix(p.hear(), name+": "); found && value != "" {
			return value
		}
	}
	p.t.Fatalf("the stream has no %s", name)
	return ""
}

func TestASessionOverHTTP(t *testing.T) {
	t.Parallel()
	command, nextServer := puppet(t)
	url := newSite(t, simplePolicy).listen(command...)
	started := make(chan string)
	go func() {
		response := send(t, "POST", url, request(0, "initialize", "{}"))
		_ = response.Body.Close()
		started <- response.Header.Get("Mcp-Session-Id")
	}()
	server := nextServer()
	server.hear("initialize")
	server.say("%s", result(0, "{}"))
	session := []string{"Mcp-Session-Id: " + <-started, "Mcp-Protocol-Version: 2025-11-25"}

	call := events(t, "POST", url, toolCall(1, "read", "{\n}"), session...)
	server.hear(toolCall(1, "read", "{}"))
	position := call.next("id")
	_ = call.out.Close()
	server.say("%s", result(1, `{"content":[{"type":"text","text":"key `+secret+`"}]}`))
	wantParts(t, events(t, "GET", url, "", append(session, "Last-Event-ID: "+position)...).next("data"), `"id":1`, "key ", "!"+secret)

	server.say(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
	wantParts(t, events(t, "GET", url, "", session...).next("data"), "list_changed")

	call = events(t, "POST", url, toolCall(2, "read", "{}"), session...)
	server.hear("tools/call")
	_ = server.out.Close()
	wantParts(t, call.next("data"), "the server has ended")
	eventually(t, "the session's end", func() bool { return strings.HasPrefix(post(t, url, request(3, "ping", "{}"), session...), "404") })
}

func TestClientsThatShareAProcessStayApart(t *testing.T) {
	t.Parallel()
	command, nextServer := puppet(t)
	url := newSite(t, simplePolicy).listen(command...)
	ask := func(who string) <-chan string {
		answered := make(chan string, 1)
		body := request(1, "x", `{"who":"`+who+`",`+strings.Replace(statelessMeta, "{", `{"progressToken":5,`, 1)+`}`)
		go func() { answered <- post(t, url, body, "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: x") }()
		return answered
	}
	first := ask("first")
	server := nextServer()
	firstSent := server.hear("first")
	second := ask("second")
	secondSent := server.hear("second")
	server.say(`{"jsonrpc":"2.0","method":"notifications/message","params":{"data":"whose?"}}`)
	server.say(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s}}`, field(firstSent, "params", "_meta", "progressToken"))
	server.say("%s\n%s", result(field(secondSent, "id"), `{"for":"second"}`), result(field(firstSent, "id"), `{"for":"first"}`))
	wantParts(t, <-first, `{"progressToken":5}`, result(1, `{"for":"first"}`), "!whose?")
	wantParts(t, <-second, "!progress", result(1, `{"for":"second"}`), "!whose?")

	lost := ask("third")
	server.hear("third")
	_ = server.out.Close()
	wantParts(t, <-lost, "the server has ended")
	again := ask("fourth")
	server = nextServer()
	server.say("%s", result(field(server.hear("fourth"), "id"), "{}"))
	wantParts(t, <-again, result(1, "{}"))
}

func TestHangingUpCancelsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	command, nextServer := puppet(t)
	url := newSite(t, simplePolicy).listen(command...)
	server := sync.OnceValue(nextServer)
	for range 1100 { // more than may wait at once
		ctx, hangUp := context.WithCancel(t.Context())
		r := must(http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(request(1, "ping", "{}"))))
		r.Header.Set("Content-Type", "application/json")
		go func() { _, _ = http.DefaultClient.Do(r) }() //nolint:bodyclose // no response comes
		id := field(server().hear("ping"), "id")
		hangUp()
		server().hear("notifications/cancelled", id)
	}
}

func TestARemoteServersWays(t *testing.T) {
	t.Parallel()
	leak := `{"content":[{"type":"text","text":"key ` + secret + `"}]}`
	ended := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		stream := func(text string) {
			w.Header().Set("Content-Type", "Text/Event-Stream; charset=utf-8")
			_, _ = io.WriteString(w, text)
		}
		switch tool := field(body, "params", "name"); {
		case r.Method == http.MethodDelete:
			ended <- r.Header.Get("Mcp-Session-Id") + " " + r.Header.Get("Mcp-Protocol-Version")
		case r.Header.Get("Last-Event-ID") == "7":
			stream("data: {\"jsonrpc\":\"2.0\",\"id\":1,\r\ndata: \"result\":" + leak + "}\r\n\r\n")
		case tool == `"resumed"`:
			stream(": hello\nid: 7\nretry: 1\ndata:\n\n")
		case tool == `"cut"`:
			stream("data: " + result(2, leak) + "\n\n")
		case tool == `"html"`:
			http.Error(w, "<p>"+secret, http.StatusBadGateway)
		case tool == `"moved"`:
			http.Redirect(w, r, "/elsewhere", http.StatusFound)
		case tool == `"endless"`:
			stream("data: " + strings.Repeat("a", wire.MaxBytes+100))
		default:
			w.Header().Set("Mcp-Session-Id", "s1")
			_, _ = io.WriteString(w, result(0, `{"protocolVersion":"2025-06-18"}`))
		}
	}))
	defer server.Close()
	p := newSite(t, simplePolicy).start("--url", server.URL)
	client := newPeer(t, p.output, p.input)
	client.say("%s", request(0, "initialize", "{}"))
	client.hear("2025-06-18")
	for tool, want := range map[string]string{
		"resumed": "key ", "cut": "without an answer", "html": "502 Bad Gateway", "moved": "302 Found", "endless": "larger than the limit",
	} {
		client.say("%s", toolCall(1, tool, "{}"))
		client.hear(`"id":1`, want, "!"+secret)
	}
	_ = p.input.Close()
	if got := <-ended; got != "s1 2025-06-18" {
		t.Errorf("the session was ended as %q", got)
	}
}
