//go:build unix

package policy_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/policy"
)

const settingsFile = ".claude/settings.json"

func claudeFile(event, matcher string, handlers ...string) string {
	return fmt.Sprintf(`{"model": "any", "hooks": {%q: [{"matcher": %s, "hooks": [%s]}]}}`, event, quote(matcher), strings.Join(handlers, ","))
}

func handler(command, more string) string {
	return fmt.Sprintf(`{"type": "command", "command": %s, %s}`, quote(command), more)
}

func TestClaudeAnswers(t *testing.T) {
	specific := func(fields string) string { return handler(say(`{"hookSpecificOutput":{`+fields+`}}`), "") }
	allow := specific(`"permissionDecision":"allow"`)
	for name, tt := range map[string]struct {
		handlers []string
		want     string
	}{
		"exit 2":               {[]string{allow, handler("echo no >&2; exit 2", "")}, "deny: no"},
		"allow":                {[]string{allow}, "allow"},
		"ask beats allow":      {[]string{specific(`"permissionDecision":"ask","permissionDecisionReason":"sure?"`), allow}, "ask: sure?"},
		"rewrite and context":  {[]string{specific(`"updatedInput":{"n":1},"additionalContext":"hi"`)}, `continue payload={"input":{"n":1}} context=hi`},
		"a failure is open":    {[]string{handler("exit 1", "")}, "continue failed=PreToolUse-1"},
		"onFailure":            {[]string{handler("sleep 600", `"timeout": 0.05, "onFailure": "block"`)}, `deny: hook "PreToolUse-1" failed=PreToolUse-1`},
		"async has no say":     {[]string{handler("exit 2", `"async": true`)}, "continue"},
		"standard input":       {[]string{handler(`grep -o '"tool_input":{[^}]*}' >&2; exit 2`, "")}, `deny: "tool_input":{"command":"ls"}`},
		"args skip the shell":  {[]string{handler("echo", `"args": ["{\"decision\":\"block\",\"reason\":\"$HOME;\"}"]`)}, "deny: $HOME;"},
		"a shell of its own":   {[]string{handler(`[[ a == a ]] && echo bash >&2; exit 2`, `"shell": "bash"`)}, "deny: bash"},
		"a condition in CEL":   {[]string{handler("echo no >&2; exit 2", `"if": "input.command == 'ls'"`)}, "deny: no"},
		"celgate is left out":  {[]string{handler(`"/opt/my bin/celgate" hook --host claude || exit 2`, ""), handler("celgate", `"args": ["hook"]`)}, "continue"},
		"a mention of it runs": {[]string{handler(`echo "ask the celgate hook owner" >&2; exit 2`, "")}, "deny: ask the celgate hook owner"},
	} {
		t.Run(name, func(t *testing.T) {
			r := startFile(t, settingsFile, claudeFile("PreToolUse", "Bash", tt.handlers...))
			r.want(r.call("Bash", "ls"), tt.want)
		})
	}
}

func TestClaudeLeavesOutCelgate(t *testing.T) {
	for command, itself := range map[string]bool{
		`celgate hook --host claude || { echo "policy hook failed" >&2; exit 2; }`: true,
		`"$HOME/go/bin/celgate" hook`: true, `A=1 exec env B=2 timeout 5 celgate hook`: true, `bash -lc 'celgate hook'`: true,
		`C:\Tools\celgate.exe hook`: true, `& "C:\Program Files\celgate.exe" hook --host claude`: true,
		`celgate check`: false, `not-celgate hook`: false, `echo celgate hook`: false, `./guard.sh # before celgate hook`: false,
	} {
		p := parse(t, "s.json", claudeFile("PreToolUse", "", handler(command, ""), handler("true", "")))
		if got := len(p.Files[0].Hooks) == 1; got != itself || len(p.Warnings) > 0 {
			t.Errorf("%s: left out = %v, with warnings %v", command, got, p.Warnings)
		}
	}
}

func TestClaudeMatchers(t *testing.T) {
	for _, tt := range []struct{ event, matcher, tool, payload, want string }{
		{"PreToolUse", "", "Bash", "{}", "ran"}, {"PreToolUse", "*", "Bash", "{}", "ran"},
		{"PreToolUse", "Bas", "Bash", "{}", ""}, {"PreToolUse", "B.s", "Bash", "{}", "ran"},
		{"PostToolUse", "Edit, Write", "Write", "{}", "ran"}, {"PostToolUse", "Edit|Write", "NotebookEdit", "{}", ""},
		{"PermissionRequest", "mcp__db__.*", "mcp__db__query", "{}", "ran"},
		{"SessionStart", "startup|resume", "", `{"source":"resume"}`, "ran"}, {"SessionStart", "startup", "", `{"source":"clear"}`, ""},
		{"SessionEnd", "log.*", "", `{"reason":"logout"}`, "ran"}, {"PreCompact", "auto", "", `{"trigger":"manual"}`, ""},
		{"PostCompact", "auto", "", `{"trigger":"auto"}`, "ran"}, {"Notification", "idle_prompt", "", `{"notification_type":"idle_prompt"}`, "ran"},
		{"SubagentStop", "Plan", "", "{}", "ran"}, {"SubagentStart", "Explore", "", "{}", ""},
		{"FileChanged", ".env|.envrc", "", `{"path":"/w/.env"}`, "ran"}, {"FileChanged", ".env", "", `{"path":"/w/xenv"}`, ""},
		{"UserPromptSubmit", "Bash", "", `{"prompt":"hi"}`, "ran"},
		{"PreToolUse", "Task", "Agent", "{}", "ran"}, {"PreToolUse", "Task", "Task", "{}", "ran"}, {"PreToolUse", "Task", "TaskStop", "{}", ""},
	} {
		t.Run(tt.event+" "+tt.matcher, func(t *testing.T) {
			r := startFile(t, settingsFile, claudeFile(tt.event, tt.matcher, handler(mark("ran"), "")))
			r.want(r.fireEvent(policy.Event{Name: tt.event, Tool: tt.tool, Agent: policy.Agent{Type: "Plan"}}, tt.payload), "continue")
			r.wantTrail(tt.want)
		})
	}
}

func TestClaudeMatchersOnFields(t *testing.T) {
	for _, tt := range []struct{ event, matcher, field, hit, miss string }{
		{"UserPromptExpansion", "deploy", "command_name", "deploy", "help"},
		{"UserPromptExpansion", "^ops:", "command_name", "ops:deploy", "deploy"},
		{"StopFailure", "rate_limit|server_error", "error", "rate_limit", "billing_error"},
		{"InstructionsLoaded", "session_start", "load_reason", "session_start", "include"},
		{"Elicitation", "my-db", "mcp_server_name", "my-db", "my-db2"},
		{"ElicitationResult", "db.*", "mcp_server_name", "db2", "files"},
		{"DirectoryAdded", "slash_command", "source", "slash_command", "register_repo_root"},
		{"ConfigChange", "skills", "source", "skills", "user_settings"},
		{"Setup", "init", "trigger", "init", "maintenance"},
		{"PreModelSwitch", "big-2", "to_model", "big-2-20260131[1m]", "big-2-1"},
		{"PostModelSwitch", "big.*", "to_model", "big-2", "small-2"},
		{"Interrupt", "user", "source", "user", "system"},
		{"Interrupt", "rewind", "reason", "rewind", "stop"},
		{"PreSkillShellCommand", "deploy", "command_name", "deploy", "help"},
	} {
		t.Run(tt.event+" "+tt.matcher, func(t *testing.T) {
			r := startFile(t, settingsFile, claudeFile(tt.event, tt.matcher, handler("echo no >&2; exit 2", "")))
			r.wantWarnings()
			r.want(r.fire(tt.event, "", fmt.Sprintf(`{%q:%q}`, tt.field, tt.hit)), "deny: no")
			r.want(r.fire(tt.event, "", fmt.Sprintf(`{%q:%q}`, tt.field, tt.miss)), "continue")
		})
	}
}

func TestClaudeSkillShellCommandCarriesATool(t *testing.T) {
	const event = "PreSkillShellCommand"
	r := startFile(t, settingsFile, claudeFile(event, "Bash", handler("echo no >&2; exit 2", `"if": "Bash(git *)"`)))
	r.wantWarnings()
	r.want(r.fire(event, "Bash", `{"input":{"command":"git log"}}`), "deny: no")
	r.want(r.fire(event, "Bash", `{"input":{"command":"ls"}}`), "continue")
}

func TestClaudeRules(t *testing.T) {
	type texts []string
	for _, tt := range []struct {
		rule, tool, field string
		starts, skips     texts
	}{
		{"Bash", "Bash", "command", texts{"ls"}, nil},
		{"Read", "Bash", "command", nil, texts{"ls"}},
		{
			"Bash(touch *)", "Bash", "command",
			texts{"touch", "touch m", "true && touch m", "A=1 touch m", "env touch m", "echo $(touch m)", "/usr/bin/touch m", "sh -c 'touch m'", "$X m", "echo 'open"},
			texts{"touchy m", "echo touch m", "ls $X"},
		},
		{"Bash(git push:*)", "Bash", "command", texts{"git push", "cd a; git push -f", "git $X"}, texts{"git pull", "git pushy"}},
		{"Bash(git * main)", "Bash", "command", texts{"git merge main"}, texts{"git merge main2"}},
		{"Bash(make)", "Bash", "command", texts{"make"}, texts{"make all"}},
		{"Bash(sudo *)", "Bash", "command", texts{"cd a && sudo ls"}, texts{"ls"}},
		{"Bash(./deploy.sh *)", "Bash", "command", texts{"true; ./deploy.sh prod"}, texts{"./deployxsh prod"}},
		{"Edit(src/**)", "Write", "file_path", texts{"@DIR/src/a/b.go", "src/c.go"}, texts{"@DIR/lib/src/a.go", "@DIR/srcs/a", "/src/a"}},
		{"Edit(src/**)", "Read", "file_path", nil, texts{"@DIR/src/a.go"}},
		{"Edit(./src/*.[ch])", "Edit", "file_path", texts{"src/a.c"}, texts{"src/a.o", "src/x/a.c"}},
		{"Edit(/docs/**/é?.md)", "Edit", "file_path", texts{"docs/é1.md", "docs/a/b/é2.md"}, texts{"/docs/é1.md", "docs/é.md"}},
		{"Read(*.env)", "Read", "file_path", texts{".env", "a/prod.env"}, texts{"env", "a.envy"}},
		{"Read(secrets/)", "Read", "file_path", texts{"a/secrets/key"}, texts{"a/secrets.md"}},
		{"Read(//etc/**)", "Read", "file_path", texts{"/etc/hosts"}, texts{"etc/hosts"}},
		{"Read(~/.ssh/*)", "Read", "file_path", texts{"/home/u/.ssh/config"}, texts{"/home/u2/.ssh/config"}},
		{"WebFetch(domain:example.com)", "WebFetch", "url", texts{"https://Example.com/a"}, texts{"https://example.com.test", "https://a.example.com"}},
		{"WebFetch(domain:*.example.com)", "WebFetch", "url", texts{"https://a.example.com"}, texts{"https://example.org"}},
		{"Agent(Explore)", "Agent", "subagent_type", texts{"Explore"}, texts{"Plan"}},
		{"Task", "Agent", "subagent_type", texts{"Explore"}, nil},
		{"mcp__db", "mcp__db__query", "q", texts{""}, nil},
		{"mcp__db", "mcp__db2__query", "q", nil, texts{""}},
		{"mcp__db__query", "mcp__db__query", "q", texts{""}, nil},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			r := startFile(t, settingsFile, claudeFile("PreToolUse", "", handler("exit 2", `"if": `+quote(tt.rule))))
			r.wantWarnings()
			for want, values := range map[policy.Decision]texts{policy.Deny: tt.starts, policy.Continue: tt.skips} {
				for _, value := range values {
					result := r.fire(policy.PreToolUse, tt.tool, fmt.Sprintf(`{"input":{%q:%s}}`, tt.field, quote(value)))
					if result.Decision != want || len(result.Errors) > 0 {
						t.Errorf("%q gives %s, want %s %v", value, result.Decision, want, result.Errors)
					}
				}
			}
		})
	}
}

func TestClaudeRuleOnADrive(t *testing.T) {
	for _, rule := range []string{"Read(//c/tax/**)", `Read(C:\tax\**)`} {
		r := startFile(t, settingsFile, claudeFile("PreToolUse", "", handler("exit 2", `"if": `+quote(rule))))
		for file, starts := range map[string]bool{`c:\Tax\a`: true, `D:\tax\a`: false} {
			event := policy.Event{Name: policy.PreToolUse, Tool: "Read", Project: `C:\shop`, Payload: map[string]any{"input": map[string]any{"file_path": file}}}
			if steps := r.Fire(t.Context(), event).Steps; len(steps) > 0 != starts {
				t.Errorf("%s on %s: got %v", rule, file, steps)
			}
		}
	}
}

func TestClaudeWarnings(t *testing.T) {
	kept := handler("true", "")
	for want, text := range map[string]string{
		`type "prompt" needs a model`:   claudeFile("Stop", "", `{"type": "prompt", "prompt": "Done?"}`, kept),
		`type "agent" needs a model`:    claudeFile("Stop", "", `{"type": "agent", "prompt": "Done?"}`, kept),
		"carries no tool":               claudeFile("Stop", "", handler("exit 2", `"if": "Bash(ls)"`)),
		"starts for every call":         claudeFile("PreToolUse", "", handler("true", `"if": "Skill(x)"`)),
		`did you mean "timeout"`:        claudeFile("Stop", "", handler("true", `"timout": 1`)),
		"all of it is left out":         claudeFile("Stop", "", handler("./log.sh; celgate hook", ""), kept),
		`did you mean "Stop"`:           `{"hooks": {"Stopp": [], "Setup": [{"hooks": [` + kept + `]}]}}`,
		"switches off the hooks of":     `{"disableAllHooks": true, "hooks": {"Stop": [{"hooks": [` + handler("exit 2", "") + `]}]}}`,
		"permission rules are not read": `{"permissions": {"deny": ["Bash(ls)"]}, "hooks": {"Stop": [{"hooks": [` + kept + `]}]}}`,
	} {
		r := startFile(t, settingsFile, text)
		r.wantWarnings(want)
		r.want(r.fire("Stop", "", `{}`), "continue")
	}
}

func TestClaudeTimeouts(t *testing.T) {
	for event, want := range map[string]time.Duration{"PreToolUse": 10 * time.Minute, "UserPromptSubmit": 30 * time.Second} {
		if got := parse(t, "s.json", claudeFile(event, "", handler("x", ""))).Files[0].Hooks[0].Timeout; got != want {
			t.Errorf("the default timeout on %s is %v, want %v", event, got, want)
		}
	}
}

func TestClaudePlugin(t *testing.T) {
	r := start(t, "my plugin/hooks/hooks.json", map[string]string{
		"my plugin/hooks/hooks.json": claudeFile("PreToolUse", "",
			handler(`"${CLAUDE_PLUGIN_ROOT}/run.sh" "$CLAUDE_PROJECT_DIR"`, ""),
			handler("${CLAUDE_PLUGIN_ROOT}/run.sh", `"args": ["it's", "$HOME"]`),
			handler("${CLAUDE_PLUGIN_ROOT}/run.sh", `"args": ["${CLAUDE_PROJECT_DIR}/a b", "it's $HOME"]`)),
		"my plugin/run.sh": "#!/bin/sh\n" + mark(`"$#:$*"`),
	})
	r.want(r.call("Bash", "ls"), "continue")
	r.wantTrail("1:@DIR 2:it's $HOME 2:@DIR/a b it's $HOME")
}

func TestClaudeAgentFrontMatter(t *testing.T) {
	r := startFile(t, ".claude/agents/a.md", "---\nname: a\nhooks:\n  PreToolUse:\n"+
		"    - {matcher: Bash, hooks: [{type: command, command: 'echo no >&2; exit 2'}]}\n---\n")
	r.want(r.call("Bash", "ls"), "deny: no")
}

func TestClaudeHTTP(t *testing.T) {
	t.Setenv("TOKEN", "t1")
	t.Setenv("OTHER", "leaked")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), `"tool_name":"Bash"`) {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprintf(w, `{"decision":"block","reason":%q}`, r.Header.Get("Authorization")+"|"+r.Header.Get("X-Other")+"|"+r.Header.Get("X-Price"))
	}))
	defer site.Close()
	r := startFile(t, settingsFile, claudeFile("PreToolUse", "", `{"type": "http", "url": "`+site.URL+`", "allowedEnvVars": ["TOKEN"],
		"headers": {"Authorization": "Bearer $TOKEN", "X-Other": "a${OTHER}", "X-Price": "$5"}}`))
	r.wantWarnings("OTHER is not allowed")
	r.want(r.call("Bash", "ls"), "deny: Bearer t1|a|$5")
	r.want(r.call("Read", "ls"), "continue failed=PreToolUse-1")
}

func TestClaudeMCPTool(t *testing.T) {
	url, calls := ledger(t)
	r := startFile(t, settingsFile, claudeFile("PreToolUse", "", `{"type": "mcp_tool", "server": "ledger", "tool": "append",
		"input": {"a": ["${tool_name} ran ${tool_input.command}", "${tool_input.absent}", "${hook_event_name}", "${{ 1 }}"]}}`),
		withServers(t, map[string]policy.MCPServer{"ledger": {URL: url}}))
	r.want(r.call("Bash", "ls"), "deny: ledger")
	wantCall(t, calls, `{"a":["Bash ran ls","","PreToolUse","${{ 1 }}"]}`)
}

func TestClaudeFaults(t *testing.T) {
	for text, want := range map[string]string{
		claudeFile("PreToolUse", "^(?!Read)", handler("x", "")):          "lookaround",
		claudeFile("PreToolUse", "", handler("x", `"if": "Bash(git *"`)): "s.json:1:",
		claudeFile("PreToolUse", "", `{"command": "x"}`):                 `needs the key "type"`,
		claudeFile("PreToolUse", "", `{"type": "http"}`):                 `needs the key "url"`,
	} {
		wantText(t, loadError("s.json", text), want)
	}
}
