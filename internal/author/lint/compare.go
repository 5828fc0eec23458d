package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/text/suggest"
)

// test translates a condition that is not made of others.
func (s scope) test(e ast.Expr) *formula {
	if sel := e.AsSelect(); sel.IsTestOnly() {
		return s.has(e, s.term(sel.Operand()), sel.FieldName())
	}
	name, args := e.AsCall().FunctionName(), celenv.Operands(e.AsCall())
	if len(args) == 2 {
		if s.noneFits(forms[name], args[1]) {
			return constant(false)
		}
		switch name {
		case operators.Equals:
			return s.equals(e, args[0], args[1])
		case operators.NotEquals:
			return not(s.equals(e, args[0], args[1]))
		case operators.In:
			return s.in(e, s.term(args[0]), s.term(args[1]))
		case operators.Less:
			return s.less(e, args[0], args[1])
		case operators.Greater:
			return s.less(e, args[1], args[0])
		case operators.LessEquals:
			return not(s.less(e, args[1], args[0]))
		case operators.GreaterEquals:
			return not(s.less(e, args[0], args[1]))
		case overloads.StartsWith, overloads.EndsWith, overloads.Contains, overloads.Matches, "is":
			return s.search(e, name, s.term(args[0]), s.term(args[1]))
		}
	}
	t := s.term(e)
	return &formula{term: t, op: opOpaque, subject: t, at: s.place(e)}
}

// opaque returns a test that its caller may go on to say more about.
func (s scope) opaque(e ast.Expr, function string, subject, argument term) *formula {
	return &formula{term: compose(function, subject, argument), op: opOpaque, subject: subject, at: s.place(e)}
}

func (s scope) has(e ast.Expr, parent term, field string) *formula {
	s.member(e, parent, field, false)
	f := s.opaque(e, "has", parent, term{key: field, testsPresence: true})
	f.op, f.text = opHas, field
	return f
}

func (s scope) equals(e, left, right ast.Expr) *formula {
	if s.x.Constant(left, s.loops) != nil {
		left, right = right, left
	}
	subject, other := s.term(left), s.term(right)
	f := s.opaque(e, "==", subject, other)
	switch text, isText := other.value.(types.String); {
	case subject.value != nil && other.value != nil && !f.readsParam:
		return constant(subject.value.Equal(other.value) == types.True)
	case subject.key == other.key && !f.readsParam:
		return constant(true)
	case isText:
		return s.restrictTo(f, []string{string(text)})
	case isNumber(other.value):
		return and(s.bound(e, left, opAtMost, other), not(s.bound(e, left, opBelow, other)))
	}
	return f
}

func (s scope) in(e ast.Expr, item, group term) *formula {
	f := s.opaque(e, "in", item, group)
	if texts, ok := celenv.Strings(group.value); ok && group.value.Type() == types.ListType {
		return s.restrictTo(f, texts)
	}
	if field, ok := item.value.(types.String); ok && group.key == "input" {
		return s.has(e, group, string(field))
	}
	return f
}

// restrictTo makes f a test that its subject is one of the texts which it can be at all.
func (s scope) restrictTo(f *formula, texts []string) *formula {
	f.op = opOneOf
	for _, text := range texts {
		if domain := f.subject.domain; domain != nil && !slices.Contains(domain, text) {
			hint := cmp.Or(suggest.Hint(events.Canonical(text), domain), "it is one of "+strings.Join(domain, ", "))
			name := f.subject.key[strings.LastIndexByte(f.subject.key, '.')+1:]
			s.dead = append(s.dead, deadTest{f.at, fmt.Sprintf("%s is never %q", name, text), hint})
		} else if !s.wrongCase(f, text) && s.fits(f.subject.form, text, f.at) {
			f.texts = append(f.texts, text)
		}
	}
	return f
}

// wrongCase notes a text that cannot be found in a subject whose case was changed.
func (s scope) wrongCase(f *formula, text string) bool {
	for function, removed := range map[string][2]rune{"lowerAscii": {'A', 'Z'}, "upperAscii": {'a', 'z'}} {
		recased := strings.HasPrefix(f.subject.key, function+"(") && strings.HasSuffix(f.subject.key, ")")
		if recased && strings.ContainsFunc(text, func(r rune) bool { return removed[0] <= r && r <= removed[1] }) {
			s.dead = append(s.dead, deadTest{f.at, fmt.Sprintf("%q is never found after %s()", text, function), "write it in the same case"})
			return true
		}
	}
	return false
}

func isNumber(v ref.Val) bool {
	switch v.(type) {
	case types.Int, types.Uint, types.Double:
		return true
	}
	return false
}

func (s scope) less(e, left, right ast.Expr) *formula {
	switch a, b := s.term(left), s.term(right); {
	case isNumber(b.value):
		return s.bound(e, left, opBelow, b)
	case isNumber(a.value):
		return not(s.bound(e, right, opAtMost, a))
	default:
		return s.opaque(e, "<", a, b)
	}
}

// bound compares with a number. A size is never negative, and a list's is zero if no element exists.
func (s scope) bound(e, subject ast.Expr, op op, limit term) *formula {
	f := s.opaque(e, fmt.Sprint("bound", op), s.term(subject), limit)
	f.op, f.number = op, float64(limit.value.ConvertToType(types.DoubleType).(types.Double))
	within := func(n float64) bool { return n < f.number || op == opAtMost && n == f.number }
	if isNumber(f.subject.value) && !f.readsParam {
		return constant(within(float64(f.subject.value.ConvertToType(types.DoubleType).(types.Double))))
	}
	if s, subject = s.resolve(subject); subject.AsCall().FunctionName() != overloads.Size || limit.readsParam {
		return f
	}
	switch list := celenv.Operands(subject.AsCall())[0]; {
	case !within(0):
		return constant(false)
	case !within(1) && s.x.AST.GetType(list.ID()).Kind() == types.ListKind:
		source, kept := s.list(list)
		return not(existsIn(source, kept, f.at))
	}
	return f
}

// search translates a method that looks for its argument in its subject.
func (s scope) search(e ast.Expr, function string, subject, argument term) *formula {
	f := s.opaque(e, function, subject, argument)
	f.function = function
	text, ok := argument.value.(types.String)
	if !ok {
		return f
	}
	switch f.text = string(text); function {
	case "is": // a prefix of the command's words
		f.op, f.subject, f.text = opPrefix, compose("words", subject), strings.Join(strings.Fields(f.text), " ")+" "
		return f
	case overloads.Matches:
		return s.matches(f)
	case overloads.StartsWith:
		f.op = opPrefix
	case overloads.EndsWith:
		f.op = opSuffix
	case overloads.Contains:
		f.op = opContains
	}
	if f.text == "" || s.wrongCase(f, f.text) || f.op == opPrefix && !s.fits(subject.form, f.text, f.at) {
		return constant(f.text == "")
	}
	return f
}

// matches makes f a search for the regex in its text.
func (t *translation) matches(f *formula) *formula {
	re, err := regexp.Compile(f.text)
	if err != nil {
		return f // compiling the policy has refused it
	}
	f.op, f.regex = opMatches, re
	pattern := parseRegex(f.text)
	if why, hint := unmatchable(pattern, f.subject.key == "tool"); why != "" {
		t.dead = append(t.dead, deadTest{f.at, why, hint})
		return constant(false)
	}
	if matchesAnything(pattern) {
		return constant(true)
	}
	return f
}
