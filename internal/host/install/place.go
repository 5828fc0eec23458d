package install

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/celgate/celgate/internal/host"
)

// A Scope says whose settings hold the hook.
type Scope string

// The scopes.
const (
	User    Scope = "user"    // one person's, in every project
	Project Scope = "project" // one repository's
	Managed Scope = "managed" // the whole machine's, written by an administrator
)

// A Machine says where settings files are.
type Machine struct {
	OS      string // as in GOOS
	Home    string
	Project string
	Root    string // if set, stands for the root directory in managed paths
	Getenv  func(string) string
}

// Local describes this machine. Without a home directory, user scope reports the lack.
func Local(project, root string) Machine {
	home, _ := os.UserHomeDir()
	return Machine{OS: runtime.GOOS, Home: home, Project: project, Root: root, Getenv: os.Getenv}
}

// A layout is where one host keeps its settings, and how they are written.
type layout struct {
	dir, dirVar string // under the home directory, unless the variable names another
	user        string // in dir
	project     string

	linux, darwin, windows string // the managed file

	flat bool // an event lists handlers, not groups of them, and the file has a version
	pin  pin
}

// A pin is the setting that keeps a person from switching managed hooks off.
type pin struct {
	path  []string
	value bool
}

func (p pin) String() string { return strings.Join(p.path, ".") }

func layoutOf(h *host.Host) layout {
	switch h.Name {
	case "claude":
		return layout{
			dir: ".claude", dirVar: "CLAUDE_CONFIG_DIR", user: "settings.json", project: ".claude/settings.json",
			linux:   "/etc/claude-code/managed-settings.json",
			darwin:  "/Library/Application Support/ClaudeCode/managed-settings.json",
			windows: "C:/Program Files/ClaudeCode/managed-settings.json",
			pin:     pin{[]string{"disableAllHooks"}, false},
		}
	case "codex":
		return layout{
			dir: ".codex", dirVar: "CODEX_HOME", user: "hooks.json", project: ".codex/hooks.json",
			linux:   "/etc/codex/requirements.toml",
			darwin:  "/etc/codex/requirements.toml",
			windows: "C:/ProgramData/OpenAI/Codex/requirements.toml",
			pin:     pin{[]string{"features", "hooks"}, true},
		}
	case "gemini":
		return layout{
			dir: ".gemini", user: "settings.json", project: ".gemini/settings.json",
			linux:   "/etc/gemini-cli/settings.json",
			darwin:  "/Library/Application Support/GeminiCli/settings.json",
			windows: "C:/ProgramData/gemini-cli/settings.json",
			pin:     pin{[]string{"hooksConfig", "enabled"}, true},
		}
	case "cursor":
		return layout{
			dir: ".cursor", user: "hooks.json", project: ".cursor/hooks.json", flat: true,
			linux:   "/etc/cursor/hooks.json",
			darwin:  "/Library/Application Support/Cursor/hooks.json",
			windows: "C:/ProgramData/Cursor/hooks.json",
		}
	case "copilot":
		return layout{
			dir: ".copilot", dirVar: "COPILOT_HOME", user: "hooks/celgate.json", project: ".github/hooks/celgate.json", flat: true,
			linux:   "/etc/github-copilot/policy.d/celgate.json",
			darwin:  "/etc/github-copilot/policy.d/celgate.json",
			windows: "C:/ProgramData/GitHub/Copilot/policy.d/celgate.json",
		}
	}
	panic("install: no layout for host " + h.Name)
}

// userDir returns the directory of a person's own settings, or "" if there is no home.
func (m Machine) userDir(h *host.Host) string {
	l := layoutOf(h)
	if l.dirVar != "" && m.Getenv(l.dirVar) != "" {
		return m.Getenv(l.dirVar)
	}
	home := m.Home
	if h.Name == "gemini" {
		home = cmp.Or(m.Getenv("GEMINI_CLI_HOME"), home)
	}
	if home == "" {
		return ""
	}
	return filepath.Join(home, l.dir)
}

// Path returns the file that holds the hook in a scope.
func (m Machine) Path(h *host.Host, scope Scope) (string, error) {
	l := layoutOf(h)
	switch scope {
	case User:
		if m.userDir(h) == "" {
			return "", errors.New("there is no home directory")
		}
		return filepath.Join(m.userDir(h), l.user), nil
	case Project:
		return filepath.Join(m.Project, l.project), nil
	}
	path := l.linux
	switch m.OS {
	case "darwin":
		path = l.darwin
	case "windows":
		path = l.windows
	}
	if m.Root != "" {
		return filepath.Join(m.Root, strings.TrimPrefix(path, "C:")), nil
	}
	return filepath.FromSlash(path), nil
}

// boundary returns the directory that no symbolic link may lead a write out of, if there is one.
func (m Machine) boundary(scope Scope) string {
	switch scope {
	case Project:
		return m.Project // its links came with the clone
	case Managed:
		return m.Root
	}
	return ""
}

// Has reports whether the host seems to be in use: it has settings, or is on the PATH.
func (m Machine) Has(h *host.Host) bool {
	if info, err := os.Stat(m.userDir(h)); err == nil && info.IsDir() {
		return true
	}
	_, err := exec.LookPath(h.Name)
	return err == nil
}
