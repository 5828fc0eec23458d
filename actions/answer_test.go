//go:build unix

package actions_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

var protocols = []policy.Protocol{policy.ProtocolClaude, policy.ProtocolZeph, policy.ProtocolAtomCode, policy.ProtocolAIMemory}

const (
	pre    = policy.PreToolUse
	post   = policy.PostToolUse
	prompt = policy.UserPromptSubmit
)

// An exit is how a process ends, and what should be made of it: a [summary],
// or "fails:" and a part of the error.
type exit struct {
	event          string
	code           int
	stdout, stderr string
	want           string
}

func specific(fields string) string { return `{"hookSpecificOutput":{` + fields + `}}` }

var exits = map[policy.Protocol][]exit{
	policy.ProtocolClaude: {
		{pre, 0, "", "", ""},
		{pre, 0, "{}", "a log", ""},
		{pre, 0, "checked 3 files", "", ""},
		{pre, 2, "", "Use a branch.\n", "deny reason=Use a branch."},
		{pre, 2, "", "", "deny"},
		{pre, 2, specific(`"permissionDecision":"allow"`), "no", "deny reason=no"},
		{pre, 2, "{oops", "no", "deny reason=no"},
		{pre, 1, "", "Traceback", "fails:exit status 1: Traceback"},
		{pre, 1, specific(`"permissionDecision":"allow"`), "", "fails:exit status 1"},
		{pre, 1, `{"decision":"block","reason":"r"}`, "", "deny reason=r"},
		{pre, 0, specific(`"permissionDecision":"deny","permissionDecisionReason":"r","additionalContext":"c"`), "", "deny reason=r context=c"},
		{pre, 0, specific(`"permissionDecision":"ask","permissionDecisionReason":"r"`), "", "ask reason=r"},
		{pre, 0, specific(`"permissionDecision":"defer"`), "", "ask"},
		{pre, 0, specific(`"permissionDecision":"allow","updatedInput":{"n":1.0}`), "", `allow input={"n":1.0}`},
		{pre, 0, specific(`"updatedInput":{}`), "", `input={}`},
		{pre, 0, specific(`"updatedInput":"ls"`), "", `fails:"updatedInput" has the wrong type`},
		{pre, 0, `{"decision":"approve"}`, "", "allow"},
		{pre, 0, `{"decision":"block","hookSpecificOutput":{"permissionDecision":"allow"}}`, "", "deny"},
		{pre, 0, `{"decision":"block","systemMessage":null,"new":1}`, "", "deny"},
		{pre, 0, `{"permissionDecision":"deny"}`, "", "deny"},
		{pre, 0, "\ufeff{\r\n  \"decision\": \"block\"\r\n}\r\n", "", "deny"},
		{pre, 0, `{"decision":"deny","code":451}`, "", "deny code=451"},
		{pre, 0, `{"context":"c","delta":{"input":{"n":null}}}`, "", `context=c delta={"input":{"n":null}}`},
		{pre, 0, `{"continue":false,"stopReason":"r"}`, "", "deny reason=r"},
		{pre, 0, `{"decision":"Deny"}`, "", `fails:unknown decision "Deny"`},
		{pre, 0, `{"decision":"block","decision":"approve"}`, "", "fails:duplicate"},
		{pre, 0, `{"decision":"blo`, "", "fails:invalid JSON"},
		{pre, 0, "starting\n" + `{"decision":"block"}`, "", "fails:other text before the JSON"},
		{pre, 0, `{"decision":"block"}` + "\ndone", "", "fails:invalid JSON"},
		{pre, 0, "starting\n" + `{"continue" : false}`, "", "fails:other text before the JSON"},
		{pre, 0, `{"Decision":"deny"}`, "", "deny"},
		{pre, 0, specific(`"permission_decision":"deny"`), "", "deny"},
		{pre, 0, `{"action":"block"}`, "", "deny"},
		{pre, 0, `{"permissionDecision":"allow"}`, "", ""},
		{pre, 0, specific(`"decision":{"behavior":"allow"}`), "", ""},
		{pre, 0, `{"decision":"allow","updatedInput":{"a":1}}`, "", `allow input={"a":1}`},
		{pre, 0, `{"decision":"allow","delta":{"tool_input":{"a":1}}}`, "", `allow delta={"input":{"a":1}}`},
		{policy.PermissionRequest, 0, specific(`"decision":{"behavior":"deny","message":"r"}`), "", "deny reason=r"},
		{policy.PermissionRequest, 0, specific(`"decision":{"behavior":"allow","updatedInput":{"a":1}}`), "", `allow input={"a":1}`},
		{post, 0, specific(`"updatedToolOutput":{"stdout":""}`), "", `replace={"output":{"stdout":""}}`},
		{post, 0, specific(`"updatedMCPToolOutput":"x"`), "", `replace={"output":"x"}`},
		{prompt, 0, `Record each "decision" you make.` + "\n", "", `context=Record each "decision" you make.`},
		{policy.SessionStart, 0, "On main.", "", "context=On main."},
		{policy.TurnComplete, 0, `{"decision":"block","reason":"Run the tests."}`, "", "deny reason=Run the tests."},
		{policy.TurnComplete, 0, `{"decision":"block","continue":false}`, "", ""},
	},
	policy.ProtocolZeph: {
		{pre, 0, `{"decision":"block"}`, "", ""},
		{pre, 2, "", "no", "fails:exit status 2: no"},
		{pre, 0, specific(`"updatedToolOutput":"x"`), "", ""},
		{post, 0, specific(`"updatedToolOutput":"x"`) + "\n", "", `replace={"output":"x"}`},
		{post, 0, specific(`"updatedToolOutput":""`), "", `replace={"output":""}`},
		{post, 0, `{"code":"E1","hookSpecificOutput":{"updatedToolOutput":"x"}}`, "", `replace={"output":"x"}`},
		{post, 0, specific(`"updatedToolOutput":null`), "", ""},
		{post, 0, specific(`"updatedToolOutput":5`), "", ""},
		{post, 0, "{oops", "", ""},
		{post, 1, specific(`"updatedToolOutput":"x"`), "", "fails:exit status 1"},
		{policy.PostToolUseFailure, 0, specific(`"updatedToolOutput":"x"`), "", ""},
	},
	policy.ProtocolAtomCode: {
		{pre, 2, "", "You cannot open .env", "deny reason=You cannot open .env"},
		{pre, 2, "", "sh: 0: cannot open g.sh: No such file", "fails:exit status 2"},
		{pre, 0, "", "", ""},
		{pre, 0, `{"action":"allow"}`, "", ""},
		{pre, 0, specific(`"permissionDecision":"allow"`), "", ""},
		{pre, 0, "{\n\"action\":\"block\",\n\"reason\":\"r\"\n}", "", "deny reason=r"},
		{pre, 0, `{"action":"block","reason":"r","code":"E1","context":{}}`, "", "deny reason=r"},
		{pre, 0, "a log\n" + `{"decision":"block"}` + "\n\n", "", "deny"},
		{pre, 0, specific(`"permissionDecision":"ask"`), "", "ask"},
		{pre, 0, `{"action":"modify","args":{"path":null}}`, "", `replace={"input":{"path":null}}`},
		{pre, 0, specific(`"updatedInput":{"a":1}`), "", `input={"a":1}`},
		{pre, 0, `{"action":"modify"}`, "", "fails:new arguments"},
		{pre, 0, "all good", "", "fails:not a JSON object: all good"},
		{pre, 0, `{"action":"blo`, "", "fails:invalid JSON"},
		{pre, 1, "", "boom", "fails:exit status 1: boom"},
		{pre, 1, `{"action":"block","reason":"r"}`, "", "deny reason=r"},
		{pre, 2, "", "r", "deny reason=r"},
		{pre, 2, "", "", "fails:exit status 2"},
		{pre, 2, "", "python3: can't open file 'x.py'", "fails:exit status 2"},
		{pre, 0, "deny: no: never\n", "", "deny reason=no: never"},
		{pre, 0, "a log\ndeny: r", "", "deny reason=r"},
		{pre, 0, "ok\ndeny: r", "", "deny reason=r"},
		{pre, 0, "warning: careful\ndeny: r", "", "deny reason=r"},
		{pre, 0, "denying nothing", "", "fails:not a JSON object"},
		{pre, 0, "ok\n", "", ""},
		{pre, 0, "warning: careful", "", ""},
		{pre, 0, `modify: {"a":1}`, "", `replace={"input":{"a":1}}`},
		{pre, 0, "modify: ls", "", "fails:new arguments"},
		{pre, 0, `{"result":"deny","message":"r"}`, "", "deny reason=r"},
		{pre, 0, `{"result":"modify","message":"{\"a\":1}"}`, "", `replace={"input":{"a":1}}`},
		{pre, 0, `{"result":"warning","message":"m"}`, "", ""},
		{pre, 0, `{"result":{},"message":[]}`, "", ""},
		{prompt, 0, "", "a log", ""},
		{prompt, 0, `{"decision":"block","reason":"r"}`, "", "deny reason=r"},
		{prompt, 0, `{"decision":"block"}`, "", "deny reason=user prompt blocked by hook"},
		{prompt, 1, "out", " err\n", "deny reason=err"},
		{prompt, 1, "out", "", "deny reason=out"},
		{prompt, 3, "", "", "deny reason=user prompt blocked by hook"},
		{prompt, 0, "a log\n" + specific(`"additionalContext":"c"`), "", "context=c"},
		{prompt, 0, "one\ntwo\n", "", "context=one\ntwo"},
		{prompt, 0, "deny: is only text here", "", "context=deny: is only text here"},
		{prompt, 0, `{"other":1}`, "", ""},
		{prompt, 0, `{"decision":"blo`, "", ""},
		{post, 0, "whatever", "", ""},
	},
	policy.ProtocolAIMemory: {
		{"pre_store", 0, "", "", ""},
		{"pre_store", 0, "{ }", "", ""},
		{"pre_store", 0, "a log\n" + `{"action":"allow"}` + "\n\n", "", ""},
		{"pre_store", 0, `{"action":"deny","reason":"r","code":422}`, "", "deny reason=r code=422"},
		{"pre_store", 0, `{"action":"deny","reason":"r"}`, "", "deny reason=r code=403"},
		{"pre_store", 0, `{"action":"deny","reason":"r","code":4294967296}`, "", "deny reason=r code=403"},
		{"pre_store", 0, `{"action":"deny"}`, "", "fails:deny with a reason"},
		{"pre_store", 0, `{"action":"block","reason":"r"}`, "", "fails:the action must be"},
		{"pre_store", 0, `{"prompt":"p"}`, "", "fails:the action must be"},
		{"pre_store", 0, "fine", "", "fails:not a JSON object"},
		{"pre_store", 0, "[]", "", "fails:not a JSON object"},
		{"pre_store", 1, `{"action":"deny","reason":"r"}`, "", "fails:exit status 1"},
		{"pre_store", 0, `{"action":"ask_user","prompt":"p","options":["a","b"],"default":"c"}`, "", `ask reason=p options=["a","b"] default=c`},
		{"pre_store", 0, `{"action":"ask_user","prompt":"p"}`, "", "fails:a prompt and options"},
		{"pre_store", 0, `{"action":"modify","delta":{"tags":["a"],"metadata":{"k":null},"title":null,"id":7,"priority":3,"confidence":0.5}}`, "",
			`replace={"confidence":0.5,"metadata":{"k":null},"priority":3,"tags":["a"]}`},
		{"pre_store", 0, `{"action":"modify"}`, "", "fails:modify with a delta"},
		{"pre_store", 0, `{"action":"modify","delta":{"tier":"forever"}}`, "", `fails:"tier"`},
		{"pre_store", 0, `{"action":"modify","delta":{"tier":[]}}`, "", `fails:"tier"`},
		{"pre_store", 0, `{"action":"modify","delta":{"tags":[1]}}`, "", `fails:"tags"`},
		{"post_store", 0, `{"action":"modify","delta":{"title":"t"}}`, "", ""},
		{"on_index_eviction", 0, `{"action":"modify","delta":{"title":"t"}}`, "", ""},
		{"pre_recall_expand", 0, `{"action":"modify","delta":{"content":"q","namespace":"n","priority":5,"title":"t"}}`, "", `replace={"k":5,"namespace":"n","query":"q"}`},
		{"pre_recall_expand", 0, `{"action":"ask_user","prompt":"p","options":[]}`, "", ""},
	},
}

// summary spells out what an answer says.
func summary(a actions.Answer) string {
	var parts []string
	add := func(key string, value any, said bool) {
		if said {
			parts = append(parts, key+jsonval.Text(value))
		}
	}
	add("", string(a.Decision), a.Decision != "" && a.Decision != policy.Continue)
	add("reason=", a.Reason, a.Reason != "")
	add("code=", a.Code, a.Code != 0)
	add("options=", a.Options, a.Options != nil)
	add("default=", a.Default, a.Default != "")
	add("context=", a.Context, a.Context != "")
	add("input=", a.Input, a.Input != nil)
	add("replace=", a.Replace, len(a.Replace) > 0)
	add("delta=", a.Delta, a.Delta != nil)
	return strings.Join(parts, " ")
}

func wantAnswer(t *testing.T, answer actions.Answer, err error, want string) {
	t.Helper()
	if text, fails := strings.CutPrefix(want, "fails:"); fails {
		wantError(t, err, text)
	} else if got := summary(answer); err != nil || got != want {
		t.Errorf("got %.300q and error %v, want %q", got, err, want)
	}
}

func TestHowEachProtocolReadsAnExit(t *testing.T) {
	for protocol, table := range exits {
		for _, tt := range table {
			t.Run(fmt.Sprintf("%s/%s %d %s", protocol, tt.event, tt.code, tt.stdout), func(t *testing.T) {
				command := &policy.Command{
					Argv: []string{"sh", "-c", `printf %s "$1"; printf %s "$SAY" >&2; exit $2`, "sh", tt.stdout, fmt.Sprint(tt.code)},
					Env:  map[string]string{"SAY": tt.stderr},
				}
				answer, err := runnerFor(t, policy.Hook{Protocol: protocol, Command: command}).Run(t.Context(), policy.Event{Name: tt.event}, nil)
				wantAnswer(t, answer, err, tt.want)
			})
		}
	}
}

func TestPythonHookForClaudeCodeRunsUnchanged(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	r := runnerFor(t, policy.Hook{Command: &policy.Command{Argv: []string{"python3", "-c", `
import json, sys
call = json.load(sys.stdin)
print(call["tool_name"], "may not run", call["tool_input"]["command"], file=sys.stderr)
sys.exit(2)`}}})
	wantAnswer(t, mustRun(t, r, ls()), nil, "deny reason=Bash may not run ls")
}
