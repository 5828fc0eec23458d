package shell

import (
	"path"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// interpreter handles a program that runs code from an option, a file or its input.
func (a *Analyzer) interpreter(c *Command, sc scope) {
	operands, lang := c.operandsAfterSubcommand(), languageOf(c.program)
	var code []string
	for _, o := range c.options {
		if o.role() == programs.Code {
			code = append(code, o.value)
		}
	}
	if lang == javascript {
		for _, name := range append(c.values("require"), c.values("import")...) {
			if strings.HasPrefix(name, ".") || paths.IsAbs(a.env.Separators(name, a.style)) { // any other is a package
				a.runCodeFile(c, sc.wrappedBy(c.Name), filesMeantBy(name, lang)...)
			}
		}
	}
	var script stream
	switch {
	case lang == javascript && c.Flag("run"):
		a.runPackageScript(c, a.cwd, append([]string{c.value("run")}, operands...), sc)
	case c.Flag("m") && lang == python:
		a.run(append([]string{c.value("m")}, operands...), sc.wrappedBy(c.Name))
		if module := strings.ReplaceAll(c.value("m"), ".", "/"); !hasMarks(module) {
			a.runCodeFile(c, sc.wrappedBy(c.Name), module+".py", module+"/__main__.py")
		}
	case c.DryRun || c.hasOptionInRole(programs.Pattern, programs.PatternFile):
	case code != nil:
		script = knownStream(strings.Join(code, "\n"))
	case len(operands) == 0:
		if script = sc.stdin; script.file != "" {
			a.runCodeFile(c, sc.wrappedBy(c.Name), script.file)
		}
	case lang == awk || c.Subcommand() == "eval" || lang == javascript && c.Flag("print"):
		script, operands = knownStream(operands[0]), operands[1:]
	case hasHole(operands[0]): // some file on disk
		a.access(c, operands[0], Access{Op: Read}, sc)
	default:
		a.runCodeFile(c, sc.wrappedBy(c.Name), filesMeantBy(operands[0], lang)...)
		if c.Name == "bun" { // its operand is a file or a script of the package
			a.runPackageScript(c, a.cwd, operands, sc)
		}
		if content, ok := a.scriptToRun(c, operands[0], sc); ok {
			script = content
		}
	}
	if lang == awk || c.Flag("loop") {
		op := Read
		if c.has(programs.InPlace) || c.value("include") == "inplace" {
			op = Write
		}
		for _, name := range operands {
			if !strings.Contains(name, "=") {
				a.access(c, name, Access{Op: op}, sc)
			}
		}
	}
	inner := sc.wrappedBy(c.Name)
	inner.stdin = stream{producers: script.producers}
	switch {
	case !script.present:
	case script.opaque:
		a.unknownCommand(nil, inner)
	case startsWithHole(strings.TrimSpace(script.text)) && lang != awk:
		a.unknownCommand([]string{script.text}, inner)
	default:
		a.code(c, script.text, inner)
		if readsAsShell(script.text) { // some interpreters hand such a line to the shell
			a.subprocess(script.text, nil, inner)
		}
	}
}

// filesMeantBy returns the files that an interpreter may run when it is given a name.
func filesMeantBy(name string, lang language) []string {
	switch {
	case path.Ext(name) != "" && path.Ext(name) != ".":
	case lang == python:
		return []string{name, name + "/__main__.py"}
	case lang == javascript:
		return []string{name, name + ".js", name + "/index.js"}
	}
	return []string{name}
}

// readsAsShell reports whether code is one line that starts with a known program and an option or subcommand.
func readsAsShell(code string) bool {
	name, rest, _ := strings.Cut(strings.TrimSpace(code), " ")
	word, _, _ := strings.Cut(rest, " ")
	entries := programs.Builtin().Find(name)
	if len(entries) == 0 || strings.ContainsAny(rest, "\n(") {
		return false
	}
	return subcommand(entries[0].Program, word) != nil || len(word) > 1 && word[0] == '-' && word[1] != '='
}
