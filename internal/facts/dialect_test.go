package facts

import (
	"cmp"
	"strings"
	"testing"
)

func TestDialectFollowsFromTheCall(t *testing.T) {
	const both = `gc a; cat b\c` // the cmdlet reads a, and Bash drops the backslash
	type input = map[string]any
	for _, test := range []struct {
		tool, host, project string
		input               input
		want                string
	}{
		{"Bash", "claude", "/w", input{"command": both}, "gc cat: bc"},
		{"Bash", "codex", "/w", input{"command": both}, "gc cat: bc"},
		{"PowerShell", "claude", "/w", input{"command": "gc a"}, "Get-Content: a"},
		{"exec_command", "codex", "/w", input{"cmd": "gc a", "shell": "/usr/bin/pwsh"}, "Get-Content: a"},
		{"Bash", "claude", "C:/w", input{"command": both}, "gc cat: bc"},
		{"Bash", "", "C:/w", input{"command": both}, "gc cat: bc"},
		{"powershell", "copilot", `C:\w`, input{"command": both}, "Get-Content Get-Content: a b/c"},
		{"run_shell_command", "gemini", "C:/w", input{"command": both}, "Get-Content Get-Content: a b/c"},
		{"Bash", "codex", "C:/w", input{"command": both}, "Get-Content Get-Content cat: a b/c bc"},
		{"Bash", "kimi", "C:/w", input{"command": both}, "gc cat: bc"},
		{"Bash", "some-agent", "C:/w", input{"command": "del /q a"}, "del: a"},
		{"run_shell_command", "qwen", "C:/w", input{"command": "type a"}, "type Get-Content: a a"},
		{"Bash", "claude", "C:/w", input{"command": `cat b\c`, "shell": "cmd"}, "cat cat: b/c bc"},
		{"exec_command", "codex", "/w", input{"cmd": "cat a", "shell": "/bin/zsh"}, "cat: a"},
		{"exec_command", "codex", "/w", input{"cmd": "cat a", "shell": "python3"}, "? cat: a"},

		{"Bash", "codex", "C:/w", input{"command": "git rm a"}, "git: a"},
		{"Bash", "codex", "C:/w", input{"command": "if true; then cat a; fi"}, "true cat: a"},
		{"Bash", "codex", "C:/w", input{"command": "if ($true) { gc a }"}, "Get-Content: a"},
		{"Bash", "codex", "C:/w", input{"command": "$f = 'a'; Get-Content $f"}, "Get-Content: a"},
		{"Bash", "codex", "C:/w", input{"command": "Get-Date; eval 'cat a'"}, "Get-Date eval cat: a"},
		{"Bash", "codex", "C:/w", input{"command": `eval "$x"`}, "eval ?: "},
		{"Bash", "codex", "C:/w", input{"command": "Get-Content a < b"}, "?: b"},
		{"Bash", "codex", "C:/w", input{"command": "'"}, "?: "},
		{"shell", "codex", "C:/w", input{"command": []any{`C:\Windows\powershell.exe`, "-Command", "cat 'a b'"}}, "powershell Get-Content: a b"},
		{"shell", "codex", "C:/w", input{"command": []any{"bash", "-lc", "cat a"}}, "bash cat: a"},
	} {
		var f Facts
		f.Reset(nil, Call{Tool: test.tool, Host: test.host, Project: test.project, Input: test.input})
		commands, err := f.Commands()
		if err != nil {
			t.Fatal(err)
		}
		var names, paths []string
		for _, c := range commands {
			names = append(names, cmp.Or(c.Name, "?"))
		}
		files, _ := f.Files()
		for _, file := range files {
			_, name, _ := strings.Cut(file.Path, "/w/")
			paths = append(paths, name)
		}
		if got := strings.Join(names, " ") + ": " + strings.Join(paths, " "); got != test.want {
			t.Errorf("%s of %q in %s, %v: got %q, want %q", test.tool, test.host, test.project, test.input, got, test.want)
		}
	}
}

func TestPowerShellListsPackages(t *testing.T) {
	var f Facts
	f.Reset(nil, Call{Tool: "PowerShell", Project: "C:/w", Input: map[string]any{
		"command": `$env:npm_config_registry = 'https://npm.example'; $p = 'left-pad@1'; & npm.cmd install $p`,
	}})
	packages, err := f.Packages()
	if err != nil || len(packages) != 1 || packages[0].Name != "left-pad" || packages[0].Source != "https://npm.example" {
		t.Errorf("got %v and %v", packages, err)
	}
}
