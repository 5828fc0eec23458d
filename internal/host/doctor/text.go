package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

type printer struct {
	w     io.Writer
	style term.Style
}

// Print writes the report for a person.
func (r *Report) Print(w io.Writer) {
	p := printer{w, term.NewStyle(w)}
	if len(r.Layers) > 0 {
		p.layers(r.Layers)
	}
	for _, policy := range r.Policies {
		p.policy(policy)
	}
	if len(r.Logs) > 0 {
		p.logs(r.Logs)
	}
	for _, h := range r.Hosts {
		p.host(h)
	}
	if len(r.MCPServers) > 0 {
		p.mcpServers(r.MCPServers)
	}
	p.findings("", r.coded)
	switch n := r.problemCount(); n {
	case 0:
		fmt.Fprintln(w, p.style.Green("No problems."))
	case 1:
		fmt.Fprintln(w, p.style.Red("1 problem."))
	default:
		fmt.Fprintln(w, p.style.Red(fmt.Sprint(n, " problems.")))
	}
}

func (p printer) heading(text string) { fmt.Fprintln(p.w, p.style.Bold(term.Safe(text))) }

func (p printer) table(indent string, rows [][]string) {
	w := tabwriter.NewWriter(p.w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = term.Safe(cell)
		}
		fmt.Fprintln(w, indent+strings.Join(row, "\t"))
	}
	_ = w.Flush() // like the rest, for a person
}

func (p printer) layers(all []Layer) {
	p.heading("Layers")
	var rows [][]string
	for _, l := range all {
		place, status := l.Dir, "none"
		if l.Kind == layers.Default {
			place, status = "builtin/recommended", "taken over or switched off by another layer"
		}
		if l.Found {
			status = "loaded"
		}
		if l.Untrusted != "" {
			status = "restricted: " + l.Untrusted
		}
		if l.Digest != "" {
			status += " (" + l.summary() + ")"
		}
		rows = append(rows, []string{l.Kind, place, status})
		if l.LastSync != nil {
			rows = append(rows, []string{"", "last sync", l.LastSync.String()})
		}
	}
	p.table("  ", rows)
	fmt.Fprintln(p.w)
}

func (p *Policy) name() string {
	if len(p.Sources) == 0 {
		return "the layers"
	}
	return strings.Join(p.Sources, ", ")
}

func (p printer) policy(policy *Policy) {
	p.heading("Hooks of " + policy.name())
	if policy.Bundle != nil {
		fmt.Fprintln(p.w, " ", term.Safe(policy.summary()))
	}
	if policy.LastSync != nil {
		fmt.Fprintln(p.w, "  last sync", term.Safe(policy.LastSync.String()))
	}
	for _, c := range policy.Chains {
		fmt.Fprintln(p.w, " ", term.Safe(c.Event))
		var rows [][]string
		for _, h := range c.Hooks {
			action := string(h.Action)
			if h.Shadow {
				action += " (shadow)"
			}
			if h.Async {
				action += " (async)"
			}
			rows = append(rows, []string{fmt.Sprint(h.Priority), h.Name, action, h.Source})
		}
		p.table("    ", rows)
	}
	if len(policy.Chains)+len(policy.Faults) == 0 {
		fmt.Fprintln(p.w, "  none")
	}
	p.diagnostics(p.style.Red("problem:"), policy.Faults)
	// An empty source is among the problems.
	p.diagnostics(p.style.Yellow("warning:"), slices.DeleteFunc(slices.Clone(policy.Warnings), isEmptySource))
	fmt.Fprintln(p.w)
}

func (p printer) diagnostics(label string, all policy.Diagnostics) {
	for _, d := range all {
		fmt.Fprintln(p.w, " ", label, d.Error())
	}
}

func (p printer) host(h *Host) {
	p.heading(h.title)
	var rows [][]string
	for _, c := range h.Commands {
		test := strings.ReplaceAll(string(c.Test), "_", " ")
		if c.Test == Skipped {
			test += ": " + c.Detail
		}
		target := []string{"command", c.Command}
		if c.URL != "" {
			target = []string{"server", c.URL}
		}
		rows = append(rows, []string{"configured", fmt.Sprintf("%s (%s)", c.Path, c.Scope)}, target, []string{"test call", test})
	}
	if !h.Configured {
		rows = append(rows, []string{"configured", "no"})
	}
	if !h.LastFired.IsZero() {
		rows = append(rows, []string{"last fired", h.LastFired.Local().Format(time.DateTime + " MST")})
	} else if slices.ContainsFunc(h.Commands, func(c Command) bool { return c.URL == "" }) { // only a command notes that it ran
		rows = append(rows, []string{"last fired", "never"})
	}
	p.table("  ", rows)
	p.findings("  ", h.coded)
	for _, gap := range h.Gaps {
		const most = 5
		hooks := strings.Join(gap.Hooks[:min(most, len(gap.Hooks))], ", ")
		if len(gap.Hooks) > most {
			hooks += fmt.Sprintf(" and %d more", len(gap.Hooks)-most)
		}
		fmt.Fprintln(p.w, " ", p.style.Yellow("gap:"), term.Safe(gap.Message))
		if hooks != "" {
			fmt.Fprintln(p.w, "    hooks:", term.Safe(hooks))
		}
		if gap.Hint != "" {
			fmt.Fprintln(p.w, "    hint:", gap.Hint)
		}
	}
	fmt.Fprintln(p.w)
}

func (p printer) findings(indent string, all []Finding) {
	for _, f := range all {
		label := p.style.Yellow("warning:")
		if f.Severity == Problem {
			label = p.style.Red("problem:")
		}
		fmt.Fprintln(p.w, indent+label, term.Safe(f.Message), p.style.Dim("["+string(f.Code)+"]"))
	}
}
