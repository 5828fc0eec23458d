package celenv

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// A Program is an expression ready to run. It may be shared by goroutines.
type Program struct {
	unit *Unit
	cel  cel.Program

	deferred func() (*Program, error) // if not nil, it makes the program to run
}

// Defer returns a program that is compiled when it first runs. If the text has
// a fault after all, every run fails.
func (u *Unit) Defer(text string) *Program {
	return &Program{deferred: sync.OnceValues(func() (p *Program, _ error) {
		x, faults := u.Check(text)
		if x != nil {
			p, faults = x.Plan()
		}
		if len(faults) > 0 {
			return nil, errors.New(faults[0].Message)
		}
		return p, nil
	})}
}

// Holds runs a condition.
func (p *Program) Holds(s *Scope) (bool, error) {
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

func (p *Program) eval(s *Scope) (ref.Val, error) {
	if p.deferred != nil {
		var err error
		if p, err = p.deferred(); err != nil {
			return nil, err
		}
	}
	s.unit, s.spent = p.unit, 0
	value, _, err := p.cel.Eval(&s.frame)
	switch {
	case err == nil:
		return value, nil
	case s.spent > Budget:
		return nil, ErrBudget
	case strings.HasPrefix(err.Error(), "no such overload"):
		return nil, errors.New("a value has the wrong type: " + err.Error())
	}
	return nil, err
}

type (
	instruction = interpreter.InterpretableV2
	frame       = interpreter.ExecutionFrame
)

// A node is an instruction of our own in a cel-go program.
type node struct {
	id   int64
	exec func(*frame) ref.Val
}

func (n *node) ID() int64             { return n.id }
func (n *node) Exec(f *frame) ref.Val { return n.exec(f) }

func (n *node) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, n.exec)
}

// A planner decides which instructions of cel-go's plan to replace, and with what.
type planner struct {
	*Expr
	faults []Fault

	// Both are by expression ID.
	calls map[int64]callPlan
	steps map[int64]int64 // a loop's condition, to the cost of one turn
}

// A callPlan replaces a call. Either part may be nil.
type callPlan struct {
	cost costFunc
	run  func(args []ref.Val) ref.Val
}

// Plan makes the expression runnable, compiling the regexes in it.
// It returns a program or faults.
func (x *Expr) Plan() (*Program, []Fault) { return x.plan() }

func (x *Expr) plan(extra ...cel.ProgramOption) (*Program, []Fault) {
	p := &planner{Expr: x, calls: map[int64]callPlan{}, steps: map[int64]int64{}}
	Walk(x.AST.Expr(), nil, p.visit)
	if len(p.faults) > 0 {
		return nil, p.faults
	}
	// The program keeps its decorators, and must not keep the AST through them.
	defer func() { *p = planner{} }()
	planned, err := x.Unit.language.env.PlanProgram(x.AST,
		append(extra, cel.CustomDecoratorV2(p.decorate), cel.EvalOptions(cel.OptOptimize))...)
	if err != nil {
		return nil, []Fault{{Offset: -1, Message: err.Error()}}
	}
	return &Program{unit: x.Unit, cel: planned}, nil
}

func (p *planner) visit(e ast.Expr, b *Binding) bool {
	switch e.Kind() {
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		p.steps[loop.LoopCondition().ID()] = countNodes(loop.LoopStep())
	case ast.StructKind:
		p.faults = append(p.faults, Fault{Offset: p.Offset(e), Message: "objects cannot be constructed", Hint: `use a map: {"key": value}`})
	case ast.CallKind:
		plan := callPlan{cost: p.costOf(e.AsCall(), b)}
		if isRegexFunction(e.AsCall().FunctionName()) {
			plan.run = p.regexCall(e.AsCall(), b)
		}
		if plan.cost != nil || plan.run != nil {
			p.calls[e.ID()] = plan
		}
		p.checkArguments(e.AsCall(), b)
	}
	return true
}

func (p *planner) checkArguments(call ast.CallExpr, b *Binding) {
	if !call.IsMemberFunction() || len(call.Args()) != 1 {
		return
	}
	texts, _ := stringsOf(p.Constant(call.Args()[0], b))
	for _, text := range texts {
		if err := checkFactArgument(call.FunctionName(), text); err != nil {
			p.faults = append(p.faults, Fault{Offset: p.Offset(call.Args()[0]), Message: err.Error()})
		}
	}
}

func (p *planner) decorate(in instruction) (instruction, error) {
	if cost, ok := p.steps[in.ID()]; ok {
		return &node{in.ID(), func(f *frame) ref.Val {
			scopeOf(f).spend(cost)
			return in.Exec(f)
		}}, nil
	}
	switch in := in.(type) {
	case interpreter.InterpretableConstructor:
		return constantStrings(in), nil
	case interpreter.InterpretableCall:
		if plan, ok := p.calls[in.ID()]; ok {
			return p.replaceCall(in, plan)
		}
		if in.Function() == operators.In && isEmptyConstant(in.Args()[1]) {
			// Hidden from the optimiser, which would make it false even where the left side fails.
			return &node{in.ID(), in.Exec}, nil
		}
	}
	return in, nil
}

func isEmptyConstant(in instruction) bool {
	c, ok := in.(interpreter.InterpretableConst)
	return ok && length(c.Value()) == 0
}

// constantStrings folds a list of string constants, and returns any other list or map as it is.
func constantStrings(in interpreter.InterpretableConstructor) instruction {
	if in.Type() != types.ListType {
		return in
	}
	var texts []string
	for _, item := range in.InitVals() {
		c, ok := item.(interpreter.InterpretableConst)
		if !ok || c.Value().Type() != types.StringType {
			return in
		}
		texts = append(texts, string(c.Value().(types.String)))
	}
	if len(texts) == 0 {
		return in // a loop's accumulator, which cel-go recognises by its type
	}
	return interpreter.NewConstValue(in.ID(), newStringList(texts))
}

// replaceCall returns a call that is charged before it runs, not after.
func (p *planner) replaceCall(call interpreter.InterpretableCall, plan callPlan) (instruction, error) {
	run, cost, operands := plan.run, plan.cost, call.Args()
	if run == nil {
		var err error
		if run, err = p.Unit.language.binding(call); err != nil {
			return nil, err
		}
	}
	return &node{call.ID(), func(f *frame) ref.Val {
		s := scopeOf(f)
		base := len(s.stack)
		for _, operand := range operands {
			value := operand.Exec(f)
			if types.IsError(value) {
				s.stack = s.stack[:base]
				return value
			}
			s.stack = append(s.stack, value)
		}
		args := s.stack[base:]
		s.stack, s.dirty = s.stack[:base], true
		if cost != nil {
			s.spend(cost(args))
		}
		return run(args)
	}}, nil
}

// binding returns cel-go's own implementation of a call.
func (l *language) binding(call interpreter.InterpretableCall) (func([]ref.Val) ref.Val, error) {
	name := call.Function()
	if name == operators.Equals || name == operators.NotEquals {
		want := name == operators.Equals
		return func(args []ref.Val) ref.Val {
			return types.Bool((types.Equal(args[0], args[1]) == types.True) == want)
		}, nil
	}
	bindings, err := l.funcs[name].Bindings()
	if err != nil {
		return nil, err
	}
	// Overloads come before the function's own name, which dispatches among them.
	for _, b := range bindings {
		if b.Operator != call.OverloadID() && b.Operator != name {
			continue
		}
		return func(args []ref.Val) ref.Val {
			switch {
			case b.OperandTrait != 0 && !args[0].Type().HasTrait(b.OperandTrait):
				return types.NewErr("no such overload: %s", name)
			case len(args) == 1 && b.Unary != nil:
				return b.Unary(args[0])
			case len(args) == 2 && b.Binary != nil:
				return b.Binary(args[0], args[1])
			}
			return b.Function(args...)
		}, nil
	}
	return nil, fmt.Errorf("function %s has no implementation", name)
}

func scopeOf(f *frame) *Scope {
	s, _ := f.ResolveName(selfName)
	return s.(*Scope)
}
