package install

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/host"
)

// timeout is how long a host waits. The hook gives up, and refuses, before that.
const timeout = 60 * time.Second

// A Handler is one hook in a host's settings. Each host knows only some of the fields.
type Handler struct {
	Type       string   `json:"type,omitzero"`
	Name       string   `json:"name,omitzero"`
	Command    string   `json:"command,omitzero"`
	Args       []string `json:"args,omitzero"` // if set, Command is a program and no shell runs
	Bash       string   `json:"bash,omitzero"`
	PowerShell string   `json:"powershell,omitzero"`
	Timeout    float64  `json:"timeout,omitzero"`
	TimeoutSec float64  `json:"timeoutSec,omitzero"`
	OnFailure  string   `json:"onFailure,omitzero"`
	FailClosed bool     `json:"failClosed,omitzero"`
}

// A group is how Claude Code, Codex and Gemini list handlers. Without a matcher it takes every tool.
type group struct {
	Hooks []Handler `json:"hooks"`
}

// failsClosed reports whether a hook that is missing or crashes must block the event.
func failsClosed(e host.Event) bool {
	t, _ := events.Lookup(e.Ours)
	return t.Gate || t.Output
}

// handler returns the hook for one event.
func (o Options) handler(goos string, h *host.Host, e host.Event) Handler {
	argv := []string{o.Binary, "hook", "--host", h.Name}
	if h.Name == "copilot" {
		argv = append(argv, "--event", e.Name) // its messages do not name theirs
	}
	for _, source := range o.Policies {
		argv = append(argv, "--policy", source)
	}

	closed, windows := failsClosed(e), goos == "windows"
	failure := asItIs
	switch {
	case !closed:
		failure = warn
	case h.Name == "gemini", h.Name == "claude": // one has no switch, the other's is recent
		failure = block
	}
	out := Handler{Type: "command", Command: shellLine(argv, failure), Timeout: timeout.Seconds()}
	if windows {
		out.Command = powerShellLine(argv, failure)
	}

	switch h.Name {
	case "claude", "codex":
		if closed {
			out.OnFailure = "block"
		}
		if windows && h.Name == "claude" {
			// It runs Git Bash there, which takes forward slashes.
			argv[0] = strings.ReplaceAll(argv[0], `\`, "/")
			out.Command = shellLine(argv, failure)
		}
	case "gemini":
		out.Name, out.Timeout = "celgate", float64(timeout.Milliseconds())
	case "cursor":
		out.Type, out.FailClosed = "", closed
	case "copilot":
		out = Handler{Type: "command", Bash: shellLine(argv, failure), PowerShell: powerShellLine(argv, failure), TimeoutSec: timeout.Seconds()}
	}
	return out
}

// An onFailure is what a command line makes of a program that fails or is not there.
type onFailure int

const (
	asItIs onFailure = iota // the host has a switch for it
	block                   // exit 2 with plain text on standard error

	// warn is exit 1, which no host acts on. A Go program crashes with exit 2, and
	// on a stop event that would tell the agent to keep working, for ever.
	warn
)

const failedText = "celgate refused this, or could not run: see celgate doctor"

func shellLine(argv []string, failure onFailure) string {
	line := joinQuoted(argv, func(word string) string {
		// Gemini expands $NAME in its settings, inside quotes too.
		return strings.NewReplacer(`'`, `'\''`, `$`, `$''`).Replace(word)
	})
	switch failure {
	case block:
		return line + " || { echo '" + failedText + "' >&2; exit 2; }"
	case warn:
		return line + " || exit 1"
	}
	return line
}

func powerShellLine(argv []string, failure onFailure) string {
	// PowerShell takes typographic quotes for quotes.
	line := "& " + joinQuoted(argv, strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace)
	// A program that was not found leaves no exit code, which is not 0 either.
	line += "; if ($LASTEXITCODE -ne 0) { "
	if failure == warn {
		return line + "exit 1 }"
	}
	return line + "[Console]::Error.WriteLine('" + failedText + "'); exit 2 }"
}

func joinQuoted(argv []string, escape func(string) string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"
	words := slices.Clone(argv)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			words[i] = "'" + escape(word) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Argv returns the words of the first command that the handler runs, without
// quotes. Variables and the like stay as they are written.
func (h Handler) Argv() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	line := cmp.Or(h.Command, h.Bash, h.PowerShell)
	if rest, ok := strings.CutPrefix(line, "& "); ok {
		call, _, _ := strings.Cut(rest, "; if (")
		line = strings.ReplaceAll(call, "''", `'\''`)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			var argv []string
			for _, word := range call.Args {
				argv = append(argv, unquote(line, word.Parts))
			}
			return argv
		}
	}
	return nil
}

func unquote(line string, parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += unquote(line, part.Parts)
		case *syntax.Lit:
			text += strings.NewReplacer(`\'`, `'`, `\ `, ` `, `\"`, `"`).Replace(part.Value)
		default:
			text += line[part.Pos().Offset():part.End().Offset()]
		}
	}
	return text
}

// runs reports whether the handler starts `celgate hook`, under that name or as binary.
func (h Handler) runs(binary string) bool {
	argv := h.Argv()
	if len(argv) < 2 || argv[1] != "hook" {
		return false
	}
	name := strings.ToLower(path.Base(strings.ReplaceAll(argv[0], `\`, "/")))
	name = strings.TrimSuffix(name, ".exe")
	return argv[0] == binary || name == "celgate" || isRelease(name)
}

// isRelease recognises names such as celgate-linux-amd64 and celgate_1.2.0,
// but not a person's own celgate-notify.
func isRelease(name string) bool {
	rest, ok := strings.CutPrefix(name, "celgate")
	return ok && strings.ContainsAny(rest, "0123456789")
}

// Flag returns the values that the handler's command gives a flag.
func (h Handler) Flag(names ...string) (values []string) {
	argv := h.Argv()
	for i, word := range argv {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			values = append(values, value)
		case i+1 < len(argv):
			values = append(values, argv[i+1])
		}
	}
	return values
}
