package shell

import (
	"slices"
	"strconv"
	"strings"
)

// The settings and variables whose value git runs in a shell.
const (
	gitCommandSettings  = "core.pager core.editor core.sshcommand core.fsmonitor core.askpass diff.external sequence.editor"
	gitCommandVariables = "PAGER EDITOR VISUAL GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_ASKPASS"
)

// git follows the aliases and commands in the settings that a call gives to git.
func (a *Analyzer) git(c *Command, args []string, sc scope) {
	if c.Subcommand() == "config" {
		a.gitConfig(c, sc)
	}
	if c.Subcommand() == "diff" && c.Flag("no-index") { // it compares any two paths
		for _, name := range c.operandsAfterSubcommand() {
			a.access(c, name, Access{Op: Read, When: TreeIfNotFile}, sc)
		}
	}
	for _, name := range a.exports {
		if v := a.vars[name]; v.exported && hasWord(gitCommandVariables, name) && !hasHole(v.text) {
			a.withVariableEmpty(name, func() { a.subprocess(v.text, nil, sc.wrappedBy(c.Name)) })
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
			a.subprocess(value, nil, sc.wrappedBy(c.Name))
		}
	}
	if !a.spendOnTokens(text) {
		return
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
		a.subprocess(script+Quote(args[at+1:]...), nil, sc.wrappedBy(c.Name))
	} else if words := splitWords(text); aliased && !slices.Contains(words[:min(1, len(words))], c.operands[0]) {
		a.run(slices.Concat([]string{c.Name}, args[:at], words, args[at+1:]), sc.wrappedBy(c.Name))
	}
}

// withVariableEmpty runs f with a variable empty, so that a command taken from it is followed only once.
func (a *Analyzer) withVariableEmpty(name string, f func()) {
	defer a.restore(a.save())
	a.assign(name, "")
	f()
}

// gitConfig follows a stored setting: a command in it will run later, unseen.
func (a *Analyzer) gitConfig(c *Command, sc scope) {
	if len(c.operands) < 3 {
		return
	}
	key, value := strings.ToLower(c.operands[len(c.operands)-2]), c.operands[len(c.operands)-1]
	isAlias := strings.HasPrefix(key, "alias.")
	if isAlias {
		a.alias("git "+key, value)
	}
	if script, ok := strings.CutPrefix(value, "!"); ok && isAlias || hasWord(gitCommandSettings, key) {
		a.subprocess(script, nil, sc.wrappedBy(c.Name))
	}
}

// gitSettings returns the key=value settings of the environment and the command line, weakest first.
func (a *Analyzer) gitSettings(c *Command) []string {
	var settings []string
	add := func(key, value string) {
		if a.spend(len(key) + len(value)) {
			settings = append(settings, key+"="+value)
		}
	}
	if len(a.exports) > 0 {
		for i := 0; a.vars["GIT_CONFIG_KEY_"+strconv.Itoa(i)].set && a.spend(wordWork); i++ {
			n := strconv.Itoa(i)
			add(a.lookup("GIT_CONFIG_KEY_"+n).text, a.lookup("GIT_CONFIG_VALUE_"+n).text)
		}
		if text := a.vars["GIT_CONFIG_PARAMETERS"].text; a.spendOnTokens(text) {
			settings = append(settings, splitWords(text)...)
		}
	}
	for _, o := range c.options {
		switch {
		case o.named("config-env"):
			key, name, _ := strings.Cut(o.value, "=")
			add(key, a.lookup(name).text)
		case o.named("c") && o.spec != nil:
			settings = append(settings, o.value)
		}
	}
	return settings
}

// checkout lists the paths that git checkout or git restore overwrites in the working tree.
func (a *Analyzer) checkout(c *Command, sc scope) {
	paths, access := c.operandsAfterSubcommand(), Access{Op: Write}
	switch {
	case c.DryRun, !c.Flag("worktree") && (c.Flag("staged") || c.Flag("no-staged") || c.Flag("no-worktree")):
		return
	case c.Subcommand() == "restore":
	case c.operandsBeforeDashes >= 0:
		paths = c.operands[c.operandsBeforeDashes:]
	case c.Flag("b") || c.Flag("B") || c.Flag("orphan") || c.Flag("track") || c.Flag("detach"):
		return
	case len(paths) > 0 && !c.Flag("ours") && !c.Flag("theirs") && mayBeRevision(paths[0]):
		if len(paths)-len(c.doubtful) <= 1 && !hasHole(paths[0]) {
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
		if name == "-" && access.When == Always {
			name = "./-"
		}
		a.access(c, name, access, sc)
	}
}

func mayBeRevision(word string) bool {
	return word != "" && strings.IndexByte("./:", word[0]) < 0 && !strings.HasSuffix(word, "/") && !strings.ContainsAny(word, "*?[")
}
