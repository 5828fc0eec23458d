package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// A language is one whose one-liners are searched for calls that run commands or touch files.
type language uint8

const (
	python language = 1 << iota
	javascript
	ruby
	perl
	php
	lua
	awk
	other

	anyLanguage = 1<<iota - 1
)

func languageOf(p *programs.Program) language {
	switch p.Language {
	case programs.Python:
		return python
	case programs.JavaScript:
		return javascript
	case programs.Ruby:
		return ruby
	case programs.Perl:
		return perl
	case programs.PHP:
		return php
	case programs.Lua:
		return lua
	case programs.Awk:
		return awk
	}
	return other
}

type tokenKind uint8

const (
	nameToken    tokenKind = iota + 1
	stringToken            // its text is the value
	commandToken           // text between backquotes
	symbolToken
)

type token struct {
	kind    tokenKind
	line    int32 // from 1
	text    string
	partner int // for a bracket, the index of the other
}

func (t token) is(symbols string) bool {
	return t.kind == symbolToken && strings.Contains(symbols, t.text)
}

// tokenize divides code just well enough to tell calls from strings and comments.
func tokenize(code string, lang language) []token {
	var tokens []token
	var open []int
	for line := int32(1); code != ""; {
		var last token
		if len(tokens) > 0 {
			last = tokens[len(tokens)-1]
		}
		t, size := nextToken(code, lang, last)
		t.line, line = line, line+int32(strings.Count(code[:size], "\n")) //nolint:gosec // text is at most MaxText
		if code = code[size:]; t.kind == 0 {
			continue
		}
		t.partner = -1
		if t.is("([{") {
			open = append(open, len(tokens))
		} else if t.is(")]}") && len(open) > 0 {
			t.partner, open = open[len(open)-1], open[:len(open)-1]
			tokens[t.partner].partner = len(tokens)
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// nextToken returns the token that starts code and its size. Blanks and comments have no kind.
func nextToken(code string, lang language, last token) (token, int) {
	switch c := code[0]; {
	case c == ' ' || c == '\t' || c == '\r':
		return token{}, 1
	case c == '#' && lang != javascript && lang != lua, lang&(javascript|php) != 0 && strings.HasPrefix(code, "//"):
		line, _, _ := strings.Cut(code, "\n")
		return token{}, len(line)
	case c == '`' && lang == javascript && last.text == "$": // the shell of Bun and zx
		t, size := stringLiteral(code, "", lang)
		t.kind = commandToken
		return t, size
	case c == '"' || c == '\'' || c == '`':
		return stringLiteral(code, "", lang)
	case c == '/' && lang&(javascript|ruby|perl|awk) != 0 && (last.kind == 0 || last.is("(,=~!&|{};\n")):
		_, size := delimited(code[1:], "/", true) // a regular expression
		return token{kind: nameToken}, 1 + size
	case lang == ruby && len(code) > 2 && strings.HasPrefix(code, "%x"), lang == perl && len(code) > 2 && strings.HasPrefix(code, "qx"):
		if i := strings.IndexByte("({[/'", code[2]); i >= 0 {
			text, size := delimited(code[3:], ")}]/'"[i:i+1], false)
			return token{kind: commandToken, text: text}, 3 + size
		}
	}
	size := 0
	for size < len(code) && (isWordByte(code[size]) || code[size] == '$' || code[size] >= 0x80) {
		size++
	}
	if size == 0 {
		return token{kind: symbolToken, text: code[:1]}, 1
	}
	if lang == python && size <= 2 && size < len(code) && (code[size] == '"' || code[size] == '\'') {
		t, n := stringLiteral(code[size:], code[:size], lang)
		return t, size + n
	}
	return token{kind: nameToken, text: code[:size]}, size
}

func stringLiteral(code, prefix string, lang language) (token, int) {
	mark := code[:1]
	if triple := strings.Repeat(mark, 3); lang == python && strings.HasPrefix(code, triple) {
		mark = triple
	}
	text, size := delimited(code[len(mark):], mark, len(mark) == 1 && mark != "`" && lang&(python|javascript|awk) != 0)
	if !strings.Contains(prefix, "r") {
		text = unescape(text, false)
	}
	switch {
	case lang == python && strings.Contains(prefix, "f"):
		text = interpolate(text, "{")
	case lang == javascript && mark == "`":
		text = interpolate(text, "${")
	case lang == ruby && mark != "'":
		text = interpolate(text, "#{")
	case lang == perl && mark != "'":
		text = interpolate(text, "$ENV{")
	}
	t := token{kind: stringToken, text: text}
	if mark == "`" && lang&(ruby|perl|php) != 0 {
		t.kind = commandToken
	}
	return t, len(mark) + size
}

// delimited returns the text before the first unescaped closer, and the size with it.
func delimited(code, closer string, oneLine bool) (string, int) {
	for i := 0; i < len(code); i++ {
		switch {
		case code[i] == '\\':
			i++
		case strings.HasPrefix(code[i:], closer):
			return code[:i], i + len(closer)
		case code[i] == '\n' && oneLine:
			return code[:i], i
		}
	}
	return code, len(code)
}

// interpolate replaces each expression between open and a closing brace by a hole.
func interpolate(text, open string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, open)
		expression, after, closed := strings.Cut(rest, "}")
		if !found || !closed {
			return out.String() + text
		}
		out.WriteString(before)
		if before == "" && out.Len() == 0 && strings.Contains(strings.ToLower(expression), "home") {
			out.WriteString("~")
		} else {
			out.WriteString(variableHole(expression))
		}
		text = after
	}
}
