package doctor

import (
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

// checkSwitches finds the host's own settings that keep it from running celgate.
// It is a problem only if that leaves no hook running.
func checkSwitches(out *Host, h *host.Host, files settings.Files) {
	if h.Settings.SwitchedOff == nil {
		return
	}
	var reasons []string
	running := false
	for _, file := range files {
		for _, hook := range file.Hooks {
			if hook.Event != h.Events[0].Name {
				continue
			}
			if reason := h.Settings.SwitchedOff(files, file, hook); reason != "" {
				reasons = append(reasons, "the hook in "+file.Path+" does not run: "+reason)
			} else {
				running = true
			}
		}
	}
	for _, reason := range reasons {
		if running {
			out.warn(codeSwitchedOff, "%s", reason)
		} else {
			out.problem(codeSwitchedOff, "%s", reason)
		}
	}
}
