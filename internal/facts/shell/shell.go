// Package shell works out what a Bash script would do, without running it.
//
// [Analyzer.Run] interprets the script abstractly: it follows variables, the
// working directory and the text that flows through pipes and files, and lists
// the commands, paths and network destinations that it meets. Both sides of a
// branch count. What depends on the run itself is kept, marked as unknown.
//
// What a program does with its arguments comes from package programs.
// The package touches the file system only through what [Env] gives it.
package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/scripts"
)

// Env is where a script starts. Cwd is absolute, and has the form that the machine gives it.
type Env struct {
	paths.Machine
	Cwd        string
	Wrappers   []string       // further programs that run the rest of their arguments
	Programs   programs.Table // that policies declare
	FileSystem FileSystem
	Scripts    scripts.Source // if nil, no script is read

	// PowerShell follows pwsh, given its arguments. If it is nil, what pwsh runs is unknown.
	PowerShell func(s Bridge, c *Command, args []string) Stream
}

// Effects is what a script would do.
type Effects struct {
	Commands []*Command
	Accesses []Access
	Targets  []Target

	secretUses       map[*syntax.ParamExp]bool // the expansions that may give a secret away
	exposesVariables *bool                     // worked out when first needed
}

// An Analyzer may be reused, by one goroutine at a time. Its zero value is ready.
type Analyzer struct {
	parser *syntax.Parser
	source source
	env    Env
	out    *Effects
	err    error
	state
	shown shownState
	scriptState
	style            paths.Style            // how the program being interpreted reads paths
	notPlain         bool                   // see plain.go
	setsToolVariable bool                   // see [Command.SetsToolVariable]
	place            place                  // of the statement being interpreted
	allowances       [committedFile + 1]int // the work that is left for each author, apart from the current one

	work, depth, nesting, unrolled, descriptors int
	loopWork                                    int // spent on the turns of long loops
	branches                                    int // how many constructs around the statement may skip it
}

// Run appends the effects of script to out. It fails only past a limit:
// a syntax error is an unknown command.
func (a *Analyzer) Run(script string, env Env, out *Effects) error {
	return a.analyze(script, env, out, func() { a.interpret(script, scope{}) })
}

func (a *Analyzer) analyze(script string, env Env, out *Effects, interpret func()) error {
	if len(script) > MaxText {
		return errTooLong
	}
	*a = Analyzer{parser: a.parser, env: env, out: out, work: baseWork + workPerByte*len(script), unrolled: 1}
	a.cwd, a.allowances[freshFile], a.allowances[committedFile] = env.Cwd, baseWork, baseWork
	first := len(out.Commands)
	interpret()
	a.uncalledFunctions(func(*function) bool { return true })
	if a.notPlain {
		for _, c := range out.Commands[first:] {
			c.mayDoMore = true
		}
	}
	return a.err
}

// A scope is what a command inherits from the constructs around it.
type scope struct {
	text     string // that the statements were parsed from
	wrappers []string
	stdin    stream
	capture  bool   // something reads standard output, so it is worth working out
	remote   bool   // commands run on another machine
	isolated bool   // paths are those of a fresh container, not of this machine
	sealed   bool   // as for a [Moment]
	mounts   []link // the ways out of that container

	readsUTF16 bool // the shell decodes a script that is saved so

	succeeded *Command // the nearest command that has, or else these would not run
}

func (sc scope) wrappedBy(wrapper string) scope {
	sc.wrappers = append(sc.wrappers[:len(sc.wrappers):len(sc.wrappers)], wrapper)
	return sc
}

// runInSameShell interprets text that a command hands to the current shell.
func (a *Analyzer) runInSameShell(text string, sc scope) stream {
	if !a.mayDescend(text) {
		return stream{}
	}
	a.depth++
	out := a.interpret(text, sc)
	a.depth--
	return out
}

// subprocess interprets text in a new shell whose $0, $1 ... are args.
func (a *Analyzer) subprocess(text string, args []string, sc scope) stream {
	saved := a.save()
	a.shellDepth++
	a.args, a.argsKnown = args, true
	out := a.runInSameShell(text, sc)
	a.shellDepth--
	a.restore(saved)
	return out
}

func (a *Analyzer) interpret(text string, sc scope) stream {
	defer a.useStyle(a.useStyle(paths.Bash))
	sc.text = text
	stmts, err := a.parse(text)
	if err == nil {
		return a.list(stmts, sc)
	}
	if stmts, ok := a.parseAsZsh(text, sc); ok {
		return a.list(stmts, sc)
	}
	// A shell runs the lines before a syntax error, and may accept what this parser does not.
	stmts, valid := a.parseLeniently(text, err)
	out := a.list(stmts, sc)
	if valid {
		return out
	}
	first := len(a.out.Commands)
	if out = a.unknownCommand(nil, sc); first < len(a.out.Commands) && a.onlyLacksQuote(text, err) {
		a.out.Commands[first].UnnamedBecause = unclosedQuote
	}
	return out
}

func (a *Analyzer) parse(text string) ([]*syntax.Stmt, error) {
	if a.parser == nil {
		a.parser = syntax.NewParser()
	}
	a.source = source{text: text}
	file, err := a.parser.Parse(&a.source, "")
	if errors.Is(err, errNesting) {
		a.fail(errNesting)
	}
	return file.Stmts, err
}

// parseLeniently returns what can be read of text that does not parse. It is valid
// after all if it only lacks the end of a here-document, as Bash allows.
func (a *Analyzer) parseLeniently(text string, cause error) (stmts []*syntax.Stmt, valid bool) {
	var fault syntax.ParseError
	if errors.As(cause, &fault) {
		if word, ok := strings.CutPrefix(fault.Text, "unclosed here-document "); ok {
			if stmts, err := a.parse(text + "\n" + strings.Trim(word, "`'\"") + "\n"); err == nil {
				return stmts, true
			}
		}
	}
	for _, closer := range [...]string{"'", `"`} {
		if stmts, err := a.parse(text + closer); err == nil || a.err != nil {
			return stmts, false
		}
	}
	a.source = source{text: text}
	for stmt, err := range a.parser.StmtsSeq(&a.source) {
		if err == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, false
}

// A source feeds the parser, and stops it before its recursion can exhaust the
// stack: the parser reads a kilobyte at a time, from as deep as it then is.
type source struct {
	text string
	read int
}

func (s *source) Read(p []byte) (int, error) {
	if s.read == len(s.text) {
		return 0, io.EOF
	}
	if s.read > 0 {
		var frame [1]uintptr
		if runtime.Callers(maxFrames, frame[:]) > 0 {
			return 0, errNesting
		}
	}
	n := copy(p, s.text[s.read:])
	s.read += n
	return n, nil
}
