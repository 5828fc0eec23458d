package settings

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Handler is one hook in a host's settings. Each host knows only some of the fields.
type Handler struct {
	Type       string   `json:"type,omitzero"`
	Name       string   `json:"name,omitzero"`
	Command    string   `json:"command,omitzero"`
	Args       []string `json:"args,omitzero"`  // if set, Command is a program and no shell runs
	Shell      string   `json:"shell,omitzero"` // the one that runs Command
	Bash       string   `json:"bash,omitzero"`
	PowerShell string   `json:"powershell,omitzero"`
	Timeout    float64  `json:"timeout,omitzero"`
	TimeoutSec float64  `json:"timeoutSec,omitzero"`
	OnFailure  string   `json:"onFailure,omitzero"`
	FailClosed bool     `json:"failClosed,omitzero"`

	// For a handler of type http.
	URL            string            `json:"url,omitzero"`
	Headers        map[string]string `json:"headers,omitzero"`
	AllowedEnvVars []string          `json:"allowedEnvVars,omitzero"`
}

// CallsServer reports whether the handler posts to the hook route of `celgate serve`.
func (h Handler) CallsServer() bool {
	u, err := url.Parse(h.URL)
	return h.Type == "http" && err == nil && strings.HasSuffix(path.Dir(u.Path), "/v1/hook")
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

// RunsCelgate reports whether the handler starts `celgate hook`, under that name or as binary.
func (h Handler) RunsCelgate(binary string) bool {
	argv := h.Argv()
	return len(argv) > 1 && argv[1] == "hook" && IsCelgate(argv[0], binary)
}

// IsCelgate reports whether a program has celgate's name, or is binary.
func IsCelgate(program, binary string) bool {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	name = strings.TrimSuffix(name, ".exe")
	return program == binary || name == "celgate" || isRelease(name)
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
