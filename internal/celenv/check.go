package celenv

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/checker"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"
)

// A Fault is something wrong with an expression.
type Fault struct {
	Offset  int // in characters; negative for the expression as a whole
	Message string
	Hint    string
}

// faultOf blames an error on the expression as a whole.
func faultOf(err error) []Fault { return []Fault{{Offset: -1, Message: err.Error()}} }

// An Expr is a type-checked expression.
type Expr struct {
	Unit *Unit
	Text string
	AST  *ast.AST

	// Reads is the event's names that it reads, through variables too.
	Reads Names

	// Uses is the global names that it spells, such as "input" and "vars.x", in order.
	Uses []Use

	// Recalls is where its own text reads marks, in order.
	Recalls []Recall

	folding  folding
	restored bool // it has its guards, and is known to plan without faults
}

// A Use is one mention of a global name.
type Use struct {
	Name   string
	Reads  Names
	Offset int
}

// Check parses and type-checks text. It returns an expression or faults.
func (u *Unit) Check(text string) (*Expr, []Fault) {
	if u.deferring != nil {
		u.deferring.Lock()
		defer u.deferring.Unlock()
	}
	return u.check(text)
}

// Inspect is Check for text that is known to compile. Its result also knows how
// its macros were written, which [Expr.Source] needs. It is nil after a fault.
func (u *Unit) Inspect(text string) *Expr {
	x, _ := u.check(text, parser.PopulateMacroCalls(true))
	return x
}

// Source returns a part of an inspected expression as CEL on one line.
func (x *Expr) Source(e ast.Expr) string {
	text, err := parser.Unparse(e, x.AST.SourceInfo(), parser.WrapOnOperators())
	if err != nil {
		return "..." // a macro's own machinery, which nobody wrote
	}
	return text
}

// Start returns where the text of a part of the expression begins, in characters.
func (x *Expr) Start(e ast.Expr) int {
	start := x.Offset(e)
	Walk(e, nil, func(part ast.Expr, _ *Binding) bool {
		// Checking makes an identifier of vars.x, and leaves it at the dot.
		if at := x.Offset(part) - max(strings.IndexByte(part.AsIdent(), '.'), 0); at >= 0 && at < start {
			start = at
		}
		return true
	})
	return start
}

func (u *Unit) check(text string, options ...parser.Option) (*Expr, []Fault) {
	l, err := sharedLanguage()
	if err != nil {
		return nil, faultOf(err)
	}
	p := l.parser
	if len(options) > 0 {
		if p, err = l.newParser(options...); err != nil {
			return nil, faultOf(err)
		}
	}
	source := common.NewTextSource(text)
	parsed, errs := p.Parse(source)
	if len(errs.GetErrors()) > 0 {
		// What follows a syntax error is mostly its echo.
		return nil, []Fault{syntaxFault(source, errs.GetErrors()[0])}
	}
	x := &Expr{Unit: u, Text: text, AST: parsed}
	if faults := x.checkKeyNesting(); faults != nil {
		return nil, faults
	}
	env, err := u.checker()
	if err != nil {
		return nil, faultOf(err)
	}
	faults := x.resolve()
	checked, errs := checker.Check(parsed, source, env)
	for _, err := range errs.GetErrors() {
		faults = append(faults, u.typeFault(l, source, err))
	}
	if len(faults) > 0 {
		return nil, faults
	}
	x.AST = checked
	if faults := x.findRecalls(); faults != nil {
		return nil, faults
	}
	return x, nil
}

// copy returns an expression whose AST may be changed.
func (x *Expr) copy() *Expr {
	return &Expr{Unit: x.Unit, Text: x.Text, AST: ast.Copy(x.AST), Reads: x.Reads, Uses: x.Uses}
}

// Type returns the type of the expression's value.
func (x *Expr) Type() *types.Type { return x.AST.GetType(x.AST.Expr().ID()) }

// Offset returns the place of a part of the expression, in characters.
func (x *Expr) Offset(e ast.Expr) int {
	if r, ok := x.AST.SourceInfo().GetOffsetRange(e.ID()); ok {
		return int(r.Start)
	}
	return -1
}

// resolve records the global names in the parsed expression, and compiles the
// variables among them. It blanks out a faulty name, which the checker would
// otherwise report a second time.
func (x *Expr) resolve() (faults []Fault) {
	Walk(x.AST.Expr(), nil, func(e ast.Expr, b *Binding) bool {
		if name := b.Global(e); name != "" {
			x.use(e, name, NameOf(name))
		}
		if e.Kind() != ast.SelectKind {
			return true
		}
		sel := e.AsSelect()
		group := b.Global(sel.Operand())
		if sel.IsTestOnly() || group != "params" && group != "vars" {
			return true
		}
		reads, fault := x.Unit.lookUpMember(group, sel.FieldName())
		x.use(sel.Operand(), group+"."+sel.FieldName(), reads)
		if fault != nil {
			fault.Offset = x.Offset(sel.Operand())
			faults = append(faults, *fault)
			e.SetKindCase(ast.NewExprFactory().NewIdent(e.ID(), ".input"))
		}
		return false
	})
	return faults
}

func (x *Expr) use(e ast.Expr, name string, reads Names) {
	x.Uses = append(x.Uses, Use{Name: name, Reads: reads, Offset: x.Offset(e)})
	x.Reads |= reads
}

// lookUpMember looks up params.NAME or vars.NAME.
func (u *Unit) lookUpMember(group, name string) (Names, *Fault) {
	if group == "params" {
		if _, ok := u.params[name]; !ok {
			return 0, unknownFault("param", name, slices.Sorted(maps.Keys(u.params)), "declare it under params: in this file")
		}
		return 0, nil
	}
	v := u.variables["vars."+name]
	switch {
	case v == nil:
		var known []string
		for _, v := range u.Variables() {
			known = append(known, v.Name)
		}
		return 0, unknownFault("variable", name, known, "declare it under variables: in this file")
	case v.checking:
		return 0, &Fault{Message: fmt.Sprintf("variable %q depends on itself", name)}
	}
	if u.compile(v); v.Expr == nil {
		return 0, nil
	}
	return v.Expr.Reads, nil
}
