package celenv

import (
	"errors"
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// A Program is an expression ready to run. It may be shared by goroutines.
type Program struct {
	unit *Unit
	cel  cel.Program

	deferred func() (*Program, error) // if not nil, it makes the program to run
}

// Holds runs a condition.
func (p *Program) Holds(s *Scope) (bool, error) {
	s.startRun()
	return p.holdsInRun(s)
}

func (p *Program) holdsInRun(s *Scope) (bool, error) {
	value, err := p.eval(s)
	if err != nil {
		return false, err
	}
	holds, ok := value.(types.Bool)
	if !ok {
		return false, fmt.Errorf("the condition is a %s, not a bool", value.Type().TypeName())
	}
	return bool(holds), nil
}

// HoldsOfTool is Holds for a matcher, which reads only the tool. Neighbours in
// a chain tend to share one, so the last that held is not run again.
func (p *Program) HoldsOfTool(s *Scope) (bool, error) {
	if s.matcher == p {
		return true, nil
	}
	holds, err := p.Holds(s)
	if holds {
		s.matcher = p
	}
	return holds, err
}

// eval runs the program as a part of the current run, on a budget of its own.
func (p *Program) eval(s *Scope) (ref.Val, error) {
	if p.deferred != nil {
		var err error
		if p, err = p.deferred(); err != nil {
			return nil, err
		}
	}
	s.unit, s.expression = p.unit, account{budget: p.unit.budget}
	value, _, err := p.cel.Eval(&s.frame)
	switch {
	case err == nil:
		return value, nil
	case s.expression.over || s.runOver:
		return nil, ErrBudget
	}
	return nil, readable(err)
}

// maxMessage bounds the message of a failure, which may quote a value of any size.
const maxMessage = 1 << 10

func readable(err error) error {
	message := err.Error()
	switch {
	case len(message) > maxMessage:
		// The end of a message often gives the cause.
		return errors.New(strings.ToValidUTF8(message[:maxMessage/2]+" ... "+message[len(message)-maxMessage/4:], ""))
	case strings.HasPrefix(message, "no such overload"):
		return errors.New("a value has the wrong type: " + message)
	}
	return err
}
