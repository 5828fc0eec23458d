package permissions

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/clauderule"
	"github.com/celgate/celgate/internal/facts"
)

func (r rule) isAboutCommand() bool {
	return (r.Tool == "Bash" || r.Tool == "PowerShell") && r.Specifier != ""
}

// A commandPattern is one simple command of a rule, without its quotes. In it * stands for any text.
type commandPattern struct {
	assignments []string // NAME=value, sorted
	words       []string // the program, then its arguments; the home directory reads ~
	isPrefix    bool     // any arguments may follow
}

// commandPatterns returns the commands of a rule's pipeline or list. It fails for a
// rule that has anything else, such as a redirection, a substitution or a loop.
func commandPatterns(r rule) (patterns []commandPattern, ok bool) {
	text, isPrefix := r.Command()
	if r.Tool == "PowerShell" { // its plain words are told apart by spaces alone
		words := strings.Fields(text)
		return []commandPattern{{words: words, isPrefix: isPrefix}}, len(words) > 0 && !strings.ContainsAny(text, "|;&$(){}<>'\"`")
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, false
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.File, *syntax.Stmt, *syntax.BinaryCmd, *syntax.Assign, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			if node.Param == nil || node.Param.Value != "HOME" {
				return nil, false
			}
		case *syntax.CallExpr:
			pattern, ok := patternOf(node)
			if !ok {
				return nil, false
			}
			patterns = append(patterns, pattern)
		default:
			return nil, false
		}
	}
	if len(patterns) == 0 {
		return nil, false
	}
	last := &patterns[len(patterns)-1]
	last.isPrefix = last.isPrefix || isPrefix
	return patterns, true
}

func patternOf(call *syntax.CallExpr) (p commandPattern, ok bool) {
	config := &expand.Config{Env: expand.ListEnviron("HOME=~")}
	for _, assign := range call.Assigns {
		value, err := expand.Literal(config, assign.Value)
		if err != nil {
			return p, false
		}
		p.assignments = append(p.assignments, assign.Name.Value+"="+value)
	}
	slices.Sort(p.assignments)
	for _, arg := range call.Args {
		fields, err := expand.Fields(config, arg)
		if err != nil {
			return p, false
		}
		p.words = append(p.words, fields...)
	}
	if n := len(p.words); n > 1 && p.words[n-1] == "*" {
		p.words, p.isPrefix = p.words[:n-1], true
	}
	return p, len(p.words) > 0
}

func (p commandPattern) namesHome() bool {
	return slices.ContainsFunc(p.words, func(word string) bool { return word == "~" || strings.HasPrefix(word, "~/") })
}

// regex matches a command whose words are joined by spaces.
func (p commandPattern) regex(words []string) string {
	regex := "(?s)^" + clauderule.Regex(strings.Join(words, " "))
	if p.isPrefix {
		return regex + "( .*)?$"
	}
	return regex + "$"
}

// commandsOf returns what a rule's tool would run if it were given these words.
func commandsOf(r rule, words []string) []*facts.Command {
	var sample facts.Facts
	sample.Reset(nil, facts.Call{Tool: r.Tool, Input: map[string]any{"command": strings.Join(words, " ")}, Project: "/project"})
	commands, _ := sample.Commands() // past a limit there are none, and the rule is matched by its text
	return commands
}
