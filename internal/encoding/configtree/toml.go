package configtree

import (
	"bytes"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A definition is how a table or an array came to be, which decides what may add to it.
type definition uint8

const (
	asValue  definition = iota // written whole after an =, and closed
	asParent                   // named on the way to another table's header
	asHeader                   // by its own [header] or [[header]]
	asDotted                   // named in a dotted key
)

// A tomlParser builds the tree from the library's flat run of expressions, and
// so also enforces TOML's rules against defining anything twice.
type tomlParser struct {
	*parser
	definitions map[*Node]definition
}

func (p *parser) toml(text string) {
	t := tomlParser{p, map[*Node]definition{}}
	data := []byte(text)
	var in unstable.Parser
	in.Reset(data)
	root := p.node(Map, 0)
	for table := root; in.NextExpression(); {
		if expr := in.Expression(); expr.Kind == unstable.KeyValue {
			t.assign(table, expr)
		} else {
			table = t.header(root, expr)
		}
	}
	if err := in.Error(); err != nil {
		at, hint := len(bytes.TrimRight(data, "\n")), ""
		if syntax, ok := errors.AsType[*unstable.ParserError](err); ok && len(syntax.Highlight) > 0 {
			at = max(cap(data)-cap(syntax.Highlight), 0)
		}
		if strings.Contains(err.Error(), "escape") {
			hint = "a backslash is literal between 'single quotes'"
		}
		p.fail(at, hint, "invalid TOML: %v", err)
		return
	}
	p.Root = root
}

// walk follows all but the last part of an expression's key, making the tables
// that are missing. After a conflict it returns a table that is not in the tree.
func (t *tomlParser) walk(table *Node, expr *unstable.Node, as definition) (parent, last *Node) {
	for parts := expr.Key(); parts.Next(); {
		if last != nil {
			table = t.enter(table, last, as)
		}
		last = t.text(parts.Node())
	}
	return table, last
}

func (t *tomlParser) enter(table, key *Node, as definition) *Node {
	switch next := table.Get(key.Text); {
	case next.Is(List) && t.definitions[next] == asHeader && as == asParent:
		return next.Items[len(next.Items)-1]
	case next.Is(Map) && t.definitions[next] != asValue && (as == asParent || t.definitions[next] == asDotted):
		return next
	}
	return t.create(table, key, Map, as)
}

func (t *tomlParser) create(table, key *Node, kind Kind, as definition) *Node {
	n := t.node(kind, int(key.start))
	t.definitions[n] = as
	t.put(table, key, n)
	return n
}

// header returns the table that a [header] or [[header]] opens.
func (t *tomlParser) header(root *Node, expr *unstable.Node) *Node {
	parent, key := t.walk(root, expr, asParent)
	n := parent.Get(key.Text)
	if expr.Kind == unstable.Table {
		if !n.Is(Map) || t.definitions[n] != asParent {
			return t.create(parent, key, Map, asHeader)
		}
		t.definitions[n] = asHeader
		return n
	}
	if !n.Is(List) || t.definitions[n] != asHeader {
		n = t.create(parent, key, List, asHeader)
	}
	table := t.node(Map, int(key.start))
	n.Items = append(n.Items, table)
	return table
}

func (t *tomlParser) assign(table *Node, expr *unstable.Node) {
	parent, key := t.walk(table, expr, asDotted)
	t.put(parent, key, t.value(expr.Value(), key))
}

// value converts v. The library gives an array no position, so it takes its key's.
func (t *tomlParser) value(v *unstable.Node, key *Node) *Node {
	switch v.Kind {
	case unstable.Array:
		n := t.node(List, int(key.start))
		for items := v.Children(); items.Next(); {
			n.Items = append(n.Items, t.value(items.Node(), key))
		}
		return n
	case unstable.InlineTable:
		n := t.node(Map, int(v.Raw.Offset))
		for entries := v.Children(); entries.Next(); {
			t.assign(n, entries.Node())
		}
		return n
	}
	n := t.text(v)
	switch v.Kind {
	case unstable.Bool:
		n.Kind = Bool
	case unstable.Integer, unstable.Float:
		n.Kind = Number
	case unstable.DateTime:
		n.spellAsRFC3339()
	}
	return n
}

func (t *tomlParser) text(v *unstable.Node) *Node {
	n := t.node(String, int(v.Raw.Offset))
	n.Text = string(v.Data)
	switch raw := t.src.text[n.start:]; {
	case strings.HasPrefix(raw, `"""`):
		n.style = escapedMultiline
	case strings.HasPrefix(raw, `'''`):
		n.style = unescapedMultiline
	case strings.HasPrefix(raw, `"`):
		n.style = escaped
	case strings.HasPrefix(raw, `'`):
		n.style = unescaped
	}
	return n
}
