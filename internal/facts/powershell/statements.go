package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

func (in *interpreter) statements(list []syntax.Statement) (out []value) {
	for _, s := range list {
		if s.Node != nil {
			in.shell.ReachLine(in.text, s.Line)
			out = append(out, in.statement(s.Node)...)
		}
	}
	return out
}

// statement interprets a node for its output.
func (in *interpreter) statement(node syntax.Node) (out []value) {
	defer in.shell.Leave()
	if !in.shell.Enter() {
		return nil
	}
	switch node := node.(type) {
	case nil:
	case *syntax.Pipeline:
		return in.pipeline(node)
	case *syntax.Chain:
		return in.chain(node)
	case *syntax.Assignment:
		in.assignment(node)
	case *syntax.If:
		return in.clauses(node.Clauses)
	case *syntax.Switch:
		return in.switchOn(node)
	case *syntax.Loop:
		in.value(node.Start)
		return in.repeatedly(func() []value { return in.statements(node.Body) })
	case *syntax.ForEach:
		return in.forEach(in.items(in.value(node.In)), func(item value) []value {
			in.setVariable(node.Variable, item)
			return in.statements(node.Body)
		})
	case *syntax.Try:
		out = in.maybe(node.Body)
		for _, handler := range node.Handlers {
			out = append(out, in.maybe(handler)...)
		}
		return append(out, in.statements(node.Finally)...)
	case *syntax.Function:
		in.define(node)
	case *syntax.Jump:
		if node.Keyword == "return" {
			return uncertain(in.statement(node.Value))
		}
		in.value(node.Value)
	case *syntax.Using:
		if node.Kind != "namespace" {
			in.unknown()
		}
		in.namespaces = append(in.namespaces, node.Name)
	default:
		return in.items(in.value(node))
	}
	return nil
}

// maybe interprets statements of which any may not run.
func (in *interpreter) maybe(body []syntax.Statement) (out []value) {
	in.conditionally(func() { out = in.statements(body) })
	return uncertain(out)
}

// repeatedly interprets a body that runs any number of times: again, if the first round changes what it started from.
func (in *interpreter) repeatedly(body func() []value) (out []value) {
	in.shell.Unordered(shell.Repeatedly, func() {
		if in.conditionally(func() { out = body() }) {
			in.conditionally(func() { out = append(out, body()...) })
		}
	})
	return uncertain(out)
}

// forEach interprets a body for each item. Past the turns that are always followed, the item is unknown.
func (in *interpreter) forEach(items []value, body func(item value) []value) (out []value) {
	outer := in.turns
	if len(items) == 0 || outer*len(items) > shell.ShortLoop && len(items) > 1 {
		items = uncertain([]value{in.derived(items...)})
	}
	in.turns *= len(items)
	for _, item := range items {
		if many := item.uncertain; many {
			item.uncertain = false
			out = append(out, in.repeatedly(func() []value { return body(item) })...)
		} else {
			in.conditionally(func() { out = append(out, body(item)...) }) // it may break off
		}
	}
	in.turns = outer
	return out
}

func (in *interpreter) clauses(clauses []syntax.Clause) (out []value) {
	in.value(clauses[0].Test)
	out = in.maybe(clauses[0].Body)
	for _, clause := range clauses[1:] {
		in.conditionally(func() {
			in.value(clause.Test)
			out = append(out, uncertain(in.statements(clause.Body))...)
		})
	}
	return out
}

func (in *interpreter) switchOn(s *syntax.Switch) []value {
	subject := in.value(s.Subject)
	if s.File {
		in.useAsShell(programs.Read, in.asText(subject))
		subject = in.listOf(nil)
	}
	// A script often holds several tasks, and should not be refused for one that its arguments do not select.
	cannotMatch := func(clause syntax.Clause) bool {
		test, literal := clause.Test.(*syntax.Text)
		return literal && !strings.EqualFold(test.Value, subject.text)
	}
	clauses := s.Clauses
	if s.Exact && subject.kind == text && subject.isKnown() && !in.shell.Place().InCall() {
		clauses = slices.DeleteFunc(slices.Clone(clauses), cannotMatch)
	}
	return in.forEach(in.items(subject), func(item value) (out []value) {
		in.withItem(item, func() {
			for _, clause := range clauses {
				in.runBlocksIn(in.value(clause.Test), []value{item})
				out = append(out, in.maybe(clause.Body)...)
			}
		})
		return out
	})
}

// chain follows && and ||. A change holds for the rest of a run of &&, and may not have happened beyond it.
func (in *interpreter) chain(chain *syntax.Chain) []value {
	out := in.statement(chain.First)
	for links := chain.Rest; len(links) > 0; {
		run := 1
		for links[0].Operator == "&&" && run < len(links) && links[run].Operator == "&&" {
			run++
		}
		in.conditionally(func() {
			for _, link := range links[:run] {
				out = append(out, uncertain(in.statement(link.Operand))...)
			}
		})
		links = links[run:]
	}
	return out
}

func (in *interpreter) assignment(a *syntax.Assignment) value {
	v := in.value(a.Value)
	if operator := strings.TrimSuffix(a.Operator, "="); operator != "" {
		v = in.operate(in.value(a.Target), operator, v)
	}
	in.assign(a.Target, v)
	return v
}

func (in *interpreter) assign(target syntax.Node, v value) {
	switch target := target.(type) {
	case *syntax.Variable:
		in.setVariable(target.Name, v)
	case *syntax.Cast:
		in.assign(target.Operand, in.cast(target.Type, v))
	case *syntax.Array:
		for _, item := range target.Items {
			in.assign(item, in.derived(v))
		}
	case *syntax.Index:
		in.assignPart(target.Of, in.value(target.At), v)
	case *syntax.Member:
		in.assignPart(target.Of, in.value(target.Name), v)
	default:
		in.unknown(in.value(target), v)
	}
}

// assignPart sets an element or a property of an object.
func (in *interpreter) assignPart(of syntax.Node, part, v value) {
	in.shell.NotPlain()
	whole, name := in.value(of), strings.ToLower(in.asText(part))
	switch {
	case isDefaultsTable(of):
		if !strings.HasSuffix(name, ":encoding") && !strings.HasSuffix(name, ":erroraction") && !strings.HasSuffix(name, ":usebasicparsing") {
			in.unknown(v)
		}
	case whole.kind == typeName && (name == "currentdirectory" || shell.HasHole(name)):
		in.startedIn = shell.UnknownDirectory
	case whole.kind == table:
		in.setEntry(whole.collection, name, v)
	case whole.kind == list && !part.isKnown(), whole.kind == list && part.kind == number:
		in.mutate(whole.collection, v)
	default:
		for _, item := range in.items(whole) {
			switch {
			case item.kind == file: // its time or its attributes
				in.shell.Use(nil, programs.Write, item.text, false)
			case item.kind == table:
				in.setEntry(item.collection, name, in.derived(v))
			case slices.Contains(in.producersOf([]value{item}), "Get-Variable"):
				in.unknown(v)
			case shell.HasHole(item.text):
				in.mutateUnknown(v)
			}
		}
	}
}

// isDefaultsTable reports whether a node names the table that adds arguments to later commands.
func isDefaultsTable(node syntax.Node) bool {
	variable, ok := node.(*syntax.Variable)
	return ok && strings.HasSuffix(strings.ToLower(variable.Name), "psdefaultparametervalues")
}
