package batch

import "strings"

// separators divide the words of cmd's own commands.
const separators = " \t,;=\v\f"

// copyUntil consumes text up to one of the stops that neither quotes nor a caret protect. It drops the carets.
func (p *Parser) copyUntil(out *strings.Builder, stops string) {
	for quoted := false; p.rest != ""; p.rest = p.rest[1:] {
		switch c := p.rest[0]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case strings.IndexByte(stops, c) >= 0:
			return
		case c == '^': // at the end of a line, it protects the start of the next
			if p.rest = p.rest[1:]; p.rest == "" && (!p.nextLine() || p.rest == "") {
				return
			}
		}
		out.WriteByte(p.rest[0])
	}
}

// ends returns the characters that end a command here.
func (p *Parser) ends() string {
	if p.blocks > 0 {
		return "&|<>)"
	}
	return "&|<>"
}

// word consumes one word, with its quotes.
func (p *Parser) word() string {
	var out strings.Builder
	p.skip(separators)
	p.copyUntil(&out, separators+p.ends())
	return out.String()
}

func (p *Parser) command(n *Node) {
	var text strings.Builder
	for {
		if p.copyUntil(&text, p.ends()+separators); p.rest != "" && strings.IndexByte(separators, p.rest[0]) >= 0 {
			text.WriteByte(p.rest[0])
			p.rest = p.rest[1:]
			p.redirect(n) // only here does a digit name a descriptor
		} else if !p.redirect(n) {
			break
		}
	}
	n.Kind, n.Text = Command, text.String()
}

// redirect consumes a redirection, if one is next.
func (p *Parser) redirect(n *Node) bool {
	r, rest := Redirect{}, p.rest
	if rest != "" && rest[0]-'0' < 10 {
		r.Descriptor, rest = rest[0], rest[1:]
	}
	usual := byte('1')
	switch {
	case strings.HasPrefix(rest, ">>"):
		r.Operator = ">>"
	case strings.HasPrefix(rest, ">"):
		r.Operator = ">"
	case strings.HasPrefix(rest, "<"):
		r.Operator, usual = "<", '0'
	default:
		return false
	}
	if p.rest = rest[len(r.Operator):]; len(p.rest) > 1 && p.rest[0] == '&' && p.rest[1]-'0' < 10 { // a copy of another descriptor
		p.rest = p.rest[2:]
		return true
	}
	if r.Descriptor == 0 {
		r.Descriptor = usual
	}
	r.File = Unquote(p.word())
	n.Redirects, p.failed = append(n.Redirects, r), p.failed || r.File == ""
	return true
}

// Unquote drops the quotes from a word.
func Unquote(word string) string { return strings.ReplaceAll(word, `"`, "") }

// Words divides text as cmd's own commands do. The words keep their quotes.
func Words(text string) []string {
	quoted := false
	return strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && strings.ContainsRune(separators, r)
	})
}

// Arguments divides a command line as Microsoft's C library does for a program. Backslashes count only before a quote.
func Arguments(text string) (args []string) {
	for text = strings.TrimLeft(text, " \t"); text != ""; text = strings.TrimLeft(text, " \t") {
		var arg strings.Builder
		for quoted := false; text != "" && (quoted || text[0] != ' ' && text[0] != '\t'); {
			rest := strings.TrimLeft(text, `\`)
			switch backslashes := len(text) - len(rest); {
			case !strings.HasPrefix(rest, `"`):
				n := max(backslashes, 1)
				arg.WriteString(text[:n])
				text = text[n:]
			case backslashes%2 == 1:
				arg.WriteString(text[:backslashes/2] + `"`)
				text = rest[1:]
			case quoted && strings.HasPrefix(rest, `""`):
				arg.WriteString(text[:backslashes/2] + `"`)
				text = rest[2:]
			default:
				arg.WriteString(text[:backslashes/2])
				text, quoted = rest[1:], !quoted
			}
		}
		args = append(args, arg.String())
	}
	return args
}

// Join puts arguments on one line, as a program does that starts cmd.
func Join(args []string) string {
	var line strings.Builder
	for _, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " \t") && !strings.Contains(arg, `"`) {
			// Backslashes before the closing quote are doubled, or the last would escape it.
			arg = `"` + arg + arg[len(strings.TrimRight(arg, `\`)):] + `"`
		}
		line.WriteString(" " + arg)
	}
	return line.String()
}
