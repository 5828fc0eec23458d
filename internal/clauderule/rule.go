// Package clauderule reads the syntax of Claude Code's permission rules, such as
// Bash(git push *). They stand in its permission lists and in a handler's `if`.
package clauderule

import (
	"regexp"
	"strings"
)

// A Rule is Tool, or Tool(Specifier).
type Rule struct {
	Tool      string
	Specifier string // empty if the rule is for every call of the tool
}

// Parse tells a rule from other text. In CEL, no name starts with a capital or mcp__.
func Parse(text string) (r Rule, ok bool) {
	tool, rest, opened := strings.Cut(strings.TrimSpace(text), "(")
	specifier, closed := strings.CutSuffix(rest, ")")
	if specifier = strings.TrimSpace(specifier); specifier == "*" {
		specifier = ""
	}
	isTool := tool != "" && ('A' <= tool[0] && tool[0] <= 'Z' || strings.HasPrefix(tool, "mcp__")) &&
		!strings.ContainsFunc(tool, notInToolName)
	return Rule{tool, specifier}, isTool && opened == closed
}

func notInToolName(r rune) bool {
	return (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') && !strings.ContainsRune("_-*", r)
}

// MCP returns the patterns for the server and the tool of a rule about MCP tools.
func (r Rule) MCP() (server, tool string, ok bool) {
	name, ok := strings.CutPrefix(r.Tool, "mcp__")
	server, tool, namesTool := strings.Cut(name, "__")
	if !namesTool {
		tool = "*"
	}
	return server, tool, ok
}

// Command reads the specifier as a command's pattern. If it is a prefix,
// it matches with any further arguments or none.
func (r Rule) Command() (pattern string, isPrefix bool) {
	if pattern, isPrefix = strings.CutSuffix(r.Specifier, ":*"); !isPrefix {
		pattern, isPrefix = strings.CutSuffix(r.Specifier, " *")
	}
	return pattern, isPrefix
}

// Domain reads the specifier as a host's pattern.
func (r Rule) Domain() (pattern string, ok bool) { return strings.CutPrefix(r.Specifier, "domain:") }

// An Anchor is the directory that a path's pattern starts in.
type Anchor uint8

// The anchors.
const (
	Root     Anchor = iota // //etc/hosts; and C:\work, which reads as //c/work
	Home                   // ~/notes
	Settings               // /src: where the settings file applies
	Current                // src/main.go, ./src
	AnyDepth               // *.env: in any directory
)

// Path reads the specifier as a pattern of .gitignore. The pattern comes without its anchor.
func (r Rule) Path() (anchor Anchor, pattern string) {
	switch pattern = strings.TrimSuffix(r.Specifier, "/"); {
	case len(pattern) > 2 && pattern[1] == ':' && (pattern[2] == '/' || pattern[2] == '\\'):
		return Root, strings.ToLower(pattern[:1]) + strings.TrimSuffix(strings.ReplaceAll(pattern[2:], `\`, "/"), "/")
	case strings.HasPrefix(pattern, "//"):
		return Root, pattern[2:]
	case strings.HasPrefix(pattern, "~/"):
		return Home, pattern[2:]
	case strings.HasPrefix(pattern, "/"):
		return Settings, pattern[1:]
	case strings.Contains(pattern, "/"):
		return Current, strings.TrimPrefix(pattern, "./")
	}
	return AnyDepth, pattern
}

// Regex translates a pattern in which * stands for any text. The result is not anchored.
func Regex(pattern string) string { return quotedToRegex.Replace(regexp.QuoteMeta(pattern)) }

// quotedToRegex also spells out a backspace, which a policy's regex may not hold: there it is usually a mistyped word boundary.
var quotedToRegex = strings.NewReplacer(`\*`, ".*", "\b", `\x08`)
