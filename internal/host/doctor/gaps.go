package doctor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// A Gap is something that hooks ask for, and that a host does not give.
type Gap struct {
	Message string   `json:"message"`
	Hint    string   `json:"hint,omitzero"`
	Hooks   []string `json:"hooks"`
}

func gaps(h *host.Host, policies []*Policy) (found []Gap) {
	add := func(hook, message, hint string) {
		if message == "" {
			return
		}
		i := slices.IndexFunc(found, func(g Gap) bool { return g.Message == message })
		if i < 0 {
			i, found = len(found), append(found, Gap{Message: message, Hint: hint})
		}
		if hooks := found[i].Hooks; len(hooks) == 0 || hooks[len(hooks)-1] != hook {
			found[i].Hooks = append(found[i].Hooks, hook)
		}
	}
	for _, p := range policies {
		if p.compiled == nil {
			continue
		}
		for _, c := range chainsOf(p.compiled) {
			if _, builtin := events.Lookup(c.Event.Name); !builtin {
				continue // a custom event is for whoever fires it
			}
			for _, link := range c.Links {
				if strings.Contains(link.Condition, "agent.host") {
					continue // its author has thought about hosts
				}
				if c.Event.Name == policy.PostToolUseFailure && link.File.IsPack() && !h.Raises(c.Event.Name) {
					continue // it has a twin on post_tool_use, where this host reports failures
				}
				message, hint := missingOutcome(h, c.Event.Name, link.Rule)
				add(link.Hook.Name, message, hint)
				if message, hint := misnamedTool(h, link.Rule); message != "" {
					add(link.Hook.Name, message, hint)
				} else {
					add(link.Hook.Name, h.Shortfall(c.Event.Name, link.Action), "")
				}
			}
		}
	}
	return found
}

// toolTest matches a condition that cannot hold unless the tool has one name.
var toolTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(tool\s*==\s*["']([\w:-]+)["'])\s*(?:$|&&[^|?]*$)`)
})

// misnamedTool reports a rule that selects tools by other hosts' names only.
// A name that no host is known to use may be a plugin's, and passes.
func misnamedTool(h *host.Host, rule *compiled.Rule) (message, hint string) {
	var written string
	var selects func(tool string) bool
	token, isFilter := strings.CutPrefix(rule.Hook.If, "tool:")
	switch test := toolTest().FindStringSubmatch(rule.Hook.If); {
	case rule.Tools != nil:
		written, selects = "matcher: "+rule.Hook.Matcher, func(tool string) bool { return slices.Contains(rule.Tools, tool) }
	case rule.Matcher != nil:
		re, err := regexp.Compile(rule.Hook.Matcher)
		if err != nil {
			return "", ""
		}
		written, selects = "matcher: "+rule.Hook.Matcher, re.MatchString
	case isFilter:
		written, selects = "if: tool:"+token, func(tool string) bool { return strings.Contains(tool, token) }
	case test != nil:
		written, selects = test[1], func(tool string) bool { return tool == test[2] }
	default:
		return "", ""
	}
	if slices.ContainsFunc(h.ToolNames(), selects) {
		return "", ""
	}
	message = fmt.Sprintf("`%s` never matches on %s", written, h.Title)
	if strings.Contains(written, "mcp__") {
		if !h.StandardMCPNames {
			return message, "test mcp.server and mcp.tool, which mean the same on every host"
		}
		return "", ""
	}
	for _, other := range host.All() {
		for _, tool := range other.Tools {
			if tool.Kind != "" && selects(tool.Name) {
				return message, fmt.Sprintf("`if: kind == %q` means the same on every host", tool.Kind)
			}
		}
	}
	return "", ""
}
