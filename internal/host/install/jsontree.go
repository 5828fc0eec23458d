package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

const whitespace = " \t\r\n"

// A tree is a JSON file, comments allowed, that can be edited without
// disturbing a byte of the rest. What is added follows the file's own layout,
// and removing it again restores the file.
type tree struct {
	value   hujson.Value
	root    *hujson.Object
	indent  string // one level; empty if the file is a single line
	newline string
}

func parseTree(text string) (*tree, error) {
	if strings.Trim(text, whitespace) == "" {
		text = "{}\n"
	}
	if _, err := decodeJSON(text); err != nil {
		return nil, err
	}
	value, err := parseHuJSON(text)
	if err != nil {
		return nil, err
	}
	t := &tree{value: value, root: value.Value.(*hujson.Object), indent: "  ", newline: newlineOf(text)}
	if len(t.root.Members) > 0 {
		before := t.root.Members[0].Name.BeforeExtra
		if i := bytes.LastIndexByte(before, '\n'); i < 0 {
			t.indent = ""
		} else if lead := before[i+1:]; len(lead) > 0 && len(bytes.Trim(lead, " \t")) == 0 {
			t.indent = string(lead)
		}
	}
	return t, nil
}

// parseHuJSON also accepts a last line that is a comment and lacks its newline.
func parseHuJSON(text string) (hujson.Value, error) {
	const maxBrackets = 100_000 // the parser recurses without a limit of its own
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return hujson.Value{}, fmt.Errorf("more than %d opening brackets", maxBrackets)
	}
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return value, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	value.AfterExtra = bytes.TrimSuffix(value.AfterExtra, []byte("\n"))
	return value, nil
}

// decodeJSON refuses duplicate keys, since hosts differ on which one counts.
func decodeJSON(text string) (map[string]any, error) {
	if strings.Trim(text, whitespace) == "" {
		return map[string]any{}, nil
	}
	value, err := parseHuJSON(text)
	if err != nil {
		return nil, err
	}
	decoded, err := decodeValue(value)
	if err != nil {
		return nil, err
	}
	object, ok := decoded.(map[string]any)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	return object, nil
}

func decodeValue(v hujson.Value) (decoded any, err error) {
	v = hujson.Value{Value: v.Clone().Value}
	v.Standardize()
	err = jsonval.Unmarshal(v.Pack(), &decoded)
	return decoded, err
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (t *tree) String() string { return t.value.String() }

// lineAt starts a line at the given depth.
func (t *tree) lineAt(depth int) string {
	if t.indent == "" {
		return ""
	}
	return t.newline + strings.Repeat(t.indent, depth)
}

// render lays v out for a place at the given depth.
func (t *tree) render(v any, depth int) hujson.ValueTrimmed {
	var opts []json.Options
	if t.indent != "" {
		opts = append(opts, jsontext.WithIndent(t.indent))
	}
	text, err := json.Marshal(v, opts...)
	if err != nil {
		panic(err) // only this package's own types come here, with strings that Options.check has seen
	}
	value, err := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(t.lineAt(depth))))
	if err != nil {
		panic(err)
	}
	return value.Value
}

func member(o *hujson.Object, name string) *hujson.Value {
	if i := memberIndex(o, name); i >= 0 {
		return &o.Members[i].Value
	}
	return nil
}

func memberIndex(o *hujson.Object, name string) int {
	return slices.IndexFunc(o.Members, func(m hujson.ObjectMember) bool { return nameOf(m) == name })
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

// ensure returns o's member of that name, first setting it to v if it is
// absent or null. The members of o are at the given depth.
func (t *tree) ensure(o *hujson.Object, depth int, name string, v any) *hujson.Value {
	if found := member(o, name); found != nil {
		if found.Value.Kind() == 'n' {
			found.Value = t.render(v, depth)
		}
		return found
	}
	m := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: t.render(v, depth)}}
	if t.indent != "" {
		m.Value.BeforeExtra = hujson.Extra(" ")
	}
	if n := len(o.Members); n > 0 {
		m.Value.AfterExtra = trailingComma(o.Members[n-1].Value)
	}
	m.Name.BeforeExtra = t.makeRoom(&o.AfterExtra, depth)
	o.Members = append(o.Members, m)
	return &o.Members[len(o.Members)-1].Value
}

// push appends v to a, whose elements are at the given depth.
func (t *tree) push(a *hujson.Array, depth int, v any) {
	element := hujson.Value{Value: t.render(v, depth), BeforeExtra: t.makeRoom(&a.AfterExtra, depth)}
	if n := len(a.Elements); n > 0 {
		element.AfterExtra = trailingComma(a.Elements[n-1])
	}
	a.Elements = append(a.Elements, element)
}

// trailingComma returns the AfterExtra that gives a new last item a comma if last had one.
func trailingComma(last hujson.Value) hujson.Extra {
	if last.AfterExtra == nil {
		return nil
	}
	return hujson.Extra{}
}

// makeRoom returns what goes before a new last item. Comments before the
// closing bracket move there, so that they stay with the item they follow.
func (t *tree) makeRoom(closing *hujson.Extra, depth int) hujson.Extra {
	comments := commentsOf(*closing)
	before := joinExtra(comments, hujson.Extra(t.lineAt(depth)))
	if *closing = (*closing)[len(comments):]; len(*closing) == 0 {
		*closing = hujson.Extra(t.lineAt(depth - 1))
	}
	return before
}

func commentsOf(extra hujson.Extra) hujson.Extra { return bytes.TrimRight(extra, whitespace) }

// joinExtra puts comments before next, ending a line comment if next does not.
func joinExtra(comments, next hujson.Extra) hujson.Extra {
	lastLine := comments[bytes.LastIndexByte(comments, '\n')+1:]
	if bytes.Contains(lastLine, []byte("//")) && !bytes.HasPrefix(bytes.TrimLeft(next, " \t\r"), []byte("\n")) {
		return slices.Concat(comments, hujson.Extra("\n"), next)
	}
	return slices.Concat(comments, next)
}

// deleteMember removes a member, and keeps the comments before it.
func deleteMember(o *hujson.Object, name string) {
	i := memberIndex(o, name)
	gone := o.Members[i]
	o.Members = slices.Delete(o.Members, i, i+1)
	next := &o.AfterExtra
	if i < len(o.Members) {
		next = &o.Members[i].Name.BeforeExtra
	} else if i > 0 {
		closeAfter(&o.Members[i-1].Value, gone.Value)
	}
	*next = joinExtra(commentsOf(gone.Name.BeforeExtra), *next)
	if len(o.Members) == 0 && len(commentsOf(o.AfterExtra)) == 0 {
		o.AfterExtra = nil
	}
}

// deleteElement removes an element, and keeps the comments before it.
func deleteElement(a *hujson.Array, i int) {
	gone := a.Elements[i]
	a.Elements = slices.Delete(a.Elements, i, i+1)
	next := &a.AfterExtra
	if i < len(a.Elements) {
		next = &a.Elements[i].BeforeExtra
	} else if i > 0 {
		closeAfter(&a.Elements[i-1], gone)
	}
	*next = joinExtra(commentsOf(gone.BeforeExtra), *next)
}

// closeAfter makes last the last item, with a trailing comma if gone had one.
func closeAfter(last *hujson.Value, gone hujson.Value) {
	switch {
	case gone.AfterExtra != nil && last.AfterExtra == nil:
		last.AfterExtra = hujson.Extra{}
	case gone.AfterExtra == nil && last.AfterExtra != nil:
		// An AfterExtra would bring a comma, which a strict parser refuses.
		last.BeforeExtra = joinExtra(commentsOf(last.AfterExtra), last.BeforeExtra)
		last.AfterExtra = nil
	}
}
