package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/policy"
)

func compileText(t testing.TB, text string) *compile.Set {
	t.Helper()
	p, err := policy.Parse("p.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return set
}

func check(t testing.TB, text string) []Finding {
	t.Helper()
	set := compileText(t, text)
	return Check(set, set.Warnings())
}

// expect compares the codes of a policy's findings, and checks that each is complete.
func expect(t *testing.T, text, want string) {
	t.Helper()
	var codes, shown []string
	for _, f := range check(t, text) {
		codes, shown = append(codes, f.Code), append(shown, f.Error())
		if f.Line == 0 || f.Hint == "" || summaries[f.Code] == "" {
			t.Errorf("a finding lacks its position, fix or summary: %+v", f)
		}
	}
	if !slices.Equal(codes, strings.Fields(want)) {
		t.Errorf("got %v, want [%s] for\n%s\n%s", codes, want, text, strings.Join(shown, "\n"))
	}
}

// hookText writes a pre_tool_use hook.
func hookText(action, matcher, condition string) string {
	text := "  - event: pre_tool_use\n    " + action + "\n"
	if matcher != "" {
		text += "    matcher: '" + matcher + "'\n"
	}
	if condition != "" {
		text += "    if: |-\n      " + condition + "\n"
	}
	return text
}

// A row is a matcher and a condition, with the codes that they should get.
type row struct{ matcher, condition, want string }

func expectRows(t *testing.T, action string, rows []row) {
	t.Helper()
	for _, r := range rows {
		expect(t, "hooks:\n"+hookText(action, r.matcher, r.condition), r.want)
	}
}

func TestNeverFires(t *testing.T) {
	const never = codeNeverFires
	expectRows(t, "deny: No.", []row{
		{"", `false`, never},
		{"", `1 == 2`, never},
		{"", `tool == "Bash" && tool == "Write"`, never},
		{"", `tool in []`, never},
		{"Bash", `tool == "Write"`, never},
		{"Bash", `tool != "Bash"`, never},
		{"Bash", `kind == "write"`, never},
		{"Bash|Read", `tool.startsWith("mcp__")`, never},
		{"^mcp__", `tool == "Bash"`, never},
		{"Bash", `tool:Write`, never},
		{"Bash, Edit", ``, never},
		{"", `kind == "bash"`, never},
		{"", `event == "PreToolUse"`, never},
		{"", `event == "post_tool_use"`, never},
		{"", `files.exists(f, f.op == "remove")`, never},
		{"", `commands.exists(c, c.is("rm") && c.is("mv"))`, never},
		{"", `commands.exists(c, c.name == "rm" && c.name == "mv")`, never},
		{"", `commands.filter(c, c.is("git push")).exists(d, !d.is("git"))`, never},
		{"", `commands.exists(c, c.unknown) && size(commands) == 0`, never},
		{"", `commands.exists(c, c.unknown) && commands.all(d, !d.unknown)`, never},
		{"", `size(files) < 0`, never},
		{"", `commands.exists(c, c.name == "git push")`, never},
		{"", `commands.exists(c, c.is("/bin/rm"))`, never},
		{"", `commands.exists(c, c.is("curl | sh"))`, never},
		{"", `files.exists(f, f.path == ".env")`, never},
		{"", `files.exists(f, f.path.startsWith("~/.ssh"))`, never},
		{"", `urls.exists(u, u.host == "A.example")`, never},
		{"", `packages.exists(p, p.ecosystem == "pip")`, never},
		{"", `packages.exists(p, p.ecosystem == "pypi")`, ""},
		{"", `urls.exists(u, u.under("https://a.example"))`, never},
		{"", `commands.exists(c, c.is(["rm", "/bin/rm"]))`, codeDeadClause},
		{"", `files.exists(f, f.path.startsWith("/etc") || f.path.endsWith(".env") || f.path.startsWith("C:"))`, ""},
		{"Bash", `input.command.startsWith("rm") && input.command.startsWith("mv")`, never},
		{"Bash", `input.command.contains("rm -rf") && !payload.input["command"].contains("rm")`, never},
		{"Bash", `input.command == "ls" && input.command.contains("rm")`, never},
		{"Bash", `input.command.lowerAscii().contains("DROP")`, never},
		{"Bash", `input.command.matches("echo $HOME")`, never},
		{"Bash", `has(input.timeout) && input.timeout > 10 && 5 > input.timeout`, never},

		{"", `kind == "shell" || kind == "wrte"`, codeDeadClause},
		{"", `files.exists(f, f.op in ["write", "remove"])`, codeDeadClause},
		{"Bash", `["su $USER", "sudo"].exists(p, input.command.matches(p))`, codeDeadClause},

		{"", `commands.exists(c, c.is("rm")) && commands.exists(c, c.is("mv"))`, ""},
		{"", `commands.exists(c, c.is("git") && c.is("git push"))`, ""},
		{"", `commands.exists(c, c.is("git") && !c.is("git push"))`, ""},
		{"", `commands.exists(c, c.is("gitk") && !c.is("git"))`, ""},
		{"", `commands.exists(c, c.name == "a" && commands.exists(d, d.name == "b"))`, ""},
		{"", `commands.exists(c, c.name == "a" && commands.exists(c, c.name == "b"))`, ""},
		{"", `commands.all(c, c.name == "a") && commands.all(c, c.name == "b")`, ""},
		{"", `commands.exists(tool, tool.name == "rm")`, ""},
		{"", `commands.map(c, c.name != "", c.cwd).exists(d, d == "/")`, ""},
		{"", `commands.exists_one(c, c.unknown) && size(commands) > 1`, ""},
		{"deploy", `kind == "mcp"`, ""},
		{"Bash|Write", `tool != "Bash"`, ""},
		{"Bash", `input.command.contains("a") && input.command.contains("b")`, ""},
		{"Bash", `input.command.contains("rm") && !input.command.contains("rm -i")`, ""},
		{"Bash", `input.command.matches(r"\bsudo\b|\$HOME|(?m)a$\nb|(^|;)rm($|\s)")`, ""},
		{"Bash", `input.command.lowerAscii().contains("drop")`, ""},
		{"Bash", `has(input.timeout) && input.timeout > 1 && input.timeout < 2`, ""},
		{"Bash", `has(input.timeout) && input.timeout >= 5 && input.timeout <= 5`, ""},
		{"^mcp__db__", `has(input.op) && input.op == "remove" && has(input.kind) && input.kind == "x"`, ""},
		{"", `now < timestamp("2001-01-01T00:00:00Z")`, ""},
	})
}

func TestAlwaysTrue(t *testing.T) {
	const always = codeAlwaysTrue
	expectRows(t, "ask: Sure?", []row{
		{"", `true`, always},
		{"", `tool != "Read" || tool != "Grep"`, always},
		{"", `tool == tool`, always},
		{"", `size(secrets(input)) >= 0`, always},
		{"", `commands.all(c, c.name != "a" || c.name != "b")`, always},
		{"Bash", `input.command.contains("")`, always},
		{"Bash", `input.command.matches("sudo|")`, always},
		{"Bash", `input.command.matches(".*")`, always},
		{"Bash", `input.command.contains("a") || !input.command.contains("a")`, always},

		{"", ``, ""},
		{"Bash", `tool == "Bash"`, ""},
		{"", `tool != "Read" && tool != "Grep"`, ""},
		{"", `size(commands) > 0`, ""},
		{"", `commands.exists(c, true)`, ""},
		{"Bash", `input.command.matches("^.*$")`, ""},
		{"Bash", `input.command.matches(r"^\s*$")`, ""},
	})
}

func TestUnguardedInput(t *testing.T) {
	const unguarded = codeUnguardedInput
	expectRows(t, "deny: No.", []row{
		{"", `input.command.contains("x")`, unguarded},
		{"*", `payload.input["command"] == "x" || input.command == "y"`, unguarded},
		{".*", `input.command == "x"`, unguarded},
		{"", `tool == "Bash" || input.command == "x"`, unguarded},
		{"", `tool != "Read" && input.command == "x"`, unguarded},
		{"", `has(input.a) || input.a == 1`, unguarded},
		{"", `agent.host == "claude" && input.command == "x"`, unguarded},
		{"", `["a", "b"].exists(p, input.command.contains(p))`, unguarded},
		{"", `has(input.a.b)`, unguarded},
		{"Bash|Write", `input.command == "x"`, unguarded},
		{"Write|Edit", `input.content.contains("x")`, unguarded},
		{"Bash", `input.timeout > 5`, unguarded},

		{"Bash", `input.command.contains("x")`, ""},
		{"Write|Edit", `input.file_path.endsWith(".env")`, ""},
		{"^mcp__db__", `input.sql.contains("x")`, ""},
		{"deploy", `input.target == "x"`, ""},
		{"", `tool == "Bash" && input.command == "x"`, ""},
		{"", `input.command == "x" && tool == "Bash"`, ""},
		{"", `!(tool != "Bash" || input.command != "x")`, ""},
		{"", `kind == "shell" && input.command == "x"`, ""},
		{"", `kind == "write" && input.file_path == "x"`, ""},
		{"", `mcp.server == "db" && input.sql == "x"`, ""},
		{"", `tool.lowerAscii() == "deploy" && input.target == "x"`, ""},
		{"", `has(input.a) && input.a == 1`, ""},
		{"", `"a" in input && input["a"] == 1`, ""},
		{"", `!has(input.a) || input.a == 1`, ""},
		{"", `(has(input.a) ? input.a : "") == "x"`, ""},
		{"", `input.?a.orValue("") == "x"`, ""},
		{"", `input.?a.hasValue() && input.a == "x"`, ""},
		{"", `has(input.old_string) && input.new_string == "x"`, ""},
		{"", `commands.exists(c, c.is("git")) && input.command.contains("x")`, ""},
		{"", `commands.exists(c, input.command.contains(c.name))`, ""},
		{"", `size(commands.map(c, c.name + input.command)) > 1`, ""},
		{"", `size(secrets(input)) > 0`, ""},
		{"Write|Edit", `(tool == "Write" ? input.content : input.new_string).contains("x")`, ""},
		{"Write|Edit", `(has(input.content) ? input.content : input.new_string).contains("x")`, ""},
		{"Bash|Write", `size(commands) > 0 && input.command == "x"`, ""},
		{"Bash", `has(input.timeout) && input.timeout > 5`, ""},
	})
	expectRows(t, "deny: Not ${{ input.command }}.", []row{
		{"", `agent.mode == "plan"`, unguarded},
		{"", `commands.exists(c, c.is("rm"))`, ""},
		{"", `tool:Bash`, ""},
		{"", `input.?command.orValue("") == "x"`, ""},
	})
	expectRows(t, "deny: No.\n    on_error: continue", []row{{"", `input.command == "x"`, ""}})
	expect(t, "events: {store: {}}\nhooks: [{event: store, if: input.key == 1, deny: No.}]", "")

	// A variable is judged where it is read.
	const variable = "variables: {force: input.command.contains('--force')}\nhooks:\n"
	expect(t, variable+hookText("deny: No.", "", "vars.force"), unguarded)
	expect(t, variable+hookText("deny: No.", "Bash", "vars.force"), "")
}

func TestNames(t *testing.T) {
	expectRows(t, "deny: No.", []row{
		{"Bsah", ``, codeUnknownTool},
		{"BASH", ``, codeUnknownTool},
		{"bash", ``, codeUnknownTool},
		{"Write|Edti", ``, codeUnknownTool},
		{"Webfetch", ``, codeUnknownTool},
		{"run_shell_comand", ``, codeUnknownTool},
		{"", `tool in ["Read", "Writ"]`, codeUnknownTool},
		{"mcp__github", ``, codeUnknownTool},
		{"Bash(git:*)", ``, codeUnknownTool},
		{"Bash|bash", ``, ""},
		{"Test|Hash|Head|Ask|deploy|Search|shell|read|web_search|read_files_list", ``, ""},
		{"mcp__github__create_issue", ``, ""},
		{"Read(File)?", ``, ""},

		{"Bash", `input.comand == "x"`, codeUnknownField},
		{"Bash", `input.cmd == "x"`, codeUnknownField},
		{"Bash", `has(input.commnad)`, codeUnknownField},
		{"Bash", `input.?comand.orValue("") == "x"`, codeUnknownField},
		{"Write|Edit", `input.path == "x"`, codeUnknownField},
		{"", `tool == "Read" && input.filePath == "x"`, codeUnknownField},
		{"", `kind == "shell" && input.comand == "x"`, codeUnknownField},
		{"Bash|Read", `tool == "Read" && input.command == "x"`, codeUnknownField},
		{"Bash", `has(input.sandbox) && input.sandbox == false`, ""},
		{"Read", `input.?path.orValue("") == "x"`, ""},
		{"Bash|deploy", `has(input.commands)`, ""},
		{"", `has(input.commands)`, ""},
		{"read_file", `input.path == "x"`, ""},
	})
	expectRows(t, "modify: {input: {timout: 5}}", []row{{"Bash", ``, codeUnknownField}, {"deploy", ``, ""}})
	expectRows(t, "modify: {command: ls}", []row{{"Bash", ``, codeUnknownField}})
	expectRows(t, "ask: Run ${{ input.comand }}?\n    examples: {match: [ls]}", []row{{"", `size(commands) > 0`, codeMissedExample}})
	expectRows(t, "modify: {input: {timeout: 5, trace: true}}", []row{{"Bash", ``, ""}})
	expect(t, "tools: {Reed: {}}\nhooks:\n"+hookText("deny: No.", "Reed", ""), "")
}

func TestLooseAllow(t *testing.T) {
	const loose = codeLooseAllow
	rows := []row{
		{"Bash", `input.command.startsWith("git status")`, loose},
		{"Bash", `input.command.trim().contains("ls")`, loose},
		{"Bash", `input.command.endsWith("--help")`, loose},
		{"Bash", `input.command.matches("ls")`, loose},
		{"Bash", `input.command.matches("^ls")`, loose},
		{"Bash", `input.command.matches("^ls|pwd$")`, loose},
		{"Bash", `input.command.matches("(?m)^ls$")`, loose},
		{"Bash", `input.command.matches("^ls .*$")`, loose},
		{"Bash", `input.command.matches(r"^ls( \S+)*$")`, loose},
		{"Bash", `["ls", "pwd"].exists(p, input.command.startsWith(p))`, loose},
		{"Bash", `input.command == "ls" || input.command.startsWith("cat ")`, loose},
		{"Bash", `input.command.startsWith("ls") && !input.command.contains(";")`, loose},
		{"", `commands.exists(c, c.is("ls"))`, loose},
		{"", `size(commands.filter(c, c.is("ls"))) > 0`, loose},
		{"", `commands.exists(c, c.is("ls")) && !commands.exists(c, c.is("rm"))`, loose},
		{"", `commands.exists(c, c.is("ls")) && files.all(f, f.within(project))`, loose},
		{"", `commands[0].is("ls")`, loose},
		{"", `commands[0].name == "ls"`, loose},
		{"", `commands.all(c, c.name.startsWith("ls"))`, loose},
		{"", `files.exists(f, f.within(project))`, loose},
		{"", `urls.all(u, u.host.endsWith("corp.example"))`, loose},
		{"Read", `input.file_path.startsWith(project)`, loose},
		{"WebFetch", `input.url.startsWith("https://corp.example")`, loose},
		{"Read.*", ``, loose},

		{"Read|Grep", ``, ""},
		{"^mcp__docs__", ``, ""},
		{"", `tool.startsWith("mcp__docs__")`, ""},
		{"mcp__.*__search", `mcp.server == "docs"`, ""},
		{"Bash", `input.command == "git status"`, ""},
		{"Bash", `input.command in ["ls", "pwd"]`, ""},
		{"Bash", `input.command.matches("^(ls|pwd)$")`, ""},
		{"Bash", `input.command.matches(r"^ls( [\w./-]+)*$")`, ""},
		{"Bash", `input.command.startsWith("git ") && commands.all(c, c.is("git status"))`, ""},
		{"", `commands.all(c, c.is("ls") || c.name == "pwd")`, ""},
		{"", `size(commands) > 0 && commands.all(c, c.is("ls"))`, ""},
		{"", `size(commands) == 1 && commands[0].is("ls")`, ""},
		{"", `commands.size() == 1 && commands.exists(c, c.is("ls"))`, ""},
		{"", `commands.exists(c, c.is("ls")) && commands.all(c, c.name in ["ls", "cd"])`, ""},
		{"", `commands.all(c, c.is("ls") && !c.args.exists(a, a.startsWith("-")))`, ""},
		{"", `commands.all(c, c.is("go test") && c.operands.all(o, o == "test" || o.startsWith("./")))`, ""},
		{"Read", `files.all(f, f.op == "read" && f.within(project))`, ""},
		{"WebFetch", `urls.all(u, u.host.endsWith(".corp.example") && u.path.startsWith("/docs/"))`, ""},
		{"Read", `input.file_path.endsWith(".md")`, ""},
		{"Read", `cwd.startsWith("/srv/")`, ""},
	}
	expectRows(t, "allow: Fine.", rows)

	// On a guard, a test that takes in too much is no hole.
	for i := range rows {
		rows[i].want = ""
	}
	expectRows(t, "deny: No.", rows)
}

func TestAllowThatIgnoresCommands(t *testing.T) {
	const (
		loose = codeLooseAllow
		reads = `files.all(f, f.op == "read" && f.within(project))`
		cats  = `commands.all(c, c.is("cat"))`
	)
	expectRows(t, "allow: Fine.", []row{
		{"", reads, loose},
		{"Bash", reads, loose},
		{"Read|run_shell_command", reads, loose},
		{"^(Read|shell)$", reads, loose},
		{"", `urls.all(u, u.under("corp.example"))`, loose},
		{"", `!files.exists(f, f.op != "read")`, loose},
		{"Bash", `size(urls) == 0`, loose},
		{"Bash", `packages.all(p, p.name == "react")`, loose},
		{"", `tool != "Bash" && ` + reads, loose},
		{"", `size(commands) > 0 && ` + reads, loose},
		{"", cats + ` || ` + reads, loose},

		{"Read|Grep", reads, ""},
		{"^(Read|Grep)$", reads, ""},
		{"^mcp__fs__", reads, ""},
		{"", `mcp.server == "fs" && ` + reads, ""},
		{"", `kind == "read" && ` + reads, ""},
		{"", `kind != "shell" && ` + reads, ""},
		{"", cats + ` && ` + reads, ""},
		{"", `size(commands) == 0 && ` + reads, ""},
		{"", `(kind == "read" || ` + cats + `) && ` + reads, ""},
		{"", `agent.mode == "plan" || kind == "read" && ` + reads, ""},
		{"Bash", `input.command == "cat a" && ` + reads, ""},
	})
	expect(t, "tools: {job: {command: script}}\nhooks:\n"+hookText("allow: Fine.", "job", reads), loose)
	expect(t, "tools: {job: {read: path}}\nhooks:\n"+hookText("allow: Fine.", "job", reads), "")
	expect(t, "variables: {reads: '"+reads+"'}\nhooks:\n"+hookText("allow: Fine.", "", "vars.reads"), loose)
}

func TestRegexThatMissesItsTool(t *testing.T) {
	var rows []row
	for _, matcher := range []string{
		"Bash.", "Bash.+", "^Bash.$", ".Bash", "Read.", `Bash\s`, `Bash\(git.*\)`, `Edit\|Write`, "Edit/Write", "Edit|Write.",
		"(Edti|Write)", "^Bsah$", "Webfetch.*", "^bash$", "(?i)bash.", "run_shell_command.", "^(Bash.|Bat)",
	} {
		rows = append(rows, row{matcher, "", codeUnknownTool})
	}
	for _, matcher := range []string{
		"Bash.*", "Bash.?", "B.sh", "Web.+", "Task.+", "Bash|Bash.+", "^Bash(Output)?$", "^(Bash|bash)$", "(?i)^bash$", "(shell)",
		"mcp__.*__Read", ".*__write", ".+Delete", "^edit_.*", "(delete|drop).*", "(?i)delete.+", "^deploy.$", "Notebook.*",
	} {
		rows = append(rows, row{matcher, "", ""})
	}
	expectRows(t, "deny: No.", append(rows, row{"", `tool.matches("Bash.")`, codeUnknownTool}))
	expect(t, "tools: {Bash2: {}}\nhooks:\n"+hookText("deny: No.", "Bash.", ""), "")
}

func TestUndeclaredTool(t *testing.T) {
	const (
		undeclared = codeUndeclaredTool
		removes    = `commands.exists(c, c.is("rm"))`
		pack       = "use: builtin/filesystem\n"
		declared   = "tools: {run_command: {command: cmd}}\n"
		example    = "    examples: {no_match: [{tool: run_command, payload: {input: {cmd: ls}}}]}\n"
	)
	deny := func(matcher, condition string) string { return hookText("deny: No.", matcher, condition) }
	for _, tt := range []struct{ head, hooks, want string }{
		{"", deny("run_command", removes), undeclared},
		{"", deny("", `tool == "run_command" && `+removes), undeclared},
		{"", deny("", removes) + example, undeclared},
		{"", deny("", removes) + hookText("context: Hm.", "run_command", "") + hookText("ask: Sure?", "run_command", ""), undeclared},
		{"variables: {a: size(urls) > 0}\n", deny("run_command", "vars.a"), undeclared},
		{pack, hookText("context: Hm.", "run_command", ""), undeclared},

		{declared, deny("run_command", removes) + example, ""},
		{pack + "tools: {run_command: {}}\n", hookText("context: Hm.", "run_command", ""), ""},
		{"", deny("run_command", ""), ""},
		{"", deny("Bash|exec_command|Skill|mcp__db__query", removes), ""},
		{"", deny("", removes) + "  - {event: post_tool_use, matcher: run_command, context: Hm.}", ""},
		{"", deny("Bsah", removes), codeUnknownTool},
	} {
		expect(t, tt.head+"hooks:\n"+tt.hooks, tt.want)
	}
}

func TestHiddenByDeny(t *testing.T) {
	const push, force = `commands.exists(c, c.is("git push"))`, `commands.exists(x, x.flag("force") && x.is("git push origin"))`
	deny := func(matcher, condition string) string { return hookText("deny: No.", matcher, condition) }
	ask := func(matcher, condition string) string { return hookText("ask: Sure?", matcher, condition) }
	rewrite := hookText("modify: {input: {command: ls}}", "Bash", "")
	for _, tt := range []struct{ hooks, want string }{
		{deny("", "") + ask("Bash", ""), codeHiddenByDeny},
		{deny("Bash|Write", "") + deny("Bash", push), codeHiddenByDeny},
		{deny("", push) + ask("", force), codeHiddenByDeny},
		{deny("", `kind == "shell"`) + ask("Bash", ""), codeHiddenByDeny},
		{deny("Bash", `input.command.contains("rm")`) + deny("Bash", `input.command.startsWith("rm -rf")`), codeHiddenByDeny},
		{hookText("context: Hm.", "Bash", "") + deny("Bash", "") + "    priority: 1\n", codeHiddenByDeny},
		{hookText("allow: Fine.", "Bash", `input.command == "ls"`) + "    priority: 9\n" + deny("Bash", ""), codeHiddenByDeny},

		{deny("", force) + ask("", push), ""},
		{deny("", force) + deny("", push), ""},
		{deny("Bash", push) + ask("", push), ""},
		{deny("Bash", "") + deny("Bash|Write", ""), ""},
		{deny("", push) + "    mode: shadow\n" + ask("", push), ""},
		{deny("", push) + "    enabled: false\n" + ask("", push), ""},
		{hookText("context: Hm.", "Bash", "") + deny("Bash", ""), ""},
		{ask("", push) + rewrite + deny("", push), ""},
		{deny("Bash", "") + "  - {event: [pre_tool_use, permission_request], matcher: Bash, ask: Sure.}", ""},
		{deny("Bash", "") + "  - {event: post_tool_use, matcher: Bash, context: Hm.}", ""},
	} {
		expect(t, "hooks:\n"+tt.hooks, tt.want)
	}
}

func TestModifierAfterGuard(t *testing.T) {
	guard, rewrite := hookText("command: scan", "Bash", ""), hookText("modify: {input: {timeout: 5}}", "Bash", "")
	for _, tt := range []struct{ hooks, want string }{
		{guard + rewrite, codeLateModifier},
		{rewrite + guard + "    priority: 1\n", codeLateModifier},
		{rewrite + guard, ""},
		{guard + "    async: true\n" + rewrite, ""},
		{guard + rewrite + "    mode: shadow\n", ""},
		{hookText("command: scan", "Write", "") + rewrite, ""},
		{strings.ReplaceAll(guard+rewrite, "pre_tool_use", "post_tool_use"), ""},
	} {
		expect(t, "hooks:\n"+tt.hooks, tt.want)
	}
}

func TestParamsAndVariables(t *testing.T) {
	for _, tt := range []struct{ head, action, condition, want string }{
		{"params: {a: 1}", "deny: No.", "", codeUnusedParam},
		{"variables: {a: tool}", "deny: No.", "", codeUnusedVariable},
		{"params: {a: x}\nvariables: {b: params.a}", "deny: No.", "", codeUnusedVariable},
		{"params: {a: x}\nvariables: {b: params.a, c: tool == vars.b}", "deny: No.", "vars.c", ""},
		{"params: {a: x}", "deny: No ${{ params.a }}.", "", ""},
		{"params: {a: x}", "modify: {tags: [{b: '${{ params.a }}'}]}", "", ""},
		{"params: {a: x}", "deny: No.", "tool in params", ""},
		{"params: {a: x}", "deny: No.\n    enabled: false", "tool == params.a", ""},

		// A param is there to be changed, so its present value does not make a hook dead.
		{"params: {strict: false}", "deny: No.", "params.strict", ""},
		{"params: {level: lax}", "deny: No.", `params.level == "strict"`, ""},
		{"params: {level: 1}", "deny: No.", `params.level > 2`, ""},
		{"params: {blocked: []}", "deny: No.", "tool in params.blocked", ""},
		{"params: {allowed: []}", "deny: No.", "!params.allowed.exists(a, tool.contains(a))", ""},
		{"params: {kinds: [bash]}", "deny: No.", "kind in params.kinds", codeNeverFires},
	} {
		expect(t, tt.head+"\nhooks:\n"+hookText(tt.action, "", tt.condition), tt.want)
	}
}

func TestIgnore(t *testing.T) {
	expect(t, "hooks:\n"+hookText("deny: No.", "", "false // celgate:ignore never-fires"), "")
	expect(t, "hooks:\n"+hookText("deny: No.", "", "false // celgate:ignore always-true"), codeNeverFires)
	expect(t, "hooks:\n  - name: a # celgate:ignore unknown-tool, always-true\n    event: pre_tool_use\n    matcher: Bsah\n    if: 'true'\n    deny: No.", "")
	expect(t, "hooks:\n  - {event: pre_tool_use, if: 'tol:x', deny: No.} # celgate:ignore dead-guard", "dead-guard")
}

// Variables that double at every step stand for an expression too large to write out.
func TestHugeConditionIsLeftAlone(t *testing.T) {
	text := "variables:\n  v0: tool == 'a'\n"
	for i := 1; i <= 60; i++ {
		text += fmt.Sprintf("  v%d: vars.v%d && !vars.v%[2]d\n", i, i-1)
	}
	expect(t, text+"hooks:\n"+hookText("deny: No.", "", "vars.v60"), "")
}
