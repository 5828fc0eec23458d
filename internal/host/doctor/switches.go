package doctor

import (
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
	"github.com/celgate/celgate/internal/host/settings"
)

// checkSwitches finds what keeps the host from running celgate.
// It is a problem only if that leaves no hook running.
func (c Checkup) checkSwitches(out *Host, h *host.Host, files settings.Files) {
	var reasons []string
	running := false
	for _, file := range files {
		for _, hook := range file.Hooks {
			if hook.Event != h.Events[0].Name {
				continue
			}
			if reason := c.whySkipped(h, files, file, hook); reason != "" {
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

func (c Checkup) whySkipped(h *host.Host, all settings.Files, own *settings.File, hook settings.Hook) string {
	why := install.Unlisted(h, all, own)
	if why == "" && h.Settings.SwitchedOff != nil {
		why = h.Settings.SwitchedOff(all, own, hook)
	}
	if why == "" && h.Settings.Bypassed != nil {
		why = h.Settings.Bypassed(c.Machine.Surroundings(h), own)
	}
	return why
}
