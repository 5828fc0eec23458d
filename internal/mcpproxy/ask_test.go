//go:build unix

package mcpproxy_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

const askingPolicy = `hooks: [{name: deploys, event: pre_tool_use, if: 'mcp.tool == "deploy"', ask: This deploys.}]`

func (p pair) initialize(capabilities string) {
	p.exchange(request(0, "initialize", `{"protocolVersion":"2025-11-25","capabilities":`+capabilities+`}`), `{"protocolVersion":"2025-11-25"}`)
}

// approve plays the person who is sent to a terminal by a refusal.
func (s *site) approve(refusal string) {
	cmd := s.command("approve", regexp.MustCompile(`celgate approve (\w+)`).FindStringSubmatch(refusal)[1])
	terminal, screen := must(pty.Start(cmd)), &transcript{}
	defer func() { _ = terminal.Close() }()
	go func() { _, _ = io.Copy(screen, terminal) }()
	screen.await(s.t, `\[y/N\]`)
	fmt.Fprintln(terminal, "y")
	must(0, cmd.Wait())
}

func TestAClientThatCannotAskIsSentToATerminal(t *testing.T) {
	for _, capabilities := range []string{`{}`, `{"elicitation":{"url":{}}}`} {
		t.Run(capabilities, func(t *testing.T) {
			t.Parallel()
			p := newSite(t, askingPolicy).pair()
			p.initialize(capabilities)
			p.client.say("%s", toolCall(1, "deploy", `{"to":"prod"}`))
			p.approve(p.client.hear("This deploys.", "celgate approve", `"isError":true`))
			p.client.say("%s", toolCall(2, "deploy", `{"to":"test"}`))
			p.client.hear("celgate approve")
			p.exchange(toolCall(3, "deploy", `{"to":"prod"}`), "{}")
			p.client.say("%s", toolCall(4, "deploy", `{"to":"prod"}`))
			p.client.hear("celgate approve")
		})
	}
}

func TestAQuestionInASession(t *testing.T) {
	t.Parallel()
	p := newSite(t, askingPolicy).pair()
	p.initialize(`{"elicitation":{}}`)
	const yes = `{"action":"accept","content":{"approve":true}}`
	ask := func(id int) (question string) {
		p.client.say("%s", toolCall(id, "deploy", "{}"))
		return field(p.client.hear("elicitation/create", `"required":["approve"]`, "!default"), "id")
	}

	question := ask(1)
	p.wantQuiet()
	p.client.say("%s\n%s", result(question, yes), result(question, yes))
	p.server.hear(toolCall(1, "deploy", "{}"))
	p.wantQuiet()

	question = ask(2)
	p.client.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	p.client.hear("notifications/cancelled", question)
	p.client.say("%s", result(question, yes))
	p.wantQuiet()

	p.client.say("%s", toolCall(3, "deploy", `{"long":"`+strings.Repeat("a", 70_000)+`"}`))
	p.client.hear("celgate approve")

	var refusal string
	for _, no := range []string{`{"action":"accept"}`, `{"action":"accept","content":{"approve":"true"}}`, `{"action":"decline","content":{"approve":true}}`} {
		p.client.say("%s", result(ask(4), no))
		refusal = p.client.hear("did not approve")
	}
	p.approve(refusal) // as someone must whose client declines by itself
	p.exchange(toolCall(5, "deploy", "{}"), "{}")
}

const statelessMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`

func TestATicketIsForOneCallOnce(t *testing.T) {
	t.Parallel()
	p := newSite(t, askingPolicy).pair()
	call := func(to, ticket string) string {
		if ticket != "" {
			ticket = `,"inputResponses":{"celgate_approval":{"action":"accept","content":{"approve":true}}},"requestState":` + ticket
		}
		return request(1, "tools/call", `{"name":"deploy","arguments":{"to":"`+to+`"},`+statelessMeta+ticket+`}`)
	}
	wantQuestion := func(request string) (ticket string) {
		t.Helper()
		p.client.say("%s", request)
		return field(p.client.hear(`"resultType":"input_required"`), "result", "requestState")
	}
	wantQuestion(call("prod", wantQuestion(call("test", ""))))
	wantQuestion(call("prod", `"celgate-ask-MADEUP"`))
	wantQuestion(call("prod", `"anything"`))

	ticket := wantQuestion(call("prod", ""))
	p.client.say("%s", call("prod", ticket))
	if got := p.server.hear(); got != call("prod", "") {
		t.Errorf("the server got %s", got)
	}
	p.server.say("%s", result(1, "{}"))
	p.client.hear()
	wantQuestion(call("prod", ticket))

	ticket = wantQuestion(call("prod", ""))
	p.write("policy.yaml", strings.Replace(askingPolicy, "deploys,", "another,", 1))
	p.proxy.log.await(t, "(?s)policy loaded.*policy loaded")
	wantQuestion(call("prod", ticket))
}
