package celenv

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// probeFunction marks a clause in an AST. No expression can spell it.
const probeFunction = "@probe"

// An Observer hears the value of a clause, each time that it is evaluated.
type Observer func(clause int, holds bool, err error)

// Clauses returns the operands of && and || that the author wrote and that are
// not such operators themselves, outermost and leftmost first.
func (x *Expr) Clauses() []ast.Expr {
	var clauses []ast.Expr
	operand := map[int64]bool{}
	Walk(x.AST.Expr(), nil, func(e ast.Expr, _ *Binding) bool {
		switch {
		case isLogical(e):
			for _, arg := range e.AsCall().Args() {
				operand[arg.ID()] = !isAccumulator(e.AsCall().Args()[0])
			}
		case operand[e.ID()]:
			clauses = append(clauses, e)
		}
		return true
	})
	return clauses
}

func isLogical(e ast.Expr) bool {
	name := e.AsCall().FunctionName()
	return name == operators.LogicalAnd || name == operators.LogicalOr
}

// Probe makes the variable run x, its own definition, with an observer.
// Its unit must not be in use yet.
func (v *Variable) Probe(x *Expr, observe Observer) { v.program = x.Probe(observe) }

// Probe plans a program that also tells observe about its clauses, numbered as
// by [Expr.Clauses]. The expression must be one that plans without faults.
func (x *Expr) Probe(observe Observer) *Program {
	probed := x.copy()
	factory, first := ast.NewExprFactory(), ast.MaxID(probed.AST)+1
	probes := map[int64]int64{} // by the clause's ID
	for i, clause := range probed.Clauses() {
		probes[clause.ID()] = first + int64(i)
	}
	Walk(probed.AST.Expr(), nil, func(e ast.Expr, _ *Binding) bool {
		if !isLogical(e) {
			return true
		}
		var args []ast.Expr
		for _, arg := range e.AsCall().Args() {
			if id, ok := probes[arg.ID()]; ok {
				arg = factory.NewCall(id, probeFunction, arg)
			}
			args = append(args, arg)
		}
		e.SetKindCase(factory.NewCall(e.ID(), e.AsCall().FunctionName(), args...))
		return true
	})
	p, _ := probed.plan(cel.CustomDecoratorV2(func(in instruction) (instruction, error) {
		call, ok := in.(interpreter.InterpretableCall)
		if !ok || call.Function() != probeFunction {
			return in, nil
		}
		clause := call.Args()[0]
		return &node{in.ID(), func(f *frame) ref.Val {
			value := clause.Exec(f)
			if err, _ := value.(error); !scopeOf(f).unobserved {
				observe(int(in.ID()-first), value == types.True, err)
			}
			return value
		}}, nil
	}))
	return p
}
