package explain

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

// A Printer writes reports for a person.
type Printer struct {
	Out    io.Writer
	Style  term.Style
	Indent string

	// All also shows the built-in hooks that did not match.
	All bool
}

// Print writes the decision, the facts and the hooks.
func (p Printer) Print(r *Report) {
	if r.Result.Decision != "" {
		p.result(r)
	}
	for _, name := range factNames {
		if len(r.Facts[name]) > 0 {
			p.heading(name)
		}
		for _, item := range r.Facts[name] {
			p.line("  %s", p.fact(name, item))
		}
	}
	if r.FactsError != "" {
		p.heading("facts")
		p.line("  %s", term.Safe(r.FactsError))
	}
	if len(r.Withheld) > 0 {
		p.heading("judged but not shown, since they may hold credentials")
	}
	for _, name := range r.Withheld {
		p.line("  %s", term.Safe(name))
	}
	p.machineReads(r.Machine)
	p.marks(r.Memory)
	p.hooks(r.Hooks)
}

func (p Printer) line(format string, args ...any) {
	fmt.Fprintf(p.Out, p.Indent+format+"\n", args...)
}

func (p Printer) heading(text string) {
	fmt.Fprintln(p.Out)
	p.line("%s", p.Style.Bold(text))
}

func (p Printer) result(r *Report) {
	res := r.Result
	paint := map[policy.Decision]func(string) string{
		policy.Deny: p.Style.Red, policy.Ask: p.Style.Yellow, policy.Allow: p.Style.Green, policy.Continue: p.Style.Green,
	}[res.Decision]
	by := "no hook objects; the host's own permissions apply"
	if res.Decision != policy.Continue {
		by = term.Safe(res.Hook)
	} else if len(res.Waived) > 0 {
		by = "every objection is waived; the host's own permissions apply"
	}
	if i := slices.IndexFunc(r.Hooks, func(h Hook) bool { return h.Name == res.Hook && h.File == res.Source }); i >= 0 {
		by += "  " + p.place(r.Hooks[i].Position)
	}
	p.line("%s  %s", p.Style.Bold(paint(string(res.Decision))), by)
	if res.Reason != "" {
		p.line("  %s", term.Safe(res.Reason))
	}
	for _, w := range res.Waived {
		p.line("  waived: %s", term.Safe(fmt.Sprintf("%s, by the exception of %s: %s", w.Hook, w.Owner, w.Reason)))
	}
	if res.Delta != nil {
		p.line("  rewrite: %s", term.Safe(jsonval.Text(res.Delta)))
	}
	for _, text := range res.Context {
		p.line("  context: %s", term.Safe(text))
	}
	for _, failure := range res.Errors {
		if failure.Hook == "" && failure.Error != res.Reason {
			p.line("  error: %s", term.Safe(failure.Error))
		}
	}
}

func (p Printer) place(at policy.Position) string {
	if at.Line > 0 {
		at.File += ":" + strconv.Itoa(at.Line)
	}
	return p.Style.Dim(term.Safe(at.File))
}

// unnamedValue is how facts spell an unknown value that is no variable's. A person would take it for PowerShell's $_.
const unnamedValue = "${_}"

// fact writes an element as a person would say it, then its other fields where they are set.
func (p Printer) fact(name string, item map[string]any) string {
	rest := maps.Clone(item)
	take := func(key string) string {
		delete(rest, key)
		return jsonval.Text(item[key])
	}
	var text string
	switch name {
	case "commands":
		words := []string{take("name")}
		args, _ := item["args"].([]any)
		for _, arg := range args {
			words = append(words, jsonval.Text(arg))
		}
		for i, word := range words {
			if word == "" || strings.ContainsAny(word, " \t\n'\"") {
				words[i] = strconv.Quote(word)
			}
		}
		if delete(rest, "args"); item["path"] == item["name"] {
			delete(rest, "path")
		}
		text = strings.Join(words, " ")
	case "files":
		text = fmt.Sprintf("%-6s %s", take("op"), strings.ReplaceAll(take("path"), unnamedValue, "<unknown>"))
	case "pushes":
		text = strings.TrimSpace(cmp.Or(take("remote"), "?") + " " + take("branch"))
	case "packages":
		text = strings.TrimSpace(take("ecosystem") + " " + take("name"))
	default:
		text = take("scheme") + "://" + take("host") + take("path")
	}
	if line := take("line"); line != "0" && item["line"] != nil {
		rest["script"] = jsonval.Text(item["script"]) + ":" + line
	}
	if source, _ := item["declaration"].(string); strings.Contains(source, " ") {
		rest["declaration"] = strconv.Quote(source)
	}
	var details []string
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		switch value := jsonval.Text(rest[key]); value {
		case "", "false", "[]", "{}":
		case "true":
			details = append(details, key)
		default:
			details = append(details, key+"="+value)
		}
	}
	return strings.TrimSuffix(term.Safe(text)+"  "+p.Style.Dim(term.Safe(strings.Join(details, " "))), "  ")
}

func (p Printer) hooks(hooks []Hook) {
	p.heading("hooks")
	hidden := 0
	for _, h := range hooks {
		if quiet := h.Outcome == NoMatch || h.Outcome == NotReached; quiet && !h.own && !p.All {
			hidden++
			continue
		}
		action := string(h.Action)
		if h.Shadow {
			action += ", shadow"
		}
		p.line("  %s (%s): %s  %s", term.Safe(h.Name), action, p.outcome(h.Outcome), p.place(h.Position))
		if h.Why != "" {
			p.line("    %s", term.Safe(h.Why))
		}
		for _, c := range h.Clauses {
			p.line("    %s  %s", p.value(c), term.Safe(strings.Join(strings.Fields(c.Text), " ")))
		}
	}
	if len(hooks) == 0 {
		p.line("  none listens to this event")
	} else if hidden > 0 {
		p.line("  %s", p.Style.Dim(fmt.Sprintf("%d built-in hooks did not fire (explain --all shows why)", hidden)))
	}
}

func (p Printer) outcome(o Outcome) string {
	switch o {
	case Matched:
		return p.Style.Bold("matched")
	case Failed:
		return p.Style.Red("failed")
	case NotRun:
		return p.Style.Yellow("matched, but external actions run only with --run-external")
	}
	return strings.ReplaceAll(string(o), "_", " ")
}

func (p Printer) value(c inspect.Clause) string {
	switch {
	case c.Error != "":
		return p.Style.Red("error")
	case c.True && c.False:
		return p.Style.Yellow("some ")
	case c.True:
		return p.Style.Green("true ")
	}
	return p.Style.Dim("false")
}
