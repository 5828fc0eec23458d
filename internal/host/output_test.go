package host_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// Every key, string and number that an outputMaker invents has a mark in it, and so has every secret.
var (
	contentMark = regexp.MustCompile(`7171\d|ghp_`)
	secretMark  = regexp.MustCompile(`ghp_`)
)

type outputMaker struct{ *rand.Rand }

func (m outputMaker) text() string {
	if m.IntN(3) > 0 {
		return fmt.Sprint("w7171", m.IntN(10))
	}
	const alphabet = "Zk3vQ8mXw1Lr7TnB5yHc2JdF9sGa4PeU6oNi"
	token := []byte(alphabet)
	m.Shuffle(len(token), func(i, j int) { token[i], token[j] = token[j], token[i] })
	return "ghp" + "_" + string(token)
}

// key is often one that means something to a host.
func (m outputMaker) key() string {
	meaningful := []string{"type", "mode", "status", "stdout", "content", "text", "file", "isImage", "llmContent", "textResultForLlm"}
	if m.IntN(2) == 0 {
		return meaningful[m.IntN(len(meaningful))]
	}
	return m.text()
}

func (m outputMaker) value(depth int) any {
	switch n := m.IntN(7); {
	case n == 0:
		return jsonval.Number(fmt.Sprint("7171", m.IntN(10)))
	case n == 1 || depth == 0:
		return m.text()
	case n == 2:
		return []any{m.value(depth - 1), nil, m.value(depth - 1)}
	case n == 3:
		return jsonval.Text(m.value(depth - 1)) // JSON inside a string
	}
	object := map[string]any{}
	for range m.IntN(4) {
		object[m.key()] = m.value(depth - 1)
	}
	return object
}

func engineOn(t *testing.T, text string) *eval.Engine {
	p, _ := policy.Parse("p.yaml", []byte(text))
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func TestNothingWithheldOrRedactedIsInTheAnswer(t *testing.T) {
	const after = "hooks: [{event: [post_tool_use, post_tool_use_failure], "
	const quote = `{event: [post_tool_use, post_tool_use_failure], priority: 1000, context: 'saw ${{ payload }}'}`
	policies := []struct {
		name   string
		engine *eval.Engine
		hidden *regexp.Regexp
	}{
		{"deny", engineOn(t, after+`deny: No.}]`), contentMark},
		{"ask", engineOn(t, after+`ask: "Sure?"}]`), contentMark},
		{"a failure that quotes the output", engineOn(t, after+`if: '{"a": true}[string(payload.?output.orValue(""))]', deny: No.}]`), contentMark},
		{"replace", engineOn(t, after+`modify: {output: gone, error: gone}}]`), contentMark},
		{"redact", engineOn(t, "use: [builtin/secrets]"), secretMark},
		{"deny beside context", engineOn(t, after+`deny: No.}, `+quote+`]`), contentMark},
		{"ask beside context", engineOn(t, after+`ask: "Sure?"}, `+quote+`]`), contentMark},
		{"redact beside context", engineOn(t, "use: [builtin/secrets]\nhooks: ["+quote+"]"), secretMark},
	}
	maker := outputMaker{rand.New(rand.NewPCG(1, 2))}
	for _, h := range host.All() {
		for _, event := range h.Events {
			key := map[string]string{policy.PostToolUse: "tool_response", policy.PostToolUseFailure: "error"}[event.Ours]
			for i := 0; key != "" && i < 300; i++ {
				tools := append([]string{"mcp__a__b", "MCP:b", "NewTool"}, h.ToolNames()...)
				output := maker.value(3)
				message := jsonval.Text(map[string]any{"hook_event_name": event.Name, "tool_name": tools[i%len(tools)], "tool_input": map[string]any{}, key: output})
				check := func(what string, reply host.Reply, hidden *regexp.Regexp) {
					if leak := hidden.Find(reply.Stdout); leak != nil || secretMark.MatchString(reply.Stderr) {
						t.Fatalf("%s, %s: %s\ngave %s%s", h.Name, what, message, reply.Stdout, reply.Stderr)
					}
					if hidden.MatchString(jsonval.Text(output)) && !reply.Restricts {
						t.Fatalf("%s, %s: %s\nwas let through", h.Name, what, message)
					}
				}
				call := h.Read([]byte(message), host.Options{})
				for _, p := range policies {
					check(p.name, answer(call, p.engine.Fire(t.Context(), call.Event)), p.hidden)
				}
				check("refusal", call.Refuse(errors.New("the policy does not load")), contentMark)
				twice := maker.text()
				broken := strings.Replace(message, `"tool_input":{}`, fmt.Sprintf(`"tool_input":{},%q:1,%[1]q:1`, twice), 1)
				check("a key twice", answer(h.Read([]byte(broken), host.Options{}), eval.Result{}), contentMark)
			}
		}
	}
}

func TestRedactedKeyKeepsTheRestOfTheOutput(t *testing.T) {
	const message = `{"hook_event_name":"PostToolUse","tool_name":"mcp__a__b","tool_response":{"count":1,"tokens":{"ghp` + `_Zk3vQ8mXw1Lr7TnB5yHc2JdF9sGa4PeU6oNi":{}}}}`
	call := read(t, "claude", message, host.Options{})
	reply := answer(call, engineOn(t, "use: [builtin/secrets]").Fire(t.Context(), call.Event))
	if !strings.Contains(string(reply.Stdout), `"updatedToolOutput":{"count":1,"tokens":{"[REDACTED:`) || reply.Withhold != "" {
		t.Errorf("got %s", reply.Stdout)
	}
}

func TestOutputOfAnUnknownShapeEndsTheTurn(t *testing.T) {
	reply := answer(read(t, "claude", `{"hook_event_name":"PostToolUse","tool_name":"NewTool","tool_response":{"a":1}}`, host.Options{}),
		eval.Result{Decision: policy.Deny, Reason: "No."})
	if reply.Withhold != "No." {
		t.Errorf("got %+v", reply)
	}
}

func TestContextGoesOnlyWithAnOutputThatIsShown(t *testing.T) {
	const message = `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"a"}}`
	for _, tt := range []struct {
		output any
		shown  bool
	}{
		{map[string]any{"stdout": "b"}, true},
		{"b", true},
		{[]any{"a shape that Claude Code would not accept"}, false},
	} {
		change := map[string]any{"output": tt.output}
		reply := answer(read(t, "claude", message, host.Options{}),
			eval.Result{Decision: policy.Continue, Payload: change, Delta: change, Context: []string{"saw a"}})
		if strings.Contains(string(reply.Stdout), "saw a") != tt.shown {
			t.Errorf("%v gave %s", tt.output, reply.Stdout)
		}
	}
}
