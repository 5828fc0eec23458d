package doctor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
)

// checkSwitches finds the host's own settings that keep it from running celgate.
// It is a problem only if that leaves no hook running.
func checkSwitches(out *Host, h *host.Host, files []*install.Settings) {
	var reasons []string
	running := false
	for _, file := range files {
		for _, hook := range file.Hooks {
			if hook.Event != h.Events[0].Name {
				continue
			}
			if reason := switchedOff(h, files, file, hook); reason != "" {
				reasons = append(reasons, "the hook in "+file.Path+" does not run: "+reason)
			} else {
				running = true
			}
		}
	}
	for _, reason := range reasons {
		if running {
			out.warn("%s", reason)
		} else {
			out.problem("%s", reason)
		}
	}
}

// switchedOff says why the host skips a hook that is in the file own, or returns "".
func switchedOff(h *host.Host, files settings, own *install.Settings, hook install.Hook) string {
	managed := files.in(install.Managed)
	// A managed hook answers to managed settings alone, where a host protects it at all.
	binding := files
	if own.Scope == install.Managed {
		binding, managed = managed, nil
	}
	switch h.Name {
	case "claude":
		return cmp.Or(binding.sets(true, "disableAllHooks"), managed.sets(true, "allowManagedHooksOnly"))
	case "codex":
		return cmp.Or(files.sets(false, "features", "hooks"), managed.sets(true, "allow_managed_hooks_only"), unapproved(files, own))
	case "gemini":
		for _, file := range files {
			if names, _ := file.Get("hooksConfig", "disabled").([]any); slices.Contains(names, any(cmp.Or(hook.Name, hook.Command))) {
				return file.Path + " lists it in hooksConfig.disabled"
			}
		}
		return files.sets(false, "hooksConfig", "enabled")
	case "copilot":
		// In a hooks file the switch is for that file; in a settings file, for all.
		binding = slices.DeleteFunc(slices.Clone(binding), func(f *install.Settings) bool {
			return f != own && !strings.HasPrefix(filepath.Base(f.Path), "settings.")
		})
		return binding.sets(true, "disableAllHooks")
	}
	return ""
}

type settings []*install.Settings

func (files settings) in(scope install.Scope) settings {
	return slices.DeleteFunc(slices.Clone(files), func(f *install.Settings) bool { return f.Scope != scope })
}

// sets names the file that gives a setting this value, if that is the one in
// effect: managed settings beat a project's, which beat the user's.
func (files settings) sets(value bool, keys ...string) string {
	for _, scope := range []install.Scope{install.Managed, install.Project, install.User} {
		for _, file := range slices.Backward(files.in(scope)) {
			switch file.Get(keys...) {
			case value:
				return fmt.Sprintf("%s sets %s to %t", file.Path, strings.Join(keys, "."), value)
			case !value:
				return ""
			}
		}
	}
	return ""
}

// unapproved reports a Codex hook that nobody has approved. Approvals are in the
// user's config.toml, by file and event. One that an edit has voided is not noticed.
func unapproved(files settings, own *install.Settings) string {
	if own.Scope == install.Managed {
		return ""
	}
	for _, file := range files.in(install.User) {
		states, _ := file.Get("hooks", "state").(map[string]any)
		for key := range states {
			if strings.HasPrefix(key, own.Path+":pre_tool_use:") &&
				file.Get("hooks", "state", key, "trusted_hash") != nil && file.Get("hooks", "state", key, "enabled") != false {
				return ""
			}
		}
	}
	return "it is not approved and enabled in Codex's /hooks"
}
