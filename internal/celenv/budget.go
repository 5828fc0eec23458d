package celenv

import (
	"fmt"

	"cel.dev/cel-go/interpreter"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// Budget is what one expression may spend. A unit is one node of a loop's body
// for one turn, one element of a list or map, or a few bytes of a string.
//
// cel-go's own tracker charges a call only after it returns, and slows every
// node. Here a call pays in advance, by the prices in price.go.
const Budget = 20_000_000

// budgetsPerRun is how many budgets a run may spend in all. A run is one
// condition, text or tree of templates, with every variable that it reads.
const budgetsPerRun = 2

// ErrBudget is the failure of an expression that spends more than [Budget].
var ErrBudget = fmt.Errorf("the expression spent its cost budget of %d units; split the call into smaller ones, or simplify the expression", Budget)

// A meter counts what the current run spends.
type meter struct {
	run      uint64 // its number, which tells the variables that it has paid for
	runSpent int64
	runOver  bool  // it has spent too much, and every expression in it must fail
	jsonRoom int64 // the bytes that its templates may still render

	expression account // the innermost one under way
}

// An account is what one expression has spent.
type account struct {
	budget, spent int64
	over          bool
}

func (m *meter) startRun() {
	m.run++
	m.runSpent, m.runOver, m.jsonRoom = 0, false, jsonval.MaxBytes
}

// left returns what the expression may still spend.
func (m *meter) left() int64 { return m.expression.budget - m.expression.spent }

// charge reports whether the expression can afford cost, and if so takes it.
func (m *meter) charge(cost int64) bool {
	if cost > m.left() {
		m.expression.over = true
		return false
	}
	m.expression.spent += cost
	return m.chargeRun(cost)
}

func (m *meter) chargeRun(cost int64) bool {
	if m.runSpent += cost; m.runSpent > budgetsPerRun*m.expression.budget {
		m.runOver = true
	}
	return !m.runOver
}

// spend is charge for code that cel-go calls.
func (m *meter) spend(cost int64) {
	if !m.charge(cost) {
		abort()
	}
}

// abort ends the whole expression, in the way that cel-go expects, so that no || can absorb the failure.
func abort() {
	panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: ErrBudget.Error()})
}
