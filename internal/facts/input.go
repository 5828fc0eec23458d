package facts

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/powershell"
	"github.com/celgate/celgate/internal/facts/shell"
)

// An inputReader turns a tool's input into effects.
type inputReader struct {
	*Facts
	env    shell.Env
	shells shellChoice
}

func (r *inputReader) read() {
	r.env.PowerShell = powershell.Launch
	if t := toolNamed(r.call.Tool); t != nil && !r.call.MCP {
		r.hostTool(t)
	}
	if r.call.MCPName.Text != "" {
		r.mcpCall()
	}
	if r.config == nil {
		return
	}
	fields := r.config.Tools[r.call.Tool]
	for _, name := range fields.Command {
		r.shells = r.shellsOfSystem()
		r.command(r.field(name))
	}
	for _, use := range [...]struct {
		names []string
		op    string
	}{{fields.Read, shell.Read}, {fields.Write, shell.Write}, {fields.Delete, shell.Delete}} {
		for _, name := range use.names {
			r.paths(r.field(name), shell.Access{Op: use.op})
		}
	}
	for _, name := range fields.URL {
		r.destinations(r.field(name))
	}
}

// field returns the input's value under name, in which dots may lead into nested objects.
func (r *inputReader) field(name string) any {
	for value := r.call.Input; ; {
		object, _ := value.(map[string]any)
		whole, found := object[name]
		first, rest, nested := strings.Cut(name, ".")
		if found || !nested {
			return whole
		}
		value, name = object[first], rest
	}
}

// eachField calls use for every one of the named fields that is present, and returns their number.
func (r *inputReader) eachField(names []string, use func(any)) (found int) {
	for _, name := range names {
		if value := r.field(name); value != nil {
			use(value)
			found++
		}
	}
	return found
}

func (r *inputReader) hostTool(t *Tool) {
	if object, _ := r.call.Input.(map[string]any); len(object) > 1 {
		for _, name := range t.Dir {
			if dir, _ := r.field(name).(string); dir != "" {
				r.env.Cwd = r.directory(dir)
				break
			}
		}
	}
	r.shells = r.shellsOf(t)
	read, write := shell.Access{Op: shell.Read}, shell.Access{Op: shell.Write, Replaces: r.replacesFile(t)}
	remove := shell.Access{Op: shell.Delete, When: shell.TreeIfNotFile}
	if t.ViewCommand != "" && r.field("command") == t.ViewCommand {
		write = read
	}
	found := r.eachField(t.Command, r.command) +
		r.eachField(t.Read, func(v any) { r.paths(v, read) }) +
		r.eachField(t.Write, func(v any) { r.paths(v, write) }) +
		r.eachField(t.Delete, func(v any) { r.paths(v, remove) }) +
		r.eachField(t.Patch, r.patch) +
		r.eachField(t.Glob, func(v any) { r.globs(".", v) }) +
		r.eachField(t.Search, func(v any) { r.search(v, t.Filter) }) +
		r.eachField(t.URL, r.destinations)
	if urls := r.urlsIn(t.Prose...); urls != nil {
		r.destinations(urls)
		found++
	}

	switch {
	case found > 0, t.Optional:
	case t.Command != nil:
		r.command(nil)
	case t.Patch != nil:
		r.patch(r.call.Input)
	case t.Search != nil:
		r.search(".", t.Filter)
	case t.Delete != nil:
		r.paths(nil, remove)
	case t.Write != nil:
		r.paths(nil, write)
	case t.Read != nil, t.Glob != nil:
		r.paths(nil, read)
	case t.URL != nil, t.Prose != nil:
		r.destinations(r.urlsIn("prompt"))
	}
}

func (r *inputReader) command(value any) {
	text, ok := value.(string)
	shells := r.shells
	if argv, isList := value.([]any); isList {
		ok = len(argv) > 0
		var quoted strings.Builder
		for _, item := range argv {
			word, isText := item.(string)
			quoted.WriteString(shell.Quote(word))
			ok = ok && isText
		}
		text, shells = quoted.String(), onlyBash // no shell reads the words, and quoted they read the same
	}
	if !ok {
		r.effects.Commands = append(r.effects.Commands, &Command{Cwd: r.env.Cwd, Unknown: true})
	} else if r.err == nil {
		r.err = r.script(text, shells)
	}
}

// absolute resolves a path that a tool is given. Hosts expand a leading tilde.
func (r *inputReader) absolute(name string) (abs string, known bool) {
	if r.env.Cwd == shell.UnknownDirectory {
		return r.env.Abs("", r.env.WithoutTilde(name), paths.Tool)
	}
	abs, known = r.env.Abs(r.env.Cwd, r.env.WithoutTilde(name), paths.Tool)
	return abs, known || r.env.Cwd == ""
}

func (r *inputReader) directory(name string) string {
	dir, known := r.absolute(name)
	if !known {
		return shell.UnknownDirectory + dir
	}
	return r.env.Clean(dir)
}

// addAccess lists a use of the path or glob that a tool is given.
func (r *inputReader) addAccess(name string, access shell.Access, isGlob bool) {
	switch abs, known := r.absolute(name); {
	case name == "":
		access.Unknown = true
	case !known:
		access.Path, access.Pattern, access.Unknown = "${PWD}"+abs, abs, true
	case isGlob:
		access.Path, access.Pattern = abs, abs
	default:
		access.Path = abs
	}
	r.effects.Accesses = append(r.effects.Accesses, access)
}

// texts returns the strings of a string or a list. Anything else is one empty string.
func texts(value any) []string {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	out := make([]string, len(list))
	for i, item := range list {
		out[i], _ = item.(string)
	}
	return out
}

func (r *inputReader) paths(value any, template shell.Access) {
	for _, name := range texts(value) {
		r.addAccess(name, template, false)
	}
}

// search lists the trees that a tool searches, and the files that its filter picks from them.
func (r *inputReader) search(roots any, filters []string) {
	if roots == "" {
		roots = "."
	}
	r.paths(roots, shell.Access{Op: shell.Read, When: shell.TreeIfNotFile})
	for _, name := range filters {
		if filter, _ := r.field(name).(string); filter != "" && filter[0] != '!' {
			for _, root := range texts(roots) {
				r.globs(root, "**/"+filter)
			}
		}
	}
}

func (r *inputReader) globs(root string, value any) {
	for _, glob := range texts(value) {
		alternatives, ok := expandBraces(glob)
		if !ok || glob == "" {
			r.paths(nil, shell.Access{Op: shell.Read})
			continue
		}
		for _, name := range alternatives {
			if !paths.IsAbs(r.env.Separators(name, paths.Tool)) && !strings.HasPrefix(name, "~") {
				name = root + "/" + name
			}
			r.addAccess(name, shell.Access{Op: shell.Read, When: shell.TreeIfNotFile}, hasWildcard(name))
		}
	}
}

func (r *inputReader) patch(value any) {
	found := false
	for _, text := range texts(value) {
		for edit := range shell.PatchEdits(text) {
			r.paths(edit.Path, shell.Access{Op: edit.Op, Replaces: edit.Replaces})
			found = true
		}
	}
	if !found {
		r.paths(nil, shell.Access{Op: shell.Write})
	}
}

func (r *inputReader) destinations(value any) {
	if object, ok := value.(map[string]any); ok {
		value = object["url"]
	}
	for _, url := range texts(value) {
		url = strings.TrimSpace(url)
		if name, ok := shell.LocalFile(url); ok {
			r.paths(name, shell.Access{Op: shell.Read})
			continue
		}
		url = shell.WithScheme(url, "https")
		r.effects.Targets = append(r.effects.Targets, shell.Target{URL: url, Known: len(url)})
	}
}

// urlsIn returns a list of the URLs in the prose of some fields, or nil.
func (r *inputReader) urlsIn(fields ...string) any {
	var urls []any
	for _, name := range fields {
		prose, _ := r.field(name).(string)
		for word := range strings.FieldsSeq(prose) {
			if scheme, _, ok := strings.Cut(word, "://"); ok {
				start := strings.LastIndexFunc(scheme, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
				urls = append(urls, strings.TrimRight(word[start+1:], `.,;:!?)>"'`+"`"))
			}
		}
	}
	if urls == nil {
		return nil
	}
	return urls
}
