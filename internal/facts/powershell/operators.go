package powershell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/shell"
)

func (in *interpreter) unary(u *syntax.Unary) value {
	v := in.value(u.Operand)
	switch u.Operator {
	case ",":
		return in.listOf([]value{v})
	case "-join":
		return textValue(in.join(in.items(v), ""))
	case "++", "--":
		in.assign(u.Operand, unknownNumber())
		return unknownNumber()
	case "-", "+", "-bnot":
		return unknownNumber()
	}
	return in.derived(v)
}

func (in *interpreter) binary(b *syntax.Binary) value {
	left := in.value(b.First)
	for _, next := range b.Rest {
		var right value
		if next.Operator == "-and" || next.Operator == "-or" || next.Operator == "??" {
			in.conditionally(func() { right = in.value(next.Operand) })
		} else {
			right = in.value(next.Operand)
		}
		left = in.operate(left, next.Operator, right)
	}
	return left
}

func (in *interpreter) operate(left value, operator string, right value) value {
	switch operator {
	case "+":
		return in.add(left, right)
	case "-", "/", "%", "*":
		if left.kind == number {
			return unknownNumber()
		}
	case "..":
		if left.kind == number {
			return in.listOf(uncertain([]value{unknownNumber()}))
		}
	case "-join":
		return textValue(in.join(in.items(left), in.asText(right)))
	case "-f":
		return in.format(left, in.items(right))
	case "-replace", "-ireplace", "-creplace":
		in.runBlocksIn(right, nil)
		return in.replace(left, in.items(right), operator != "-creplace")
	case "-as":
		if right.kind != typeName {
			return in.unknown(left)
		}
		return in.derived(in.cast(&syntax.Type{Name: right.text}, left))
	}
	return in.derived(left, right)
}

func (in *interpreter) add(left, right value) value {
	switch left.kind {
	case null:
		return right
	case number:
		return unknownNumber()
	case list:
		if items := left.collection.items; len(items) == 1 && items[0].uncertain && items[0].kind == text && shell.HasHole(items[0].text) {
			break // what a program prints is as likely to be one line
		}
		return in.listOf(append(in.items(left), in.items(right)...))
	case table:
		if right.kind != table || !in.shell.Spend(len(left.collection.keys)+len(right.collection.keys), 0) {
			return in.derived()
		}
		a, b := left.collection, right.collection
		return value{kind: table, collection: &collection{items: slices.Concat(a.items, b.items), keys: append(slices.Clip(a.keys), b.keys...), branch: in.branch}}
	}
	return textValue(in.join([]value{textValue(in.asText(left)), textValue(in.asText(right))}, ""))
}

// format fills in {0} and its like. Any other placeholder makes its part unknown.
func (in *interpreter) format(template value, args []value) value {
	if !template.isKnown() || strings.Contains(template.text, "{{") || slices.ContainsFunc(args[:max(len(args)-1, 0)], isUncertain) {
		return in.derived(append(args, template)...)
	}
	var parts []value
	for rest := template.text; rest != "" && in.shell.Spend(2, 0); {
		before, after, found := strings.Cut(rest, "{")
		var placeholder string
		placeholder, rest, _ = strings.Cut(after, "}")
		parts = append(parts, textValue(before))
		if i, err := strconv.Atoi(placeholder); err == nil && i >= 0 && i < len(args) {
			parts = append(parts, textValue(in.asText(args[i])))
		} else if found {
			parts = append(parts, in.derived(args...))
		}
	}
	return textValue(in.join(parts, ""))
}

// replace works out -replace if its pattern is plain text. Beyond that, Go's patterns differ from those of .NET.
func (in *interpreter) replace(subject value, args []value, anyCase bool) value {
	args = append(args, textValue(""))
	if len(args) < 2 || !subject.isKnown() || !args[0].isKnown() || !args[1].isKnown() || strings.Contains(args[1].text, "$") {
		return in.derived(append(args, subject)...)
	}
	old := strings.NewReplacer(`\\`, `\`, `\.`, ".").Replace(args[0].text)
	if old == "" || regexp.QuoteMeta(old) != args[0].text || anyCase && strings.ToLower(old) != strings.ToUpper(old) &&
		strings.Count(strings.ToLower(subject.text), strings.ToLower(old)) != strings.Count(subject.text, old) {
		return in.derived(subject)
	}
	return in.replaceText(subject.text, old, args[1].text)
}

func (in *interpreter) replaceText(subject, old, replacement string) value {
	if !in.shell.Spend(1, len(subject)+strings.Count(subject, old)*len(replacement)) {
		return value{}
	}
	return textValue(strings.ReplaceAll(subject, old, replacement))
}
