package celenv

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"

	"github.com/celgate/celgate/internal/facts"
)

// A planner decides which instructions of cel-go's plan to replace, and with what.
type planner struct {
	*Expr
	language *language
	faults   []Fault

	// These are by expression ID.
	calls     map[int64]callPlan
	turnCosts map[int64]int64 // by the loop's condition
	discarded map[int64]bool  // calls whose result is only tested

	regexSize int // the instructions of the regexes compiled so far
}

// A callPlan replaces a call.
type callPlan struct {
	price  price          // nil if the call is exempt
	run    implementation // nil for cel-go's own
	set    *constantSet   // if not nil, the call asks whether its first operand is in this set
	inLoop bool
}

// Plan makes the expression runnable, compiling the regexes in it.
// It returns a program or faults.
func (x *Expr) Plan() (*Program, []Fault) { return x.plan() }

func (x *Expr) plan(extra ...cel.ProgramOption) (*Program, []Fault) {
	l, err := sharedLanguage()
	if err != nil {
		return nil, faultOf(err)
	}
	p := &planner{Expr: x.withGuards(), language: l, calls: map[int64]callPlan{}, turnCosts: map[int64]int64{}, discarded: map[int64]bool{}}
	Walk(p.AST.Expr(), nil, p.visit)
	if len(p.faults) > 0 {
		return nil, p.faults
	}
	// The program keeps its decorators, and must not keep the AST through them.
	defer func() { *p = planner{} }()
	planned, err := l.env.PlanProgram(p.AST,
		append(extra, cel.CustomDecoratorV2(p.decorate), cel.EvalOptions(cel.OptOptimize))...)
	if err != nil {
		return nil, faultOf(err)
	}
	return &Program{unit: x.Unit, cel: planned}, nil
}

func (p *planner) visit(e ast.Expr, b *Binding) bool {
	switch e.Kind() {
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		p.turnCosts[loop.LoopCondition().ID()] = p.turnCost(loop.LoopStep())
	case ast.StructKind:
		p.faults = append(p.faults, Fault{Offset: p.Offset(e), Message: "objects cannot be constructed", Hint: `use a map: {"key": value}`})
	case ast.CallKind:
		if plan := p.planCall(e, b); plan.price != nil || plan.run != nil || plan.set != nil {
			p.calls[e.ID()] = plan
		}
		p.noteDiscarded(e.AsCall())
		p.checkArguments(e.AsCall(), b)
	}
	return true
}

func (p *planner) planCall(e ast.Expr, b *Binding) callPlan {
	switch call := e.AsCall(); {
	case isRegexFunction(call.FunctionName()):
		return p.planRegex(call, b)
	case isMemoryFunction(call.FunctionName()):
		return planRecall(call.FunctionName())
	case call.FunctionName() == optionalGuard:
		return callPlan{run: checkOptional}
	case call.FunctionName() == operators.In:
		if set := newConstantSet(p.Constant(call.Args()[1], b)); set != nil {
			return callPlan{set: set}
		}
	}
	return callPlan{price: p.priceOf(e, b), run: withOwnFormats(e.AsCall().FunctionName(), p.Unit.View), inLoop: b != nil}
}

// checkArguments reports the constant patterns of glob and looks_at that are malformed.
func (p *planner) checkArguments(call ast.CallExpr, b *Binding) {
	if name := call.FunctionName(); name != "glob" && name != "looks_at" {
		return
	}
	patterns, _ := Strings(p.Constant(call.Args()[0], b))
	for _, pattern := range patterns {
		if err := facts.CheckGlob(pattern); err != nil {
			p.faults = append(p.faults, Fault{Offset: p.Offset(call.Args()[0]), Message: err.Error()})
		}
	}
}

func (p *planner) decorate(in instruction) (instruction, error) {
	if cost, ok := p.turnCosts[in.ID()]; ok {
		return &turn{in, cost}, nil
	}
	switch in := in.(type) {
	case interpreter.InterpretableConstructor:
		return constantStrings(in), nil
	case interpreter.InterpretableCall:
		switch plan, ok := p.calls[in.ID()]; {
		case !ok, !plan.inLoop && convertsSmallConstant(in):
		case plan.set != nil:
			return lookUpInSet(in, plan.set), nil
		case in.Function() == overloads.Size:
			return replaceSize(in), nil
		case plan.run == nil && len(in.Args()) == 2 && isTest(in.Function()):
			return p.replaceTest(in, plan.price)
		default:
			return p.replaceCall(in, plan)
		}
	}
	return in, nil
}

// convertsSmallConstant reports whether to leave a call to cel-go's optimiser,
// which runs it at load, so that a fault such as duration("1x") is found then.
func convertsSmallConstant(call interpreter.InterpretableCall) bool {
	if !overloads.IsTypeConversionFunction(call.Function()) {
		return false
	}
	operand, ok := call.Args()[0].(interpreter.InterpretableConst)
	return ok && measure(smallWeight, operand.Value()).weight() <= smallWeight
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
