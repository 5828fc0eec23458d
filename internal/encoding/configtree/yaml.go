package configtree

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// QuoteHint is the fix for text that YAML takes for its own syntax.
const QuoteHint = "put the whole value in 'single quotes', or on the next line after >-"

type yamlParser struct {
	*parser
	text    string
	anchors map[*yaml.Node]anchor

	line, col, offset int // a cursor: nodes come in the order of the text
}

// An anchor is a node that aliases may repeat, and the bytes that each adds.
type anchor struct {
	node *Node
	size int
}

func (p *parser) yaml(text string) {
	documents, err := decodeYAML(text)
	if err != nil {
		p.yamlError(text, err)
		return
	}
	if len(documents) == 0 {
		p.Root = p.node(Null, 0)
		return
	}
	y := yamlParser{parser: p, text: text, anchors: map[*yaml.Node]anchor{}, line: 1, col: 1}
	if root, _ := y.convert(documents[0]); p.Size <= p.limit {
		p.Root = root
	}
	if len(documents) > 1 {
		p.fail(y.seek(documents[1]), "remove the --- line above and merge the two, or make this a file of its own",
			"a second YAML document starts here")
	}
}

// decodeYAML returns the roots of the first two documents that are not empty.
func decodeYAML(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for dec := yaml.NewDecoder(strings.NewReader(text)); len(roots) < 2; {
		var document yaml.Node
		if err := dec.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != "!!null" || root.Value != "" {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

// seek returns a node's offset, counting lines as the library does. It never
// moves back, so a node that the library places out of order is placed late.
func (y *yamlParser) seek(n *yaml.Node) int {
	for y.offset < len(y.text) && (y.line < n.Line || y.line == n.Line && y.col < n.Column) {
		r, size := utf8.DecodeRuneInString(y.text[y.offset:])
		y.offset += size
		if y.col++; r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			y.line, y.col = y.line+1, 1
		}
	}
	return y.offset
}

// convert returns a node, and about its size as JSON with aliases expanded.
func (y *yamlParser) convert(in *yaml.Node) (n *Node, size int) {
	start := y.seek(in)
	switch {
	case y.Size > y.limit:
		return y.node(Invalid, start), 0
	case in.Kind == yaml.AliasNode:
		target, ok := y.anchors[in.Alias]
		if !ok {
			return y.fail(start, "", "alias *%s is inside the value that it names", in.Value), 0
		}
		y.Size += target.size
		return target.node, target.size
	case in.Kind == yaml.ScalarNode:
		n, size = y.scalar(in, start), len(in.Value)+3
	case in.Style&yaml.TaggedStyle != 0 && in.Tag != "!!seq" && in.Tag != "!!map":
		n = y.tagFault(start, in.Tag)
	case in.Kind == yaml.SequenceNode:
		n, size = y.sequence(in, start)
	default:
		n, size = y.mapping(in, start)
	}
	if in.Anchor != "" {
		y.anchors[in] = anchor{n, size}
	}
	return n, size
}

func (y *yamlParser) tagFault(start int, tag string) *Node {
	return y.fail(start, QuoteHint, "YAML reads %q as a tag, not as part of the value", tag)
}

func (y *yamlParser) scalar(in *yaml.Node, start int) *Node {
	// The library drops a lone ! without trace, so tags are read from the text.
	if in.Value != "" || in.Style != 0 || y.line == in.Line && y.col == in.Column {
		for start < len(y.text) && (y.text[start] == '!' || y.text[start] == '&' && in.Anchor != "") {
			property := y.text[start:]
			if end := strings.IndexAny(property, " \t\n"); end >= 0 {
				property = property[:end]
			}
			if property[0] == '!' && property != "!!str" {
				return y.tagFault(start, property)
			}
			if in.Value == "" {
				break
			}
			start = skipBlank(y.text, start+len(property))
		}
	}
	n := y.node(String, start)
	n.Text, n.style = in.Value, plain
	switch {
	case in.Style&yaml.DoubleQuotedStyle != 0:
		n.style = escaped
	case in.Style&yaml.SingleQuotedStyle != 0:
		n.style = doubled
	case in.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.style = block
	case in.Tag == "!!null":
		n.Kind = Null
	case in.Tag == "!!bool":
		n.Kind = Bool
	case in.Tag == "!!int" || in.Tag == "!!float":
		n.Kind = Number
	}
	return n
}

// skipBlank returns the next offset that is neither white space nor in a comment.
func skipBlank(text string, at int) int {
	rest := strings.TrimLeft(text[at:], " \t\n")
	for strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, " \t\n")
	}
	return len(text) - len(rest)
}

func (y *yamlParser) sequence(in *yaml.Node, start int) (*Node, int) {
	n, size := y.node(List, start), 2
	n.Items = make([]*Node, len(in.Content))
	for i, item := range in.Content {
		var itemSize int
		n.Items[i], itemSize = y.convert(item)
		size += itemSize
	}
	return n, size
}

func (y *yamlParser) mapping(in *yaml.Node, start int) (*Node, int) {
	n, size := y.node(Map, start), 2
	n.Keys, n.Items = make([]*Node, 0, len(in.Content)/2), make([]*Node, 0, len(in.Content)/2)
	var merged []*Node
	valid := true
	for i := 0; i+1 < len(in.Content); i += 2 {
		key, keySize := y.convert(in.Content[i])
		value, valueSize := y.convert(in.Content[i+1])
		size += keySize + valueSize
		switch {
		case key.Kind == Invalid:
			valid = false
		case key.Kind == Map || key.Kind == List:
			y.fail(start, "a template is written ${{ }}; otherwise "+QuoteHint, "YAML reads this as a map with %v for a key", key.Kind)
			valid = false
		case in.Content[i].Tag != "!!merge":
			y.put(n, key, value)
		case value.Kind == List:
			merged = append(merged, value.Items...)
		default:
			merged = append(merged, value)
		}
	}
	for _, from := range merged {
		valid = y.merge(n, from) && valid
	}
	if !valid {
		return y.node(Invalid, start), size
	}
	return n, size
}

// merge adds the entries that n lacks, as a << key asks.
func (y *yamlParser) merge(n, from *Node) bool {
	if from.Kind != Map && from.Kind != Invalid {
		y.fail(int(from.start), "", "<< merges maps, and this is %v", from.Kind)
	}
	for i, key := range from.Keys {
		if n.find(key.Text) < 0 {
			n.Add(key, from.Items[i])
		}
	}
	return from.Kind == Map
}
