package policy

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/clauderule"
	"github.com/celgate/celgate/internal/encoding/configtree"
)

// ruleCondition returns a rule as CEL. Where a call cannot be resolved, it
// holds: the handler may be a guard, and can look for itself.
func (w *lowering) ruleCondition(r clauderule.Rule, at *configtree.Node) string {
	if closed, opened := strings.Index(r.Specifier, ")"), strings.Index(r.Specifier, "("); closed >= 0 && closed < opened {
		w.warn(at, "give each rule a handler of its own, or write a CEL condition", "an if holds one rule, so the handler starts for every call")
		return ""
	}
	tool := toolCondition(r)
	if r.Specifier == "" {
		return tool
	}
	switch domain, isDomain := r.Domain(); {
	case r.Tool == "Bash" || r.Tool == "Monitor":
		return tool + " && " + commandCondition(r)
	case r.Tool == "Edit":
		return `kind == "write" && ` + w.pathCondition(r, at)
	case r.Tool == "Read":
		return `kind in ["read", "search"] && ` + w.pathCondition(r, at)
	case r.Tool == "Write" || r.Tool == "MultiEdit" || r.Tool == "NotebookEdit" || r.Tool == "Glob" || r.Tool == "Grep":
		return tool + " && " + w.pathCondition(r, at)
	case r.Tool == "WebFetch" && isDomain:
		return fmt.Sprintf("%s && urls.exists(u, u.unknown || u.host.matches(%q))", tool, "(?i)^"+clauderule.Regex(domain)+"$")
	case r.Tool == "Agent" || r.Tool == "Task":
		return fmt.Sprintf(`kind == "agent" && input.?subagent_type.orValue("").matches(%q)`, "^"+clauderule.Regex(r.Specifier)+"$")
	}
	w.warn(at, "write a CEL condition instead", "celgate cannot test %q, so the handler starts for every call of %s", r.Specifier, r.Tool)
	return tool
}

func toolCondition(r clauderule.Rule) string {
	name := r.Tool
	if server, tool, ok := r.MCP(); ok {
		name = "mcp__" + server + "__" + tool
	}
	if strings.Contains(name, "*") {
		return fmt.Sprintf("tool.matches(%q)", "^"+clauderule.Regex(name)+"$")
	}
	if names := withCurrentToolNames([]string{name}); len(names) > 1 {
		return "tool in " + celList(names)
	}
	return "tool == " + strconv.Quote(name)
}

// commandCondition tries a pattern on the whole text, and on each command in it
// with and without its wrappers. A last " *" or ":*" also matches no arguments.
func commandCondition(r clauderule.Rule) string {
	rest := ""
	pattern, isPrefix := r.Command()
	if isPrefix {
		rest = "( .*)?"
	}
	regex := func(glob string) string { return strconv.Quote("(?s)^" + clauderule.Regex(glob) + rest + "$") }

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
func (w *lowering) pathCondition(r clauderule.Rule, at *configtree.Node) string {
	var roots []string // as CEL
	anchor, pattern := r.Path()
	switch pattern = "/" + pattern; anchor {
	case clauderule.Root:
	case clauderule.Home:
		roots = []string{"home"}
	case clauderule.Settings:
		roots = []string{"project"}
		if dir := path.Dir(w.slashedFilePath(at)); path.IsAbs(dir) {
			roots = append(roots, strconv.Quote(dir))
		}
	case clauderule.Current:
		roots = []string{"project", "cwd"}
	case clauderule.AnyDepth:
		pattern = "/**" + pattern
	}
	regex := "(?s)^" + pathRegex(pattern) + "(/.*)?$" // a directory stands for all that is in it
	if roots == nil {
		if len(pattern) > 2 && pattern[2] == '/' { // it may start with a drive
			regex = "(?is)^(" + pathRegex(pattern[:2]) + "|" + pathRegex(pattern[1:2]) + ":)" + pathRegex(pattern[2:]) + "(/.*)?$"
		}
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
