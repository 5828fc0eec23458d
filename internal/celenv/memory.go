package celenv

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/memory"
)

const (
	memoryHas   = "memory.has"
	memoryCount = "memory.count"

	// recallCost is the price of a count, apart from its key. It is the same whether or not the
	// store is asked, so that no verdict depends on which hook read a count first.
	recallCost = 1000
)

// A Memory answers memory.has and memory.count for the hook that is running.
type Memory interface {
	// Count sums the marks of a name. The key is a hash, or empty for all of them.
	Count(name, key string) (int64, error)
}

// ReadMemory says who answers for the next hook. After [Scope.Reset] there are no marks.
// Shadow hooks see more marks than the others, so the two share no variable's value.
func (s *Scope) ReadMemory(m Memory, shadow bool) {
	if shadow != s.inShadow {
		s.forgetVariables()
	}
	s.memory, s.inShadow = m, shadow
}

// memoryFunctions have no bindings: they need the scope, so [planRecall] gives them their work.
func memoryFunctions() []cel.EnvOption {
	declare := func(name string, result *cel.Type) cel.EnvOption {
		return cel.Function(name,
			cel.Overload(name+"_name", []*cel.Type{cel.StringType}, result),
			cel.Overload(name+"_key", []*cel.Type{cel.StringType, cel.DynType}, result))
	}
	return []cel.EnvOption{declare(memoryHas, cel.BoolType), declare(memoryCount, cel.IntType)}
}

func isMemoryFunction(name string) bool { return name == memoryHas || name == memoryCount }

func planRecall(function string) callPlan {
	return callPlan{
		price: func(limit int64, args []ref.Val) int64 { return recallCost + copyPrice(limit, args) },
		run: func(s *Scope, args []ref.Val) ref.Val {
			count, err := s.recall(args)
			switch {
			case err != nil:
				return types.WrapErr(err)
			case function == memoryHas:
				return types.Bool(count > 0)
			}
			return types.Int(count)
		},
	}
}

func (s *Scope) recall(args []ref.Val) (int64, error) {
	var key string
	if len(args) > 1 {
		value, err := toJSON(args[1])
		if err != nil {
			return 0, fmt.Errorf("the key of a mark: %w", err)
		}
		key = memory.HashKey(value)
	}
	if s.memory == nil {
		return 0, nil
	}
	return s.memory.Count(string(args[0].(types.String)), key)
}

// A Recall is one place where an expression reads marks.
type Recall struct {
	Name   string
	Keyed  bool
	Offset int
}

// findRecalls lists the calls of memory's functions in the checked expression.
func (x *Expr) findRecalls() (faults []Fault) {
	if !strings.Contains(x.Text, "memory") {
		return nil
	}
	Walk(x.AST.Expr(), nil, func(e ast.Expr, _ *Binding) bool {
		call := e.AsCall()
		if !isMemoryFunction(call.FunctionName()) {
			return true
		}
		at := x.Start(call.Args()[0])
		if name, isLiteral := call.Args()[0].AsLiteral().(types.String); isLiteral {
			x.Recalls = append(x.Recalls, Recall{Name: string(name), Keyed: len(call.Args()) > 1, Offset: at})
		} else {
			faults = append(faults, Fault{
				Offset: at, Message: "the name of a mark must be a string literal",
				Hint: fmt.Sprintf(`what varies goes in the key: %s("name", key)`, call.FunctionName()),
			})
		}
		return true
	})
	return faults
}

// MarkNames returns the names of the marks that the expression reads, through variables too.
func (x *Expr) MarkNames() (names []string) {
	for _, r := range x.Recalls {
		names = append(names, r.Name)
	}
	for _, use := range x.Uses {
		if v := x.Unit.Variable(use.Name); v != nil {
			names = append(names, v.markNames...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
