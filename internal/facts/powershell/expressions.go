package powershell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/shell"
)

// value interprets a node whose value is used, and so not shown.
func (in *interpreter) value(node syntax.Node) value {
	defer func(captured bool) {
		in.captured = captured
		in.shell.Leave()
	}(in.captured)
	if in.captured = true; !in.shell.Enter() {
		return value{}
	}
	switch node := node.(type) {
	case nil:
		return value{}
	case *syntax.Text:
		return textValue(node.Value)
	case *syntax.Number:
		return value{kind: number, text: node.Text}
	case *syntax.Template:
		parts := in.values(node.Parts)
		for i, part := range parts {
			parts[i] = textValue(in.asText(part))
		}
		return textValue(in.join(parts, ""))
	case *syntax.Variable:
		return in.variable(node.Name)
	case *syntax.Group:
		if len(node.Body) == 1 && !node.Array {
			return in.value(node.Body[0].Node)
		}
		out := in.statements(node.Body)
		if node.Array {
			return in.listOf(out)
		}
		return in.gather(out)
	case *syntax.Pipeline:
		if stage := node.Stages[0]; len(node.Stages) == 1 && stage.Redirects == nil && !isCommand(stage.Node) {
			return in.value(stage.Node)
		}
	case *syntax.Assignment:
		return in.assignment(node)
	case *syntax.Array:
		return in.listOf(in.values(node.Items))
	case *syntax.Table:
		return in.table(node)
	case *syntax.Block:
		return value{kind: block, closure: in.closureOf(node)}
	case *syntax.Type:
		if in.values(node.Args); node.Attribute {
			return value{}
		}
		return value{kind: typeName, text: node.Name}
	case *syntax.Cast:
		v := in.cast(node.Type, in.value(node.Operand))
		if variable, ok := node.Operand.(*syntax.Variable); ok && strings.EqualFold(node.Type.Name, "ref") {
			in.distrust(variable.Name) // whoever gets the reference may set it
		}
		return v
	case *syntax.Unary:
		return in.unary(node)
	case *syntax.Binary:
		return in.binary(node)
	case *syntax.Index:
		return in.index(in.value(node.Of), in.value(node.At))
	case *syntax.Member:
		return in.member(node)
	}
	return in.gather(in.statement(node))
}

func isCommand(node syntax.Node) bool {
	_, ok := node.(*syntax.Command)
	return ok
}

func (in *interpreter) values(nodes []syntax.Node) []value {
	in.shell.Spend(len(nodes), 0)
	values := make([]value, len(nodes))
	for i, node := range nodes {
		values[i] = in.value(node)
	}
	return values
}

func (in *interpreter) table(t *syntax.Table) value {
	c := &collection{keys: make([]string, len(t.Keys)), branch: in.branch}
	for i, key := range in.values(t.Keys) {
		c.keys[i] = strings.ToLower(in.asText(key))
	}
	c.items = in.values(t.Values)
	return value{kind: table, collection: c}
}

func (in *interpreter) index(of, at value) value {
	switch i, err := strconv.Atoi(at.text); {
	case of.kind == table && at.isKnown():
		return in.lookUp(of.collection, at.text)
	case of.kind == table:
		return in.derived(of.collection.items...)
	case of.kind == file:
		return of
	case of.kind != list:
		return in.derived(of)
	case err == nil && i >= 0 && i < len(of.collection.items) && in.shell.Spend(0, i) && !slices.ContainsFunc(of.collection.items[:i+1], isUncertain):
		return of.collection.items[i]
	}
	return in.listOf(selection(in.items(of)))
}

func (in *interpreter) member(m *syntax.Member) value {
	of, name := in.value(m.Of), strings.ToLower(in.asText(in.value(m.Name)))
	switch args := in.values(m.Args); {
	case m.Call && isDefaultsTable(m.Of):
		return in.unknown(args...)
	case m.Call && m.Static:
		return in.callStatic(of, name, args)
	case m.Call:
		return in.callMethod(of, name, args)
	case m.Static:
		return in.staticProperty(of, name)
	}
	return in.property(of, name)
}

func (in *interpreter) property(of value, name string) value {
	switch {
	case shell.HasMarks(name):
	case of.kind != table && (name == "count" || name == "length"):
		return unknownNumber()
	case of.kind == table:
		return in.lookUp(of.collection, name)
	case of.kind == list:
		return in.eachItem(of, func(item value) value { return in.property(item, name) })
	case of.kind == file:
		return in.fileProperty(of, name)
	case of.kind == program && (name == "source" || name == "path" || name == "name"), name == "guid" && of.text == shell.RandomName:
		return textValue(of.text)
	}
	in.shell.NotPlain() // a property may run code, or lead to the environment
	if own := in.ownFile(name); own != "" {
		return textValue(own)
	}
	return in.derived(of)
}

// eachItem applies a member to the items of a list, as PowerShell does if the list itself lacks it.
func (in *interpreter) eachItem(of value, apply func(item value) value) value {
	items := in.items(of)
	for i, item := range items {
		if item.kind == list { // which may hold itself
			item = in.derived(item)
		}
		many := item.uncertain
		item.uncertain = false
		items[i] = apply(item)
		items[i].uncertain = many
	}
	return in.gather(items)
}

func (in *interpreter) cast(t *syntax.Type, v value) value {
	in.values(t.Args)
	switch name := in.fullTypeName(t.Name); {
	case t.Attribute, name == "ordered", name == "pscustomobject", name == "hashtable", name == "psobject":
		return v
	case name == "void":
		return value{}
	case name == "string":
		return textValue(in.asText(v))
	case name == "array" || strings.HasSuffix(name, "[]") && name != "char[]" && name != "byte[]" && isPureType(strings.TrimSuffix(name, "[]")):
		return in.listOf(in.items(v))
	case name == "int" || name == "long" || name == "double":
		return unknownNumber()
	case name == "ref":
		return in.derived(v)
	case name == "char" && v.kind == number:
		if code, err := strconv.ParseInt(v.text, 0, 16); err == nil {
			return textValue(string(rune(code)))
		}
	case name == "scriptblock" && v.kind == block:
		return v
	}
	return in.construct(t.Name, []value{v})
}
