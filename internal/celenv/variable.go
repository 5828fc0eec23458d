package celenv

import (
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// An evaluated variable is its value for the current payload, with what that cost.
type evaluated struct {
	value     ref.Val
	cost      int64
	variables []*Variable // those that it read
	paidInRun uint64
	unknowns  int // 1 if it read an unknown fact about the machine
}

// variable returns the value of v, which has a budget of its own. Each run that
// reads it pays for it once, even if the value is at hand, so that no verdict
// depends on which hook happened to read it first.
func (s *Scope) variable(v *Variable) ref.Val {
	if s.inVariable && !slices.Contains(s.variablesRead, v) {
		s.variablesRead = append(s.variablesRead, v)
	}
	known, ok := s.variables[v]
	if !ok {
		return s.evaluate(v)
	}
	if known.paidInRun != s.run {
		s.payFor(v)
	}
	s.found.Unknowns += known.unknowns
	return known.value
}

func (s *Scope) evaluate(v *Variable) ref.Val {
	reader, depth, unknowns := s.expression, len(s.stack), s.Unknowns()
	outerInVariable, outerRead := s.inVariable, s.variablesRead
	s.inVariable, s.variablesRead = true, nil
	value, err := v.program.eval(s)
	cost, read := s.expression.spent, s.variablesRead
	s.expression, s.stack = reader, s.stack[:depth]
	s.inVariable, s.variablesRead = outerInVariable, outerRead
	if s.runOver {
		abort() // the fault is the run's, so the variable may still serve another
	}
	if err != nil {
		value = types.NewErr("vars.%s: %w", v.Name, err)
	}
	if s.variables == nil {
		s.variables = map[*Variable]evaluated{}
	}
	s.variables[v], s.dirty = evaluated{value, cost, read, s.run, min(s.Unknowns()-unknowns, 1)}, true
	s.variablesCost += cost
	return value
}

func (s *Scope) payFor(v *Variable) {
	known := s.variables[v]
	if known.paidInRun == s.run {
		return
	}
	known.paidInRun = s.run
	s.variables[v] = known
	if !s.chargeRun(known.cost) {
		abort()
	}
	for _, read := range known.variables {
		s.payFor(read)
	}
}

// startRun also drops the values of variables once they have cost a whole
// budget, so that the memory of one hook does not add to that of the next.
func (s *Scope) startRun() {
	s.meter.startRun()
	if s.variablesCost > Budget {
		s.forgetVariables()
	}
}

func (s *Scope) forgetVariables() {
	clear(s.variables)
	s.variablesCost = 0
}
