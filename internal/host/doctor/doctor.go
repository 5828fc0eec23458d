// Package doctor finds out whether a policy is really in force on this machine.
// It changes nothing.
package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// A Report is all that a checkup found. Its JSON is `celgate doctor --json`.
type Report struct {
	Version int  `json:"version"` // of this format
	OK      bool `json:"ok"`

	Project string  `json:"project"`
	Layers  []Layer `json:"layers"`

	// Policies starts with the one that was asked about, and goes on with any other that a host uses.
	Policies []*Policy `json:"policies"`
	Hosts    []*Host   `json:"hosts"`

	// MCPServers are those of the clients' settings that celgate was installed in.
	MCPServers []MCPServer `json:"mcp_servers"`

	// Logs are those that the policies and the hosts' commands name.
	Logs []Log `json:"logs"`

	findings // those of no one policy or host

	// Findings has every problem, and the warnings of the hosts and the machine.
	Findings []Finding `json:"findings"`
}

// A Policy is the layers, or the sources that a command line names.
type Policy struct {
	Sources  []string           `json:"sources"` // empty for the layers
	Faults   policy.Diagnostics `json:"faults"`
	Warnings policy.Diagnostics `json:"warnings"`
	Chains   []Chain            `json:"chains"`

	Holding // of the sources; each layer has its own

	loaded   *policy.Policy
	compiled *compiled.Policy // nil if it has faults
}

// A Chain is one event's hooks, in the order that they run.
type Chain struct {
	Event string `json:"event"`
	Hooks []Hook `json:"hooks"`
}

// A Hook is one place in a chain.
type Hook struct {
	Name     string         `json:"name"`
	Action   policy.Action  `json:"action"`
	Priority int            `json:"priority"`
	OnError  policy.OnError `json:"on_error"`
	Matcher  string         `json:"matcher,omitzero"`
	Shadow   bool           `json:"shadow,omitzero"`
	Async    bool           `json:"async,omitzero"`
	Source   string         `json:"source"`
}

// A Checkup says what to examine.
type Checkup struct {
	Machine install.Machine
	Self    string // the path of this program
	Source  gate.Source

	Hosts []*host.Host
	// Required makes it a problem if one of Hosts is not set up, even one that is not in use.
	Required bool

	report *Report
}

// Run examines the machine. It starts only hosts' celgate commands, and calls only their celgate servers.
func (c Checkup) Run(ctx context.Context) *Report {
	r := &Report{Version: 1, Project: c.Machine.Project}
	c.report = r
	c.policy(c.Source.Paths)
	for _, h := range c.Hosts {
		r.Hosts = append(r.Hosts, c.examine(ctx, h))
	}
	if !c.Required {
		c.checkMCP()
	}
	if !slices.ContainsFunc(r.Hosts, func(h *Host) bool { return h.Configured || len(h.Problems) > 0 }) &&
		!slices.ContainsFunc(r.MCPServers, func(s MCPServer) bool { return s.Wrapped }) {
		r.problem(codeNoAgent, "no agent calls celgate: run `celgate install`")
	}
	for _, layer := range r.Layers {
		if layer.Withdrawn && !layer.Found {
			r.problem(codeTrustWithdrawn, "%s was trusted, and is gone: restore it, or run `celgate trust --revoke`", layer.Dir)
		} else if layer.Withdrawn {
			r.problem(codeTrustWithdrawn, "%s no longer applies in full: %s", layer.Dir, layer.Untrusted)
		}
	}
	if failure := strings.TrimSpace(c.Source.Places.State.LastBackgroundFailure()); failure != "" {
		r.warn(codeBackgroundFailure, "the last failure of a background hook: %s", failure)
	}
	c.checkStore(ctx)
	r.Findings = r.allFindings()
	r.OK = r.problemCount() == 0
	return r
}

func (r *Report) problemCount() (n int) {
	for _, finding := range r.Findings {
		if finding.Severity == Problem {
			n++
		}
	}
	return n
}

// policy loads some sources, or the layers, and adds them to the report if they are new to it.
func (c Checkup) policy(sources []string) *Policy {
	for _, p := range c.report.Policies {
		if slices.Equal(p.Sources, sources) {
			return p
		}
	}
	p := &Policy{Sources: sources}
	c.report.Policies = append(c.report.Policies, p)
	loaded, stack := gate.Source{Paths: sources, Places: c.Source.Places}.Load(c.Machine.Project)
	c.report.identify(p, loaded, stack)
	p.loaded = loaded
	c.report.addLogs(loaded)
	for _, d := range loaded.Warnings {
		if isEmptySource(d) {
			c.report.problem(codePolicyEmpty, "%s: %s: %s", d.File, d.Message, d.Hint)
		}
	}
	set, err := gate.Verify(loaded)
	if err != nil {
		if !errors.As(err, &p.Faults) {
			p.Faults = policy.Diagnostics{{Message: err.Error()}}
		}
		return p
	}
	p.Warnings, p.compiled = set.Warnings(), compiled.Open(set)
	c.report.checkExpiries(p.compiled)
	for _, ch := range chainsOf(p.compiled) {
		listed := Chain{Event: ch.Event.Name}
		for _, link := range ch.Links {
			h := link.Hook
			listed.Hooks = append(listed.Hooks, Hook{h.Name, link.Action, h.Priority, link.OnError, h.Matcher, h.Shadow, h.Async, link.File.Name})
		}
		p.Chains = append(p.Chains, listed)
	}
	return p
}

func isEmptySource(d policy.Diagnostic) bool { return d.Code == loadcode.Empty }

// chainsOf returns the chains that have hooks: the built-in events in their usual order, then the others by name.
func chainsOf(p *compiled.Policy) (chains []*compiled.Chain) {
	for _, name := range slices.Concat(events.Spellings(), slices.Sorted(maps.Keys(p.Chains))) {
		listed := func(c *compiled.Chain) bool { return c.Event.Name == name }
		if c := p.Chains[name]; c != nil && c.Event.Name == name && len(c.Links) > 0 && !slices.ContainsFunc(chains, listed) {
			chains = append(chains, c)
		}
	}
	return chains
}
