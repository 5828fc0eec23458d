package configtree

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type jsonParser struct {
	*parser
	data []byte
	dec  *jsontext.Decoder
}

func (p *parser) json(text string) {
	data := standardJSON(text)
	if len(bytes.TrimSpace(data)) == 0 {
		p.Root = p.node(Null, 0)
		return
	}
	j := jsonParser{p, data, jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))}
	root, err := j.value()
	if err != nil {
		at := len(bytes.TrimRight(data, " \t\n"))
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			if err = syntax.Err; !errors.Is(err, io.ErrUnexpectedEOF) {
				at = int(syntax.ByteOffset)
			}
		}
		p.fail(at, "", "invalid JSON: %v", err)
		return
	}
	if rest := bytes.TrimLeft(data[j.dec.InputOffset():], " \t\n"); len(rest) > 0 {
		p.fail(len(data)-len(rest), "a file holds one document", "invalid JSON: more follows the end of the document")
		return
	}
	p.Root = root
}

func (j *jsonParser) value() (*Node, error) {
	start := len(j.data) - len(bytes.TrimLeft(j.data[j.dec.InputOffset():], " \t\n,:"))
	token, err := j.dec.ReadToken()
	if err != nil {
		return nil, err
	}
	n := j.node(Null, start)
	switch token.Kind() {
	case '[':
		n.Kind = List
		return n, j.members(n, ']')
	case '{':
		n.Kind = Map
		return n, j.members(n, '}')
	case '"':
		n.Kind, n.style = String, escaped
	case '0':
		n.Kind = Number
	case 't', 'f':
		n.Kind = Bool
	}
	n.Text = token.String()
	return n, nil
}

func (j *jsonParser) members(n *Node, end jsontext.Kind) error {
	for j.dec.PeekKind() != end {
		first, err := j.value()
		if err != nil {
			return err
		}
		if n.Kind == List {
			n.Items = append(n.Items, first)
			continue
		}
		value, err := j.value()
		if err != nil {
			return err
		}
		j.put(n, first, value)
	}
	_, err := j.dec.ReadToken()
	return err
}

// standardJSON returns text with its comments and trailing commas turned into
// spaces. The hujson package does the same by a recursion with no bound, which
// a deeply nested file turns into a crash that cannot be recovered.
func standardJSON(text string) []byte {
	data := []byte(text)
	last, beforeLast := -1, -1 // where the latest two tokens end
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case ' ', '\t', '\n':
			continue
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '/':
			size := commentSize(text[i:])
			if size == 0 {
				return data // the decoder stops here
			}
			i += copy(data[i:], strings.Repeat(" ", size)) - 1
			continue
		case ']', '}':
			if beforeLast >= 0 && data[last] == ',' && !strings.ContainsRune("[{,:", rune(data[beforeLast])) {
				data[last] = ' '
			}
		}
		last, beforeLast = i, last
	}
	return data
}

func commentSize(text string) int {
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	if rest, ok := strings.CutPrefix(text, "/*"); ok {
		if end := strings.Index(rest, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}
