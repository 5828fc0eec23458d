package layers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// maxReason keeps a long list of faults from filling the model's context.
const maxReason = 4000

// loadUntrusted reads a project's policy, cut down to what can only tighten.
func loadUntrusted(root, why string) *policy.Policy {
	p := loadConfined(root)
	restriction{p, root, why}.apply()
	return p
}

// refusing stands in for the untrusted policy in dir, which does not load.
func refusing(dir string, cause error) *policy.Policy {
	reason := "The project's policy does not load: " + strings.ReplaceAll(cause.Error(), celenv.TemplateOpen, "$ {{")
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
	hook := policy.Hook{Name: "broken-policy", Events: []string{policy.PreToolUse, policy.UserPromptSubmit}, Deny: reason}
	warning := policy.Diagnostic{
		Position: policy.Position{File: dir}, Message: "this policy does not load, so it refuses every tool call and prompt",
		Hint: "'celgate check' lists its faults",
	}
	return &policy.Policy{Files: []policy.File{{Name: dir, Hooks: []policy.Hook{hook}}}, Warnings: policy.Diagnostics{warning}}
}

// runLast keeps an untrusted policy's deny from ending a chain before the others' hooks have run.
func runLast(p, others *policy.Policy) {
	lowest := 0
	for _, file := range others.Files {
		for _, hook := range file.Hooks {
			lowest = min(lowest, hook.Priority)
		}
	}
	for _, file := range p.Files {
		for i := range file.Hooks {
			file.Hooks[i].Priority = min(file.Hooks[i].Priority, lowest)
		}
	}
}

// A restriction cuts a project's policy down to what can only tighten.
type restriction struct {
	*policy.Policy
	root, whyUntrusted string
}

func (r restriction) apply() {
	r.Faults = slices.DeleteFunc(r.Faults, func(d policy.Diagnostic) bool {
		escapes := d.Code == loadcode.Outside
		if escapes {
			r.ignore(d, "a file outside the project")
		}
		return escapes
	})
	for i, file := range r.Files {
		// Whatever is not copied here has no effect.
		kept := policy.File{
			Name: file.Name, Origin: file.Origin, NoApprovals: file.NoApprovals,
			Params: file.Params, Variables: file.Variables, Tools: file.Tools, Wrappers: file.Wrappers, Programs: file.Programs,
		}
		if !configtree.IsPack(file.Name) {
			kept.Name = filepath.Join(r.root, file.Name)
		}
		for _, hook := range file.Hooks {
			if hook, ok := r.restrict(hook); ok {
				kept.Hooks = append(kept.Hooks, hook)
			}
		}
		if file.Log.Path != "" {
			r.ignore(file.Origin.Field("log").Diagnostic(-1), "the log")
		}
		if len(file.Secrets) > 0 {
			r.ignore(file.Origin.Field("secrets").Diagnostic(-1), "the key secrets")
		}
		for _, exception := range file.Exceptions {
			r.ignore(exception.Origin.Diagnostic(-1), "this exception")
		}
		r.Files[i] = kept
	}
}

func (r restriction) restrict(hook policy.Hook) (policy.Hook, bool) {
	what := "this hook"
	if hook.Name != "" {
		what = fmt.Sprintf("hook %q", hook.Name)
	}
	var gates, others []string
	for _, name := range hook.Events {
		if event := events.Canonical(name); event == policy.PreToolUse || event == policy.UserPromptSubmit {
			gates = append(gates, name)
		} else {
			others = append(others, name)
		}
	}
	action := hook.Action()
	// Its marks are its own, so they too can only make its guards stop a call.
	tightens := []policy.Action{policy.ActionDeny, policy.ActionAsk, policy.ActionRemember, policy.ActionForget}
	counts := slices.Contains(tightens, action) && len(gates) > 0
	switch {
	case hook.Disabled:
	case !counts:
		r.ignore(hook.Origin.Diagnostic(-1), what)
	case len(others) > 0:
		r.ignore(hook.Origin.Diagnostic(-1), what+" on "+strings.Join(others, ", "))
	}
	if hook.Events = gates; !counts && action == policy.ActionRemember {
		// The guards that read the name must still load.
		declaration := &policy.Mark{Name: hook.Remember.Name, Scope: hook.Remember.Scope}
		return policy.Hook{Name: hook.Name, Events: []string{policy.PreToolUse}, Disabled: true, Remember: declaration, Origin: hook.Origin}, true
	}
	return hook, counts
}

func (r restriction) ignore(at policy.Diagnostic, what string) {
	at.Code, at.Message = loadcode.Untrusted, fmt.Sprintf("%s is ignored: %s", what, r.whyUntrusted)
	at.Hint = "read the policy, then run 'celgate trust' in " + r.root
	r.Warnings = append(r.Warnings, at)
}
