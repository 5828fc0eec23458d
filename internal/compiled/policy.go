// Package compiled is the compiled form of a policy: what compile makes and eval runs.
package compiled

import (
	"slices"
	"time"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

// A Policy is a compiled policy. It is immutable, and may be shared by goroutines.
type Policy struct {
	Source     *policy.Policy // what it was compiled from
	Files      []File
	Rules      []*Rule           // in load order, disabled ones included
	Chains     map[string]*Chain // by every spelling of every built-in or declared event
	Fields     []celenv.Field    // what the indexes read
	Layers     int
	Exceptions []*Exception
	Warnings   policy.Diagnostics
}

// Own reports whether a file is the author's to test and lint. A built-in pack
// is not, unless the policy consists of nothing else.
func (p *Policy) Own(file *File) bool {
	return !file.IsPack() || !slices.ContainsFunc(p.Files, func(f File) bool { return !f.IsPack() })
}

// IsPack reports whether the file is a built-in pack.
func (f *File) IsPack() bool { return configtree.IsPack(f.Name) }

// A File is a policy file with its compiled params and variables.
type File struct {
	*policy.File
	Unit  *celenv.Unit
	Layer int // numbered from 0

	// MarkScopes has the kind of scope of each name that the layer remembers.
	MarkScopes map[string]string
}

// A Rule is a compiled hook.
type Rule struct {
	ID     int          // its place in Policy.Rules
	Hook   *policy.Hook // with its name filled in
	Action policy.Action
	File   *File

	// Matcher and If are nil where they always hold.
	Matcher, If *celenv.Program

	// Condition is the CEL behind If.
	Condition string
	// Tools is the names that the matcher lists, or nil if it is no such list.
	Tools []string

	// Never is set if the filter is false whatever the event.
	Never bool
	// NeedsTool is set if the matcher or filter is false on an event without a tool.
	NeedsTool bool
	// Reads is what If reads of the event.
	Reads celenv.Names

	Text *celenv.Template // a reason, or context
	Tree map[string]any   // a delta, MCP arguments or a mark's values, for [celenv.Render]

	Mark    *Mark    // nil unless it remembers or forgets
	Recalls []string // the names of the marks that its expressions read

	Exceptions []*Exception // those that reach it, in load order
}

// Matches reports whether the rule selects the scope's event.
func (r *Rule) Matches(s *celenv.Scope) (bool, error) {
	if r.Matcher != nil {
		if holds, err := r.Matcher.HoldsOfTool(s); !holds {
			return false, err
		}
	}
	unknowns := s.Unknowns()
	if r.If != nil {
		if holds, err := r.If.Holds(s); !holds {
			return false, err
		}
	}
	return r.Action != policy.ActionAllow || s.Unknowns() == unknowns && s.Vouches(r.File.Unit.View, r.Reads), nil
}

// A Chain is one event's enabled rules, in the order that they run.
type Chain struct {
	Event events.Traits
	Links []Link
	Index *index.Index // over the places in Links

	// Scopes are those that the hooks may read or change, without their owners. Most chains have none.
	Scopes []memory.Scope
}

// A Link is a rule's place in one chain.
type Link struct {
	*Rule
	OnError  policy.OnError // never empty
	Deadline time.Duration  // for the external actions of the rule's layer together; 0 is none
}

// Dead reports whether the link can never match on its event.
func (l *Link) Dead(event events.Traits) bool { return l.Never || l.NeedsTool && !event.Tool }

// Unindexed returns a copy of the policy that evaluates every rule, after edit
// has changed a copy of each. It serves tools that watch an evaluation.
func (p *Policy) Unindexed(edit func(*Rule)) *Policy {
	out := *p
	out.Rules = make([]*Rule, len(p.Rules))
	for i, rule := range p.Rules {
		out.Rules[i] = new(*rule)
		edit(out.Rules[i])
	}
	out.Chains = make(map[string]*Chain, len(p.Chains))
	for name, c := range p.Chains {
		links, needs := make([]Link, len(c.Links)), make([]index.Needs, len(c.Links))
		for i, link := range c.Links {
			link.Rule = out.Rules[link.ID]
			if links[i] = link; link.Dead(c.Event) {
				needs[i] = index.Never()
			}
		}
		out.Chains[name] = &Chain{Event: c.Event, Links: links, Index: index.Build(needs, index.NoKey), Scopes: c.Scopes}
	}
	return &out
}

// The codes of the warnings that compiling gives.
const (
	// CodeDeadGuard is a deny, ask, modify or remember hook whose filter is false.
	// The policy loads, but `celgate check` fails.
	CodeDeadGuard = "dead-guard"
	// CodeFalseFilter is the same on any other hook.
	CodeFalseFilter = "false-filter"
	// CodeNotCarried is a read of something that only some of the hook's events carry.
	CodeNotCarried = "not-carried"
	// CodeMatchesAll is a matcher that selects every tool, apparently by accident.
	CodeMatchesAll = "matches-every-tool"
	// CodeIgnoredField is a field that the hook's action has no use for.
	CodeIgnoredField = "ignored-field"
)
