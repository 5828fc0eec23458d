package approval

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/text/term"
)

// Print writes the whole request for a person.
func (p Pending) Print(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s, refused at %s\n%s", p.ID, p.Time.Local().Format(time.DateTime), p.Text())
	return err
}

// Text returns all of the request, in lines. Every text is in quotes, and can be read in only one way.
func (r Request) Text() string {
	var out strings.Builder
	c := r.Call
	for _, row := range [][2]string{
		{"agent", c.Host}, {"session", c.Session}, {"project", c.Project}, {"directory", c.Cwd},
		{"event", c.Event}, {"tool", c.Tool}, {"MCP server", c.Server},
	} {
		if row[1] != "" {
			fmt.Fprintf(&out, "  %-10s  %s\n", row[0], quote(row[1]))
		}
	}
	for _, script := range c.Scripts {
		fmt.Fprintf(&out, "\nIt runs %s, %s\n", quote(script.Path), quote(script.Revision))
		for line := range strings.Lines(script.Text) {
			fmt.Fprintf(&out, "  %s\n", quote(line))
		}
	}
	// The call and the reasons come last, where a long script cannot push them off the screen.
	for _, key := range slices.Sorted(maps.Keys(c.Payload)) {
		fmt.Fprintf(&out, "\n%s:\n", label(key))
		fields, _ := c.Payload[key].(map[string]any)
		if len(fields) == 0 {
			fmt.Fprintf(&out, "  %s\n", render(c.Payload[key]))
		}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			fmt.Fprintf(&out, "  %s: %s\n", label(name), render(fields[name]))
		}
	}
	out.WriteString("\nWhy it needs approval:\n")
	for _, ask := range r.Asks {
		fmt.Fprintf(&out, "  %s (%s): %s\n", label(ask.Hook), label(strings.TrimSpace(ask.Layer+" "+ask.Source)), quote(ask.Reason))
	}
	return out.String()
}

// Summary returns one line by which to pick the request from a list.
func (p Pending) Summary() string {
	const most = 80 // characters of the call
	var subject any = p.Call.Payload
	if input, _ := p.Call.Payload["input"].(map[string]any); input["command"] != nil {
		subject = input["command"]
	} else if input != nil {
		subject = input
	}
	text := []rune(render(subject))
	if len(text) > most {
		text = append(text[:most], '…')
	}
	var hooks []string
	for _, ask := range p.Asks {
		hooks = append(hooks, label(ask.Hook))
	}
	return fmt.Sprintf("%s  %s  %s  %s  %s", p.ID, p.Time.Local().Format(time.DateTime), label(p.Call.Project), strings.Join(hooks, ","), string(text))
}

// render is JSON, but for the way that it quotes.
func render(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return quote(value)
	case []any:
		for _, item := range value {
			parts = append(parts, render(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, quote(key)+": "+render(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case nil:
		return "null"
	}
	return jsonval.Text(value)
}

// label leaves out the quotes where there is nothing to escape.
func label(name string) string {
	if quoted := quote(name); name == "" || quoted != `"`+name+`"` {
		return quoted
	}
	return name
}

// quote is [strconv.Quote], which also escapes the letters, marks and symbols that show as nothing.
func quote(text string) string {
	var out strings.Builder
	for _, r := range strconv.Quote(text) {
		if term.IsInvisible(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
