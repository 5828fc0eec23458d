package permissions

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/clauderule"
	"github.com/celgate/celgate/internal/facts/programs"
)

// commandGuard returns the condition of a deny or ask rule about a command.
// A rule with several commands holds for a call that has them all.
func (c *converter) commandGuard(r rule) string {
	c.guardsCommands = true
	patterns, ok := commandPatterns(r)
	if !ok {
		return textGuard(r)
	}
	tests := make([]string, len(patterns))
	for i, p := range patterns {
		tests[i] = fmt.Sprintf("commands.exists(c, %s)", c.commandTest(r, p))
	}
	return strings.Join(tests, " && ")
}

// commandTest returns the test on one command c. A name such as rm is a cmdlet on Windows and a program elsewhere, so it counts as both.
func (c *converter) commandTest(r rule, p commandPattern) string {
	cmdlet, edition := programs.FindCmdlet(p.words[0])
	if r.Tool != "PowerShell" || edition == programs.Everywhere {
		return c.programTest(r, p)
	}
	onWindows := p
	onWindows.words = append([]string{cmdlet.Name}, p.words[1:]...)
	return fmt.Sprintf("(%s || %s)", c.programTest(r, p), c.programTest(r, onWindows))
}

func (c *converter) programTest(r rule, p commandPattern) string {
	p.words[0] = programName(r, p.words[0])
	if program := p.words[0]; len(p.words) > 1 && isPlainWord(p.words[1]) && !slices.Contains(c.guardedPrograms, program) {
		c.guardedPrograms = append(c.guardedPrograms, program)
	}
	line := `([c.name] + c.args).join(" ")`
	if p.namesHome() {
		line += `.replace(home, "~")`
	}
	regex := p.regex(p.words)
	if r.Tool == "PowerShell" {
		regex = "(?i)" + regex
	}
	test := fmt.Sprintf("%s.matches(%s)", line, literal(regex))

	// c.is sees through global options, aliases and other spellings of a flag.
	switch form := p.form(); {
	case form == "" || !isForm(r, form):
	case form == strings.Join(p.words, " "):
		test = fmt.Sprintf("c.is(%s)", literal(form))
	default:
		test = fmt.Sprintf("(c.is(%s) || %s)", literal(form), test)
	}
	for _, assignment := range p.assignments {
		name, value, _ := strings.Cut(assignment, "=")
		test = allOf(test, literal(name)+" in c.env", textTest("c.env["+literal(name)+"]", value))
	}
	return test
}

// form returns the pattern as c.is takes it, or "" if it names one exact command. Since c.is
// finds a flag anywhere, `git push * --force*` has the form "git push --force".
func (p commandPattern) form() string {
	words := slices.Clone(p.words)
	for i := len(words) - 1; i > 0 && (words[i] == "*" || strings.HasPrefix(words[i], "-")); i-- {
		if words[i] == "*" {
			words = slices.Delete(words, i, i+1)
		}
	}
	form := strings.TrimSuffix(strings.Join(words, " "), "*")
	if p.namesHome() || !p.isPrefix && form == strings.Join(p.words, " ") {
		return ""
	}
	return form
}

// programName returns the name that the facts give a program, which has no directory and is no alias.
func programName(r rule, program string) string {
	if commands := commandsOf(r, []string{program}); isPlainWord(program) && len(commands) > 0 && commands[0].Name != "" {
		return commands[0].Name
	}
	return path.Base(program)
}

func isPlainWord(word string) bool {
	return word != "" && word[0] != '-' && !strings.ContainsAny(word, "*/~ ")
}

// isForm reports whether c.is(form) holds of the very command that form spells.
func isForm(r rule, form string) bool {
	commands := commandsOf(r, []string{form})
	return !strings.Contains(form, "*") && len(commands) > 0 && commands[0].Is(form)
}

// textGuard looks for the rule's text wherever a command can start.
func textGuard(r rule) string {
	pattern, isPrefix := r.Command()
	end := `\s*($|[;&|)\n])`
	if isPrefix {
		end = `($|[\s;&|)])`
	}
	regex := `(?s)(^|[;&|(\n])\s*` + clauderule.Regex(pattern) + end
	return fmt.Sprintf(`kind == "shell" && [input.?command.orValue("")].flatten().join(" ").matches(%s)`, literal(regex))
}

// unknownCommandHook asks about a command that may be a guarded one in disguise.
func (c *converter) unknownCommandHook() hook {
	test := `c.name == ""`
	if len(c.guardedPrograms) > 0 {
		test += fmt.Sprintf(` || c.unknown && c.name in %s && c.operands.size() > 0 && c.operands[0].contains("$")`, list(c.guardedPrograms))
	}
	return hook{
		Name: "ask/unknown-command",
		If:   fmt.Sprintf("commands.exists(c, %s)", test),
		Ask:  "What this runs is only known when it runs, so the permission rules cannot be checked. Spell it out.",
	}
}

func list(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = literal(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
