package shell

import (
	"math"

	"mvdan.cc/sh/v3/syntax"
)

// A Moment says when and where in a call a command runs, or the shell opens a file.
// The zero Moment is of something whose place in the call is not known.
type Moment struct {
	Step     int32 // from 1, in the order of the text
	Until    int32 // all that has a lower Step may happen first; past Step in a pipeline, a loop or the background
	Repeats  bool  // so may an earlier turn of itself
	Optional bool  // a branch may skip it
	Remote   bool  // it happens on another machine, or in a container
	Sealed   bool  // that container is new, and is given nothing of this machine
}

// MayFollow reports whether something at another moment may have happened before m.
func (m Moment) MayFollow(other Moment) bool {
	if other.Step == m.Step {
		return m.Repeats
	}
	return m.Step == 0 || other.Step < m.Until
}

// A position is how many effects have been found.
type position struct{ commands, accesses int }

func (a *Analyzer) position() position { return position{len(a.out.Commands), len(a.out.Accesses)} }

// now returns the moment of the next effect.
func (a *Analyzer) now(sc scope) Moment {
	step := int32(len(a.out.Commands) + len(a.out.Accesses) + 1)
	return Moment{Step: step, Until: step, Optional: a.branches > 0, Remote: sc.remote || sc.isolated, Sealed: sc.sealed}
}

// runTogether notes that the effects since start happen in any order, as in a pipeline.
func (a *Analyzer) runTogether(start position) { a.overlap(start, a.now(scope{}).Step, false) }

// runRepeatedly notes that the effects since start may happen many times.
func (a *Analyzer) runRepeatedly(start position) { a.overlap(start, a.now(scope{}).Step, true) }

// runInBackground notes that the effects since start may happen at any later time.
func (a *Analyzer) runInBackground(start position) { a.overlap(start, math.MaxInt32, false) }

func (a *Analyzer) overlap(start position, until int32, repeats bool) {
	extend := func(m *Moment) { m.Until, m.Repeats = max(m.Until, until), m.Repeats || repeats }
	for _, c := range a.out.Commands[start.commands:] {
		extend(&c.Moment)
	}
	for i := start.accesses; i < len(a.out.Accesses); i++ {
		extend(&a.out.Accesses[i].Moment)
	}
}

// afterSuccess returns the scope of what follows s and &&, where s has just been interpreted from start.
func (a *Analyzer) afterSuccess(s *syntax.Stmt, start position, sc scope) scope {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || s.Negated || s.Background || len(a.out.Commands) == start.commands {
		return sc
	}
	last := a.out.Commands[len(a.out.Commands)-1]
	_, aliased := a.aliases[last.Path]
	if last.Path == call.Args[0].Lit() && len(last.Wrappers) == len(sc.wrappers) && a.functions[last.Path] == nil && !aliased {
		sc.succeeded = last
	}
	return sc
}

// maxRequired bounds how far back along a run of && [Command.Requires] looks.
const maxRequired = 256

// Requires reports whether c is known to run only if an earlier command has succeeded.
func (c *Command) Requires(earlier *Command) bool {
	for range maxRequired {
		if c = c.succeeded; c == nil || c == earlier {
			break
		}
	}
	return c == earlier
}
