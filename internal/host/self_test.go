//go:build unix

package host_test

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

// settingsFiles returns every file that the host takes hooks or switches from on a machine.
func settingsFiles(t *testing.T, h *host.Host, m install.Machine) (files []string) {
	for _, scope := range []settings.Scope{settings.User, settings.Project, settings.Managed} {
		own, err := m.Path(h, scope)
		if err != nil || own == "" {
			continue // the host has no such scope
		}
		files = append(files, own)
		for _, other := range h.Settings.Others {
			if other.Scope == scope {
				files = append(files, filepath.Join(filepath.Dir(own), strings.ReplaceAll(other.Path, "*", "any")))
			}
		}
	}
	if len(files) == 0 {
		t.Errorf("%s has no settings", h.Name)
	}
	return files
}

func TestSelfProtectsEveryHost(t *testing.T) {
	const home, project = "/home/dev", "/home/dev/project"
	for _, h := range host.All() {
		t.Run(h.Name, func(t *testing.T) {
			want := func(decision policy.Decision, tool, field, value string) {
				t.Helper()
				event := policy.Event{
					Name: policy.PreToolUse, Tool: tool, Home: home, Project: project,
					Payload: map[string]any{"input": map[string]any{field: value}},
				}
				if strings.HasPrefix(value, "C:/") { // elsewhere, that is a relative path
					event.Home, event.Project = `C:\Users\dev`, `C:\Users\dev\project`
				}
				if got := engineOn(t, "use: [builtin/self]").Fire(t.Context(), event); got.Decision != decision {
					t.Errorf("builtin/self answers %s to %s %s, want %s", got.Decision, tool, value, decision)
				}
			}
			seen := map[string]bool{}
			wantProtected := func(goos string, getenv func(string) string) {
				for _, file := range settingsFiles(t, h, install.Machine{OS: goos, Home: home, Project: project, Getenv: getenv}) {
					if !seen[file] {
						seen[file] = true
						want(policy.Deny, "Write", "file_path", file)
					}
				}
			}
			for _, goos := range []string{"linux", "darwin", "windows"} {
				wantProtected(goos, func(string) string { return "" })
			}
			want(policy.Deny, "Bash", "command", "rm -r "+path.Join(home, h.Settings.Dir))

			for _, variable := range []string{h.Settings.DirVar, h.Settings.HomeVar, h.Settings.ParentVar} {
				if variable != "" {
					t.Setenv(variable, "/elsewhere")
					wantProtected("linux", func(name string) string { return map[string]string{variable: "/elsewhere"}[name] })
				}
			}
			for _, variable := range []string{"HOME", h.Settings.DirVar, h.Settings.HomeVar, h.Settings.ParentVar, h.Settings.ManagedVar} {
				if variable != "" {
					want(policy.Ask, "Bash", "command", variable+"=/tmp/x "+h.Name+" -p go")
				}
			}
		})
	}
}
