package celenv

import (
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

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

// A turn is a loop's condition, which pays for one turn of the loop.
type turn struct {
	condition instruction
	cost      int64
}

func (t *turn) ID() int64 { return t.condition.ID() }

func (t *turn) Exec(f *frame) ref.Val {
	scopeOf(f).spend(t.cost)
	return t.condition.Exec(f)
}

func (t *turn) Eval(vars interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(vars, t.Exec)
}

func lookUpInSet(call interpreter.InterpretableCall, set *constantSet) instruction {
	operand := call.Args()[0]
	return &node{call.ID(), func(f *frame) ref.Val {
		item := operand.Exec(f)
		if types.IsError(item) {
			return item
		}
		return types.Bool(set.contains(item))
	}}
}

// replaceCall returns a call that is charged before it runs, not after.
func (p *planner) replaceCall(call interpreter.InterpretableCall, plan callPlan) (instruction, error) {
	run, price, operands := plan.run, plan.price, call.Args()
	if run == nil {
		var err error
		if run, err = p.language.implementationOf(call); err != nil {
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
		if price != nil {
			s.spend(price(s.left(), args))
		}
		return run(s, args)
	}}, nil
}

// replaceTest is replaceCall for a function that [isTest]. On short operands it needs no scope.
func (p *planner) replaceTest(call interpreter.InterpretableCall, price price) (instruction, error) {
	test, err := p.language.binaryImplementationOf(call)
	if err != nil {
		return nil, err
	}
	first, second := call.Args()[0], call.Args()[1]
	return &node{call.ID(), func(f *frame) ref.Val {
		left := first.Exec(f)
		if _, failed := left.(*types.Err); failed {
			return left
		}
		right := second.Exec(f)
		if _, failed := right.(*types.Err); failed {
			return right
		}
		if !isShort(left) || !isShort(right) {
			s := scopeOf(f)
			base := len(s.stack)
			s.stack, s.dirty = append(s.stack, left, right), true
			args := s.stack[base:]
			s.stack = s.stack[:base]
			s.spend(price(s.left(), args))
		}
		return test(left, right)
	}}, nil
}

// replaceSize is replaceCall for size, which has to count only the characters of a string.
func replaceSize(call interpreter.InterpretableCall) instruction {
	operand := call.Args()[0]
	return &node{call.ID(), func(f *frame) ref.Val {
		switch value := operand.Exec(f).(type) {
		case types.String:
			if len(value) >= shortText {
				scopeOf(f).spend(int64(len(value)) / readBytesPerUnit)
			}
			return value.Size()
		case *types.Err:
			return value
		case traits.Sizer:
			return value.Size()
		}
		return types.NewErr("no such overload: size")
	}}
}

func scopeOf(f *frame) *Scope {
	s, _ := f.ResolveName(scopeName)
	return s.(*Scope)
}
