package shell

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/taskfile"
)

// taskfileWork is the work that reading one byte of a makefile or justfile counts as.
const taskfileWork = 8

// make follows the recipes that make would run.
func (a *Analyzer) make(c *Command, sc scope) {
	if c.asksForHelp() {
		return
	}
	if c.hasOptionInRole(programs.Code) {
		a.unknownCommand(nil, sc.wrappedBy(c.Name))
	}
	names := c.values("file")
	for _, name := range [...]string{"GNUmakefile", "makefile", "Makefile"} {
		if len(names) == 0 && a.runnerFile(c, a.absolute(name), sc).State != scripts.Absent {
			names = []string{name}
		}
	}
	for _, name := range names {
		if isStandardDevice(name) || name == "-" {
			a.recordContent("/dev/makefile", a.fileContent(name, sc), false)
			name = "/dev/makefile"
		}
		a.runTasks(c, taskfile.Make, a.absolute(name), c.operands, sc)
	}
}

// just follows the recipes that just would run.
func (a *Analyzer) just(c *Command, args []string, sc scope) {
	if c.asksForHelp() || c.surelyHas(programs.OnlyLists) {
		return
	}
	if c.Flag("command") {
		defer a.restore(a.save())
		a.run(append([]string{c.value("command")}, c.operands...), sc.wrappedBy(c.Name))
		return
	}
	name := c.value("justfile")
	if name == "" {
		file, _ := a.nearestRunnerFile(c, a.cwd, sc, "justfile", "Justfile", ".justfile", "JUSTFILE")
		if name = file.Path; name == "" {
			return
		}
	}
	var overrides []string
	for i := range len(args) - 2 {
		if args[i] == "--set" {
			overrides = append(overrides, args[i+1]+"="+args[i+2])
		}
	}
	a.runTasks(c, taskfile.Just, a.absolute(name), append(overrides, c.operands...), sc)
}

var errUnreadable = errors.New("the file cannot be read")

// runTasks runs the steps that a runner takes from the file at an absolute path. One
// fresh file among those that it includes can change every step, so then they all count.
func (a *Analyzer) runTasks(c *Command, steps func(taskfile.Request) []taskfile.Step, name string, args []string, sc scope) {
	main := a.runnerFile(c, name, sc)
	if main.State == scripts.Absent || main.State == scripts.Exempt {
		return
	}
	sc = sc.wrappedBy(c.Name)
	state := main.State
	request := taskfile.Request{File: a.env.Clean(display(name)), Dir: display(a.cwd), Args: displayAll(args), Env: c.Env}
	request.OnWindows = a.env.System == paths.Windows
	request.Read = func(name string) (string, error) {
		file := a.runnerFile(c, name, sc)
		if file.State == scripts.Fresh || file.State == scripts.Unreadable {
			state = scripts.Fresh
		}
		switch {
		case file.State == scripts.Absent:
			return "", fs.ErrNotExist
		case file.State == scripts.Exempt || file.State == scripts.Unreadable || !a.spend(taskfileWork*len(file.Text)):
			return "", errUnreadable
		}
		return file.Text, nil
	}
	var found []taskfile.Step
	a.at(placeIn(main, 1, ""), sc, func() { found = steps(request) })
	for _, step := range found {
		if c.pretends && !step.AtParse && !step.Unknown {
			continue
		}
		a.at(placeIn(scripts.File{Path: step.File, State: state}, step.Line, step.Text), sc, func() {
			a.inNewShell(c, []string{"sh"}, func() { a.runStep(step, sc) })
		})
	}
}

func (a *Analyzer) runStep(step taskfile.Step, sc scope) {
	sc.stdin = stream{}
	if step.Unknown {
		a.unknownCommand(nil, sc)
	}
	if step.Dir != a.shownCwd() {
		a.chdir(withoutPlaceholder("PWD", step.Dir))
	}
	for _, name := range slices.Sorted(maps.Keys(step.Env)) {
		a.export(name, withoutPlaceholder(name, step.Env[name]))
	}
	switch last := len(step.Interpreter) - 1; {
	case last < 0:
		a.runInSameShell(step.Text, sc)
	case last > 0 && hasWord("-c -e -Command", step.Interpreter[last]):
		a.run(append(slices.Clip(step.Interpreter), step.Text), sc)
	default:
		sc.stdin = knownStream(step.Text)
		a.run(step.Interpreter, sc)
	}
}

// withoutPlaceholder returns the value of a variable, or a hole if some of it is only known when it runs.
func withoutPlaceholder(name, value string) string {
	if strings.Contains(value, "$") {
		return variableHole(name)
	}
	return value
}
