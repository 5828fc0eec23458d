package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/facts/programs"
)

// An outlet says where a command's output goes.
type outlet struct {
	pipedTo  *Command // the only command that reads it, if that is certain
	feeds    *Command // the first command of the next stage, which may read it
	captured bool     // a pipe, a file or a substitution takes it, so it is not shown
	declared bool     // it is all that export or its like is given, which lists the environment if that is nothing
	exported bool     // it becomes variables, as in export $(cat .env)
}

// transparentWrappers hand on the input and output of the command that they run, and show nothing of it.
const transparentWrappers = "sudo env timeout time command rtk docker docker-compose podman kubectl Get-ChildItem Get-Item System.Environment.GetEnvironmentVariables"

// soleCommand returns the one command since start, apart from its wrappers, or nil.
func (a *Analyzer) soleCommand(start int) *Command {
	commands := a.out.Commands[start:]
	for i, c := range commands {
		if _, aliased := a.aliases[c.Path]; aliased || a.functions[c.Path] != nil || len(c.Wrappers) != len(commands[0].Wrappers)+i {
			return nil
		}
		if i == len(commands)-1 {
			return c
		}
		if !hasWord(transparentWrappers, c.Name) || c.has(programs.UsesShell) {
			break
		}
	}
	return nil
}

// stage interprets one stage of a pipeline. It joins the stage to the command before
// it, and returns the command whose whole output goes to the next stage, or nil.
func (a *Analyzer) stage(s *syntax.Stmt, before *Command, sc scope) (stream, *Command) {
	start := len(a.out.Commands)
	out := a.stmt(s, sc)
	if _, simple := s.Cmd.(*syntax.CallExpr); !simple && !isDeclaration(s) {
		return out, nil
	}
	c := a.soleCommand(start)
	if before != nil {
		before.pipedTo = c
	}
	if slices.ContainsFunc(s.Redirs, divertsOutput) {
		return out, nil
	}
	return out, c
}

// noteFeed joins the first commands of two stages, which start at these indexes.
func (a *Analyzer) noteFeed(from, to int) {
	if from < to && to < len(a.out.Commands) {
		a.out.Commands[from].feeds = a.out.Commands[to]
	}
}

func isDeclaration(s *syntax.Stmt) bool {
	_, ok := s.Cmd.(*syntax.DeclClause)
	return ok
}

func divertsOutput(r *syntax.Redirect) bool {
	if r.N == nil {
		return r.Op != syntax.RdrIn
	}
	return r.N.Value != "2"
}

// noteReader ties the file that a simple command gets by < to that command.
func (a *Analyzer) noteReader(s *syntax.Stmt, start, redirected position) {
	_, simple := s.Cmd.(*syntax.CallExpr)
	if !simple || redirected.commands != start.commands || len(s.Redirs) == 0 || s.Redirs[0].Op != syntax.RdrIn || s.Redirs[0].N != nil ||
		slices.ContainsFunc(s.Redirs[1:], func(r *syntax.Redirect) bool { return r.Op != syntax.RdrOut && r.Op != syntax.AppOut }) {
		return
	}
	for i := start.accesses; i < redirected.accesses; i++ {
		a.out.Accesses[i].InputOf = a.soleCommand(start.commands)
	}
}

// Stage calls follow for one stage of a pipeline, whose output is shown or not. It joins
// the stage to the command before it, and returns the stage's one command, or nil.
func (s Bridge) Stage(before *Command, shown bool, follow func()) *Command {
	start := len(s.a.out.Commands)
	follow()
	c := s.a.soleCommand(start)
	if before != nil {
		before.pipedTo = c
	}
	if c != nil {
		c.captured = !shown
	}
	return c
}
