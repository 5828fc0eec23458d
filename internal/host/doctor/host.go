package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

// A Host is the state of one agent.
type Host struct {
	Name       string    `json:"name"`
	InUse      bool      `json:"in_use"`
	Configured bool      `json:"configured"` // it has a celgate hook before tool calls
	Commands   []Command `json:"commands"`
	LastFired  time.Time `json:"last_fired,omitzero"`

	findings
	Gaps []Gap `json:"gaps"`

	title string
}

// A Command is a celgate hook that a host runs before tool calls.
type Command struct {
	Path    string         `json:"path"` // of the settings file
	Scope   settings.Scope `json:"scope"`
	Command string         `json:"command"`      // empty for an HTTP hook
	URL     string         `json:"url,omitzero"` // of an HTTP hook
	Sources []string       `json:"sources"`      // empty for the layers
	Test    Outcome        `json:"test"`
	Detail  string         `json:"detail,omitzero"`

	logs []string // what --log names
}

func (c Checkup) examine(ctx context.Context, h *host.Host) *Host {
	out := &Host{Name: h.Name, title: h.Title, InUse: c.Machine.Has(h), LastFired: c.Source.Places.State.LastFired(h.Name).UTC().Truncate(time.Second)}
	files := c.Machine.Inspect(h, c.Self)
	var used []*Policy
	for _, file := range files {
		if file.Err != nil {
			out.problem(codeUnreadable, "%s cannot be read: %v", file.Path, file.Err)
		}
		if file.Altered {
			out.problem(codePluginAltered, "%s was edited, or written by another release, and may not load or block: run `celgate install`", file.Path)
		}
		for _, hook := range file.Hooks {
			c.checkHandler(out, h, file, hook)
			if hook.Event != h.Events[0].Name {
				continue
			}
			command := c.test(ctx, out, h, file, hook)
			out.Commands = append(out.Commands, command)
			if p := c.policyOf(command); p != nil && !slices.Contains(used, p) {
				used = append(used, p)
			}
		}
	}

	if out.Configured = len(out.Commands) > 0; !out.Configured {
		if c.Required {
			out.problem(codeNotInstalled, "it does not call celgate before tool calls: run `celgate install --host %s`", h.Name)
		} else if out.InUse {
			out.warn(codeNotInstalled, "it is in use, and nothing checks its calls: run `celgate install --host %s`", h.Name)
		}
		if out.InUse || c.Required {
			out.Gaps = gaps(h, c.report.Policies[:1])
		}
		return out
	}
	if len(out.Commands) > 1 {
		out.warn(codeInstalledTwice, "celgate is configured %d times, so a call may be decided and logged more than once", len(out.Commands))
	}
	c.checkSwitches(out, h, files)
	checkCoverage(out, h, files, used)
	checkServerCoverage(out, h, files)
	c.checkProjectPolicy(out, used)
	out.Gaps = gaps(h, used)
	for _, caveat := range h.Caveats {
		out.Gaps = append(out.Gaps, Gap{Message: caveat, Hooks: []string{}})
	}
	return out
}

// policyOf returns the policy that a command enforces, or nil if only a shell or a server can tell.
func (c Checkup) policyOf(command Command) *Policy {
	if command.Test == Skipped || command.URL != "" || slices.ContainsFunc(command.Sources, func(s string) bool { return strings.HasPrefix(s, "~") || strings.HasPrefix(s, "$") }) {
		return nil
	}
	p := c.policy(command.Sources)
	// Where any other path leads, only the host's shell and directory can tell.
	c.report.addLogs(p.loaded, slices.DeleteFunc(command.logs, func(path string) bool { return !filepath.IsAbs(path) })...)
	return p
}

// checkHandler compares a handler with the one that an install writes.
func (c Checkup) checkHandler(out *Host, h *host.Host, file *settings.File, hook settings.Hook) {
	written := c.Machine.Written(h, hook)
	if written == nil {
		return
	}
	want := written[0]
	for _, limit := range hook.Limits {
		out.problem(codeHookLimited, "%s: the %s hook has %s, so it does not decide every call: run `celgate install`", file.Path, hook.Event, limit)
	}
	if hook.Event != h.Events[0].Name {
		return
	}
	switch failsOpen := h.Settings.FailsOpen(hook.Handler); {
	case hook.CallsServer() && !h.Settings.HTTP:
		out.problem(codeHTTPUnsupported, "%s: %s does not run HTTP hooks: remove it, and run `celgate install`", file.Path, h.Title)
	case hook.CallsServer() && failsOpen:
		out.problem(codeFailsOpen, "%s: if the server is down, the call goes through: see docs/server.md", file.Path)
	case failsOpen:
		out.problem(codeFailsOpen, "%s: if celgate crashes, the call goes through: run `celgate install`", file.Path)
	}
	// The default --timeout and its grace fit into half of what an install allows.
	got, enough := hook.Timeout+hook.TimeoutSec, (want.Timeout+want.TimeoutSec)/2
	if got > 0 && got < enough && hook.Flag("--timeout") == nil {
		out.warn(codeShortTimeout, "%s: with a timeout of %v the host may give up before celgate answers: run `celgate install`", file.Path, got)
	}
}

// checkCoverage finds policies that guard nothing, and events whose hooks the host never calls.
func checkCoverage(out *Host, h *host.Host, files settings.Files, used []*Policy) {
	for _, p := range used {
		if p.compiled == nil {
			continue
		}
		guards := slices.DeleteFunc(slices.Clone(p.compiled.Chains[policy.PreToolUse].Links), func(l compiled.Link) bool {
			return l.Never || l.Hook.Async || l.Action == policy.ActionAllow || l.Action == policy.ActionContext || l.Mark != nil
		})
		if !slices.ContainsFunc(guards, func(l compiled.Link) bool { return !l.Hook.Shadow }) {
			out.warn(codeNoGuard, "no hook in %s can stop a tool call", p.name())
		}
		for _, e := range h.Events {
			if e.Name == h.Checkpoint {
				e.Ours = policy.PostToolUseFailure
			}
			if len(p.compiled.Chains[e.Ours].Links) > 0 && !files.CallOn(e.Name) {
				out.problem(codeEventMissing, "the policy has hooks on %s, but celgate is not called on %s: run `celgate install`", e.Ours, e.Name)
			}
		}
	}
}

// checkServerCoverage is for HTTP hooks, which are written by hand and whose policy only the server knows.
func checkServerCoverage(out *Host, h *host.Host, files settings.Files) {
	if !out.callsServer() {
		return
	}
	var missing []string
	for _, e := range h.Events {
		if traits, builtin := events.Lookup(e.Ours); (builtin && traits.Output || e.Name == h.Checkpoint) && !files.CallOn(e.Name) {
			missing = append(missing, e.Name)
		}
	}
	if len(missing) > 0 {
		out.warn(codeEventMissing, "the server is not called on %s, so it cannot redact or withhold every output", strings.Join(missing, ", "))
	}
}

// checkProjectPolicy finds a project's policy that is left to a server. That is
// only a warning, since the server may have been started in this very project.
func (c Checkup) checkProjectPolicy(out *Host, used []*Policy) {
	runsLayers := slices.ContainsFunc(used, func(p *Policy) bool { return len(p.Sources) == 0 })
	if dir, found := layers.Nearest(c.Machine.Project); found && out.callsServer() && !runsLayers {
		out.warn(codeProjectUnread, "%s is not in force unless the server was started with it, since a server does not read its caller's policy: "+
			"run `celgate install`, or see docs/server.md", filepath.Join(c.Machine.Project, dir))
	}
}

func (h *Host) callsServer() bool {
	return slices.ContainsFunc(h.Commands, func(c Command) bool { return c.URL != "" })
}
