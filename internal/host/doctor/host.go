package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/compiled"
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

	Problems []string `json:"problems"` // calls go unchecked, or all are refused
	Warnings []string `json:"warnings"`
	Gaps     []Gap    `json:"gaps"`

	title string
}

// A Command is a celgate hook that a host runs before tool calls.
type Command struct {
	Path    string         `json:"path"` // of the settings file
	Scope   settings.Scope `json:"scope"`
	Command string         `json:"command"`
	Sources []string       `json:"sources"` // empty for the layers
	Test    Outcome        `json:"test"`
	Detail  string         `json:"detail,omitzero"`
}

func (h *Host) problem(format string, args ...any) {
	h.Problems = addOnce(h.Problems, fmt.Sprintf(format, args...))
}
func (h *Host) warn(format string, args ...any) {
	h.Warnings = addOnce(h.Warnings, fmt.Sprintf(format, args...))
}

func addOnce(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func (c Checkup) examine(ctx context.Context, h *host.Host) *Host {
	out := &Host{Name: h.Name, title: h.Title, InUse: c.Machine.Has(h), LastFired: c.Source.Places.State.LastFired(h.Name).UTC().Truncate(time.Second)}
	files := c.Machine.Inspect(h, c.Self)
	var used []*Policy
	for _, file := range files {
		if file.Err != nil {
			out.problem("%s cannot be read: %v", file.Path, file.Err)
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
			out.problem("it does not call celgate before tool calls: run `celgate install --host %s`", h.Name)
		} else if out.InUse {
			out.warn("it is in use, and nothing checks its calls: run `celgate install --host %s`", h.Name)
		}
		if out.InUse || c.Required {
			out.Gaps = gaps(h, c.report.Policies[:1])
		}
		return out
	}
	if len(out.Commands) > 1 {
		out.warn("celgate is configured %d times, so a call may be decided and logged more than once", len(out.Commands))
	}
	checkSwitches(out, h, files)
	checkCoverage(out, h, files, used)
	out.Gaps = gaps(h, used)
	return out
}

// policyOf returns the policy that a command enforces, or nil if only a shell can tell.
func (c Checkup) policyOf(command Command) *Policy {
	if command.Test == Skipped || slices.ContainsFunc(command.Sources, func(s string) bool { return strings.HasPrefix(s, "~") || strings.HasPrefix(s, "$") }) {
		return nil
	}
	return c.policy(command.Sources)
}

// checkHandler compares a handler with the one that an install writes.
func (c Checkup) checkHandler(out *Host, h *host.Host, file *settings.File, hook settings.Hook) {
	want, known := c.Machine.Wanted(h, hook)
	if !known {
		return
	}
	for _, limit := range hook.Limits {
		out.problem("%s: the %s hook has %s, so it does not decide every call: run `celgate install`", file.Path, hook.Event, limit)
	}
	if hook.Event != h.Events[0].Name {
		return
	}
	if h.Settings.FailsOpen(hook.Handler) {
		out.problem("%s: if celgate crashes, the call goes through: run `celgate install`", file.Path)
	}
	// The default --timeout and its grace fit into half of what an install allows.
	got, enough := hook.Timeout+hook.TimeoutSec, (want.Timeout+want.TimeoutSec)/2
	if got > 0 && got < enough && hook.Flag("--timeout") == nil {
		out.warn("%s: with a timeout of %v the host may give up before celgate answers: run `celgate install`", file.Path, got)
	}
}

// checkCoverage finds policies that guard nothing, and events whose hooks the host never calls.
func checkCoverage(out *Host, h *host.Host, files settings.Files, used []*Policy) {
	for _, p := range used {
		if p.compiled == nil {
			continue
		}
		guards := slices.DeleteFunc(slices.Clone(p.compiled.Chains[policy.PreToolUse].Links), func(l compiled.Link) bool {
			return l.Never || l.Hook.Async || l.Action == policy.ActionAllow || l.Action == policy.ActionContext
		})
		if !slices.ContainsFunc(guards, func(l compiled.Link) bool { return !l.Hook.Shadow }) {
			out.warn("no hook in %s can stop a tool call", p.name())
		}
		for _, e := range h.Events {
			registers := func(file *settings.File) bool {
				return slices.ContainsFunc(file.Hooks, func(hook settings.Hook) bool { return hook.Event == e.Name })
			}
			if e.Name == h.Checkpoint {
				e.Ours = policy.PostToolUseFailure
			}
			if len(p.compiled.Chains[e.Ours].Links) > 0 && !slices.ContainsFunc(files, registers) {
				out.problem("the policy has hooks on %s, but celgate is not called on %s: run `celgate install`", e.Ours, e.Name)
			}
		}
	}
}
