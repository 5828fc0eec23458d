// Package taskfile says which shell text a call of make or just would run.
//
// [Make] and [Just] run nothing and read files only through [Request.Read].
// They err on the side of too many steps: every target is out of date, and
// both sides of an undecided condition count. Whatever they cannot follow,
// their own limits included, gives a step with [Step.Unknown] set.
//
// A value that only a run would tell appears as shell text: $(CMD) for a
// command's output, ${NAME} for a variable that nothing defines, and
// ${unknown} for a value computed from either.
package taskfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
)

// A Request is one run of a task runner.
type Request struct {
	File string            // absolute path of the Makefile or justfile, with forward slashes
	Dir  string            // the directory that the runner works in (for just: where it was invoked)
	Args []string          // the operands: targets and NAME=value for make; overrides, recipes and their arguments for just
	Env  map[string]string // variables that the call is known to export

	OnWindows bool // the runner runs there

	// Read returns a file's text, for File and for what it includes. Its error is
	// fs.ErrNotExist for a missing file; after any other, the content is unknown.
	Read func(path string) (string, error)
}

// A Step is one piece of text that would be run.
type Step struct {
	File        string
	Line        int    // from 1
	Dir         string // where it runs
	Text        string
	Interpreter []string          // nil for a POSIX shell; else the command of a shebang recipe or of `set shell`/SHELL, to which Text is the script
	Env         map[string]string // exported to it by the file
	AtParse     bool              // it runs even in a dry run, as $(shell ...), `+` lines and $(MAKE) lines do
	Unknown     bool              // something here may run that could not be worked out; Text may be empty
}

const (
	maxInput    = 1 << 20  // bytes, over all files read
	maxWork     = 32 << 20 // roughly, bytes scanned or produced
	callCost    = 32       // the least work that any operation counts for
	maxDepth    = 200
	maxSteps    = 4096
	maxVariants = 32 // texts that one value with choices is spelled out as
)

type position struct {
	file string
	line int
}

// A run holds what the two readers share: the steps so far and the limits.
type run struct {
	Request
	at                 position // what is being read or expanded
	steps              []Step
	seen               map[string]bool
	holes              []hole
	holeByText         map[string]string
	input, work, depth int
	stopped            bool // a limit was reached, and the last step says so
}

func newRun(r Request) *run {
	return &run{Request: r, at: position{r.File, 1}, seen: map[string]bool{}, holeByText: map[string]string{}}
}

// spend counts work and reports whether the run may go on.
func (r *run) spend(work int) bool {
	if r.work += work + callCost; r.work > maxWork {
		r.stop()
	}
	return !r.stopped
}

// enter guards a recursive call. If it returns true, the caller must call leave.
func (r *run) enter(work int) bool {
	if r.depth >= maxDepth {
		r.stop()
	}
	if !r.spend(work) {
		return false
	}
	r.depth++
	return true
}

func (r *run) leave() { r.depth-- }

func (r *run) stop() {
	if !r.stopped {
		r.stopped = true
		r.steps = append(r.steps, Step{File: r.at.file, Line: r.at.line, Dir: r.Dir, Unknown: true})
	}
}

func (r *run) unknown() { r.add(Step{Dir: r.Dir, Unknown: true}) }

// add records a step at the current position, unless it is blank or a repeat.
func (r *run) add(s Step) {
	s.File, s.Line = r.at.file, r.at.line
	text, risky := r.render(s.Text)
	s.Text, s.Unknown = text, s.Unknown || risky || hasHole(s.Dir) || r.captures(s)
	s.Dir, _ = r.render(s.Dir)
	if strings.TrimSpace(text) == "" && !s.Unknown && s.Interpreter == nil {
		return
	}
	env := s.Env
	s.Env = nil
	for name, value := range env {
		if s.Env == nil {
			s.Env = map[string]string{}
		}
		s.Env[name], _ = r.render(value)
	}
	key := fmt.Sprintf("%#v", s)
	if len(r.steps) >= maxSteps {
		r.stop()
	}
	if r.spend(len(key)) && !r.seen[key] {
		r.seen[key] = true
		r.steps = append(r.steps, s)
	}
}

// read returns a file's text without its BOM and with LF line ends. Any failure
// but a missing file gives an Unknown step.
func (r *run) read(file string) (text string, missing bool) {
	if r.Read == nil || hasHole(file) || !r.spend(16<<10) {
		r.unknown()
		return "", false
	}
	text, err := r.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", true
	}
	if r.input += len(text); err != nil || r.input > maxInput {
		r.unknown()
		return "", false
	}
	return strings.ReplaceAll(strings.TrimPrefix(r.literal(text), "\ufeff"), "\r\n", "\n"), false
}

func resolve(dir, name string) string {
	if paths.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

var posixShell = lazyRegexp(`^(/usr/bin/env (-S )?)?(/bin/|/usr/bin/|/usr/local/bin/|/opt/homebrew/bin/)?(ba|da|a|k|z)?sh` +
	`( [-+][euxvcEo]+| pipefail| errexit| nounset| --norc| --noprofile)*$`)

// runWith adds a step whose text is given to command.
func (r *run) runWith(command []string, s Step) {
	if !posixShell().MatchString(strings.Join(command, " ")) {
		s.Unknown = s.Unknown || len(command) == 0
		for _, word := range command {
			s.Unknown = s.Unknown || hasHole(word)
			word, _ = r.render(word)
			s.Interpreter = append(s.Interpreter, word)
		}
	}
	r.add(s)
}
