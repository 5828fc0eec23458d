package shell

import "github.com/celgate/celgate/internal/facts/programs"

// maxExports bounds the environment that each command carries.
const maxExports = 256

// A shownState is the directory and the environment as the latest command has
// them. The next command shares them unless they have changed.
type shownState struct {
	cwd, cwdSource string

	env       map[string]string // never changed once made
	envSource []exportState     // in the order of the exports
}

type exportState struct {
	text     string
	exported bool
}

// shownCwd returns the working directory as a command shows it.
func (a *Analyzer) shownCwd() string {
	if a.cwd != a.shown.cwdSource && a.spend(len(a.cwd)) {
		a.shown.cwd, a.shown.cwdSource = display(a.cwd), a.cwd
	}
	return a.shown.cwd
}

// environment returns what the script has exported, and whether that is all of it.
func (a *Analyzer) environment() (env map[string]string, complete bool) {
	if a.spend(len(a.exports)/4) && a.exportsChanged() {
		a.showExports()
	}
	return a.shown.env, len(a.exports) <= maxExports
}

// hasHiddenEnvironment reports whether a command's variables may make it run
// something else: one of them loads a library into it, or there are too many to keep.
func (a *Analyzer) hasHiddenEnvironment(c *Command) bool {
	if len(c.Env) == 0 || c.entry.Program.Behavior == programs.Declares {
		return false
	}
	return c.lacksExports || c.Env["LD_PRELOAD"] != "" || c.Env["LD_AUDIT"] != "" || c.Env["DYLD_INSERT_LIBRARIES"] != ""
}

func (a *Analyzer) exportState(name string) exportState {
	if v := a.vars[name]; v.exported {
		return exportState{v.text, true}
	}
	return exportState{}
}

func (a *Analyzer) exportsChanged() bool {
	for i, name := range a.exports {
		if i == len(a.shown.envSource) || a.shown.envSource[i] != a.exportState(name) {
			return true
		}
	}
	return false
}

func (a *Analyzer) showExports() {
	var env map[string]string
	for i, name := range a.exports {
		if i == len(a.shown.envSource) {
			a.shown.envSource = append(a.shown.envSource, exportState{})
		}
		before, now := a.shown.envSource[i], a.exportState(name)
		if a.shown.envSource[i] = now; !now.exported {
			continue
		}
		if env == nil {
			env = map[string]string{}
		}
		switch {
		case now == before:
			env[name] = a.shown.env[name]
		case !hasMarks(now.text) || a.spend(len(now.text)):
			env[name] = display(now.text)
		}
	}
	a.spend(exportWork * len(env))
	a.shown.env = env
}
