package policy

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/encoding/configtree"
)

// A rule is one of Claude Code's permission rules, Tool or Tool(specifier),
// which is what a handler's `if` holds.
type rule struct{ tool, specifier string }

// parseRule tells a rule from CEL, in which no name starts with a capital or mcp__.
func parseRule(text string) (r rule, ok bool) {
	tool, rest, opened := strings.Cut(strings.TrimSpace(text), "(")
	specifier, closed := strings.CutSuffix(rest, ")")
	ok = isName(tool, "-*") && opened == closed && ('A' <= tool[0] && tool[0] <= 'Z' || strings.HasPrefix(tool, "mcp__"))
	return rule{tool, strings.TrimSpace(specifier)}, ok
}

// ruleCondition returns a rule as CEL. Where a call cannot be resolved, it
// holds: the handler may be a guard, and can look for itself.
func (w *lowering) ruleCondition(r rule, at *configtree.Node) string {
	if closed, opened := strings.Index(r.specifier, ")"), strings.Index(r.specifier, "("); closed >= 0 && closed < opened {
		w.warn(at, "give each rule a handler of its own, or write a CEL condition", "an if holds one rule, so the handler starts for every call")
		return ""
	}
	tool := toolCondition(r.tool)
	if r.specifier == "" || r.specifier == "*" {
		return tool
	}
	switch domain, isDomain := strings.CutPrefix(r.specifier, "domain:"); {
	case r.tool == "Bash" || r.tool == "Monitor":
		return tool + " && " + commandCondition(r.specifier)
	case r.tool == "Edit":
		return `kind == "write" && ` + w.pathCondition(r.specifier, at)
	case r.tool == "Read":
		return `kind in ["read", "search"] && ` + w.pathCondition(r.specifier, at)
	case r.tool == "Write" || r.tool == "MultiEdit" || r.tool == "NotebookEdit" || r.tool == "Glob" || r.tool == "Grep":
		return tool + " && " + w.pathCondition(r.specifier, at)
	case r.tool == "WebFetch" && isDomain:
		return fmt.Sprintf("%s && urls.exists(u, u.unknown || u.host.matches(%q))", tool, "(?i)^"+wildcard(domain)+"$")
	case r.tool == "Agent" || r.tool == "Task":
		return fmt.Sprintf(`kind == "agent" && input.?subagent_type.orValue("").matches(%q)`, "^"+wildcard(r.specifier)+"$")
	}
	w.warn(at, "write a CEL condition instead", "celgate cannot test %q, so the handler starts for every call of %s", r.specifier, r.tool)
	return tool
}

func toolCondition(name string) string {
	if server, ok := strings.CutPrefix(name, "mcp__"); ok && !strings.Contains(server, "__") {
		name += "__*"
	}
	if strings.Contains(name, "*") {
		return fmt.Sprintf("tool.matches(%q)", "^"+wildcard(name)+"$")
	}
	if names := withCurrentToolNames([]string{name}); len(names) > 1 {
		return "tool in " + celList(names)
	}
	return "tool == " + strconv.Quote(name)
}

// commandCondition tries a pattern on the whole text, and on each command in it
// with and without its wrappers. A last " *" or ":*" also matches no arguments.
func commandCondition(pattern string) string {
	rest := ""
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	if prefix, ok := strings.CutSuffix(pattern, " *"); ok {
		pattern, rest = prefix, "( .*)?"
	}
	regex := func(glob string) string { return strconv.Quote("(?s)^" + wildcard(glob) + rest + "$") }

	// Facts name a program without its directory.
	program, _, _ := strings.Cut(pattern, " ")
	base := path.Base(program)
	each := regex(base + pattern[len(program):])
	unresolved := "c.unknown"
	if !strings.Contains(base, "*") {
		unresolved += " && c.name in " + celList([]string{"", base})
	}
	return fmt.Sprintf(`(commands.exists(c, %s || ([c.name] + c.args).join(" ").matches(%s) || `+
		`(c.wrappers + [c.name] + c.args).join(" ").matches(%[2]s)) || input.?command.orValue("").matches(%s))`,
		unresolved, each, regex(pattern))
}

// pathCondition reads a pattern as .gitignore does, below the root that its start names.
func (w *lowering) pathCondition(pattern string, at *configtree.Node) string {
	var roots []string // as CEL
	switch pattern = strings.TrimSuffix(pattern, "/"); {
	case strings.HasPrefix(pattern, "//"):
		pattern = pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		roots, pattern = []string{"home"}, pattern[1:]
	case strings.HasPrefix(pattern, "/"):
		roots = []string{"project"}
		if dir := path.Dir(w.slashedFilePath(at)); path.IsAbs(dir) {
			roots = append(roots, strconv.Quote(dir))
		}
	case strings.Contains(pattern, "/"):
		roots, pattern = []string{"project", "cwd"}, "/"+strings.TrimPrefix(pattern, "./")
	default:
		pattern = "/**/" + pattern
	}
	regex := "(?s)^" + pathRegex(pattern) + "(/.*)?$" // a directory stands for all that is in it
	if roots == nil {
		return fmt.Sprintf("files.exists(f, f.unknown || f.path.matches(%q))", regex)
	}
	return fmt.Sprintf(`files.exists(f, f.unknown || [%s].exists(dir, f.within(dir) && ("/" + f.path.substring(size(dir))).matches(%q)))`,
		strings.Join(roots, ", "), strings.Replace(regex, "^", "^/?", 1))
}

// pathRegex translates the wildcards of .gitignore. A regex, unlike a glob, needs
// no escaping of a directory that is known only when the hook fires.
func pathRegex(pattern string) string {
	var b strings.Builder
	for pattern != "" {
		size := 1
		switch class := strings.IndexByte(pattern[:min(len(pattern), 100)], ']'); {
		case strings.HasPrefix(pattern, "/**/"):
			size = len("/**")
			b.WriteString("(/.*)?")
		case pattern == "/**":
			size = len("/**")
		case pattern[0] == '*':
			b.WriteString("[^/]*")
		case pattern[0] == '?':
			b.WriteString("[^/]")
		case pattern[0] == '[' && class > 1:
			size = class + 1
			b.WriteString(strings.Replace(pattern[:size], "[!", "[^", 1))
		case pattern[0] == '\\' && len(pattern) > 1:
			size = 2
			b.WriteString(regexp.QuoteMeta(pattern[1:2]))
		default:
			b.WriteString(regexp.QuoteMeta(pattern[:1]))
		}
		pattern = pattern[size:]
	}
	return b.String()
}
