package permissions

import (
	"errors"
	"slices"
	"strings"
)

// shellAllows are the allow rules about commands. They share one hook, so that
// each command of a compound one can meet a different rule.
type shellAllows struct {
	Commands []string `yaml:"commands,omitempty"` // regexes for one command
	Programs []string `yaml:"programs,omitempty"` // those that the rules name, which may change files in the project
	Runners  []string `yaml:"runners,omitempty"`  // programs such as npx, whose rule also approves what they run
	Lines    []string `yaml:"lines,omitempty"`    // whole command lines
}

func (a *shellAllows) add(r rule) error {
	patterns, ok := commandPatterns(r)
	if !ok || len(patterns) > 1 || patterns[0].namesHome() {
		if strings.Contains(r.Specifier, "*") {
			return errors.New("it is more than one plain command, so its wildcard could hide another")
		}
		a.Lines = append(a.Lines, r.Specifier)
		return nil
	}
	p := patterns[0]
	words := slices.Concat(p.assignments, p.words)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, " ", `\ `)
	}
	a.Commands = appendNew(a.Commands, p.regex(words))

	sample := p.words
	if p.isPrefix {
		sample = append(slices.Clip(sample), "argument")
	}
	commands := commandsOf(r, sample)
	for _, c := range commands {
		if c.Name != "" && !strings.Contains(c.Name, "*") && c.Name != "argument" {
			a.Programs = appendNew(a.Programs, c.Name)
		}
	}
	// A wrapper that does nothing itself, such as timeout, leaves its command to that command's own rule.
	if len(commands) > 1 && !commands[0].ReadOnly() {
		a.Runners = appendNew(a.Runners, commands[0].Name)
	}
	return nil
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// variables gives vars.unlisted, the commands that meet no rule. A space within a word
// is escaped, so that the value of a shell variable cannot pass for a program.
func (a *shellAllows) variables() map[string]string {
	if len(a.Commands) == 0 {
		return nil
	}
	return map[string]string{"unlisted": `commands.filter(c, !params.commands.exists(pattern,
  (c.env.map(name, name + "=" + c.env[name]).sort() + [c.path] + c.args)
    .map(word, word.replace(" ", r"\ ")).join(" ").matches(pattern)))`}
}

func (a *shellAllows) hooks() (hooks []hook) {
	if len(a.Commands) > 0 {
		implied, changes := `c.script != ""`, ""
		if len(a.Runners) > 0 {
			implied += " || c.wrappers.exists(w, w in params.runners)"
		}
		if len(a.Programs) > 0 {
			changes = " || f.by(params.programs)"
		}
		hooks = append(hooks, hook{
			Name:        "allow/commands",
			Description: "Each command is listed, is run by a listed one, or only reads. The call keeps to the project's files.",
			If: `kind == "shell" && vars.unlisted.size() < commands.size()
&& vars.unlisted.all(c, ` + implied + ` || c.read_only && c.in_project)
&& files.all(f, f.within(project) && (f.op == "read"` + changes + `))`,
			Allow: "The permission rules allow each of its commands.",
		})
	}
	if len(a.Lines) > 0 {
		hooks = append(hooks, hook{
			Name:  "allow/lines",
			If:    `kind == "shell" && input.?command.orValue("") in params.lines`,
			Allow: "The permission rules allow this very line.",
		})
	}
	return hooks
}
