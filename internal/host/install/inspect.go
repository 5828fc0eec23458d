package install

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

// Inspect reads every settings file of a host that exists, managed ones first.
// A handler that starts binary counts as celgate's, whatever its name.
func (m Machine) Inspect(h *host.Host, binary string) (found settings.Files) {
	seen := map[string]bool{} // at home, the project's files are the user's
	for _, scope := range []settings.Scope{settings.Managed, settings.User, settings.Project} {
		for _, path := range m.sources(h, scope) {
			if seen[path] {
				continue
			}
			seen[path] = true
			if s := inspect(h, path, binary); s != nil {
				s.Scope = scope
				found = append(found, s)
			}
		}
	}
	return found
}

// sources lists the file that celgate writes, and the others that the host reads in that scope.
func (m Machine) sources(h *host.Host, scope settings.Scope) []string {
	path, err := m.Path(h, scope)
	if err != nil {
		return nil
	}
	if moved := m.variable(h.Settings.ManagedVar); scope == settings.Managed && moved != "" {
		return []string{moved}
	}
	var others []string
	for _, other := range h.Settings.Others {
		switch name := filepath.Join(filepath.Dir(path), other.Path); {
		case other.Scope != scope:
		case filepath.Base(name) == "*.json":
			others = append(others, jsonFiles(filepath.Dir(name))...)
		default:
			others = append(others, name)
		}
	}
	return append([]string{path}, others...)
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
func inspect(h *host.Host, path, binary string) *settings.File {
	s := &settings.File{Path: path}
	f, err := readFile(path)
	switch {
	case err != nil:
		s.Err = err
	case f.info == nil:
		return nil
	case f.isScript():
		inspectPlugin(s, f.text, h, binary)
	case f.isTOML():
		s.Values, s.Err = decodeTOML(f.text)
	default:
		s.Values, s.Err = decodeJSON(f.text)
	}
	events, _ := s.Get("hooks").(map[string]any)
	if h.Settings.HookTables {
		events = byEvent(s.Get("hooks"))
	} else if h.Settings.IsPlugin() {
		return s // the host runs no hooks that its settings may hold
	}
	for _, event := range slices.Sorted(maps.Keys(events)) {
		entries, _ := events[event].([]any)
		for _, entry := range entries {
			handlers, grouped := settings.Lookup(entry, "hooks").([]any)
			if !grouped {
				handlers = []any{entry}
			}
			for _, value := range handlers {
				if handler := toHandler(value); handler.RunsCelgate(binary) || handler.CallsServer() {
					s.Hooks = append(s.Hooks, settings.Hook{Handler: handler, Event: event, Limits: limits(entry, value)})
				}
			}
		}
	}
	return s
}

// byEvent sorts a list of handlers that name their events.
func byEvent(hooks any) map[string]any {
	events := map[string]any{}
	tables, _ := hooks.([]any)
	for _, table := range tables {
		event, _ := settings.Lookup(table, "event").(string)
		others, _ := events[event].([]any)
		events[event] = append(others, table)
	}
	return events
}

func limits(entry, handler any) (found []string) {
	if matcher, _ := settings.Lookup(entry, "matcher").(string); matcher != "" && matcher != "*" && matcher != ".*" {
		found = append(found, fmt.Sprintf("matcher %q", matcher))
	}
	if condition, _ := settings.Lookup(handler, "if").(string); condition != "" {
		found = append(found, fmt.Sprintf("if %q", condition))
	}
	if settings.Lookup(handler, "async") == true {
		found = append(found, "async")
	}
	return found
}

// Written returns the handlers that an install writes in place of a hook, for the same program
// and policies: this release's, and then any earlier one's. It returns nil if the host lacks that event.
func (m Machine) Written(h *host.Host, hook settings.Hook) []settings.Handler {
	i := slices.IndexFunc(h.Events, func(e host.Event) bool { return e.Name == hook.Event })
	o := Options{Binary: "celgate"}
	if !hook.CallsServer() {
		o = Options{Binary: hook.Argv()[0], Policies: hook.Flag("--policy", "-p")}
	}
	if i < 0 || o.check() != nil {
		return nil
	}
	command := o.command(m.OS, h, h.Events[i])
	written := []settings.Handler{h.Settings.Handler(command)}
	if h.Settings.Earlier != nil {
		written = append(written, h.Settings.Earlier(command))
	}
	return written
}
