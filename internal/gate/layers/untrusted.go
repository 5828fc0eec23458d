package layers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// CodeUntrusted marks the warnings that say what was ignored in a project's policy.
const CodeUntrusted = "untrusted"

// maxReason keeps a long list of faults from filling the model's context.
const maxReason = 4000

func (s *Stack) loadProject(layer *Layer) *policy.Policy {
	root := filepath.Dir(layer.Dir)
	p, whyUntrusted := s.loadTrusted(root)
	if layer.Untrusted = whyUntrusted; whyUntrusted == "" {
		return p
	}
	if s.Broken != nil {
		reason := "The project's policy does not load: " + strings.ReplaceAll(s.Broken.Error(), celenv.TemplateOpen, "$ {{")
		refusal := policy.Hook{Name: "broken-policy", Events: []string{policy.PreToolUse, policy.UserPromptSubmit}, Deny: reason[:min(len(reason), maxReason)]}
		return &policy.Policy{Files: []policy.File{{Name: layer.Dir, Hooks: []policy.Hook{refusal}}}}
	}
	confined, err := os.OpenRoot(root)
	if err != nil {
		return &policy.Policy{Faults: policy.Diagnostics{{Position: policy.Position{File: layer.Dir}, Message: err.Error()}}}
	}
	defer func() { _ = confined.Close() }()
	p, _ = policy.LoadFS(confined.FS(), ProjectDir)
	restriction{p, root, whyUntrusted}.apply()
	return p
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
		// The second wording is os.Root's, for a symbolic link.
		escapes := strings.Contains(d.Message, "policy is confined to") || strings.Contains(d.Message, "escapes from parent")
		if escapes {
			r.ignore(d, "a file outside the project")
		}
		return escapes
	})
	for i, file := range r.Files {
		// Whatever is not copied here has no effect.
		kept := policy.File{
			Name: file.Name, Origin: file.Origin,
			Params: file.Params, Variables: file.Variables, Tools: file.Tools, Wrappers: file.Wrappers,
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
	counts := (action == policy.ActionDeny || action == policy.ActionAsk) && len(gates) > 0
	switch {
	case hook.Disabled:
	case !counts:
		r.ignore(hook.Origin.Diagnostic(-1), what)
	case len(others) > 0:
		r.ignore(hook.Origin.Diagnostic(-1), what+" on "+strings.Join(others, ", "))
	}
	hook.Events = gates
	return hook, counts
}

func (r restriction) ignore(at policy.Diagnostic, what string) {
	at.Code, at.Message = CodeUntrusted, fmt.Sprintf("%s is ignored: %s", what, r.whyUntrusted)
	at.Hint = "read the policy, then run 'celgate trust' in " + r.root
	r.Warnings = append(r.Warnings, at)
}

// Ignored sums up in one line what a policy's warnings say was ignored, or returns "".
func Ignored(p *policy.Policy) string {
	ignored := slices.DeleteFunc(slices.Clone(p.Warnings), func(d policy.Diagnostic) bool { return d.Code != CodeUntrusted })
	if len(ignored) == 0 {
		return ""
	}
	first, more := ignored[0], ""
	if len(ignored) > 1 {
		more = fmt.Sprintf(" (and %d more, which 'celgate check' lists)", len(ignored)-1)
	}
	return fmt.Sprintf("%s: %s%s; %s", first.Position, first.Message, more, first.Hint)
}
