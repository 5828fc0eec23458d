package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/text/suggest"
	"github.com/celgate/celgate/policy"
)

// compileExceptions gives each rule the exceptions that reach it.
func (c *compiler) compileExceptions() {
	for i := range c.out.Files {
		file := &c.out.Files[i]
		if file.Untrusted {
			continue
		}
		for j := range file.Exceptions {
			c.compileException(file, &file.Exceptions[j])
		}
	}
}

func (c *compiler) compileException(file *compiled.File, source *policy.Exception) {
	at := place{origin: source.Origin, file: file.Name, owner: "the exception for " + strings.Join(source.Hooks, ", ")}
	c.checkException(source, at)
	hook := &policy.Hook{If: source.If, Origin: source.Origin}
	test := &compiled.Rule{ID: -1, Hook: hook, Action: policy.ActionAllow, File: file}
	e := &compiled.Exception{Exception: source, Test: compiled.Link{Rule: test}}
	c.out.Exceptions = append(c.out.Exceptions, e)

	h := hookCompiler{compiler: c, Rule: test, findings: &c.findings, at: at}
	for i, name := range source.Hooks {
		for _, rule := range c.waivable(e, name, at.field("hooks", strconv.Itoa(i))) {
			rule.Exceptions = append(rule.Exceptions, e)
			for _, name := range rule.Hook.Events {
				if event, _ := events.Lookup(name); !slices.Contains(hook.Events, event.Name) {
					hook.Events, h.events = append(hook.Events, event.Name), append(h.events, event)
				}
			}
		}
	}
	if strings.TrimSpace(source.If) != "" {
		h.compileCEL(source.If, at.field("if"))
	} else if source.If != "" {
		c.fault(at.field("if"), "the condition is empty", "leave out if: to waive the hooks on every event")
	}
}

func (c *compiler) checkException(e *policy.Exception, at place) {
	if len(e.Hooks) == 0 {
		c.fault(at.field("hooks"), "the exception names no hook", "list the hooks that it waives, as in hooks: [infra/terraform]")
	}
	if e.To != "" && e.To != policy.Continue && e.To != policy.Ask {
		c.fault(at.field("to"), fmt.Sprintf("to must be continue or ask, not %q", e.To), "continue waives a deny or an ask, and ask softens a deny")
	}
	if strings.TrimSpace(e.Owner) == "" || strings.TrimSpace(e.Reason) == "" || e.Expires.IsZero() {
		c.fault(at, "an exception needs an owner, a reason and an expiry", "")
	}
}

// waivable returns the rules that a name in an exception stands for, and that it can waive. Only a name
// that no hook has is a fault: one layer's change must not make another's policy refuse every call.
func (c *compiler) waivable(e *compiled.Exception, name string, at place) (rules []*compiled.Rule) {
	var elsewhere, own *compiled.Rule
	for _, rule := range c.out.Rules {
		switch {
		case !standsFor(name, rule.Hook.Name):
		case !compiled.Governs(e.Test.File.File.Layer, rule.File.File.Layer):
			elsewhere = rule
		default:
			if own = rule; canWaive(e, rule) {
				rules = append(rules, rule)
			}
		}
	}
	switch {
	case len(rules) > 0 || c.partial || own != nil && e.Shadow:
	case own != nil:
		c.warn(compiled.CodeIdleException, at, fmt.Sprintf("the exception changes nothing for %q", name),
			"to: continue waives a deny or an ask, and to: ask only a deny; to switch off another action, use disable")
	case elsewhere != nil:
		c.warn(compiled.CodeIdleException, at, fmt.Sprintf("the exception does not reach %q, which is in the %s layer", name, elsewhere.File.File.Layer),
			"only that layer's policy can make this exception")
	default:
		c.reportUnknownHook(name, at)
	}
	return rules
}

func standsFor(name, hook string) bool {
	pack, isPack := strings.CutSuffix(name, "/*")
	return name == hook || isPack && strings.HasPrefix(hook, pack+"/")
}

func canWaive(e *compiled.Exception, rule *compiled.Rule) bool {
	stops := rule.Action == policy.ActionDeny || rule.Action == policy.ActionAsk && e.To != policy.Ask || rule.Action.External() && !rule.Hook.Async
	return stops && (rule.Hook.Shadow || !e.Shadow)
}

// reportUnknownHook spares the default layer's names, since a system or user policy is also compiled by itself.
func (c *compiler) reportUnknownHook(name string, at place) {
	var known []string
	recommended, _ := policy.Load("builtin/recommended")
	for _, file := range recommended.Files {
		for _, hook := range file.Hooks {
			known = append(known, hook.Name)
		}
	}
	if slices.ContainsFunc(known, func(hook string) bool { return standsFor(name, hook) }) {
		c.warn(compiled.CodeIdleException, at, fmt.Sprintf("%q is in builtin/recommended, which is not loaded here", name),
			"in a system or user policy the exception reaches the default layer; elsewhere, load the pack with use")
		return
	}
	for _, rule := range c.out.Rules {
		known = append(known, rule.Hook.Name)
	}
	hint := suggest.Hint(name, known)
	if i := slices.IndexFunc(known, func(hook string) bool { return strings.HasSuffix(hook, "/"+name) }); i >= 0 {
		hint = fmt.Sprintf("did you mean %q?", known[i])
	}
	c.fault(at, fmt.Sprintf("no hook is named %q", name), cmp.Or(hint, `name a hook, or a whole pack as in "infra/*"; 'celgate doctor' lists the hooks`))
}
