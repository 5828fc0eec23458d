package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/secrets"
)

// This file knows the commands that print variables.

// readsEnvironment matches the ways in which a one-liner reads variables.
var readsEnvironment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(process|Deno|Bun|meta)\W+env\b|\b(?i:environ|getenv|phpinfo)\b|[$%]_?ENV\b|\bENV[\[.]|\b(pp?|puts) ENV\b|(?i:\benv:)`)
})

// mayPrintVariables reports whether the command can show a secret variable other than by a name that says it is one.
func (c *Command) mayPrintVariables() bool {
	switch {
	case c.Name == "", c.ShowsEnvironment() != showsNone, c.Is(environmentReports...):
		return true
	case c.Name == "ps":
		return slices.ContainsFunc(c.Args, psShowsEnvironment().MatchString)
	case c.Is("echo", "printf") && slices.ContainsFunc(c.Args, spellsPossibleSecret), c.Is("cat", "tee") && spellsPossibleSecret(c.Stdin):
		return true
	case c.Name == "printenv", c.program.Behavior == programs.Declares && c.Flag("p"):
		return c.Unknown || slices.ContainsFunc(c.Operands, mayBeSecret)
	case c.Name == "set", c.program.Behavior == programs.RunsShell:
		return c.Flag("x") || c.Flag("v") || slices.Contains(c.Args, "xtrace") || slices.Contains(c.Args, "verbose")
	case c.Name == "jq", c.Name == "yq":
		return slices.ContainsFunc(c.Operands, jqLooksElsewhere().MatchString)
	case c.Name == "curl" && c.Flag("variable"):
		return true
	}
	return slices.ContainsFunc(c.Args, readsEnvironment().MatchString) || readsEnvironment().MatchString(c.Stdin)
}

// environmentReports are commands whose output has the values of variables in it.
var environmentReports = []string{
	"envsubst", "docker compose config", "docker-compose config", "npm run env", "npm run-script env", "pnpm run env", "yarn run env", "yarn env",
	"make -p", "make --print-data-base", "gmake -p", "php -i", "php --info", "ps -E", "systemctl show-environment", "tmux show-environment", "tmux showenv",
}

// psShowsEnvironment matches BSD's options of ps, which have no dash, if e is among them.
var psShowsEnvironment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[acfhjlmuvwxS]*e[acefhjlmuvwxS]*[opU]?$`) })

// unknownVariable matches a variable that a .env file may have set, as Args and Stdin spell it.
var unknownVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([A-Z]\w+)\}`) })

// mayBeSecret reports whether a variable is not known to be an ordinary one. OPENAI is not.
func mayBeSecret(name string) bool {
	return !hasWord("HOME PWD OLDPWD USER SHELL TERM LANG TMPDIR CI PIPESTATUS RANDOM SECONDS", name) && (secrets.InName(name) || !secrets.IsPlainName(name))
}

func spellsPossibleSecret(text string) bool {
	return slices.ContainsFunc(unknownVariable().FindAllStringSubmatch(text, -1), func(match []string) bool { return mayBeSecret(match[1]) })
}

// environmentObject matches code that prints the whole environment, and an expression that stands for it.
var environmentObject = sync.OnceValue(func() (m struct{ printed, alone *regexp.Regexp }) {
	const (
		converted = `((dict|str|repr|sorted|list|json\.dumps|JSON\.stringify|Object\.entries)\(\s*)*`
		object    = converted + `((os\.)?environ(\.(copy|items|values)\(\))?|(process|Bun)\.env|Deno\.env\.toObject\(\))\s*`
	)
	m.printed = regexp.MustCompile(`(?m)(^|;\s*)(print|(pprint\.)?pp(rint)?|console\.\w+)\(\s*` + object + `[,)]`)
	m.alone = regexp.MustCompile(`^\s*` + object + `([,);]|$)`)
	return m
})

// printsEnvironmentObject reports whether the command is a one-liner that prints process.env or os.environ whole.
func (c *Command) printsEnvironmentObject() bool {
	if c.program == nil || c.program.Behavior != programs.Interpreter {
		return false
	}
	prints := func(code string) bool {
		return strings.Contains(code, "env") && (environmentObject().printed.MatchString(code) ||
			(c.Flag("print") || c.Flag("p")) && environmentObject().alone.MatchString(code))
	}
	return slices.ContainsFunc(c.Args, prints) || prints(c.Stdin)
}
