package shell

import (
	"slices"
	"strconv"
	"strings"
)

// gitCommandSettings are the settings whose value git runs in a shell.
const gitCommandSettings = "core.pager core.editor core.sshcommand core.fsmonitor core.askpass diff.external sequence.editor"

// git follows the aliases and commands in the settings that a call gives to git.
func (a *Analyzer) git(c *Command, args []string, sc scope) {
	if c.Subcommand() == "config" {
		if i := slices.IndexFunc(c.operands, func(s string) bool { return strings.HasPrefix(s, "alias.") }); i > 0 && i+1 < len(c.operands) {
			a.alias("git "+strings.ToLower(c.operands[i]), c.operands[i+1])
		}
	}
	settings := a.gitSettings(c)
	if settings == nil && a.aliases == nil || len(c.operands) == 0 {
		return
	}
	name := "alias." + strings.ToLower(c.operands[0])
	text, aliased := a.aliases["git "+name]
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		switch key = strings.ToLower(display(key)); {
		case key == name:
			text, aliased = value, true
		case hasWord(gitCommandSettings, key):
			a.subprocess(value, nil, sc.inside(c.Name))
		}
	}
	// An alias cannot hide one of git's own commands, so c stands, and the expansion is added.
	at := len(args) - 1
	for i := range args {
		if args[i] == c.operands[0] && (i == 0 || !hasWord("-C -c --git-dir --work-tree --namespace", args[i-1])) {
			at = i
			break
		}
	}
	if script, ok := strings.CutPrefix(text, "!"); ok {
		a.subprocess(script+Quote(args[at+1:]...), nil, sc.inside(c.Name))
	} else if words := splitWords(text); aliased && !slices.Contains(words[:min(1, len(words))], c.operands[0]) {
		a.run(slices.Concat([]string{c.Name}, args[:at], words, args[at+1:]), sc.inside(c.Name))
	}
}

// gitSettings returns the key=value settings of the environment and the command line, weakest first.
func (a *Analyzer) gitSettings(c *Command) []string {
	var settings []string
	if len(a.exports) > 0 {
		for i := 0; a.vars["GIT_CONFIG_KEY_"+strconv.Itoa(i)].set && a.spend(wordWork); i++ {
			n := strconv.Itoa(i)
			settings = append(settings, a.lookup("GIT_CONFIG_KEY_"+n).text+"="+a.lookup("GIT_CONFIG_VALUE_"+n).text)
		}
		if text := a.vars["GIT_CONFIG_PARAMETERS"].text; a.spend(len(text)) {
			settings = append(settings, splitWords(text)...)
		}
	}
	for _, o := range c.options {
		switch {
		case o.named("config-env"):
			key, name, _ := strings.Cut(o.value, "=")
			settings = append(settings, key+"="+a.lookup(name).text)
		case o.named("c") && o.spec != nil:
			settings = append(settings, o.value)
		}
	}
	return settings
}

// checkout lists the paths that git checkout or git restore overwrites in the working tree.
func (a *Analyzer) checkout(c *Command, sc scope) {
	paths, access := c.rest(), Access{Op: Write}
	switch {
	case c.DryRun, c.Flag("staged") && !c.Flag("worktree"):
		return
	case c.Subcommand() == "restore":
	case c.dashes >= 0:
		paths = c.operands[c.dashes:]
	case c.Flag("b") || c.Flag("B") || c.Flag("orphan") || c.Flag("track") || c.Flag("detach"):
		return
	case len(paths) > 0 && !c.Flag("ours") && !c.Flag("theirs") && mayBeRevision(paths[0]):
		if len(paths) == 1 && !hasHole(paths[0]) {
			access.When = IfFile // otherwise it names a branch
		} else {
			paths = paths[1:]
		}
	}
	if c.Flag("pathspec-from-file") {
		a.access(c, outputHole(nil), Access{Op: Write}, sc)
	} else if len(paths) == 0 && c.Flag("patch") {
		paths = []string{"."}
	}
	for _, name := range paths {
		a.access(c, name, access, sc)
	}
}

func mayBeRevision(word string) bool {
	return word != "" && strings.IndexByte("./:", word[0]) < 0 && !strings.HasSuffix(word, "/") && !strings.ContainsAny(word, "*?[")
}
