// Package configtree reads YAML, TOML and JSON into one tree whose nodes know where
// they were written, down to each character of a string.
//
// It refuses what the formats' usual readers let pass in silence: a duplicate
// key, a second document, a YAML tag that swallows the start of a value.
package configtree

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// A Syntax is a file format.
type Syntax uint8

// The syntaxes.
const (
	YAML        Syntax = iota
	TOML               // version 1.1
	JSON               // with comments and trailing commas
	FrontMatter        // YAML between --- lines, or TOML between +++ lines, at the top of a text
)

// IsPack reports whether a source names a built-in pack. With an extension, or
// with ./ before it, it is a path.
func IsPack(source string) bool {
	return strings.HasPrefix(source, "builtin/") && path.Ext(source) == ""
}

// SyntaxOf returns the syntax that a file's extension names, or YAML and false.
func SyntaxOf(name string) (Syntax, bool) {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml":
		return YAML, true
	case ".toml":
		return TOML, true
	case ".json", ".jsonc":
		return JSON, true
	case ".md":
		return FrontMatter, true
	}
	return YAML, false
}

// A Kind is the type of a node.
type Kind uint8

// The kinds. An Invalid node stands for a value whose fault Parse has reported.
const (
	Invalid Kind = iota
	Null
	Bool
	Number
	String
	List
	Map
)

// String returns the kind as a noun phrase for a message.
func (k Kind) String() string {
	return [...]string{"an invalid value", "empty", "a boolean", "a number", "a string", "a list", "a map"}[k]
}

// A Node is a value in a document. Nodes that YAML aliases refer to are shared.
type Node struct {
	Kind  Kind
	style style
	lead  uint8 // characters that were put before Text, which indexes count
	start int32 // byte offset in src
	src   *source

	Text  string  // of a scalar: a string's value, anything else as written
	Items []*Node // of a list, or the values of a map
	Keys  []*Node // of a map, parallel to Items

	index map[string]int // of a large map
}

// A Fault is something wrong at a place in a document.
type Fault struct {
	At            *Node
	Message, Hint string
}

// A Document is the result of parsing.
type Document struct {
	Root   *Node // never nil; Invalid after a syntax error
	Faults []Fault

	// Size is the length of the text plus what its aliases add. Once that is
	// over the limit given to Parse, Root is Invalid and Size a lower bound.
	Size int
}

// Parse reads data, in UTF-8 or with a byte order mark in UTF-16, in the syntax
// that name's extension gives. Line endings become \n, also inside strings.
func Parse(name string, data []byte, limit int) *Document {
	src := &source{name: name}
	p := &parser{Document: &Document{Root: &Node{src: src}, Size: len(data)}, src: src, limit: limit}
	if p.Size > limit {
		return p.Document
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		p.fail(0, "", "%v", err)
		return p.Document
	}
	src.text = strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	if at := firstNonTextByte(src.text); at >= 0 {
		p.fail(at, "save the file as UTF-8", "byte %#02x is not text in UTF-8", src.text[at])
		return p.Document
	}
	switch syntax, _ := SyntaxOf(name); syntax {
	case YAML:
		p.yaml(src.text)
	case TOML:
		p.toml(src.text)
	case JSON:
		p.json(src.text)
	case FrontMatter:
		p.frontMatter(src.text)
	}
	if p.Root.Kind == Invalid && len(p.Faults) > 0 {
		last := &p.Faults[len(p.Faults)-1]
		last.Hint = cmp.Or(pasteHint(src.text, int(last.At.start)), last.Hint)
	}
	return p.Document
}

// firstNonTextByte returns the offset of the first NUL or invalid byte, or -1.
func firstNonTextByte(text string) int {
	if utf8.ValidString(text) {
		return strings.IndexByte(text, 0)
	}
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			return at
		}
	}
	return -1
}

type parser struct {
	*Document
	src   *source
	limit int
}

func (p *parser) node(kind Kind, start int) *Node {
	return &Node{Kind: kind, start: int32(start), src: p.src}
}

// fail records a fault and returns the node that stands for the faulty value.
func (p *parser) fail(start int, hint, format string, args ...any) *Node {
	n := p.node(Invalid, start)
	p.Faults = append(p.Faults, Fault{At: n, Message: fmt.Sprintf(format, args...), Hint: hint})
	return n
}

// put adds an entry to a map. A duplicate key makes the value invalid.
func (p *parser) put(m, key, value *Node) {
	i := m.find(key.Text)
	if i < 0 {
		m.Add(key, value)
		return
	}
	m.Items[i] = p.duplicate(key, m.Keys[i])
}

func (p *parser) duplicate(key, first *Node) *Node {
	hint := fmt.Sprintf("it is first set on line %d", first.Place(-1).Line)
	return p.fail(int(key.start), hint, "duplicate key %q", key.Text)
}

func (p *parser) frontMatter(text string) {
	start := len(text) - len(strings.TrimLeft(text, " \t\n"))
	first, rest, _ := strings.Cut(text[start:], "\n")
	if fence := strings.TrimSpace(first); fence == "---" || fence == "+++" {
		end := start + len(first) + 1
		for line := range strings.Lines(rest) {
			if strings.TrimRight(line, " \t\n") != fence {
				end += len(line)
				continue
			}
			// Blanking the fence keeps every offset.
			if body := strings.Replace(text[:end], fence, "   ", 1); fence == "---" {
				p.yaml(body)
			} else {
				p.toml(body)
			}
			return
		}
	}
	p.fail(start, "put it between two --- lines at the top", "the file has no front matter")
}

// New returns a node that is not in the document, but is placed where n is.
func (n *Node) New(kind Kind, text string) *Node {
	return &Node{Kind: kind, style: synthetic, start: n.start, src: n.src, Text: text}
}

// Bracketed returns a copy of a string node for a text that has one more
// character before it.
func (n *Node) Bracketed() *Node {
	c := *n
	c.lead++
	return &c
}

// Add appends an entry to a map that does not have the key yet.
func (n *Node) Add(key, value *Node) {
	n.Keys, n.Items = append(n.Keys, key), append(n.Items, value)
	n.indexKeys()
}

// indexKeys brings the index of a large map up to date.
func (n *Node) indexKeys() {
	const large = 24
	if n.index == nil && len(n.Keys) >= large {
		n.index = make(map[string]int)
	}
	for i := len(n.index); n.index != nil && i < len(n.Keys); i++ {
		n.index[n.Keys[i].Text] = i
	}
}

func (n *Node) find(key string) int {
	if n.index == nil {
		return slices.IndexFunc(n.Keys, func(k *Node) bool { return k.Text == key })
	}
	if i, ok := n.index[key]; ok {
		return i
	}
	return -1
}

// Get returns the value of a key. It is nil if n is nil, is no map or lacks the key.
func (n *Node) Get(key string) *Node {
	if n != nil {
		if i := n.find(key); i >= 0 {
			return n.Items[i]
		}
	}
	return nil
}

// Is reports whether n is present and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Bare reports whether n is a YAML scalar written without quotes.
func (n *Node) Bare() bool { return n.style == plain }

// Number returns a Number node in JSON's notation, digit for digit if it was
// written that way.
func (n *Node) Number() (jsonval.Number, error) {
	text := strings.TrimPrefix(strings.ReplaceAll(n.Text, "_", ""), "+")
	if jsontext.Value(text).IsValid() {
		return jsonval.Number(text), nil
	}
	if digits := strings.TrimPrefix(text, "-"); len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		return "", fmt.Errorf("%s could be octal or decimal", n.Text)
	}
	if len(text) < 1000 { // converting between bases is not linear
		if i, ok := new(big.Int).SetString(text, 0); ok {
			return jsonval.Number(i.String()), nil
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return "", fmt.Errorf("JSON has no number %s", n.Text)
	}
	if text = strconv.FormatFloat(f, 'g', -1, 64); !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return jsonval.Number(text), nil
}
