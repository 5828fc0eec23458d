//go:build unix

package mcpproxy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

const simplePolicy = `
hooks:
  - {event: pre_tool_use, if: 'mcp.tool == "drop" || has(input.path) && input.path == "/etc"', deny: No.}
  - {event: post_tool_use, if: 'secrets(output).size() > 0', modify: {output: '${{ redact(output) }}'}}
  - {event: post_tool_use_failure, if: 'secrets(payload.error).size() > 0', modify: {error: '${{ redact(payload.error) }}'}}
`

func TestWhatIsNotChangedKeepsItsBytes(t *testing.T) {
	t.Parallel()
	p := newSite(t, simplePolicy).pair()
	for _, step := range []struct {
		from, to *peer
		line     string
	}{
		{p.client, p.server, `{"method": "x/y", "id": 1.0, "params": {"z": 1e400, "e": "\u00e9"}, "jsonrpc": "2.0", "extra": 1}`},
		{p.server, p.client, `{"jsonrpc":"2.0","id":1,"result":{"z":[ ],"a":0.10}}`},
		{p.client, p.server, toolCall(`"a"`, "echo", `{"z":1, "a":2}`)},
		{p.server, p.client, `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":7,"progress":1}}`},
		{p.server, p.client, request(`"a"`, "sampling/createMessage", `{}`)},
		{p.client, p.server, result(`"a"`, `{"model":"m"}`)},
		{p.server, p.client, result(`"a"`, `{"content":[{"type":"text","text":"\u0041"}],"future":true}`)},
		{p.client, p.server, toolCall(2, "echo", `{}`)},
		{p.client, p.server, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"reason":"bored","requestId":2}}`},
	} {
		step.from.say("%s", step.line)
		if got := step.to.hear(); got != step.line {
			t.Errorf("sent %s\n got %s", step.line, got)
		}
	}
}

func TestAmbiguousRequestsAreRefused(t *testing.T) {
	t.Parallel()
	p := newSite(t, simplePolicy).pair()
	p.exchange(request(0, "tools/list", "{}"), `{"tools":[{"name":"drop"},{"name":"read","inputSchema":{"properties":{"path":{}}}}]}`)
	for _, tt := range [][2]string{
		{"[" + toolCall(1, "drop", "{}") + "]", `"id":null,"error":{"code":-32600,"message":"celgate: batches`},
		{request(1, "tools/call", `{"name":"read","name":"drop"}`), `"id":1,"error":{"code":-32600,"message":"celgate: duplicate JSON key`},
		{request(1, "tools/call", `{"name":"read","Name":"drop"}`), "differs only in case"},
		{request(1, "tools/call", `{"name":"read","argumentſ":{"path":"/etc"}}`), "differs only in case"},
		{`{"jsonrpc":"2.0","id":1,"method":"ping","METHOD":"tools/call"}`, "differs only in case"},
		{toolCall(1, "read", `{"a":[{"k":1,"K":2}]}`), "differ only in case"},
		{toolCall(1, "read", `{"PATH":"/etc"}`), "differs only in case"},
		{toolCall(1, "DROP", `{}`), "differs only in case"},
		{request(1, "Tools/Call", `{"name":"drop"}`), "must be spelt"},
		{`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"drop"}}`, "needs an id"},
		{request(1, "tools/call", `["drop"]`), "must be an object"},
		{request(1, "tools/call", `{"name":["drop"]}`), "-32602"},
		{toolCall(1, "read", `"{\"path\":\"/etc\"}"`), "-32602"},
		{toolCall(1, "read", strings.Repeat(`{"a":`, 300)+"1"+strings.Repeat("}", 300)), "nested deeper"},
		{request(1, "ping", "{}") + toolCall(2, "drop", "{}"), "-32700"},
		{`{"method":"ping","params":{"a":"` + strings.Repeat("a", wire.MaxBytes+200_000) + `"},"jsonrpc":"2.0","id":9}`, `"id":9,"error":{"code":-32600,"message":"celgate: the message is larger`},
	} {
		p.client.say("%s", tt[0])
		p.client.hear(tt[1])
	}
	p.wantQuiet()
	wantParts(t, p.read("log.jsonl"), `"refused":"bad_request"`, `"refused":"too_large"`)
}

func TestTheServerReadsWhatWasJudged(t *testing.T) {
	t.Parallel()
	p := newSite(t, simplePolicy).pair()
	p.client.say("%s", request(1, "ping", "{\"a\":\r"+toolCall(2, "drop", "{}")+"\r}"))
	p.server.hear("ping", "!\r")
	p.client.say("%s", "\ufeff"+toolCall(3, "read", "{\"path\":\"/e\xfft\\ud800c\"}")+"\r")
	p.server.hear("{\"path\":\"/e\ufffdt\ufffdc\"}", "!\ufeff")
}

func TestNoResponseEscapesItsCheck(t *testing.T) {
	t.Parallel()
	p := newSite(t, simplePolicy).pair()
	leak := `{"content":[{"type":"text","text":"` + secret + `"}]}`

	p.client.say("%s", toolCall(1, "read", "{}"))
	p.server.hear()
	p.client.say("%s", request(1, "ping", "{}"))
	p.client.hear("still unanswered")
	p.server.say("a line of logging\n%s\n%s\n%s", result(`"1"`, leak), result(1, leak), result(1, leak))
	p.client.hear(`"id":1`, "!"+secret)
	p.wantQuiet()

	p.client.say("%s", toolCall(2, "read", "{}"))
	p.server.hear()
	p.client.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	p.server.hear("cancelled")
	p.client.say("%s", request(2, "ping", "{}"))
	alias := field(p.server.hear("ping"), "id")
	p.server.say("%s\n%s", result(2, leak), result(alias, "{}"))
	p.client.hear(result(2, "{}"))

	for _, disguise := range []string{`"resultType":"input_required"`, `"resultType":"task","taskId":"t"`, `"task":{"taskId":"t"}`} {
		wantParts(t, p.exchange(toolCall(3, "read", "{}"), "{"+disguise+","+leak[1:]), "!"+secret)
	}
	for _, hidden := range []string{
		`{"resultType":"input_required","toolResult":"` + secret + `"}`,
		`{"task":{"taskId":"t"},"_meta":{"io.modelcontextprotocol/model-immediate-response":"` + secret + `"}}`,
	} {
		wantParts(t, p.exchange(toolCall(3, "read", "{}"), hidden), "!"+secret)
	}
	for _, unreadable := range []string{
		result(4, `{"content":[],`+leak[1:]), result(4, `{"Content":[],`+leak[1:]), result(4, `"`+secret+`"`), "[" + result(4, leak) + "]",
		`{"result":{"a":"` + strings.Repeat("a", wire.MaxBytes) + `"},"jsonrpc":"2.0","id":4}`,
	} {
		p.client.say("%s", toolCall(5, "read", "{}"))
		p.server.say("%s", strings.Replace(unreadable, `"id":4`, `"id":`+field(p.server.hear(), "id"), 1))
		p.client.hear(`"id":5,"error"`, "the server's answer is", "!"+secret)
	}
}

func TestAReplacedOutputStaysReadable(t *testing.T) {
	t.Parallel()
	p := newSite(t, `
hooks:
  - {event: post_tool_use, if: 'has(input.as)', modify: {output: '${{ input.as }}'}}
  - {event: post_tool_use, if: 'mcp.tool == "resources/read" && input.uri == "x:private"', deny: Private.}
  - {name: broken, event: post_tool_use, if: 'has(input.crash) && int(output.content[0].text) > 0', deny: Never.}
  - {event: post_tool_use_failure, deny: No errors.}
`).pair()
	const original = `{"content":[{"type":"text","text":"original"}]}`
	for _, tt := range [][3]string{
		{`{"as":"short"}`, original, `{"content":[{"text":"short","type":"text"}]}`},
		{`{"as":[{"type":"text","text":"block"}]}`, original, `{"content":[{"text":"block","type":"text"}]}`},
		{`{"as":"short"}`, `{"content":[],"structuredContent":{"original":1}}`, `{"content":[{"text":"short","type":"text"}],"isError":true}`},
	} {
		if got := field(p.exchange(toolCall(1, "t", tt[0]), tt[1]), "result"); got != tt[2] {
			t.Errorf("%s gave %s, want %s", tt[0], got, tt[2])
		}
	}
	wantParts(t, p.exchange(toolCall(1, "t", `{"crash":1}`), original), `hook \"broken\" failed`, "!original")
	wantParts(t, p.exchange(request(1, "resources/read", `{"uri":"x:private"}`), `{"contents":[{"text":"original"}]}`), `"error"`, "Private.", "!original")
	p.client.say("%s", toolCall(1, "t", "{}"))
	p.server.hear()
	p.server.say(`{"jsonrpc":"2.0","id":1,"error":{"code":7,"message":"original","data":"original"}}`)
	p.client.hear(`"code":7`, "No errors.", "!original")
}

func TestTasks(t *testing.T) {
	t.Parallel()
	p := newSite(t, simplePolicy+`  - {event: post_tool_use, if: 'mcp.tool == "payroll" && input.year == 2026', deny: Private.}`).pair()
	leak := `{"content":[{"type":"text","text":"salary ` + secret + `"}]}`
	p.exchange(toolCall(1, "read", "{}"), `{"resultType":"task","taskId":"a","status":"working"}`)
	p.exchange(toolCall(2, "payroll", `{"year":2026}`), `{"task":{"taskId":"b","status":"working"}}`)
	get := func(task, members string) string {
		return p.exchange(request(3, "tasks/get", `{"taskId":"`+task+`"}`), `{"taskId":"`+task+`",`+members+`}`)
	}
	wantParts(t, get("a", `"status":"working","statusMessage":"half way"`), `"statusMessage":"half way"`)
	wantParts(t, get("a", `"status":"completed","result":`+leak), "salary", "!"+secret)
	wantParts(t, get("a", `"status":"failed","error":{"code":1,"message":"bad `+secret+`"}`), "bad ", "!"+secret)
	wantParts(t, get("a", `"status":"failed","statusMessage":"bad `+secret+`"`), "bad ", "!"+secret)
	wantParts(t, get("b", `"status":"completed","statusMessage":"salary","result":`+leak), "Private.", "!salary")
	wantParts(t, get("unseen", `"status":"completed","result":`+leak), "did not see the call", "!salary")
	wantParts(t, p.exchange(request(4, "tasks/result", `{"taskId":"a"}`), leak), "salary", "!"+secret)
	wantParts(t, p.exchange(request(4, "tasks/result", `{"taskId":"b"}`), leak), "Private.", "!salary")
	wantParts(t, p.exchange(request(4, "tasks/result", `{"taskId":"unseen"}`), leak), "did not see the call", "!salary")
	wantParts(t, p.exchange(request(5, "tasks/list", `{}`), `{"tasks":[{"taskId":"a","result":`+leak+`}]}`), "salary", "!"+secret)
	p.server.say(`{"jsonrpc":"2.0","method":"notifications/tasks","params":{"taskId":"a","status":"completed","result":%s}}`, leak)
	p.client.hear("salary", "!"+secret)

	for _, task := range []string{"c", "d", "e"} {
		large := `{"name":"read","unread":"` + strings.Repeat("a", wire.MaxBytes*3/4) + `"}`
		p.client.say("%s", request(6, "tools/call", large))
		p.server.hear()
		p.server.say("%s", result(6, `{"resultType":"task","taskId":"`+task+`"}`))
		p.client.hear()
	}
	wantParts(t, get("c", `"result":`+leak), "did not see the call")
	wantParts(t, get("d", `"result":`+leak), "salary")
}

func TestASlowDecisionHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	p := newSite(t, `
hooks:
  - {event: [pre_tool_use, post_tool_use], if: 'mcp.tool == "slow"', command: 'until rm go 2>/dev/null; do sleep 0.02; done'}
`).pair()
	p.client.say("%s", toolCall(1, "slow", "{}"))
	p.exchange(toolCall(2, "quick", "{}"), "{}")
	p.write("go", "")
	p.server.hear("slow")
	p.server.say("%s", result(1, "{}"))
	p.exchange(toolCall(3, "quick", "{}"), "{}")
	p.write("go", "")
	p.client.hear(result(1, "{}"))

	p.write("go", "")
	p.exchange(toolCall(5, "slow", "{}"), `{"resultType":"task","taskId":"t"}`)
	p.server.say(`{"jsonrpc":"2.0","method":"notifications/tasks","params":{"taskId":"t","result":{}}}`)
	p.wantQuiet()
	p.write("go", "")
	p.client.hear("notifications/tasks")

	p.client.say("%s", toolCall(4, "slow", "{}"))
	p.wantQuiet()
	p.client.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":4}}`)
	p.wantQuiet() // the server hears neither of the call nor of its end
}

func TestMemoryCountsASessionsCalls(t *testing.T) {
	t.Parallel()
	s := newSite(t, `
hooks:
  - {event: post_tool_use, if: 'mcp.tool == "read"', remember: {name: has-read, for: 1h}}
  - {event: pre_tool_use, if: 'mcp.tool == "send" && memory.has("has-read")', deny: Not after reading.}
`)
	p := s.pair()
	p.exchange(toolCall(1, "send", "{}"), "{}")
	p.exchange(toolCall(2, "read", "{}"), "{}")
	p.client.say("%s", toolCall(3, "send", "{}"))
	p.client.hear("Not after reading.")
	s.pair().exchange(toolCall(1, "send", "{}"), "{}")
}

func TestCallsFailUntilThePolicyLoads(t *testing.T) {
	t.Parallel()
	p := newSite(t, "hooks: [{evnt: x}]").pair()
	p.client.say("%s", toolCall(1, "read", "{}"))
	p.client.hear("the policy does not load", "evnt", `"isError":true`)
	wantParts(t, p.exchange(request(2, "tools/list", "{}"), `{"tools":[{"name":"read"}]}`), `"error"`, "the policy does not load")

	p.write("policy.yaml", simplePolicy)
	p.proxy.log.await(t, "policy loaded")
	p.exchange(toolCall(3, "read", "{}"), "{}")

	p.write("policy.yaml", "hooks: [")
	must(0, p.proxy.Process.Signal(syscall.SIGHUP))
	p.proxy.log.await(t, "the last good policy stays")
	p.exchange(toolCall(4, "read", "{}"), "{}")
}

func TestCallsFailWhenTheServerDies(t *testing.T) {
	t.Parallel()
	p := newSite(t, simplePolicy).pair()
	p.client.say("%s", toolCall(1, "read", "{}"))
	p.server.hear()
	_ = p.server.out.Close()
	p.client.hear(`"id":1,"error"`, "the server has ended (exit status 0)")
	if p.proxy.wait() == nil {
		t.Error("the proxy ended as if all were well")
	}
}

func TestAnswersOutlastTheEndOfInput(t *testing.T) {
	t.Parallel()
	p := newSite(t, simplePolicy).pair()
	p.client.say("%s\n%s", toolCall(1, "read", "{}"), toolCall(2, "read", "{}"))
	_ = p.client.out.Close()
	p.server.hear()
	p.server.hear()
	p.server.say("%s", result(2, "{}"))
	p.client.hear(result(2, "{}"))
	p.client.hear(`"id":1,"error"`, "shutting down")
	if err := p.proxy.wait(); err != nil {
		t.Error(err)
	}
}

func TestAClientThatDoesNotReadCannotKeepTheProxy(t *testing.T) {
	t.Parallel()
	command, nextServer := puppet(t)
	p := newSite(t, simplePolicy).start(command...)
	nextServer().say("%s", request(1, "ping", `{"a":"`+strings.Repeat("a", 1<<20)+`"}`))
	must(p.output.Read(make([]byte, 1)))
	must(0, p.Process.Signal(syscall.SIGTERM))
	if err := p.wait(); err != nil {
		t.Error(err)
	}
}

func TestNoProcessOutlivesTheProxy(t *testing.T) {
	for name, end := range map[string]func(*proxy) error{
		"end of input": func(p *proxy) error { return p.input.Close() },
		"SIGTERM":      func(p *proxy) error { return p.Process.Signal(syscall.SIGTERM) },
		"SIGKILL":      func(p *proxy) error { return p.Process.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, simplePolicy)
			// The pipe ends only when every process that holds it has gone.
			pipe := filepath.Join(s.home, "held")
			must(0, syscall.Mkfifo(pipe, 0o600))
			p := s.start("--", "sh", "-c", `trap '' TERM; exec 3>held; sleep 600 & echo $! >&3; wait`)
			held := must(os.Open(pipe))
			holders := newPeer(t, held, held)
			must(strconv.Atoi(holders.hear()))
			newPeer(t, p.output, p.input).ping()
			must(0, end(p))
			if line := holders.hear(); line != "" {
				t.Error(line)
			}
		})
	}
}

// ping waits until the proxy is serving, which needs no word from the server.
func (p *peer) ping() {
	p.say("[]")
	p.hear(fmt.Sprint(wire.InvalidRequest))
}
