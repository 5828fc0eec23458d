//go:build unix

package install

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

// Each way in which a host hands a line, and the input "call", to a shell.
var (
	inShell     = func(line string) []string { return []string{"sh", "-c", line} }
	inBash      = func(line string) []string { return []string{"bash", "-c", line} }
	withHereDoc = func(line string) []string {
		return []string{"sh", "-c", "exec </dev/null; " + line + " <<'EOF'\ncall\nEOF"}
	}
	inPwsh      = func(line string) []string { return []string{"pwsh", "-NoProfile", "-NonInteractive", "-Command", line} }
	pipedInPwsh = func(line string) []string { return inPwsh("@'\ncall\n'@ | & " + line) }
)

func TestLinesWorkWhereverTheyAreRun(t *testing.T) {
	const anyFailure = -1
	for _, tt := range []struct {
		name, host, goos, event string
		start                   func(line string) []string

		// What comes of a program that is missing or crashes.
		exit   int
		answer string
	}{
		{"sh", "claude", "linux", "PreToolUse", inShell, 2, ""},
		{"here-document", "claude", "linux", "PreToolUse", withHereDoc, 2, ""},
		{"here-document", "claude", "linux", "Stop", withHereDoc, 1, ""},
		{"PowerShell", "claude", "linux", "PreToolUse", inPwsh, 2, ""},
		{"Git Bash", "claude", "windows", "PreToolUse", inBash, 2, ""},
		{"Git Bash", "claude", "windows", "Stop", inBash, 1, ""},
		{"PowerShell", "claude", "windows", "PreToolUse", inPwsh, 2, ""},
		{"PowerShell", "claude", "windows", "Stop", inPwsh, 1, ""},
		{"here-document", "cursor", "linux", "preToolUse", withHereDoc, anyFailure, ""},
		{"here-document", "cursor", "linux", "stop", withHereDoc, anyFailure, ""},
		{"PowerShell", "cursor", "windows", "preToolUse", pipedInPwsh, anyFailure, ""},
		{"PowerShell", "gemini", "windows", "BeforeTool", inPwsh, 2, ""},
		{"PowerShell", "copilot", "windows", "userPromptSubmitted", inPwsh, 0, `{"decision":"block"`},
		{"bash", "copilot", "linux", "postToolUse", inBash, 0, `{"modifiedResult":`},
	} {
		t.Run(strings.Join([]string{tt.host, tt.goos, tt.event, tt.name}, "/"), func(t *testing.T) {
			if _, err := exec.LookPath(tt.start("")[0]); err != nil {
				t.Skip(err)
			}
			t.Parallel()
			home := t.TempDir()
			o := Options{Binary: filepath.Join(home, "it's $HOME ‘a’", "celgate"), Policies: []string{`/a "b"/it's;$(c),d\e.yaml`}}
			h, _ := host.Named(tt.host)
			event := h.Events[slices.IndexFunc(h.Events, func(e host.Event) bool { return e.Name == tt.event })]
			handler := h.Settings.Handler(o.command(tt.goos, h, event))
			line := cmp.Or(handler.Command, map[string]string{"linux": handler.Bash, "windows": handler.PowerShell}[tt.goos])
			run := func(script string) (stdout string, exit int) {
				if script != "" {
					_ = os.Mkdir(filepath.Dir(o.Binary), 0o755)
					// Written by another process, so that no child of this one holds it open.
					if err := exec.Command("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0"`, o.Binary, script).Run(); err != nil {
						t.Fatal(err)
					}
				}
				argv := tt.start(line)
				cmd := exec.Command(argv[0], argv[1:]...)
				cmd.Env = append(os.Environ(), "HOME="+home, "POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
				cmd.Stdin = strings.NewReader("call\n")
				out, _ := cmd.Output()
				return string(out), cmd.ProcessState.ExitCode()
			}
			for _, script := range []string{"", "exit 2"} {
				if out, exit := run(script); exit != tt.exit && (tt.exit != anyFailure || exit == 0) || !strings.HasPrefix(out, tt.answer) {
					t.Errorf("%s\nwith the program %q: exit %d, output %q", line, script, exit, out)
				}
			}
			if out, exit := run(`printf '%s\n' "$@"; cat`); exit != 0 || !strings.HasSuffix(out, "--policy\n"+o.Policies[0]+"\ncall\n") {
				t.Errorf("%s\nexit %d, output %q", line, exit, out)
			}
		})
	}
}

func TestLinesOfEarlierReleasesAreStillOurs(t *testing.T) {
	const refusal = "celgate refused this, or could not run: see celgate doctor"
	for _, tt := range []struct{ host, goos, event, line string }{
		{"claude", "linux", "PreToolUse", `'/opt/my tools/celgate' hook --host claude || { echo '` + refusal + `' >&2; exit 2; }`},
		{"claude", "windows", "Stop", `'/opt/my tools/celgate' hook --host claude || exit 1`},
		{"cursor", "linux", "preToolUse", `'/opt/my tools/celgate' hook --host cursor`},
		{"cursor", "windows", "preToolUse",
			`& '/opt/my tools/celgate' hook --host cursor; if ($LASTEXITCODE -ne 0) { [Console]::Error.WriteLine('` + refusal + `'); exit 2 }`},
	} {
		s := newSite(t, tt.host, settings.User)
		s.machine.OS = tt.goos
		s.write(`{"hooks": {"` + tt.event + `": [{"command": "` + tt.line + `"}]}}`)
		hooks := s.hooks()
		if len(hooks) != 1 || !slices.ContainsFunc(s.machine.Written(s.host, hooks[0]), func(h settings.Handler) bool { return h.Command == tt.line }) {
			t.Errorf("%s is not known", tt.line)
		}
		if left := s.uninstall(); left != "" {
			t.Errorf("uninstall left %s", left)
		}
	}
}

func TestUninstallTakesOutOnlyAVersionThatInstallAdded(t *testing.T) {
	const theirs = `"hooks": {"stop": [{"command": "say done"}]}`
	for _, text := range []string{`{` + theirs + `}`, `{` + theirs + `, "version": 1}`, `{"version": 1, ` + theirs + `}`, `{"other": true}`} {
		s := newSite(t, "cursor", settings.User)
		if installed := s.roundTrip(text); !strings.Contains(installed, `"version":`) {
			t.Errorf("Cursor ignores a file without a version:\n%s", installed)
		}
	}
}
