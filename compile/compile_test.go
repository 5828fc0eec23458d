package compile_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/policy"
)

func compileText(text string) (*compile.Set, error) {
	p, err := policy.Parse("p.yaml", []byte(text))
	if p == nil {
		return nil, err
	}
	return compile.Policy(p)
}

// oneHook puts its argument on line 3, from column 5.
func oneHook(lines string) string {
	return "hooks:\n  - event: pre_tool_use\n    " + strings.ReplaceAll(lines, "\n", "\n    ") + "\n"
}

func brief(ds policy.Diagnostics) string {
	var lines []string
	for _, d := range ds {
		lines = append(lines, fmt.Sprintf("%d:%d %s [%s] %s", d.Line, d.Col, d.Message, d.Hint, d.Code))
	}
	return strings.Join(lines, "\n")
}

func TestFaults(t *testing.T) {
	for _, tt := range []struct{ text, want string }{
		{oneHook("if: inptu.command == 'x'\ndeny: no"), `3:9 unknown name "inptu" [did you mean "input"?]`},
		{oneHook("if: tool == Bash\ndeny: no"), `3:17 unknown name "Bash" [write a string in quotes`},
		{oneHook("if: tool.contins('x')\ndeny: no"), `unknown function "contins" [did you mean "contains"?]`},
		{oneHook("if: |\n  tool == 'é' &&\n  commands.exists(c, c.nam == 'x')\ndeny: no"), `5:27 unknown field "nam" [did you mean "name"?]`},
		{oneHook("if: agent.hots == 'x'\ndeny: no"), `unknown field "hots"`},
		{oneHook("if: tool = 'x'\ndeny: no"), `[compare with ==]`},
		{oneHook("if: tool == 'x' and true\ndeny: no"), `[CEL spells and, or and not as &&, || and !]`},
		{oneHook("if: tool\ndeny: no"), `3:9 the condition is a string, not a bool`},
		{oneHook("if: tool == 1\ndeny: no"), `3:14 == cannot be applied to (string, int)`},
		{oneHook("if: tool == 'x' && output == 'y'\ndeny: no"), `3:24 output is not available on pre_tool_use [it is available on post_tool_use`},
		{oneHook("deny: x ${{ prompt }}"), `3:17 prompt is not available on pre_tool_use`},
		{oneHook("if: tool.matches(input.x)\ndeny: no"), `a regex must be known when the policy loads`},
		{oneHook("if: tool.matches('(')\ndeny: no"), `3:22 invalid regex: missing closing )`},
		{oneHook(`if: tool.matches("\brm\b")` + "\ndeny: no"), `\b is a backspace`},
		{oneHook(`if: tool.matches("\d")` + "\ndeny: no"), `written raw`},
		{oneHook("if: files.exists(f, f.glob('[a'))\ndeny: no"), `3:32 `},
		{oneHook("if: now > timestamp('tomorrow')\ndeny: no"), `3:9 `},
		{oneHook("matcher: ^(?!Read)\ndeny: no"), `3:14 lookaround is not supported`},
		{oneHook("matcher: (?<=a)b\ndeny: no"), `lookaround is not supported`},
		{oneHook(`matcher: (a)\1` + "\ndeny: no"), `backreferences are not supported`},
		{oneHook("matcher: ." + strings.Repeat("a", 1000) + "\ndeny: no"), `limit of 1000 characters`},
		{oneHook("deny: a ${{ tool"), `3:13 ${{ is not closed by }}`},
		{oneHook("modify:\n  input:\n    a: [x, 'é ${{ toll }}']"), `5:23 unknown name "toll"`},
		{oneHook("command: echo ${{ input.command }}"), `event data is never spliced`},
		{oneHook("http: http://localhost/${{ tool }}"), `event data is never spliced`},
		{oneHook("deny: no\nasync: true"), `4:12 deny cannot be async`},
		{oneHook("deny: no\nask: maybe"), `one action`},
		{oneHook("name: a"), `one action`},
		{"hooks:\n  - {event: pre_tool_us, deny: no}", `2:13 unknown event "pre_tool_us" [did you mean "pre_tool_use"?]`},
		{"hooks:\n  - {event: stop, name: a, deny: no}\n  - {event: stop, name: a, deny: no}", `3:25 the name "a" is used twice`},
		{"params: {domains: []}\n" + oneHook("if: tool in params.domain\ndeny: no"), `4:17 unknown param "domain" [did you mean "domains"?]`},
		{"variables:\n  a: vars.b\n  b: vars.a", `3:6 variable "a" depends on itself`},
		{"variables:\n  seen: output\n" + oneHook("if: vars.seen == 1\ndeny: no"), `5:9 vars.seen is not available on pre_tool_use`},
		{"variables:\n  a: nope\n" + oneHook("if: vars.a\ndeny: no"), `2:6 unknown name "nope"`},
	} {
		_, err := compileText(tt.text)
		faults, _ := errors.AsType[policy.Diagnostics](err)
		if got := brief(faults); len(faults) != 1 || !strings.Contains(got, tt.want) {
			t.Errorf("%s\ngot  %s\nwant %s", tt.text, got, tt.want)
		}
	}
}

func TestEveryFaultInOneRun(t *testing.T) {
	_, err := compileText(`
hooks:
  - {event: nope, deny: no}
  - {event: stop, deny: no, priorty: 1}
  - {event: stop, if: a && b, deny: "${{ c }}"}
`)
	faults, _ := errors.AsType[policy.Diagnostics](err)
	var lines []int
	for _, d := range faults {
		lines = append(lines, d.Line)
	}
	if !slices.Equal(lines, []int{3, 4, 5, 5, 5}) {
		t.Errorf("got\n%s", brief(faults))
	}
}

func TestFaultsInGoValuesNameTheHook(t *testing.T) {
	_, err := compile.Policy(&policy.Policy{Files: []policy.File{{Name: "agent", Hooks: []policy.Hook{
		{Name: "mine", Events: []string{policy.PreToolUse}, Deny: "no", OnError: "open"},
	}}}})
	if want := `agent: hook "mine": unknown on_error "open"`; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWarnings(t *testing.T) {
	for _, tt := range []struct{ text, code string }{
		{oneHook("if: tool:Bash\ndeny: no"), ""},
		{oneHook("if: 'tool:'\ndeny: no"), compiled.CodeDeadGuard},
		{oneHook("if: 'tool:'\ncontext: hello"), compiled.CodeFalseFilter},
		{oneHook("if: ''\nask: sure?"), compiled.CodeDeadGuard},
		{oneHook("if: name:Bash\nmodify: {a: 1}"), compiled.CodeDeadGuard},
		{oneHook("if: tool:Bash|Edit\ndeny: no"), compiled.CodeDeadGuard},
		{oneHook("if: 'tool: Bash'\ndeny: no"), compiled.CodeDeadGuard},
		{oneHook("matcher: Bash|\nallow: ok"), compiled.CodeMatchesAll},
		{oneHook("deny: no\ntimeout: 1s"), compiled.CodeIgnoredField},
		{"hooks: [{event: [cwd_changed, stop], if: 'tool:x', command: 'true'}]", compiled.CodeFalseFilter},
		{"hooks: [{event: user_prompt_submit, matcher: Bash, deny: no}]", compiled.CodeDeadGuard},
		{"hooks: [{event: [pre_tool_use, post_tool_use], if: output == 1, deny: no}]", compiled.CodeNotCarried},
		{"hooks: [{event: [pre_tool_use, post_tool_use], if: event == 'post_tool_use' && output == 1, deny: no}]", ""},
	} {
		set, err := compileText(tt.text)
		if err != nil {
			t.Errorf("%s\n%v", tt.text, err)
			continue
		}
		var codes []string
		for _, d := range set.Warnings() {
			codes = append(codes, d.Code)
		}
		if strings.Join(codes, " ") != tt.code {
			t.Errorf("%s\ngot %s\nwant one %q", tt.text, brief(set.Warnings()), tt.code)
		}
	}
}

type scopeValues struct {
	fields []celenv.Field
	scope  celenv.Scope
}

func (v *scopeValues) AppendValues(dst []string, field int) ([]string, bool) {
	return v.fields[field].AppendValues(dst, &v.scope)
}

// The index may always keep a hook, so only this test notices if it stops skipping them.
func TestIndexSkips(t *testing.T) {
	event := policy.Event{Tool: "Bash", Project: "/nowhere", Payload: map[string]any{"input": map[string]any{"command": "go test ./... < list"}}}
	for condition, want := range map[string]bool{
		`tool:Edit`:                          true,
		`kind == "read" && input.absent > 1`: true,
		`tool in ["Edit", "Write"] || agent.host == "codex"`:              true,
		`input.command.startsWith("test")`:                                true,
		`input.command.lowerAscii().endsWith("go")`:                       true,
		`input.command.matches(r"(?i)\b(drop|truncate)\s+table")`:         true,
		`has(input.path) && input.path.size() > 3`:                        true,
		`input.?path.orValue("").contains("x")`:                           true,
		`params.words.exists(w, input.command.contains(w))`:               true,
		`commands.exists(c, c.is("git push") && c.flag("force"))`:         true,
		`commands.exists(c, c.is("go get") || c.unknown)`:                 true,
		`commands.exists(c, c.is(["go test all", "ls"]))`:                 true,
		`commands.exists(c, c.args.exists(a, a.contains("build")))`:       true,
		`commands.exists(c, c.args.exists(a, a.contains("es")))`:          false,
		`vars.pushes.map(c, c.name).exists(name, name != "")`:             true,
		`files.exists(f, f.ends_with([".pem", ".key"]))`:                  true,
		`files.exists(f, f.ends_with("/LIST"))`:                           false,
		`files.exists(f, f.within("/etc") || f.glob("*.pem"))`:            true,
		`files.exists(f, f.within(".") && f.glob("l*"))`:                  false,
		`size(vars.pushes) > 0`:                                           true,
		`files.exists(f, f.op == "delete")`:                               true,
		`files.exists(f, f.op != "read")`:                                 true,
		`files.exists(f, f.op != "write")`:                                false,
		`size(params.none) > 0 && input.absent > 1`:                       true,
		`packages.exists(p, p.name == "left-pad")`:                        true,
		`["a"].exists(packages, packages == "a")`:                         false,
		`urls.exists(u, !u.under("corp.example"))`:                        true,
		`input.absent.contains("x")`:                                      false,
		`!input.command.contains("test")`:                                 false,
		`input.command.contains("x") || input.command.matches("(drop)?")`: false,
	} {
		set, err := compile.Policy(&policy.Policy{Files: []policy.File{{
			Params:    map[string]any{"words": []string{"sudo", "doas"}, "none": []string{}},
			Variables: map[string]string{"pushes": `commands.filter(c, c.is("git push"))`},
			Hooks:     []policy.Hook{{Events: []string{policy.PreToolUse}, If: condition, Deny: "no"}},
		}}})
		if err != nil {
			t.Fatal(err)
		}
		compiled := compiled.Open(set)
		values := &scopeValues{fields: compiled.Fields}
		values.scope.Reset(&event)
		if skipped := len(new(index.Search).Candidates(compiled.Chains[policy.PreToolUse].Index, values)) == 0; skipped != want {
			t.Errorf("%s: skipped = %v, want %v", condition, skipped, want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		`input.a.matches("a|b") && has(input.b)`, `${{ {'a': r"}}"} }} x ${{ '''${{''' }}`, `tool:a`,
		`commands.exists(c, c.is("git push") || c.unknown)`, `params.p.exists(x, input.?a.orValue("").contains(x))`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, hook := range []policy.Hook{{If: text, Deny: "no"}, {Matcher: text, Deny: "no"}, {Context: "x" + text}} {
			hook.Events = []string{policy.PreToolUse}
			set, err := compile.Policy(&policy.Policy{Files: []policy.File{{Params: map[string]any{"p": []any{"a"}}, Hooks: []policy.Hook{hook}}}})
			if faults, _ := errors.AsType[policy.Diagnostics](err); (set == nil) != (len(faults) > 0) {
				t.Errorf("set = %v, err = %v: want a set or faults", set, err)
			}
		}
	})
}
