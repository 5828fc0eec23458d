package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
)

// bindParams sets a block's parameters, $args and $input in the current scope.
// Unless it is certain where each argument goes, those that were not given by name are unknown.
func (in *interpreter) bindParams(b *syntax.Block, args []argument, input flow) {
	if !in.shell.Spend(len(args), len(args)*len(b.Params)) {
		return
	}
	given, rest, certain := namedArguments(b.Params, args)
	certain = certain && !input.present && (len(rest) == 0 || !slices.ContainsFunc(b.Params, choosesPosition))
	all := in.derived(append(slices.Clone(rest), input.items...)...)
	for i, param := range b.Params {
		v, isGiven := given[i]
		fallback := in.value(param.Default)
		switch {
		case isGiven:
		case !certain:
			v = all
		case len(rest) > 0 && !isSwitch(param):
			v, rest = rest[0], rest[1:]
		default:
			v = fallback
		}
		for _, attribute := range param.Attributes {
			if v.kind != null || attribute.Attribute {
				v = in.cast(attribute, v)
			}
		}
		in.setVariable(param.Name, v)
	}
	if slices.ContainsFunc(args, func(arg argument) bool { return arg.anything }) {
		rest = uncertain([]value{all})
	}
	if args != nil || in.scope.parent != nil {
		in.store(in.scope, "args", in.listOf(rest))
	}
	if input.present {
		in.store(in.scope, "input", in.listOf(input.items))
	}
}

// namedArguments returns the values of the parameters that are given by name, by their index, and the other arguments.
func namedArguments(params []syntax.Param, args []argument) (given map[int]value, rest []value, certain bool) {
	given, certain = map[int]value{}, true
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch at := findParam(params, arg.name()); {
		case arg.parameter == "":
			rest, certain = append(rest, arg.value), certain && !arg.anything
		case at < 0: // an alias, a common parameter, or one to pass on
			rest, certain = append(rest, value{kind: parameterName, text: arg.parameter}), false
			if arg.attached {
				rest = append(rest, arg.value)
			}
		case arg.attached:
			given[at] = arg.value
		case isSwitch(params[at]) || i+1 == len(args):
			given[at] = booleanValue(true)
		default:
			i++
			given[at] = args[i].value
		}
	}
	return given, rest, certain
}

// findParam returns the index of the parameter that has a name or alone starts with it, or -1.
func findParam(params []syntax.Param, name string) int {
	found, count := -1, 0
	for i, param := range params {
		if strings.EqualFold(param.Name, name) {
			return i
		}
		if len(name) < len(param.Name) && strings.EqualFold(param.Name[:len(name)], name) {
			found, count = i, count+1
		}
	}
	if count != 1 || slices.ContainsFunc(params, func(p syntax.Param) bool { return hasAttribute(p, "alias") }) {
		return -1
	}
	return found
}

func hasAttribute(param syntax.Param, name string) bool {
	return slices.ContainsFunc(param.Attributes, func(t *syntax.Type) bool { return strings.EqualFold(t.Name, name) })
}

func isSwitch(param syntax.Param) bool { return hasAttribute(param, "switch") }

// choosesPosition reports whether a parameter may take other operands than its order gives it.
func choosesPosition(param syntax.Param) bool {
	return slices.ContainsFunc(param.Attributes, func(t *syntax.Type) bool {
		return slices.ContainsFunc(t.Named, func(name string) bool {
			return strings.EqualFold(name, "Position") || strings.EqualFold(name, "ValueFromRemainingArguments")
		})
	})
}
