package celenv

import (
	"fmt"

	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// An implementation runs a call on operands of which none is an error.
// It must not keep args.
type implementation func(s *Scope, args []ref.Val) ref.Val

// implementationOf returns what cel-go would run for a call, or an equivalent.
func (l *language) implementationOf(call interpreter.InterpretableCall) (implementation, error) {
	name := call.Function()
	if name == keyGuard {
		return checkKey, nil
	}
	if len(call.Args()) == 2 {
		binary, err := l.binaryImplementationOf(call)
		return func(_ *Scope, args []ref.Val) ref.Val { return binary(args[0], args[1]) }, err
	}
	b, err := l.bindingOf(call)
	if err != nil {
		return nil, err
	}
	return func(_ *Scope, args []ref.Val) ref.Val {
		switch {
		case b.OperandTrait != 0 && !args[0].Type().HasTrait(b.OperandTrait):
			return types.NewErr("no such overload: %s", name)
		case len(args) == 1 && b.Unary != nil:
			return b.Unary(args[0])
		}
		return b.Function(args...)
	}, nil
}

func (l *language) binaryImplementationOf(call interpreter.InterpretableCall) (functions.BinaryOp, error) {
	name := call.Function()
	switch name {
	case operators.Equals:
		return func(left, right ref.Val) ref.Val { return types.Bool(types.Equal(left, right) == types.True) }, nil
	case operators.NotEquals:
		return func(left, right ref.Val) ref.Val { return types.Bool(types.Equal(left, right) != types.True) }, nil
	}
	b, err := l.bindingOf(call)
	if err != nil {
		return nil, err
	}
	binary := b.Binary
	if name == operators.Add {
		binary = func(left, right ref.Val) ref.Val { return add(left.(traits.Adder), right) }
	} else if binary == nil {
		binary = func(left, right ref.Val) ref.Val { return b.Function(left, right) }
	}
	if b.OperandTrait == 0 {
		return binary, nil
	}
	return func(left, right ref.Val) ref.Val {
		if !left.Type().HasTrait(b.OperandTrait) {
			return types.NewErr("no such overload: %s", name)
		}
		return binary(left, right)
	}, nil
}

func (l *language) bindingOf(call interpreter.InterpretableCall) (*functions.Overload, error) {
	bindings, err := l.bindings[call.Function()]()
	if err != nil {
		return nil, err
	}
	// Overloads come before the function's own name, which dispatches among them.
	for _, b := range bindings {
		if b.Operator == call.OverloadID() || b.Operator == call.Function() {
			return b, nil
		}
	}
	return nil, fmt.Errorf("function %s has no implementation", call.Function())
}

// add copies lists. cel-go would join them lazily, and then reading one element
// costs as much as the chain of joins is long.
func add(left traits.Adder, right ref.Val) ref.Val {
	sum := left.Add(right)
	list, ok := sum.(traits.Lister)
	if !ok || length(list) == length(right) || length(right) == 0 {
		return sum
	}
	items := make([]ref.Val, length(list))
	for i := range items {
		items[i] = list.Get(types.Int(i))
	}
	return types.NewRefValList(types.DefaultTypeAdapter, items)
}
