package celenv

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// TemplateOpen starts an expression inside a text.
const TemplateOpen = "${{"

// A Template is a text with ${{ }} expressions in it.
type Template struct {
	texts    []string // one more than programs: they go around them
	programs []*Program
}

// An Embedded is an expression inside a template.
type Embedded struct {
	*Expr
	Start int // the offset of its text in the template, in characters
}

// Template compiles a text. It also returns the expressions, for inspection.
func (u *Unit) Template(text string) (t *Template, exprs []Embedded, faults []Fault) {
	t = &Template{}
	offset := 0
	for {
		before, rest, found := strings.Cut(text, TemplateOpen)
		t.texts = append(t.texts, before)
		if !found {
			return t, exprs, faults
		}
		offset += utf8.RuneCountInString(before) + len(TemplateOpen)
		end := templateEnd(rest)
		if end < 0 {
			return t, exprs, append(faults, Fault{
				Offset:  offset - len(TemplateOpen),
				Message: "${{ is not closed by }}",
				Hint:    "for the characters themselves, write ${{ '${{' }}",
			})
		}
		var p *Program
		x, own := u.Check(rest[:end])
		if x != nil {
			exprs = append(exprs, Embedded{x, offset})
			p, own = x.Plan()
		}
		for _, f := range own {
			f.Offset = offset + max(f.Offset, 0)
			faults = append(faults, f)
		}
		t.programs = append(t.programs, p)
		offset += utf8.RuneCountInString(rest[:end]) + len("}}")
		text = rest[end+len("}}"):]
	}
}

// templateEnd finds the }} that is outside CEL's strings and map literals.
func templateEnd(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			i = stringEnd(text, i)
		case '{':
			depth++
		case '}':
			if depth <= 0 && strings.HasPrefix(text[i:], "}}") {
				return i
			}
			depth--
		}
	}
	return -1
}

// stringEnd returns the index of the last byte of the CEL string that starts at i.
func stringEnd(text string, i int) int {
	raw := i > 0 && text[i-1]|0x20 == 'r'
	quote := text[i : i+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[i:], triple) {
		quote = triple
	}
	for i += len(quote); i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i + len(quote) - 1
		}
		if text[i] == '\\' && !raw {
			i++
		}
	}
	return len(text)
}

// Whole reports whether the template is exactly one expression.
func (t *Template) Whole() bool {
	return len(t.programs) == 1 && t.texts[0] == "" && t.texts[1] == ""
}

// value renders the template. If it is exactly one expression, that keeps its type.
func (t *Template) value(s *Scope) (any, error) {
	if t.Whole() {
		return t.programs[0].json(s)
	}
	return t.text(s)
}

// Text renders the template. A value that is no string is written as JSON.
func (t *Template) Text(s *Scope) (string, error) {
	s.startRun()
	return t.text(s)
}

func (t *Template) text(s *Scope) (string, error) {
	if len(t.programs) == 0 {
		return t.texts[0], nil
	}
	var out strings.Builder
	for i, p := range t.programs {
		value, err := p.json(s)
		if err != nil {
			return "", err
		}
		out.WriteString(t.texts[i])
		if out.WriteString(jsonval.Text(value)); out.Len() > jsonval.MaxBytes {
			return "", jsonval.ErrTooLarge
		}
	}
	out.WriteString(t.texts[len(t.programs)])
	return out.String(), nil
}

func (p *Program) json(s *Scope) (any, error) {
	value, err := p.eval(s)
	if err != nil {
		return nil, err
	}
	size := measure(s.jsonRoom, value)
	if s.jsonRoom -= size.items + size.bytes; s.jsonRoom < 0 {
		return nil, jsonval.ErrTooLarge
	}
	if !s.charge(size.copying) {
		return nil, ErrBudget
	}
	return toJSON(value)
}

// Render returns a copy of a JSON map in which *Template values are rendered.
// In a delta, the value of a whole expression replaces its place as it is.
func Render(s *Scope, tree map[string]any, delta bool) (map[string]any, error) {
	s.startRun()
	return renderMap(s, tree, delta)
}

func renderMap(s *Scope, tree map[string]any, delta bool) (map[string]any, error) {
	out := make(map[string]any, len(tree))
	// In key order, so that the same fault is reported every time.
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		var err error
		if out[key], err = render(s, tree[key], delta); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func render(s *Scope, tree any, delta bool) (any, error) {
	switch tree := tree.(type) {
	case *Template:
		value, err := tree.value(s)
		if delta {
			value = jsonval.Whole{Value: value}
		}
		return value, err
	case map[string]any:
		return renderMap(s, tree, delta)
	case []any:
		out := make([]any, len(tree))
		for i, item := range tree {
			var err error
			if out[i], err = render(s, item, false); err != nil {
				return nil, err
			}
		}
		return out, nil
	}
	return tree, nil
}
