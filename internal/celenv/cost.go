package celenv

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// Budget is what one expression may spend. A unit is one node of a loop's body
// for one turn, one element of a list or map, or a few bytes of a string.
//
// cel-go's own tracker charges a call only after it returns, and slows every
// node. Here a call pays in advance, and only work that can grow faster than
// the event is counted at all: loops, what they call, and calls that multiply.
const Budget = 20_000_000

const (
	bytesPerUnit      = 64 // for plain string functions
	regexBytesPerUnit = 2
)

// ErrBudget is the failure of an expression that spends more than [Budget].
var ErrBudget = fmt.Errorf("the expression spent its cost budget of %d units", Budget)

// spend aborts the whole expression, in the way that cel-go expects, so that
// no || can absorb the failure.
func (s *Scope) spend(cost int64) {
	if s.spent += min(cost, Budget+1); s.spent > Budget {
		panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: ErrBudget.Error()})
	}
}

// A costFunc prices a call from its operands.
type costFunc func(args []ref.Val) int64

// costOf returns how to price a call, or nil if it needs no price.
func (p *planner) costOf(call ast.CallExpr, b *Binding) costFunc {
	operands, name := Operands(call), call.FunctionName()
	if cost := multiplying(name); cost != nil {
		return cost
	}
	someConstant := func() bool {
		return slices.ContainsFunc(operands, func(e ast.Expr) bool { return p.Constant(e, b) != nil })
	}
	if name == operators.Add {
		// Even without a loop, variables that each double the last would explode.
		if accumulates(operands[0]) || b == nil && someConstant() {
			return nil
		}
		return func(args []ref.Val) int64 { return linear(args) * copyFactor }
	}
	if b == nil {
		return nil
	}
	switch name {
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional,
		operators.NotStrictlyFalse, operators.Index, operators.OptIndex, operators.OptSelect,
		operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo, operators.Negate,
		"or", "orValue", "hasValue", "value", "first", "last", "optional.of", "optional.none", "optional.ofNonZeroValue",
		overloads.TypeConvertType, overloads.TypeConvertDyn, "flag", probeFunction:
		return nil
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater,
		operators.GreaterEquals, overloads.StartsWith, overloads.EndsWith:
		if someConstant() {
			return nil
		}
		return func(args []ref.Val) int64 { return min(weigh(args[0]), weigh(args[1])) }
	case operators.In:
		if p.Constant(operands[1], b) != nil {
			return nil
		}
		return func(args []ref.Val) int64 {
			if _, hashed := args[1].(traits.Mapper); hashed {
				return weigh(args[0])
			}
			return weigh(args[1])
		}
	case overloads.Size:
		return func(args []ref.Val) int64 { return textLength(args[0]) / bytesPerUnit }
	case "is", "by", "within", "covers":
		if p.Constant(operands[1], b) != nil {
			return nil
		}
		return linear
	case "glob", "under":
		return func(args []ref.Val) int64 { return length(args[1]) }
	case overloads.Matches, "regex.extract":
		return regexCost
	}
	return linear
}

// multiplying prices the functions whose work or result can be the product of
// their operands' sizes.
func multiplying(name string) costFunc {
	switch name {
	case "lists.range":
		return func(args []ref.Val) int64 {
			n, _ := args[0].(types.Int)
			return max(int64(n), 0)
		}
	case "distinct":
		return func(args []ref.Val) int64 { return length(args[0]) * weigh(args[0]) / 2 }
	case "sets.contains", "sets.equivalent", "sets.intersects":
		return func(args []ref.Val) int64 { return length(args[0]) * weigh(args[1]) }
	case "join":
		return func(args []ref.Val) int64 {
			return weigh(args[0]) + length(args[0])*textLength(args[len(args)-1])/bytesPerUnit*copyFactor
		}
	case "indexOf", "lastIndexOf":
		return func(args []ref.Val) int64 { return length(args[0]) * (length(args[1]) + 8) / bytesPerUnit }
	case "replace":
		return func(args []ref.Val) int64 {
			growth := length(args[2]) / max(length(args[1]), 1)
			return length(args[0]) * (1 + growth) / bytesPerUnit * copyFactor
		}
	case "regex.extractAll", "regex.replace":
		return regexCost
	}
	return nil
}

// copyFactor makes building a string dearer than reading one, which keeps what
// an expression can allocate to a few hundred megabytes.
const copyFactor = 4

func regexCost(args []ref.Val) int64 { return length(args[0]) / regexBytesPerUnit }

func linear(args []ref.Val) (cost int64) {
	for _, arg := range args {
		cost += weigh(arg)
	}
	return cost
}

// accumulates reports whether e is the list that map or filter is building.
func accumulates(e ast.Expr) bool {
	return e.Kind() == ast.IdentKind && e.AsIdent() == ast.NewExprFactory().AccuIdentName()
}

func countNodes(e ast.Expr) (n int64) {
	Walk(e, nil, func(ast.Expr, *Binding) bool { n++; return true })
	return n
}

func textLength(v ref.Val) int64 {
	switch v := v.(type) {
	case types.String:
		return int64(len(v))
	case types.Bytes:
		return int64(len(v))
	}
	return 0
}

// length returns the bytes of a string, the elements of a list or map, or 0.
func length(v ref.Val) int64 {
	switch v := v.(type) {
	case traits.Lister, traits.Mapper:
		n, _ := v.(traits.Sizer).Size().(types.Int)
		return int64(n)
	}
	return textLength(v)
}

// weigh returns the cost of reading all of v, giving up once that is past the budget.
func weigh(v ref.Val) int64 { return addWeight(0, v) }

func addWeight(sum int64, v ref.Val) int64 {
	sum += 1 + textLength(v)/bytesPerUnit
	switch v := v.(type) {
	case traits.Mapper:
		for it := v.Iterator(); sum <= Budget && it.HasNext() == types.True; {
			sum = addWeight(sum, v.Get(it.Next()))
		}
	case traits.Lister:
		for it := v.Iterator(); sum <= Budget && it.HasNext() == types.True; {
			sum = addWeight(sum, it.Next())
		}
	}
	return sum
}
