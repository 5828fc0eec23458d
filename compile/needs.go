package compile

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/internal/facts/paths"
)

// A deriver works out what an expression needs of an event.
//
// The invariant: when the needs are not met, the expression is exactly false.
// "Not true" would be too weak, since an error has to reach on_error. It holds
// for && because CEL's false absorbs an error on either side, and for a test
// on a field because a field that does not resolve meets every term. Whatever
// is not understood needs nothing.
type deriver struct {
	*celenv.Expr
	fields *fieldTable

	// element is the name that runs over fact, inside the body of a loop.
	element *celenv.Binding
	fact    celenv.Names

	// item is the name that runs over list, a field of an element, inside the body of a further loop.
	item *celenv.Binding
	list celenv.Field

	// variables is how many more may be looked into, which bounds the work.
	variables *int
}

func (t *fieldTable) needs(x *celenv.Expr) index.Needs {
	return deriver{Expr: x, fields: t, variables: new(32)}.condition(x.AST.Expr(), nil).CostlyLast()
}

func (d deriver) condition(e ast.Expr, b *celenv.Binding) index.Needs {
	if inner, ok := d.variable(e, b); ok {
		return inner.condition(inner.AST.Expr(), nil)
	}
	switch e.Kind() {
	case ast.CallKind:
		return d.call(e.AsCall(), b)
	case ast.ComprehensionKind:
		return d.exists(e.AsComprehension(), b)
	case ast.SelectKind:
		if sel := e.AsSelect(); sel.IsTestOnly() {
			return d.presence(sel.Operand(), sel.FieldName(), b)
		}
		if f, ok := d.field(e, b); ok && f.Root&celenv.FactNames != 0 && d.is(e, types.BoolType) {
			return d.anyOf(f, index.Equals, celenv.True)
		}
	}
	if d.Constant(e, b) == types.False {
		return index.Never()
	}
	return nil
}

// variable returns a deriver for the definition of e, if e is vars.NAME.
func (d deriver) variable(e ast.Expr, b *celenv.Binding) (deriver, bool) {
	v := d.Unit.Variable(b.Global(e))
	if v == nil || v.Expr == nil || *d.variables == 0 {
		return d, false
	}
	*d.variables--
	return deriver{Expr: v.Expr, fields: d.fields, variables: d.variables}, true
}

func (d deriver) is(e ast.Expr, t *types.Type) bool { return d.AST.GetType(e.ID()).IsExactType(t) }

func (d deriver) text(e ast.Expr, b *celenv.Binding) (string, bool) {
	text, ok := d.Constant(e, b).(types.String)
	return string(text), ok
}

func (d deriver) call(call ast.CallExpr, b *celenv.Binding) index.Needs {
	args := celenv.Operands(call)
	if len(args) != 2 {
		return nil
	}
	left, right := args[0], args[1]
	switch call.FunctionName() {
	case operators.LogicalAnd:
		return slices.Concat(d.condition(left, b), d.condition(right, b))
	case operators.LogicalOr:
		return index.Or(d.condition(left, b), d.condition(right, b))
	case operators.Equals:
		return slices.Concat(d.compare(left, index.Equals, right, b), d.compare(right, index.Equals, left, b))
	case operators.In:
		return d.membership(left, right, b)
	case operators.Greater, operators.NotEquals:
		if size := left.AsCall(); size.FunctionName() == overloads.Size && d.Constant(right, b) == types.IntZero {
			return d.nonEmpty(celenv.Operands(size)[0], b)
		}
		if call.FunctionName() == operators.NotEquals {
			return d.otherOp(left, right, b)
		}
	case overloads.Contains:
		return d.compare(left, index.Contains, right, b)
	case overloads.StartsWith:
		return d.compare(left, index.HasPrefix, right, b)
	case overloads.EndsWith:
		return d.compare(left, index.HasSuffix, right, b)
	case overloads.Matches:
		f, _, isField := d.textField(left, b)
		if pattern, ok := d.text(right, b); ok && isField {
			return regexNeeds(pattern, func(op index.Op, text string) index.Term { return d.fields.term(f, op, text) })
		}
	case "is":
		return d.commandIs(left, right, b)
	case "has_words":
		return d.commandHasWords(left, right, b)
	case "ends_with":
		return d.fileEndsWith(left, right, b)
	case "within":
		return d.filePasses(celenv.WithinTest, left, right, b)
	case "glob":
		return d.filePasses(celenv.GlobTest, left, right, b)
	}
	return nil
}

func (d deriver) compare(subject ast.Expr, op index.Op, operand ast.Expr, b *celenv.Binding) index.Needs {
	if text, ok := d.text(operand, b); ok {
		return d.test(subject, op, b, text)
	}
	return nil
}

// otherOp handles f.op != "read", which is how most rules about files begin.
func (d deriver) otherOp(subject, operand ast.Expr, b *celenv.Binding) index.Needs {
	f, isField := d.field(subject, b)
	if op, ok := d.text(operand, b); ok && isField && f.Root == celenv.NameFiles && slices.Equal(f.Path, []string{"op"}) {
		return d.anyOf(f, index.Differs, op)
	}
	return nil
}

// test returns the needs of comparing subject with any of the texts.
func (d deriver) test(subject ast.Expr, op index.Op, b *celenv.Binding, texts ...string) index.Needs {
	f, recased, ok := d.textField(subject, b)
	if !ok {
		return nil
	}
	if recased && op == index.Equals {
		op = index.HasPrefix // the nearest test that ignores case
	}
	if op != index.Equals && slices.ContainsFunc(texts, unscannable) {
		return nil
	}
	return d.anyOf(f, op, texts...)
}

// unscannable reports whether a string function can find text where the scan
// would not. U+FFFD also stands for invalid bytes.
func unscannable(text string) bool { return text == "" || strings.Contains(text, "\uFFFD") }

func (d deriver) anyOf(f celenv.Field, op index.Op, texts ...string) index.Needs {
	return index.Needs{d.fields.terms(f, op, texts)}
}

func (d deriver) membership(item, group ast.Expr, b *celenv.Binding) index.Needs {
	if constant := d.Constant(group, b); constant != nil {
		// An empty list has no term that an unresolved field could meet.
		if texts, ok := celenv.Strings(constant); ok && constant.Type() == types.ListType && len(texts) > 0 {
			return d.test(item, index.Equals, b, texts...)
		}
		return nil
	}
	text, ok := d.text(item, b)
	if !ok {
		return nil
	}
	if f, ok := d.field(group, b); ok && f.Root&celenv.FactNames != 0 {
		return d.anyOf(f, index.Equals, text)
	}
	return d.presence(group, text, b)
}

func (d deriver) presence(parent ast.Expr, key string, b *celenv.Binding) index.Needs {
	f, ok := d.field(parent, b)
	if !ok || f.Root != celenv.NamePayload || f.Optional > 0 {
		return nil
	}
	f.Path, f.Presence = append(f.Path, key), true
	return d.anyOf(f, index.Equals, celenv.True)
}

// commandIs needs one of the forms' names. It also needs the last operand that one of them spells out, or the name of one that spells out none.
func (d deriver) commandIs(command, arg ast.Expr, b *celenv.Binding) index.Needs {
	forms, ok := celenv.Strings(d.Constant(arg, b))
	if !ok || len(forms) == 0 || !d.isElement(command, b) || d.fact != celenv.NameCommands {
		return nil
	}
	mayBeFlag := func(word string) bool { return word[0] == '-' || word[0] == '/' }
	var names, bareNames, lastOperands []string
	for _, form := range forms {
		words := strings.Fields(form)
		if len(words) == 0 {
			return nil
		}
		names = append(names, words[0])
		if operands := slices.DeleteFunc(words[1:], mayBeFlag); len(operands) > 0 {
			lastOperands = append(lastOperands, operands[len(operands)-1])
		} else {
			bareNames = append(bareNames, words[0])
		}
	}
	name := d.elementField("name")
	needs := d.anyOf(name, index.Equals, slices.Compact(names)...)
	if len(lastOperands) == 0 {
		return needs
	}
	return append(needs, slices.Concat(
		d.fields.terms(d.elementField("operands"), index.Equals, slices.Compact(lastOperands)),
		d.fields.terms(name, index.Equals, slices.Compact(bareNames))))
}

// fileEndsWith needs one of the endings in any case, since the file system may ignore that.
func (d deriver) fileEndsWith(file, arg ast.Expr, b *celenv.Binding) index.Needs {
	endings, ok := celenv.Strings(d.Constant(arg, b))
	if !ok || len(endings) == 0 || !d.isElement(file, b) || d.fact != celenv.NameFiles {
		return nil
	}
	folded := make([]string, len(endings))
	for i, ending := range endings {
		if folded[i] = paths.Fold(ending); unscannable(folded[i]) {
			return nil
		}
	}
	return d.anyOf(d.elementField(celenv.FoldedPath), index.HasSuffix, folded...)
}

// filePasses has the index try a test on each file. No literal can stand for the test, since it follows links.
func (d deriver) filePasses(test string, file, arg ast.Expr, b *celenv.Binding) index.Needs {
	texts, ok := celenv.Strings(d.Constant(arg, b))
	if !ok || !d.isElement(file, b) || d.fact != celenv.NameFiles {
		return nil
	}
	f := d.elementField(test)
	f.Path = append(f.Path, texts...)
	return d.anyOf(f, index.Equals, celenv.True)
}

// commandHasWords needs the last word of one of the forms as an argument, and the first word of one in the name or an argument.
func (d deriver) commandHasWords(command, arg ast.Expr, b *celenv.Binding) index.Needs {
	forms, ok := celenv.Strings(d.Constant(arg, b))
	if !ok || len(forms) == 0 || !d.isElement(command, b) || d.fact != celenv.NameCommands {
		return nil
	}
	var firsts, lasts []string
	for _, form := range forms {
		words := strings.Fields(form)
		if len(words) == 0 || unscannable(words[0]) || strings.Join(words, " ") != form {
			return nil
		}
		firsts, lasts = append(firsts, words[0]), append(lasts, words[len(words)-1])
	}
	slices.Sort(lasts)
	name, args, firsts := d.elementField("name"), d.elementField("args"), slices.Compact(firsts)
	return slices.Concat(d.anyOf(args, index.Equals, slices.Compact(lasts)...),
		index.Or(d.anyOf(name, index.Equals, firsts...), d.anyOf(args, index.Contains, firsts...)))
}

// exists handles list.exists(x, body), which is false if the body is for every element.
func (d deriver) exists(loop ast.ComprehensionExpr, b *celenv.Binding) index.Needs {
	step := loop.LoopStep().AsCall()
	if loop.AccuInit().AsLiteral() != types.False || step.FunctionName() != operators.LogicalOr {
		return nil
	}
	body := step.Args()[1]
	if texts, ok := celenv.Strings(d.Constant(loop.IterRange(), b)); ok && d.Constant(loop.IterRange(), b).Type() == types.ListType {
		return d.existsAmong(texts, body, b.Inside(loop), loop.IterVar())
	}
	if list, ok := d.field(loop.IterRange(), b); ok && list.Root&celenv.FactNames != 0 {
		inside := b.Inside(loop)
		d.item, d.list = inside.Find(loop.IterVar()), list
		return d.condition(body, inside)
	}
	return d.someElement(loop, body, b)
}

// existsAmong handles a body such as field.contains(x), where x runs over constant texts.
func (d deriver) existsAmong(texts []string, body ast.Expr, b *celenv.Binding, name string) index.Needs {
	if len(texts) == 0 {
		return index.Never()
	}
	call := body.AsCall()
	if !call.IsMemberFunction() || len(call.Args()) != 1 || call.Args()[0].AsIdent() != name {
		return nil
	}
	switch call.FunctionName() {
	case overloads.Contains:
		return d.test(call.Target(), index.Contains, b, texts...)
	case overloads.StartsWith:
		return d.test(call.Target(), index.HasPrefix, b, texts...)
	case overloads.EndsWith:
		return d.test(call.Target(), index.HasSuffix, b, texts...)
	}
	return nil
}

// someElement returns what is needed for a body not to be false on some element of a list.
//
// A fact that cannot be worked out fails the loop whatever the body is. Its
// fields are then unresolved, so only the clauses that mention one are kept.
func (d deriver) someElement(loop ast.ComprehensionExpr, body ast.Expr, b *celenv.Binding) index.Needs {
	fact := celenv.NameOf(b.Global(loop.IterRange())) & celenv.FactNames
	if fact == 0 {
		return d.nonEmpty(loop.IterRange(), b)
	}
	inside := b.Inside(loop)
	d.element, d.fact = inside.Find(loop.IterVar()), fact
	ofFact := func(t index.Term) bool { return d.fields.field(t).Root == fact }
	needs := slices.DeleteFunc(slices.Clone(d.condition(body, inside)), func(c index.Clause) bool { return !slices.ContainsFunc(c, ofFact) })
	if len(needs) == 0 {
		return d.nonEmpty(loop.IterRange(), b)
	}
	return needs
}

// nonEmpty returns needs that are unmet only when a list is empty.
func (d deriver) nonEmpty(list ast.Expr, b *celenv.Binding) index.Needs {
	if inner, ok := d.variable(list, b); ok {
		return inner.nonEmpty(inner.AST.Expr(), nil)
	}
	if constant, ok := d.Constant(list, b).(traits.Lister); ok && constant.Size() == types.IntZero {
		return index.Never()
	}
	if fact := celenv.NameOf(b.Global(list)) & celenv.FactNames; fact != 0 {
		return d.anyOf(celenv.Field{View: d.Unit.View, Root: fact, Presence: true}, index.Equals, celenv.True)
	}
	loop := list.AsComprehension()
	if list.Kind() != ast.ComprehensionKind || loop.AccuInit().Kind() != ast.ListKind || loop.AccuInit().AsList().Size() > 0 {
		return nil
	}
	switch step := loop.LoopStep().AsCall(); step.FunctionName() {
	case operators.Conditional: // filter, and map with a filter, step by: keep ? result + [x] : result
		return d.someElement(loop, step.Args()[0], b)
	case operators.Add: // map steps by: result + [x]
		return d.nonEmpty(loop.IterRange(), b)
	}
	return nil
}
