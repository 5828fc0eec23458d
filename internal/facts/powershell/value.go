package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A value is what is known of an object. One of which nothing is known is text with a hole.
type value struct {
	kind kind
	text string // with the marks of package shell

	// uncertain marks an item of a list or of an output that may be missing, or come more than once.
	uncertain bool

	collection *collection
	closure    *closure
}

type kind uint8

const (
	null kind = iota
	text
	number
	boolean
	file          // text is its absolute path, or a pattern
	program       // what Get-Command finds; text is its name
	typeName      // text is the name as it is written
	object        // an instance of the .NET type that text names
	parameterName // an item of $args that was written as -Name
	list
	table
	block
)

// A collection is shared by the variables that hold it, as in PowerShell.
type collection struct {
	items  []value
	keys   []string // of a table, in lower case; one that is unknown has a hole
	branch int      // in which it was made

	outOfSight bool // an unknown value may be it
}

func textValue(s string) value { return value{kind: text, text: s} }

func booleanValue(b bool) value {
	if b {
		return value{kind: boolean, text: "True"}
	}
	return value{kind: boolean, text: "False"}
}

func unknownNumber() value { return value{kind: number, text: shell.NumberHole()} }

// outputOf returns an unknown value that comes from these programs.
func outputOf(producers []string) value {
	if len(producers) == 0 {
		return textValue(shell.Hole(""))
	}
	return textValue(shell.OutputHole(producers))
}

// derived returns an unknown value that is computed from others. Where those came from is still worth knowing.
func (in *interpreter) derived(from ...value) value { return outputOf(in.producersOf(from)) }

func (in *interpreter) producersOf(values []value) (producers []string) {
	for _, v := range values {
		if !in.shell.Spend(0, 1) {
			break
		}
		in.loseSightOf(v)
		for _, item := range in.items(v) {
			if in.loseSightOf(item); item.kind == file {
				producers = shell.AddProducer(producers, "Get-Item")
			}
			if in.shell.Spend(0, len(item.text)/8) {
				producers = shell.Producers(producers, item.text)
			}
		}
	}
	return producers
}

// loseSightOf notes that an unknown value may now be this collection.
func (in *interpreter) loseSightOf(v value) {
	if c := v.collection; c != nil && !c.outOfSight {
		c.outOfSight, in.outOfSight = true, append(in.outOfSight, c)
	}
}

// mutateUnknown notes a change to an object that may be any collection which is out of sight.
func (in *interpreter) mutateUnknown(added ...value) {
	unknown, collections := in.derived(added...), in.outOfSight
	in.outOfSight = nil
	for _, c := range collections {
		in.mutate(c, unknown)
	}
}

// mayBeFile reports whether an item is a file, or is unknown and may be one.
func mayBeFile(item value) bool {
	producers := shell.Producers(nil, item.text)
	return item.kind == file || (slices.Contains(producers, "Get-Item") || slices.Contains(producers, "Get-ChildItem")) &&
		!slices.Contains([]string{"Get-Content", "Select-String"}, producers[len(producers)-1])
}

func (in *interpreter) listOf(items []value) value {
	return value{kind: list, collection: &collection{items: items, branch: in.branch}}
}

// items returns what a value puts into a pipeline. The caller may change the slice.
func (in *interpreter) items(v value) []value {
	switch {
	case v.kind == null:
		return nil
	case v.kind != list:
		return []value{v}
	case !in.shell.Spend(len(v.collection.items), 0):
		return nil
	case v.uncertain:
		return uncertain(slices.Clone(v.collection.items))
	}
	return slices.Clone(v.collection.items)
}

// gather returns the value that an output has when it is assigned.
func (in *interpreter) gather(out []value) value {
	switch {
	case len(out) == 0:
		return value{}
	case len(out) == 1 && !out[0].uncertain:
		return out[0]
	}
	return in.listOf(out)
}

// uncertain marks the items in place.
func uncertain(items []value) []value {
	for i := range items {
		items[i].uncertain = true
	}
	return items
}

func isUncertain(v value) bool { return v.uncertain }

// isKnown reports whether the value is one text or number, with nothing left open.
func (v value) isKnown() bool {
	return (v.kind == text || v.kind == number) && !v.uncertain && !shell.HasMarks(v.text)
}

func (v value) isFalse() bool {
	return v.kind == null || v.kind == boolean && v.text == "False" || v.kind == number && v.text == "0"
}

func (v value) isTrue() bool { return v.kind == boolean && v.text == "True" }

// String returns the text of a value that is no list.
func (v value) String() string {
	switch v.kind {
	case block:
		return v.closure.syntax.Source
	case list, table, object:
		return shell.Hole("")
	}
	return v.text
}

// asText returns what a value reads as inside a string.
func (in *interpreter) asText(v value) string { return in.join(in.items(v), " ") }

// join returns the items' text, which is unknown unless it is certain which there are.
func (in *interpreter) join(items []value, separator string) string {
	if len(items) == 1 && (!items[0].uncertain || shell.HasMarks(items[0].text)) {
		return items[0].String()
	}
	if slices.ContainsFunc(items, isUncertain) {
		return in.derived(items...).text
	}
	return strings.Join(in.texts(items, len(separator)), separator)
}

// texts returns the text of each item, and pays for copying it with so many more bytes.
func (in *interpreter) texts(items []value, more int) []string {
	texts := make([]string, 0, len(items))
	for _, item := range items {
		if s := item.String(); in.shell.Spend(0, len(s)+more) {
			texts = append(texts, s)
		}
	}
	return texts
}

// lookUp returns a table's entry. It is unknown if the table has a key that is.
func (in *interpreter) lookUp(c *collection, key string) (found value) {
	in.shell.Spend(0, len(c.keys))
	key = strings.ToLower(key)
	for i, k := range slices.Backward(c.keys) {
		if shell.HasMarks(k) {
			return in.derived(c.items...)
		}
		if k == key {
			return c.items[i]
		}
	}
	return in.derived() // it may be a property of the table itself
}

// setEntry changes a table. Whether that happens is certain only in the branch that made the table.
func (in *interpreter) setEntry(c *collection, key string, v value) {
	in.shell.Spend(1, len(c.keys)+len(key))
	key = strings.ToLower(key)
	i := slices.Index(c.keys, key)
	if i < 0 {
		i, c.keys, c.items = len(c.keys), append(c.keys, key), append(c.items, value{})
	}
	if c.branch != in.branch {
		if v = in.derived(c.items[i], v); !shell.HasHole(c.items[i].text) {
			in.mutations++
		}
	}
	c.items[i] = v
}

// mutate notes that a method or a subscript has changed a collection in some way, perhaps by adding values.
func (in *interpreter) mutate(c *collection, added ...value) {
	if c.keys != nil {
		in.setEntry(c, shell.Hole(""), in.derived(added...))
		return
	}
	in.shell.Spend(len(added), len(c.items))
	c.items = uncertain(append(c.items, added...))
	in.mutations++
}
