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

// waivable returns the rules that a name in an exception stands for, and that it can waive.
// It looks at no hook out of the exception's reach, so whether a layer loads does not rest on another layer's hooks.
func (c *compiler) waivable(e *compiled.Exception, name string, at place) []*compiled.Rule {
	inReach := func(rule *compiled.Rule) bool { return compiled.Governs(e.Test.File.File.Layer, rule.File.File.Layer) }
	isNamed := func(rule *compiled.Rule) bool { return standsFor(name, rule.Hook.Name) }
	isWaivable := func(rule *compiled.Rule) bool { return canWaive(e, rule) }

	if named := where(where(c.out.Rules, isNamed), inReach); len(named) > 0 || c.partial {
		rules := where(named, isWaivable)
		if len(rules) == 0 && !c.partial && !e.Shadow {
			c.warn(compiled.CodeIdleException, at, fmt.Sprintf("the exception changes nothing for %q", name),
				"to: continue waives a deny or an ask, and to: ask only a deny; to switch off another action, use disable")
		}
		return rules
	}
	standIns := defaultStandIns()
	if named := where(standIns, isNamed); len(named) > 0 {
		c.warn(compiled.CodeIdleException, at, fmt.Sprintf("%q is in builtin/recommended, which is not loaded here, or is out of the exception's reach", name),
			"in a system or user policy the exception reaches the default layer; elsewhere, load the pack with use")
		return where(named, isWaivable)
	}
	c.reportUnknownHook(name, at, append(standIns, where(c.out.Rules, inReach)...))
	return nil
}

// defaultStandIns returns the default layer's hooks as rules that are in no chain. Another layer may take that one over
// or turn it off, and a policy is also compiled by itself. An exception's names and condition must check the same then.
func defaultStandIns() (rules []*compiled.Rule) {
	recommended, _ := policy.Load("builtin/recommended") // it is built in
	for _, file := range recommended.Files {
		for _, hook := range file.Hooks {
			rules = append(rules, &compiled.Rule{Hook: &hook, Action: hook.Action()})
		}
	}
	return rules
}

func where(rules []*compiled.Rule, keep func(*compiled.Rule) bool) (kept []*compiled.Rule) {
	for _, rule := range rules {
		if keep(rule) {
			kept = append(kept, rule)
		}
	}
	return kept
}

func standsFor(name, hook string) bool {
	pack, isPack := strings.CutSuffix(name, "/*")
	return name == hook || isPack && strings.HasPrefix(hook, pack+"/")
}

func canWaive(e *compiled.Exception, rule *compiled.Rule) bool {
	stops := rule.Action == policy.ActionDeny || rule.Action == policy.ActionAsk && e.To != policy.Ask || rule.Action.External() && !rule.Hook.Async
	return stops && (rule.Hook.Shadow || !e.Shadow)
}

func (c *compiler) reportUnknownHook(name string, at place, candidates []*compiled.Rule) {
	var known []string
	for _, rule := range candidates {
		known = append(known, rule.Hook.Name)
	}
	hint := suggest.Hint(name, known)
	if i := slices.IndexFunc(known, func(hook string) bool { return strings.HasSuffix(hook, "/"+name) }); i >= 0 {
		hint = fmt.Sprintf("did you mean %q?", known[i])
	}
	c.fault(at, fmt.Sprintf("no hook is named %q in this exception's layer", name),
		cmp.Or(hint, `name one of its hooks, or a whole pack as in "infra/*", or remove the exception; it cannot reach another layer's hooks`))
}
