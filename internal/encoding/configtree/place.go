package configtree

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A style is how a scalar is written.
type style uint8

const (
	verbatim           style = iota // a bare key, number or keyword of TOML or JSON
	synthetic                       // not written at all
	plain                           // YAML, without quotes
	block                           // YAML, after a | or > line
	doubled                         // YAML '...', where '' is a quote
	escaped                         // "..." with backslash escapes
	escapedMultiline                // TOML """..."""
	unescaped                       // TOML '...'
	unescapedMultiline              // TOML '''...'''
)

// A source is a document's text. Its indexes are built when first needed.
type source struct {
	name, text string

	once  sync.Once
	lines []int32 // the offset at which each line starts
	runes []int32 // the number of characters before each multiple of stride
}

// stride keeps finding a column cheap in a file that is one long line.
const stride = 256

func (s *source) index() {
	s.lines = []int32{0}
	count := int32(0)
	for i := range len(s.text) + 1 {
		if i%stride == 0 {
			s.runes = append(s.runes, count)
		}
		if i < len(s.text) && utf8.RuneStart(s.text[i]) {
			count++
			if s.text[i] == '\n' {
				s.lines = append(s.lines, int32(i+1))
			}
		}
	}
}

func (s *source) runesBefore(offset int) int {
	count := int(s.runes[offset/stride])
	for i := offset - offset%stride; i < offset; i++ {
		if utf8.RuneStart(s.text[i]) {
			count++
		}
	}
	return count
}

// A Place is a position in a document. Line and Col count from 1, Col in characters.
type Place struct {
	File      string
	Line, Col int
	Text      string // the whole line
}

// Place returns where the character with the given index in a string was
// written. For a negative index or another kind of node it is where n starts.
func (n *Node) Place(index int) Place {
	s, offset := n.src, int(n.start)
	if index >= 0 && n.Kind == String && n.style != synthetic {
		offset = n.locate(max(index-int(n.lead), 0))
	}
	offset = min(offset, len(s.text))
	s.once.Do(s.index)
	line, _ := slices.BinarySearch(s.lines, int32(offset+1))
	start, end := int(s.lines[line-1]), len(s.text)
	if line < len(s.lines) {
		end = int(s.lines[line]) - 1
	}
	return Place{File: s.name, Line: line, Col: s.runesBefore(offset) - s.runesBefore(start) + 1, Text: s.text[start:end]}
}

// Comment returns the comment that ends a bare YAML scalar on its line, if any.
func (n *Node) Comment() string {
	if n.style != plain || n.Text == "" {
		return ""
	}
	end := int(n.start) + len(n.Text)
	if !strings.HasPrefix(n.src.text[n.start:], n.Text) {
		end = n.locate(len(n.Text))
	}
	rest := strings.TrimLeft(n.src.text[end:], " \t")
	if !strings.HasPrefix(rest, "#") {
		return ""
	}
	comment, _, _ := strings.Cut(rest, "\n")
	return comment
}

// locate returns the offset of a string's character. Folding, indentation and
// continuation lines only ever add or remove white space, so the value's nth
// visible character is the source's nth. White space, and the end of the value,
// are placed just after the visible character before them.
func (n *Node) locate(index int) int {
	visible, onSpace := 0, true
	for _, r := range n.Text {
		if index--; index < 0 {
			onSpace = unicode.IsSpace(r)
			break
		}
		if !unicode.IsSpace(r) {
			visible++
		}
	}
	text, at := n.src.text, n.contentStart()
	for at < len(text) && (visible > 0 || !onSpace) {
		r, size := n.style.decode(text[at:])
		if !unicode.IsSpace(r) {
			if visible == 0 {
				break
			}
			visible--
		}
		at += size
	}
	return min(at, len(text))
}

func (n *Node) contentStart() int {
	start := int(n.start)
	switch n.style {
	case doubled, escaped, unescaped:
		return start + 1
	case escapedMultiline, unescapedMultiline:
		return start + 3
	case block:
		return start + strings.IndexByte(n.src.text[start:], '\n') + 1
	}
	return start
}

// decode returns the first character that text spells, and its length. Of the
// one-letter escapes it only tells white space from the rest.
func (s style) decode(text string) (rune, int) {
	if s == doubled && strings.HasPrefix(text, "''") {
		return '\'', 2
	}
	if s != escaped && s != escapedMultiline || text[0] != '\\' || len(text) < 2 {
		return utf8.DecodeRuneInString(text)
	}
	switch text[1] {
	case 'x':
		return hex(text[2:], 2), 4
	case 'U':
		return hex(text[2:], 8), 10
	case 'u':
		r := hex(text[2:], 4)
		if utf16.IsSurrogate(r) && strings.HasPrefix(text[6:], `\u`) {
			return utf16.DecodeRune(r, hex(text[8:], 4)), 12
		}
		return r, 6
	case 'n', 'r', 't', 'f', 'v', 'N', 'L', 'P', '_':
		return ' ', 2
	}
	r, size := utf8.DecodeRuneInString(text[1:])
	return r, 1 + size
}

func hex(text string, digits int) rune {
	r, _ := strconv.ParseUint(text[:min(digits, len(text))], 16, 32)
	return rune(r)
}
