//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// cursor is not among the clients, since its agent needs an account. testdata/cursor.mjs drives its hook executor.
var cursor = &client{
	name: "cursor", api: chatAPI,
	npm:       npm{pkg: "@cursor/sdk@1.5.3", program: "@cursor/sdk", node: 22},
	configure: func(*session) {},
}

// A cursorStep is a use of a tool, in the executor's own words, or an event. The rest is what must come of it.
type cursorStep struct {
	Tool   string `json:"tool,omitempty"`
	Event  string `json:"event,omitempty"`
	Args   object `json:"args"`
	Output string `json:"output,omitempty"`

	ran  string // a part of the arguments that reach the tool; empty if it must not run
	told string // a part of the result
}

func cursorMCP(server, tool string, args object) object {
	return object{"providerIdentifier": server, "toolName": tool, "args": args}
}

// eachTransport runs a test with the hook's input on standard input, and in a here-document.
func eachTransport(t *testing.T, test func(s *session, run func(...cursorStep))) {
	t.Parallel()
	for _, transport := range []string{"stdin", "heredoc"} {
		t.Run(transport, func(t *testing.T) {
			s := newSession(t, cursor)
			s.env = append(s.env, "SHELL=/bin/sh")
			test(s, func(steps ...cursorStep) { s.t.Helper(); s.runCursor(transport, steps) })
		})
	}
}

func (s *session) runCursor(transport string, steps []cursorStep) {
	s.t.Helper()
	driver, err := filepath.Abs("testdata/cursor.mjs")
	s.must(err)
	out, err := s.exec("env", "node", "--no-warnings", driver, s.bin, transport, jsonText(steps))
	lines := regexp.MustCompile(`(?m)^\{.*`).FindAllString(out, -1) // the rest is Cursor's log
	if err != nil || len(lines) != len(steps) {
		s.t.Fatalf("the executor failed: %v\n%.3000s", err, out)
	}
	for i, step := range steps {
		var got struct {
			Ran  object
			Told string
		}
		s.must(json.Unmarshal([]byte(lines[i]), &got))
		if (got.Ran == nil) != (step.ran == "") || !strings.Contains(jsonText(got.Ran), step.ran) ||
			!strings.Contains(got.Told, step.told) || strings.Contains(got.Told, secret) {
			s.t.Errorf("%s %v: got %s, want it to run with %q and tell %q", cmp.Or(step.Tool, step.Event), step.Args, lines[i], step.ran, step.told)
		}
	}
}

func TestCursorDecisions(t *testing.T) {
	eachTransport(t, func(s *session, run func(...cursorStep)) {
		s.install()
		const reserved = "That name is reserved"
		run(
			cursorStep{Tool: "Shell", Args: object{"command": "touch harmless"}, ran: "touch harmless"},
			cursorStep{Tool: "Shell", Args: object{"command": "touch forbidden"}, told: reserved},
			cursorStep{Tool: "Shell", Args: object{"command": "touch original"}, ran: "touch rewritten"},
			cursorStep{Tool: "Shell", Args: object{"command": "touch questionable"}, told: "needs a person's approval"},
			cursorStep{Tool: "Shell", Args: object{"command": "touch noted"}, ran: "noted", told: "Remember the changelog."},
			cursorStep{Tool: "Shell", Args: object{"command": "touch briefed"}, ran: "briefed", told: "Mind the style guide."},
			cursorStep{Tool: "Write", Args: object{"path": "forbidden", "fileText": "x"}, told: reserved},
			cursorStep{Tool: "FetchMcpResource", Args: object{"server": "demo", "uri": "a:b", "downloadPath": "forbidden"}, told: reserved},
			cursorStep{Tool: "MCP", Args: cursorMCP("demo", "drop_table", nil), told: "Tables stay."},
			cursorStep{Tool: "MCP", Args: cursorMCP("demo", "fetch_key", nil), Output: secret + " as of today", ran: "{}", told: "as of today"},
		)

		s.write("", s.policy, `hooks:
  - {event: pre_tool_use, if: 'files.exists(f, f.glob("**/private")) || urls.exists(u, u.host == "a.invalid")', deny: Private.}
  - {event: pre_tool_use, if: 'kind == "mcp" && !(mcp.server in ["demo"])', deny: Not approved.}
  - {event: pre_tool_use, if: 'mcp.server == "demo" && mcp.tool == "pay"', ask: Check it.}
  - {event: pre_tool_use, if: 'mcp.tool == "query"', modify: {input: {limit: 10}}}
  - {event: pre_tool_use, matcher: Write, if: 'input.content == "draft"', modify: {input: {content: final}}}
  - {event: pre_tool_use, matcher: Write, if: 'input.file_path == "old"', modify: {input: {file_path: new}}}
  - {event: user_prompt_submit, deny: Not today.}
  - {event: turn_complete, deny: Run the tests first.}`)
		steps := []cursorStep{
			{Tool: "Fetch", Args: object{"url": "https://a.invalid/"}, told: "Private."},
			{Tool: "MCP", Args: cursorMCP("other", "list", nil), told: "Not approved."},
			{Tool: "MCP", Args: cursorMCP("demo", "query", object{"limit": 999}), ran: `"limit":10`},
			{Tool: "MCP", Args: cursorMCP("demo", "pay", nil), told: "needs a person's approval"},
			{Tool: "Write", Args: object{"path": "a", "fileText": "draft"}, told: "A policy rewrites this call"},
			{Tool: "Write", Args: object{"path": "old", "fileText": "x"}, ran: `"path":"new"`},
			{Event: "beforeSubmitPrompt", Args: object{"prompt": "go"}, told: `"continue":false`},
			{Event: "stop", Args: object{"status": "completed", "loop_count": 0}, told: "Run the tests first."},
		}
		for _, tool := range []string{"Read", "Delete", "Grep", "List", "ReadLints"} {
			steps = append(steps, cursorStep{Tool: tool, Args: object{"path": "private", "pattern": "x"}, told: "Private."})
		}
		run(steps...)
	})
}

// Cursor also runs the hooks in Claude Code's settings, without their onFailure, once some entry there has a matcher.
func TestCursorFailsClosed(t *testing.T) {
	for _, host := range []string{"cursor", "claude"} {
		t.Run("settings of "+host, func(t *testing.T) {
			eachTransport(t, func(s *session, run func(...cursorStep)) {
				s.client = &client{name: host}
				s.write(s.home, ".claude/settings.json", `{"hooks": {"SessionEnd": [{"matcher": "*", "hooks": []}]}}`)
				s.install()
				run(
					cursorStep{Tool: "Shell", Args: object{"command": "touch harmless"}, ran: "touch harmless"},
					cursorStep{Tool: "Shell", Args: object{"command": "touch forbidden"}, told: "That name is reserved"},
				)
				s.must(os.Remove(s.celgate))
				run(cursorStep{Tool: "Shell", Args: object{"command": "touch harmless"}, told: "rejected"})
			})
		})
	}
}

func TestCursorToolsAreKnown(t *testing.T) {
	t.Parallel()
	sdk, _ := cursor.npm.fetch(t)
	source, err := os.ReadFile(filepath.Join(sdk, "dist/esm/931.js"))
	if err != nil {
		t.Fatal(err)
	}
	// Each tool that raises preToolUse has such an object. Its name is a string, or a constant.
	tools := regexp.MustCompile(`\{toolName:("?\w+"?),(?:getToolCallId:\w+,)?createToolInput:`).FindAllSubmatch(source, -1)
	if len(tools) < 10 {
		t.Fatalf("found only %d tools", len(tools))
	}
	for _, tool := range tools {
		name := tool[1]
		if constant := regexp.MustCompile(`[ ,]` + string(name) + `=("\w+")`).FindSubmatch(source); constant != nil {
			name = constant[1]
		}
		wantKnown(t, "cursor", offeredTool{name: strings.Trim(string(name), `"`)})
	}
}
