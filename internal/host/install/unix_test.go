//go:build unix

package install

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

func TestShellsGetTheWordsThatWereMeant(t *testing.T) {
	words := []string{"a b", "it's", `"q"`, "$HOME", "${HOME}", "$(echo x)", "`echo x`", `a\b`, "*", "~", "a;b", "#", "é", "a=b"}
	// printf takes the place of celgate, and prints each word that a hook would get.
	line := `celgate() { printf '%s\n' "$@"; }; ` + settings.Command{Program: "celgate", Host: "h", Policies: words, Guards: true, NoSwitch: true}.ShellLine()
	want := "hook\n--host\nh\n--policy\n" + strings.Join(words, "\n--policy\n") + "\n"
	for _, shell := range []string{"sh", "bash"} {
		if out, err := exec.Command(shell, "-c", line).Output(); err != nil || string(out) != want {
			t.Errorf("%s -c %s: %q, %v", shell, line, out, err)
		}
	}
}

func TestFailuresBlockButNeverOnStop(t *testing.T) {
	for name, script := range map[string]string{"missing": "", "panic": "echo panic >&2; exit 2", "killed": "kill -KILL $$", "silent": "exit 1"} {
		binary := filepath.Join(t.TempDir(), "celgate")
		if script != "" {
			if err := os.WriteFile(binary, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		for _, h := range host.All() {
			if h.Settings.IsPlugin() {
				continue // it has no command line, and a test of its own
			}
			for _, e := range h.Events {
				handler := h.Settings.Handler(Options{Binary: binary}.command("linux", h, e))
				var stderr strings.Builder
				cmd := exec.Command("sh", "-c", cmp.Or(handler.Command, handler.Bash))
				cmd.Stderr = &stderr
				answer, err := cmd.Output()
				failed := err != nil
				exit, switched := cmd.ProcessState.ExitCode(), handler.OnFailure == "block" || handler.FailClosed
				blocks := exit == 2 && stderr.Len() > 0 || failed && (switched || e.Name == "preToolUse" && h.Name == "copilot") ||
					strings.HasPrefix(string(answer), `{"decision":"block"`)
				switch e.Ours {
				case "pre_tool_use", "user_prompt_submit":
					if !blocks {
						t.Errorf("%s, %s: a %s binary does not block", h.Name, e.Name, name)
					}
				case "turn_complete", "subagent_stop": // on which Cursor ignores any exit status
					if exit != 1 && h.Name != "cursor" || switched {
						t.Errorf("%s, %s: a %s binary exits %d, and could keep the agent working", h.Name, e.Name, name, exit)
					}
				}
			}
		}
	}
}

func (s *site) mode(path string) fs.FileMode {
	info, err := os.Stat(path)
	s.must(err)
	return info.Mode().Perm()
}

func TestManagedFilesAreReadableWhateverTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	s := newSite(t, "copilot", settings.Managed)
	s.install()
	if file, dir := s.mode(s.path), s.mode(filepath.Dir(filepath.Dir(s.path))); file != 0o644 || dir != 0o755 {
		t.Errorf("file %v in directory %v", file, dir)
	}
}

func TestLinkAndModeSurvive(t *testing.T) {
	s := newSite(t, "claude", settings.User)
	target := filepath.Join(t.TempDir(), "dotfiles.json")
	s.must(os.WriteFile(target, []byte("{}\n"), 0o600))
	s.must(os.Chmod(target, 0o640))
	s.must(os.Mkdir(filepath.Dir(s.path), 0o755))
	s.must(os.Symlink(target, s.path))
	for _, step := range []func() string{s.install, s.uninstall} {
		text := step()
		if link, err := os.Readlink(s.path); err != nil || link != target || s.mode(target) != 0o640 || text == "" {
			t.Errorf("link to %q (%v), mode %v, text %q", link, err, s.mode(target), text)
		}
	}
}

func TestAProjectCannotRedirectTheWrite(t *testing.T) {
	s := newSite(t, "claude", settings.Project)
	s.must(os.Symlink(t.TempDir(), filepath.Dir(s.path)))
	if _, err := s.machine.Install(s.host, s.options); err == nil || !strings.Contains(err.Error(), "leads out of") {
		t.Errorf("Install: %v", err)
	}
}
