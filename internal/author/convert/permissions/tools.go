package permissions

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/clauderule"
	"github.com/celgate/celgate/internal/facts"
)

// everyCall holds, for Claude Code's tools that other hosts have too, the condition for a call of one.
var everyCall = map[string]string{
	"Bash":       `kind == "shell"`,
	"PowerShell": `tool in ["PowerShell", "powershell"]`,
	"Read":       `kind == "read"`,
	"Edit":       `kind == "write"`,
	"MultiEdit":  `kind == "write" && tool != "Write"`,
	"Write":      `kind == "write" && !(tool in ["Edit", "MultiEdit", "NotebookEdit"])`,
	"Grep":       `kind == "search" && tool.matches(r"(?i)^(grep|grep_search|rg|search_file_content)$")`,
	"Glob":       `kind == "search" && tool.matches(r"(?i)^(glob|find)$")`,
	"LS":         `kind == "search" && tool.matches(r"(?i)^(ls|list|list_dir|list_directory)$")`,
	"WebSearch":  `kind == "search" && tool.matches(r"(?i)^(google_)?web_?search$")`,
	"WebFetch":   `kind == "fetch"`,
	"Agent":      `kind == "agent"`,
	"Task":       `kind == "agent"`,
}

// toolCondition returns the condition for any rule that is not about a command.
func (c *converter) toolCondition(r rule) (string, error) {
	tool, known := everyCall[r.Tool]
	if server, name, ok := r.MCP(); ok {
		tool = allOf(`kind == "mcp"`, textTest("mcp.server", server), textTest("mcp.tool", name))
	} else if !known {
		tool = textTest("tool", r.Tool)
	}
	if r.Specifier == "" {
		return tool, nil
	}
	switch r.Tool {
	case "Read", "Grep", "Glob", "LS":
		return c.pathCondition(r, `kind in ["read", "search"]`, `f.op == "read"`)
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return c.pathCondition(r, `kind == "write"`, `f.op != "read"`)
	case "WebFetch":
		return domainCondition(r)
	case "Agent", "Task":
		return allOf(tool, textTest(`input.?subagent_type.or(input.?agent_type).or(input.?agent_name).orValue("")`, r.Specifier)), nil
	case "Skill":
		name, _ := r.Command()
		return allOf(tool, textTest(`input.?skill.orValue("")`, name)), nil
	}
	return "", fmt.Errorf("celgate does not know what the part in parentheses means for %s", r.Tool)
}

// windowsSeparator finds a backslash that was most likely typed between two names.
var windowsSeparator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[\pL\pN._*{]`) })

// pathCondition guards paths against every tool and command, but approves them only for the file tools.
func (c *converter) pathCondition(r rule, fileTools, operation string) (string, error) {
	glob := c.glob(r)
	if windowsSeparator().MatchString(glob) {
		return "", errors.New("a backslash escapes the next character here, so write the path with forward slashes")
	}
	if err := facts.CheckGlob(glob); err != nil {
		return "", errors.New("its pattern is malformed")
	}
	if r.approves() {
		// f.glob holds if any name of a link matches. As an exception, the pattern has to match them all.
		return fmt.Sprintf("%s && !files.exists(f, f.glob(%s))", fileTools, list([]string{"**", "!" + glob})), nil
	}
	return fmt.Sprintf("files.exists(f, %s && f.glob(%s))", operation, literal(glob)), nil
}

// glob returns the rule's pattern as f.glob takes it.
func (c *converter) glob(r rule) string {
	anchor, pattern := r.Path()
	switch {
	case pattern == "" || pattern == ".":
		pattern = "**"
	case anchor == clauderule.Current && !strings.Contains(pattern, "/") && !r.approves():
		anchor = clauderule.AnyDepth // a guard on ./.env is for each directory that the agent may work in
	}
	if pattern != "**" && !strings.HasSuffix(pattern, "/**") {
		pattern += "{,/**}" // a directory stands for all that is in it
	}
	switch {
	case anchor == clauderule.Root:
		return "/" + pattern
	case anchor == clauderule.Home:
		return "~/" + pattern
	case anchor == clauderule.Settings:
		return c.settingsDir + pattern
	case anchor == clauderule.Current || pattern == "**":
		return "./" + pattern
	case r.approves():
		return "./**/" + pattern
	}
	return "**/" + pattern
}

// domainCondition guards a host against every tool and command, but approves it only for the fetch tools.
func domainCondition(r rule) (string, error) {
	domain, ok := r.Domain()
	if !ok || domain == "" {
		return "", errors.New("it is not of the form WebFetch(domain:example.com)")
	}
	host := textTest("u.host", strings.TrimSuffix(strings.ToLower(domain), "."))
	switch {
	case host == "":
		return everyCall["WebFetch"], nil
	case r.approves():
		return fmt.Sprintf(`kind == "fetch" && urls.all(u, %s)`, host), nil
	}
	return fmt.Sprintf("urls.exists(u, %s)", host), nil
}

// textTest returns the test that a value matches a pattern, or "" if every value does.
func textTest(value, pattern string) string {
	switch {
	case pattern == "*":
		return ""
	case strings.Contains(pattern, "*"):
		return fmt.Sprintf("%s.matches(%s)", value, literal("^"+clauderule.Regex(pattern)+"$"))
	}
	return value + " == " + literal(pattern)
}

// allOf joins the tests that are not empty.
func allOf(first string, others ...string) string {
	for _, test := range others {
		if test != "" {
			first += " && " + test
		}
	}
	return first
}

// literal writes text in CEL, raw where that spares doubled backslashes.
func literal(text string) string {
	if strings.Contains(text, `\`) && !strings.Contains(text, `"`) && strconv.CanBackquote(text) {
		return `r"` + text + `"`
	}
	return strconv.Quote(text)
}
