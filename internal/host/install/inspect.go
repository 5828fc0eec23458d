package install

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/host"
)

// Settings is one file that a host takes hooks from.
type Settings struct {
	Path  string
	Scope Scope
	Err   error // why it could not be read

	Hooks []Hook // those that run celgate

	values map[string]any
}

// A Hook is a celgate handler that was found in a host's settings.
type Hook struct {
	Handler
	Event string

	// Limits are the settings that keep it from deciding some of the event's calls.
	Limits []string
}

// Get returns the value under the keys, or nil.
func (s *Settings) Get(keys ...string) any { return lookup(s.values, keys...) }

// Inspect reads every settings file of a host that exists, managed ones first.
// A handler that starts binary counts as celgate's, whatever its name.
func (m Machine) Inspect(h *host.Host, binary string) (found []*Settings) {
	seen := map[string]bool{} // at home, the project's files are the user's
	for _, scope := range []Scope{Managed, User, Project} {
		for _, path := range m.sources(h, scope) {
			if seen[path] {
				continue
			}
			seen[path] = true
			if s := inspect(path, binary); s != nil {
				s.Scope = scope
				found = append(found, s)
			}
		}
	}
	return found
}

// sources lists the file that celgate writes, and the others that the host reads in that scope.
func (m Machine) sources(h *host.Host, scope Scope) []string {
	path, err := m.Path(h, scope)
	if err != nil {
		return nil
	}
	beside := func(name string) string { return filepath.Join(filepath.Dir(path), name) }
	switch {
	case h.Name == "claude" && scope == Project:
		return []string{path, beside("settings.local.json")}
	case h.Name == "claude" && scope == Managed:
		return append([]string{path}, jsonFiles(beside("managed-settings.d"))...)
	case h.Name == "codex" && scope != Managed:
		return []string{path, beside("config.toml")}
	case h.Name == "gemini" && scope == Managed && m.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH") != "":
		return []string{m.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH")}
	case h.Name == "copilot" && scope == User:
		return append(jsonFiles(beside("")), beside("../settings.json"))
	case h.Name == "copilot" && scope == Project:
		return append(jsonFiles(beside("")), beside("../copilot/settings.json"), beside("../copilot/settings.local.json"))
	case h.Name == "copilot":
		return jsonFiles(beside(""))
	}
	return []string{path}
}

func jsonFiles(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // most do not exist
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".json") {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

// inspect returns nil if there is no such file.
func inspect(path, binary string) *Settings {
	s := &Settings{Path: path}
	f, err := readFile(path)
	switch {
	case err != nil:
		s.Err = err
	case f.info == nil:
		return nil
	case f.isTOML():
		s.values, s.Err = decodeTOML(f.text)
	default:
		s.values, s.Err = decodeJSON(f.text)
	}
	events, _ := s.Get("hooks").(map[string]any)
	for _, event := range slices.Sorted(maps.Keys(events)) {
		entries, _ := events[event].([]any)
		for _, entry := range entries {
			handlers, grouped := lookup(entry, "hooks").([]any)
			if !grouped {
				handlers = []any{entry}
			}
			for _, value := range handlers {
				if handler := toHandler(value); handler.runs(binary) {
					s.Hooks = append(s.Hooks, Hook{handler, event, limits(entry, value)})
				}
			}
		}
	}
	return s
}

func limits(entry, handler any) (found []string) {
	if matcher, _ := lookup(entry, "matcher").(string); matcher != "" && matcher != "*" && matcher != ".*" {
		found = append(found, fmt.Sprintf("matcher %q", matcher))
	}
	if condition, _ := lookup(handler, "if").(string); condition != "" {
		found = append(found, fmt.Sprintf("if %q", condition))
	}
	if lookup(handler, "async") == true {
		found = append(found, "async")
	}
	return found
}

// Wanted returns the handler that an install would write in place of a hook,
// for the same program and policies. It reports whether the host has that event.
func (m Machine) Wanted(h *host.Host, hook Hook) (Handler, bool) {
	i := slices.IndexFunc(h.Events, func(e host.Event) bool { return e.Name == hook.Event })
	o := Options{Binary: hook.Argv()[0], Policies: hook.Flag("--policy", "-p")}
	if i < 0 || o.check() != nil {
		return Handler{}, false
	}
	return o.handler(m.OS, h, h.Events[i]), true
}
