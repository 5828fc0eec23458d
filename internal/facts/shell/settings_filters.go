package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/facts/secrets"
)

// A filterEffect is what a command does to lines of NAME=value.
type filterEffect uint8

const (
	mayShowSecrets filterEffect = iota // or it is not known
	keepsLines                         // it prints some of the lines whole, and nothing else
	dropsSecrets                       // it prints names, counts, or settings that are no secret
)

// The expressions that are understood. Any other may show a secret.
var filterSyntax = sync.OnceValue(func() (s struct{ mask, comment, filler, anySetting, awk, names, group, setting *regexp.Regexp }) {
	const (
		blanks = `(\\s|\[\[:space:\]\]| )\*`
		name   = `\^(\[(A-Z|a-z|0-9|_)+\]|\[\^#?=#?\]|\\w|\w|\*|\\?\+)+=?`
	)
	s.mask = regexp.MustCompile(`^s/=\.\*\$?/[^/&\\]*/[gp]*$|^s\|=\.\*\$?\|[^|&\\]*\|[gp]*$|^s/\^?\\?\(\[\^=\](\*|\\?\+)=?\\?\)=?\.\*\$?/\\1[^/&\\]*/[gp]*$`)
	s.comment = regexp.MustCompile(`^\^(` + blanks + `)?(#|\$|\[\^#\]|\((#\|\$|\$\|#)\))$|^=$|^\.$|^#$|^` + name + `$`)
	s.filler = regexp.MustCompile(`^\^(` + blanks + `)?(#|\$|\((#\|\$|\$\|#)\))$|^#$`)
	s.anySetting = regexp.MustCompile(`^[=.]$|^\^(` + blanks + `)?\[\^#\]$|^\^((\[A-Z(a-z|0-9|_)*\]|\\w)[*+]?)+=?$`)
	s.awk = regexp.MustCompile(`^\s*(!?/([^/]*)/|NF)?\s*\{\s*print \$1\s*("[^"\\]*")?;?\s*\}\s*$`)
	s.names = regexp.MustCompile(`^` + name + `$`)
	s.group = regexp.MustCompile(`^([^()|\\]*)\(([^()\\]*)\)([^()|\\*?{]*|=\.[*+])$`)
	s.setting = regexp.MustCompile(`^(\^?)(?:export )?(\w+)(=(?:\.[*+]?|\$)?)?$`)
	return s
})

func (c *Command) filterEffect() filterEffect {
	steered := c.Env["GREP_OPTIONS"] != "" || c.Env["RIPGREP_CONFIG_PATH"] != "" || c.Env["POSIXLY_CORRECT"] != ""
	if c.ambiguous || c.Path != c.Name || steered || slices.ContainsFunc(c.words, mayBeOption) ||
		slices.ContainsFunc(c.Wrappers, func(name string) bool { return !hasWord(quietWrappers, name) }) {
		return mayShowSecrets
	}
	switch c.Name {
	case "cat":
		return keepsLines.when(c.hasOnlyOptions("number"))
	case "head", "tail":
		return keepsLines.when(c.hasOnlyOptions("lines"))
	case "sort", "uniq":
		return keepsLines.when(c.hasOnlyOptions("u") && (c.Name == "sort" || len(c.operands) == 0))
	case "Get-Content":
		return keepsLines.when(c.hasOnlyOptions("Path TotalCount Tail Encoding ErrorAction"))
	case "Sort-Object":
		return keepsLines.when(len(c.Args) == 0 || slices.Equal(c.Args, []string{"Name"}))
	case "Select-Object":
		return dropsSecrets.when(c.hasOnlyOptions("Property ExpandProperty") && len(c.options) == 1 && strings.EqualFold(c.options[0].value, "Name"))
	case "wc", "Measure-Object":
		return dropsSecrets.when(c.hasOnlyOptions("lines words bytes chars Line"))
	case "cut":
		return dropsSecrets.when(c.hasOnlyOptions("delimiter fields only-delimited") && c.value("delimiter") == "=" && slices.Equal(c.values("fields"), []string{"1"}))
	case "awk", "gawk":
		return dropsSecrets.when(c.awkPrintsNames())
	case "sed":
		return c.sedEffect()
	case "grep", "egrep", "fgrep", "rg", "Select-String":
		return c.searchEffect()
	}
	return mayShowSecrets
}

func (e filterEffect) when(certain bool) filterEffect {
	if certain {
		return e
	}
	return mayShowSecrets
}

// mayBeOption reports whether an argument could turn out to be an option, or several arguments.
func mayBeOption(word string) bool { return hasHole(word) || strings.HasPrefix(word, wildcard) }

// hasOnlyOptions reports whether every option is among the names. A number, as in head -5, also counts for lines.
func (c *Command) hasOnlyOptions(names string) bool {
	listed := strings.Fields(names)
	return !slices.ContainsFunc(c.options, func(o option) bool {
		return o.negated || !slices.ContainsFunc(listed, o.named) && (names != "lines" || !isNumber(o.name))
	})
}

func (c *Command) awkPrintsNames() bool {
	if !c.hasOnlyOptions("field-separator") || c.value("field-separator") != "=" || len(c.operands) == 0 ||
		slices.ContainsFunc(c.operands[1:], func(word string) bool { return strings.Contains(word, "=") }) { // FS=x
		return false
	}
	match := filterSyntax().awk.FindStringSubmatch(c.operands[0])
	return match != nil && (match[2] == "" || selectsByName(match[2]))
}

// sedEffect knows scripts that delete comments, and that replace all after the equals sign.
func (c *Command) sedEffect() filterEffect {
	if !c.hasOnlyOptions("quiet regexp-extended expression") {
		return mayShowSecrets
	}
	effect := keepsLines
	for _, command := range c.sedCommands() {
		address, deletes := strings.CutSuffix(command, "/d")
		switch extended := c.Flag("regexp-extended"); {
		case deletes && strings.HasPrefix(address, "/") && filterSyntax().comment.MatchString(address[1:]):
		case !filterSyntax().mask.MatchString(command):
			return mayShowSecrets
		case strings.Contains(command, `\1`) && (strings.Contains(command, `\(`) == extended || strings.Contains(command, `\+`) && extended || strings.Contains(command, `]+`) && !extended):
			return mayShowSecrets // in the other syntax it matches nothing, and so hides nothing
		default:
			effect = dropsSecrets
		}
	}
	return effect
}

// sedCommands splits a script that has no semicolon inside a command.
func (c *Command) sedCommands() []string {
	commands := strings.FieldsFunc(c.sedScript(0), func(r rune) bool { return r == ';' || r == '\n' })
	for i, command := range commands {
		commands[i] = strings.TrimSpace(command)
	}
	return commands
}

const searchOptions = "regexp extended-regexp fixed-strings perl-regexp ignore-case invert-match word-regexp line-number no-line-number " +
	"with-filename no-filename no-messages max-count color only-matching count quiet files-with-matches files-without-match " +
	"recursive include exclude-dir glob hidden no-ignore Pattern Path SimpleMatch CaseSensitive NotMatch ErrorAction"

func (c *Command) searchEffect() filterEffect {
	patterns := c.searchPatterns()
	all := func(test func(string) bool) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return !test(pattern) })
	}
	// Even a count gives a secret away, a letter at a time, to a pattern that looks at values.
	if len(patterns) == 0 || !c.hasOnlyOptions(searchOptions) || !all(selectsByName) {
		return mayShowSecrets
	}
	switch {
	case c.Flag("count"), c.Flag("quiet"), c.Flag("files-with-matches"), c.Flag("files-without-match"):
		return dropsSecrets
	case c.Flag("invert-match"), c.Flag("NotMatch"):
		return keepsLines.when(!c.Flag("only-matching"))
	case all(c.findsPlainSettings), c.Flag("only-matching") && all(matchesOnlyNames):
		return dropsSecrets
	}
	return keepsLines.when(!c.Flag("only-matching"))
}

// searchPatterns returns a search's patterns, in the extended syntax.
func (c *Command) searchPatterns() []string {
	patterns := slices.Concat(c.values("regexp"), c.values("Pattern"))
	if len(patterns) == 0 && len(c.operands) > 0 {
		patterns = []string{c.operands[0]}
	}
	if c.Name == "grep" && !c.Flag("extended-regexp") && !c.Flag("perl-regexp") {
		for i, pattern := range patterns {
			patterns[i] = fromBasicSyntax().Replace(pattern)
		}
	}
	return patterns
}

var fromBasicSyntax = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\|`, `|`, `\(`, `(`, `\)`, `)`, `|`, `\|`, `(`, `\(`, `)`, `\)`)
})

// alternatives spells out a pattern such as A|B or ^(A|B)=.
func alternatives(pattern string) []string {
	match := filterSyntax().group.FindStringSubmatch(pattern)
	if match == nil {
		return strings.Split(pattern, "|")
	}
	choices := strings.Split(match[2], "|")
	for i, choice := range choices {
		choices[i] = match[1] + choice + match[3]
	}
	return choices
}

// selectsByName reports whether a pattern picks lines by a name, or as comments and blanks.
func selectsByName(pattern string) bool {
	s := filterSyntax()
	return s.comment.MatchString(pattern) || !slices.ContainsFunc(alternatives(pattern), func(choice string) bool {
		return !s.comment.MatchString(choice) && !s.setting.MatchString(choice)
	})
}

func matchesOnlyNames(pattern string) bool {
	return !slices.ContainsFunc(alternatives(pattern), func(choice string) bool {
		return !filterSyntax().names.MatchString(choice) && !plainName(strings.TrimSuffix(choice, "="))
	})
}

// besideSecrets is text that often stands in a line with a secret: a search for "host=" finds a connection string.
const besideSecrets = "host= port= dbname= sslmode= DATABASE_URL="

// findsPlainSettings reports whether every line that a pattern finds is of a setting that is no secret.
func (c *Command) findsPlainSettings(pattern string) bool {
	return !slices.ContainsFunc(alternatives(pattern), func(choice string) bool {
		match := filterSyntax().setting.FindStringSubmatch(choice)
		if match == nil {
			return true
		}
		anchored, name, ended := match[1] != "", match[2], match[3] != ""
		if anchored {
			return !secrets.IsPlainName(name) && (!ended || secrets.InName(name))
		}
		// One word may be a part of any name: PORT finds SUPPORT_PASSWORD.
		if !strings.Contains(name, "_") && !ended && !c.Flag("word-regexp") {
			return true
		}
		beside, sought := besideSecrets, name+match[3][:min(1, len(match[3]))]
		if c.Flag("ignore-case") || c.Name == "Select-String" && !c.Flag("CaseSensitive") {
			beside, sought = strings.ToUpper(beside), strings.ToUpper(sought)
		}
		return len(name) < len("PORT") || !secrets.IsPlainName(name) || strings.Contains(beside, sought)
	})
}

// keepsEverySetting reports whether a command that keeps lines drops only comments and blanks.
func (c *Command) keepsEverySetting() bool {
	s := filterSyntax()
	switch c.Name {
	case "cat", "sort", "uniq":
		return true
	case "sed":
		return !c.Flag("quiet") && !slices.ContainsFunc(c.sedCommands(), func(command string) bool {
			return !s.filler.MatchString(strings.TrimSuffix(strings.TrimPrefix(command, "/"), "/d"))
		})
	case "grep", "egrep", "rg":
		harmless := s.anySetting
		if c.Flag("invert-match") {
			harmless = s.filler
		}
		return !c.Flag("max-count") && !c.Flag("fixed-strings") && !slices.ContainsFunc(c.searchPatterns(), func(pattern string) bool {
			return slices.ContainsFunc(alternatives(pattern), func(choice string) bool { return !harmless.MatchString(choice) })
		})
	}
	return false
}

// passesMostLines reports whether the command shows its input without looking for something in it.
func (c *Command) passesMostLines() bool {
	switch c.Name {
	case "cat", "sort", "uniq", "head", "tail", "tee", "less", "more", "nl", "tac", "rev", "tr", "column", "base64", "xxd", "od",
		"Sort-Object", "Format-Table", "Format-List", "Out-String", "Out-Host", "ConvertTo-Json":
		return true
	case "grep", "egrep", "rg":
		return c.Flag("invert-match") || slices.ContainsFunc(c.searchPatterns(), func(pattern string) bool { return strings.Trim(pattern, "^.*+=$") == "" })
	}
	return false
}
