package program

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/checker"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"github.com/celgate/celgate/internal/suggest"
)

// A Fault is something wrong with an expression.
type Fault struct {
	Offset  int // in characters; negative for the expression as a whole
	Message string
	Hint    string
}

// An Expr is a type-checked expression.
type Expr struct {
	Unit *Unit
	Text string
	AST  *ast.AST

	// Reads is the event's names that it reads, through variables too.
	Reads Names

	// Uses is the global names that it spells, such as "input" and "vars.x", in order.
	Uses []Use
}

// A Use is one mention of a global name.
type Use struct {
	Name   string
	Reads  Names
	Offset int
}

// Check parses and type-checks text. It returns an expression or faults.
func (u *Unit) Check(text string) (*Expr, []Fault) {
	source := common.NewTextSource(text)
	parsed, errs := u.language.parser.Parse(source)
	if len(errs.GetErrors()) > 0 {
		// What follows a syntax error is mostly its echo.
		return nil, []Fault{syntaxFault(source, errs.GetErrors()[0])}
	}
	x := &Expr{Unit: u, Text: text, AST: parsed}
	faults := x.resolve()
	checked, errs := checker.Check(parsed, source, u.checker)
	for _, err := range errs.GetErrors() {
		faults = append(faults, u.typeFault(source, err))
	}
	if len(faults) > 0 {
		return nil, faults
	}
	x.AST = checked
	return x, nil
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
		reads, fault := x.Unit.member(group, sel.FieldName())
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

// member looks up params.NAME or vars.NAME.
func (u *Unit) member(group, name string) (Names, *Fault) {
	if group == "params" {
		if _, ok := u.params[name]; !ok {
			return 0, unknown("param", name, slices.Sorted(maps.Keys(u.params)), "declare it under params: in this file")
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
		return 0, unknown("variable", name, known, "declare it under variables: in this file")
	case v.checking:
		return 0, &Fault{Message: fmt.Sprintf("variable %q depends on itself", name)}
	}
	if u.compile(v); v.Expr == nil {
		return 0, nil
	}
	return v.Expr.Reads, nil
}

func unknown(what, name string, known []string, otherwise string) *Fault {
	f := &Fault{Message: fmt.Sprintf("unknown %s %q", what, name), Hint: suggest.Hint(name, known)}
	if f.Hint == "" {
		f.Hint = otherwise
	}
	return f
}

func offsetOf(source common.Source, err *common.Error) int {
	if offset, ok := source.LocationOffset(err.Location); ok {
		return int(offset)
	}
	return -1
}

func syntaxFault(source common.Source, err *common.Error) Fault {
	f := Fault{Offset: offsetOf(source, err), Message: strings.Replace(err.Message, "Syntax error", "syntax error", 1)}
	rest := string([]rune(source.Content())[min(max(f.Offset, 0), len([]rune(source.Content()))):])
	word, _, _ := strings.Cut(rest, " ")
	switch {
	case strings.Contains(source.Content(), "${{"):
		f.Hint = "this is CEL already: leave out the ${{ }}"
	case word == "and" || word == "or" || strings.HasPrefix(source.Content(), "not "):
		f.Hint = "CEL spells and, or and not as &&, || and !"
	case strings.HasPrefix(rest, "=~"):
		f.Hint = `match a regex with text.matches("pattern")`
	case strings.HasPrefix(rest, "="):
		f.Hint = "compare with =="
	case word == "contains" || word == "matches" || word == "startsWith" || word == "endsWith":
		f.Hint = fmt.Sprintf(`call it as a method: text.%s("...")`, word)
	case strings.Contains(rest, `\`):
		f.Hint = `a backslash in a string must be doubled, or the string written raw: r"\d+"`
	case strings.ContainsAny(rest, "“”‘’"):
		f.Hint = "use straight quotes"
	default:
		f.Hint = "check the quotes, brackets and operators"
	}
	return f
}

// typeFault puts the checker's most common complaints in a policy author's words.
func (u *Unit) typeFault(source common.Source, err *common.Error) Fault {
	f := &Fault{Message: err.Message}
	kind, rest, _ := strings.Cut(err.Message, " '")
	name, _, _ := strings.Cut(rest, "'")
	offset := offsetOf(source, err)
	switch kind {
	case "undeclared reference to":
		text := []rune(source.Content())
		if offset >= 0 && offset < len(text) && text[offset] == '(' {
			f = unknown("function", name, u.language.functionNames(), "docs/cel.md lists the functions")
		} else {
			f = u.unknownName(name)
		}
	case "undefined field":
		var known []string
		for _, s := range shapes() {
			known = append(known, s.fieldNames()...)
		}
		f = unknown("field", name, known, "docs/cel.md and docs/facts.md list the fields")
	case "found no matching overload for":
		_, operands, _ := strings.Cut(rest, "applied to ")
		f.Message = fmt.Sprintf("%s cannot be applied to %s", strings.Trim(name, "_@"), strings.Trim(operands, "'"))
		f.Hint = "check the types of its operands"
	}
	f.Offset = offset
	return *f
}

func (u *Unit) unknownName(name string) *Fault {
	f := unknown("name", name, append(eventNames[:], "params", "vars", "true", "false"),
		fmt.Sprintf("write a string in quotes (%q), and a field of the tool's input as input.%s", name, name))
	if _, ok := u.params[name]; ok {
		f.Hint = fmt.Sprintf("did you mean params.%s?", name)
	} else if u.variables["vars."+name] != nil {
		f.Hint = fmt.Sprintf("did you mean vars.%s?", name)
	} else if ours, ok := map[string]string{"tool_name": "tool", "tool_input": "input", "tool_response": "output", "command": "input.command"}[name]; ok {
		f.Hint = fmt.Sprintf("did you mean %q?", ours)
	}
	return f
}

func (l *language) functionNames() []string {
	names := slices.Collect(maps.Keys(l.funcs))
	for _, macro := range l.env.Macros() {
		names = append(names, macro.Function())
	}
	slices.Sort(names)
	return names
}
