package shell

import (
	"path"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
)

// runProgramFile follows the file that a command's name stands for, if the call gives its path or has changed PATH.
func (a *Analyzer) runProgramFile(c *Command, argv []string, sc scope) {
	switch {
	case a.written == nil && a.env.Scripts == nil:
	case paths.IsBatchFile(argv[0]) && (a.style == paths.Native || a.env.System == paths.Windows):
		saved := a.save()
		// An installed program, such as npm.cmd, is judged by its entry.
		if !a.runBatchFile(c, append(argv[:1:1], a.argumentsForWindows(argv[1:])...), sc.wrappedBy(c.Name)) && c.entry == unlisted {
			c.Unknown = true
		}
		if len(sc.wrappers) == 0 || !hasWord("cmd call", sc.wrappers[len(sc.wrappers)-1]) {
			a.restore(saved)
		}
	case strings.Contains(a.env.Separators(argv[0], a.style), "/"):
		a.runExecutable(c, argv, sc)
	case strings.HasSuffix(argv[0], ".py") && len(sc.wrappers) > 0 && sc.wrappers[len(sc.wrappers)-1] == "uv":
		a.run(append([]string{"python"}, argv...), sc)
	case a.vars["PATH"].set:
		a.searchPath(c, argv, sc)
	}
}

// A pathSearch is all that the search for a program depends on.
type pathSearch struct {
	name, path, cwd string
	filesMade       int
}

// searchPath runs the program in each known directory of PATH that has it.
func (a *Analyzer) searchPath(c *Command, argv []string, sc scope) {
	search := pathSearch{argv[0], a.vars["PATH"].text, a.cwd, len(a.written) + len(a.copies) + len(a.links)}
	if !a.spend(len(search.path)/16) || a.notOnPath[search] || !a.spend(len(search.path)) {
		return
	}
	found := false
	for rest := search.path + ":"; rest != ""; {
		var dir string
		if dir, rest = a.env.CutAtColon(rest); !hasMarks(dir) && a.spend(wordWork*len(argv)) {
			found = a.runExecutable(c, append([]string{path.Clean(dir) + "/" + argv[0]}, argv[1:]...), sc) || found
		}
	}
	if a.notOnPath == nil {
		a.notOnPath = map[pathSearch]bool{}
	}
	a.notOnPath[search] = !found && !c.Unknown && !sc.remote && !sc.isolated
}

// runExecutable runs the file at argv[0] by its first line, and reports whether there is one.
func (a *Analyzer) runExecutable(c *Command, argv []string, sc scope) bool {
	inner := sc.wrappedBy(c.Name)
	found := a.followFile(c, argv[0], inner, func(file scripts.File) {
		if !a.runByShebang(file.Text, argv, inner) {
			a.inNewShell(c, argv, func() { a.runInSameShell(file.Text, inner) })
		}
	})
	content := a.fileContent(argv[0], sc)
	if content.present && (!content.opaque || isForeign(content)) && !a.runByShebang(content.text, argv, inner) {
		a.runStream(content, argv, inner)
	}
	return found || content.present
}

// runByShebang hands a file to the interpreter that its first line names, and reports whether it names one.
func (a *Analyzer) runByShebang(text string, argv []string, sc scope) bool {
	line, ok := strings.CutPrefix(text, "#!")
	line, _, _ = strings.Cut(line, "\n")
	if ok = ok && strings.TrimSpace(line) != ""; ok && a.spendOnTokens(line) {
		a.isolate(func() { a.run(append(strings.Fields(line), argv...), sc) })
	}
	return ok
}
