package replay

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/text/count"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

// WriteText writes the report for a terminal, with up to show events from each
// group of changes, or all of them if show is 0.
func (r *Report) WriteText(w io.Writer, show int) error {
	style, out := term.NewStyle(w), bufio.NewWriter(w)
	heading := func(text string) { fmt.Fprintf(out, "\n%s\n", style.Bold(text)) }
	fmt.Fprintln(out, style.Bold(r.headline()))

	if len(r.Changes) > 0 {
		heading("Changes")
	}
	for _, g := range r.Changes {
		fmt.Fprintf(out, "  %s: %s -> %s, %s\n", style.Bold(term.Safe(r.label(g.Hook, g.Source))),
			paint(style, g.From), paint(style, g.To), count.Of(g.Count, "event"))
		for c := range r.spool.first(g.Events, show) {
			fmt.Fprintf(out, "    %s  %s  %s\n", style.Dim(term.Safe(c.place())), term.Safe(c.what()), term.Safe(c.Excerpt))
		}
		if note := g.rest(show); note != "" {
			fmt.Fprintf(out, "    %s\n", style.Dim(note))
		}
	}

	fired, idle := r.split()
	if len(fired) > 0 {
		heading("Hits")
	}
	for _, h := range fired {
		width := len(count.Number(fired[0].Hits + fired[0].Errors))
		fmt.Fprintf(out, "  %*s  %s %s", width, count.Number(h.Hits), term.Safe(r.label(h.Hook, h.Source)), style.Dim("("+h.kind()+")"))
		if h.Errors > 0 {
			fmt.Fprint(out, " ", style.Red("failed on "+count.Of(h.Errors, "event")))
		}
		fmt.Fprintln(out)
	}
	if len(idle) > 0 {
		heading("Never fired")
	}
	for _, h := range idle {
		fmt.Fprintf(out, "  %s\n", term.Safe(r.label(h.Hook, h.Source)))
	}

	if caveats := r.caveats(); len(caveats) > 0 {
		heading("Not judged")
		for _, caveat := range caveats {
			fmt.Fprintf(out, "  %s\n", term.Safe(caveat))
		}
	}
	return errors.Join(r.spool.err, out.Flush())
}

func paint(style term.Style, d policy.Decision) string {
	switch d {
	case policy.Deny:
		return style.Red(string(d))
	case policy.Ask:
		return style.Yellow(string(d))
	case policy.Allow:
		return style.Green(string(d))
	}
	return string(d)
}

// The rest is wording that the terminal and the page share.

func (r *Report) headline() string {
	return fmt.Sprintf("%s of %s changed, compared with %s", count.Number(r.Changed), count.Of(r.Judged, "decision"), r.baseline)
}

// label names a hook, with its file only if the name alone would be ambiguous.
func (r *Report) label(hook, source string) string {
	if r.shared[hook] {
		return hook + " in " + source
	}
	return cmp.Or(hook, "(no hook)")
}

// split divides the hooks into those that fired and those that never did.
func (r *Report) split() (fired, idle []*hookCount) {
	if i := slices.IndexFunc(r.Hooks, func(h *hookCount) bool { return !h.fired() }); i >= 0 {
		return r.Hooks[:i], r.Hooks[i:]
	}
	return r.Hooks, nil
}

func (r *Report) caveats() []string {
	var lines []string
	note := func(n int, noun, rest string) {
		if n > 0 {
			lines = append(lines, count.Of(n, noun)+" "+rest)
		}
	}
	note(r.Externals, "external hook", "not run; taken to have no opinion on "+count.Of(r.Assumed, "event"))
	note(r.Unjudged.External, "record", "decided by an external hook")
	note(r.Unjudged.Redacted, "record", "with a secret redacted")
	note(r.Unjudged.Cut, "record", "with a large value cut")
	note(r.Unjudged.Omitted, "record", "for which the log left out content or earlier decisions")
	note(r.Selected, "record", "from a log that kept only some decisions: the others were not replayed")
	note(r.Unjudged.Unreadable, "line", "unreadable")
	for _, p := range r.Problems {
		lines = append(lines, fmt.Sprintf("  %s:%d: %s", p.File, p.Line, p.Error))
	}
	return lines
}

func (h *hookCount) kind() string {
	kind := string(h.Action)
	if h.Action.External() {
		kind += ", not run"
	}
	if h.Shadow {
		kind += ", shadow"
	}
	return kind
}

func (g *group) rest(show int) string {
	if show == 0 || g.Count <= show {
		return ""
	}
	return fmt.Sprintf("and %s more (--show 0 lists all)", count.Number(g.Count-show))
}

func (c change) place() string { return c.File + ":" + strconv.Itoa(c.Line) }

func (c change) what() string {
	if c.Event == policy.PreToolUse && c.Tool != "" {
		return c.Tool
	}
	return strings.TrimSpace(c.Event + " " + c.Tool)
}

func (c change) when() string {
	if c.Time.IsZero() {
		return ""
	}
	return c.Time.UTC().Format(time.DateTime) + " UTC"
}
