package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
)

// A Bridge is the analysis as the interpreter of another shell language sees it. That interpreter
// keeps its own variables and functions. The directory, the environment, the files that the call has
// written, the limits and all that is known of programs are shared. Its text has the same marks: see [Hole].
type Bridge struct {
	a  *Analyzer
	sc scope
}

// A Stream is what a command is given, or prints.
type Stream struct {
	Present   bool // there is one, even if it is empty
	Opaque    bool // its text is unknown
	Text      string
	Producers []string // the programs that it came through
}

func (s Stream) inner() stream {
	return stream{text: s.Text, opaque: s.Opaque, present: s.Present, producers: s.Producers}
}

func (s stream) outer() Stream {
	return Stream{Text: s.text, Opaque: s.opaque, Present: s.present, Producers: s.producers}
}

// RunWith is [Analyzer.Run] for a script that interpret follows.
func (a *Analyzer) RunWith(script string, env Env, out *Effects, interpret func(s Bridge, script string)) error {
	return a.analyze(script, env, out, func() {
		a.useStyle(paths.Native)
		interpret(Bridge{a: a}, script)
	})
}

// powerShell hands pwsh to the interpreter of its language.
func (a *Analyzer) powerShell(c *Command, args []string, sc scope) stream {
	sc = sc.wrappedBy(c.Name)
	if a.env.PowerShell == nil {
		return a.unknownCommand(nil, sc)
	}
	defer a.useStyle(a.useStyle(paths.Native))
	var out Stream
	a.isolate(func() {
		a.shellDepth++
		out = a.env.PowerShell(Bridge{a, sc}, c, args)
		a.shellDepth--
	})
	return out.inner()
}

// Env returns where the call starts. The caller must not change it.
func (s Bridge) Env() *Env { return &s.a.env }

// Input returns what commands are given.
func (s Bridge) Input() Stream { return s.sc.stdin.outer() }

// WithInput returns a bridge whose commands are given in.
func (s Bridge) WithInput(in Stream) Bridge {
	s.sc.stdin = in.inner()
	return s
}

// WrappedBy returns a bridge whose commands are run by the named one.
func (s Bridge) WrappedBy(name string) Bridge { return Bridge{s.a, s.sc.wrappedBy(name)} }

// Remotely calls follow with a bridge on another machine, in an unknown directory.
func (s Bridge) Remotely(follow func(Bridge)) {
	defer s.a.restore(s.a.save())
	s.a.cwd, s.sc.remote = UnknownDirectory, true
	follow(s)
}

// Cwd returns the working directory.
func (s Bridge) Cwd() string { return s.a.cwd }

// Chdir changes the working directory.
func (s Bridge) Chdir(dir string) { s.a.chdir(dir) }

// Abs joins a path to the working directory.
func (s Bridge) Abs(name string) string { return s.a.absolute(name) }

// Getenv returns an environment variable, which is a hole unless the call or the system sets it.
func (s Bridge) Getenv(name string) string {
	name = s.environmentName(name)
	if v := s.a.vars[name]; v.set && v.exported || name == "HOME" || strings.HasSuffix(name, "_PROJECT_DIR") {
		return s.a.lookup(name).text
	}
	if dir := s.a.env.Variable(name); dir != "" {
		return dir
	}
	return variableHole(name)
}

// Setenv sets an environment variable.
func (s Bridge) Setenv(name, value string) {
	s.a.spend(len(value) / wordWork)
	s.a.export(s.environmentName(name), value)
}

// environmentName gives a name one spelling on Windows, which ignores its case.
func (s Bridge) environmentName(name string) string {
	if s.a.env.System == paths.Windows {
		return strings.ToUpper(name)
	}
	return name
}

// Branch calls follow for code that may not run, and then makes unknown what that changed
// of the directory and the environment. It reports whether something that was known is lost.
func (s Bridge) Branch(follow func()) (lost bool) {
	saved := s.a.save()
	s.a.branches++
	follow()
	s.a.branches--
	return s.a.markChangesUnknown(saved)
}

// Subprocess calls follow, and then undoes what that changed of the directory and the environment.
func (s Bridge) Subprocess(follow func()) {
	defer s.a.restore(s.a.save())
	follow()
}

// NotPlain notes that the call does more than join words and run commands, so that none of its commands is read-only.
func (s Bridge) NotPlain() { s.a.notPlain = true }

// Spend pays for making so many values and bytes, and reports whether the analysis may go on.
func (s Bridge) Spend(values, bytes int) bool { return s.a.spend(values*assignmentWork + bytes) }

// Enter counts a level of nesting, and reports whether the analysis may go on. Leave must follow in any case.
func (s Bridge) Enter() bool {
	if s.a.nesting++; s.a.nesting > MaxNesting {
		s.TooNested()
	}
	return s.a.spend(wordWork)
}

// Leave ends a level of nesting.
func (s Bridge) Leave() { s.a.nesting-- }

// TooNested fails the analysis, for text that is past [MaxNesting].
func (s Bridge) TooNested() { s.a.fail(errNesting) }

// Deeper calls follow for text that a command hands to a shell, unless that is past a limit.
func (s Bridge) Deeper(text string, follow func()) {
	if s.a.mayDescend(text) {
		s.a.depth++
		follow()
		s.a.depth--
	}
}

// An Order says how the effects of some code are spread in time.
type Order uint8

// The orders, besides that of the text.
const (
	Together     Order = iota // in any order among themselves, as in a pipeline
	Repeatedly                // the same, and many times
	InBackground              // at any later time, and many times
)

// Unordered calls follow for code whose effects need not happen in the order of its text.
func (s Bridge) Unordered(order Order, follow func()) {
	start := s.a.position()
	follow()
	switch order {
	case Together:
		s.a.runTogether(start)
	case InBackground:
		s.a.runInBackground(start)
		fallthrough
	case Repeatedly:
		s.a.runRepeatedly(start)
	}
}
