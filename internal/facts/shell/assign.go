package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// assignment carries out name=value in any of its forms.
func (a *Analyzer) assignment(as *syntax.Assign, exported bool, sc scope) {
	as = asAppend(as)
	name := as.Name.Value
	var v variable
	if as.Append || as.Naked {
		v = a.lookup(name)
	}
	v.exported, v.temporaryPath = exported, ""
	if as.Value != nil {
		text := a.join(as.Value.Parts, assigned, sc)
		if v.text != "" {
			v.textBuffer = a.appendText(v.textBuffer, v.text, text)
			text = v.textBuffer.String()
		}
		v.text, v.list = text, nil
	}
	indexed := as.Index != nil
	a.notPlain = a.notPlain || indexed || as.Array != nil
	if indexed {
		a.scanForEffects(as.Index, sc)
	}
	if as.Array != nil {
		if v.list == nil && as.Append {
			v.list = []string{v.text}
		}
		added := []string{}
		for _, element := range as.Array.Elems {
			if element.Index != nil {
				a.scanForEffects(element.Index, sc)
				indexed = true
			}
			if element.Value != nil {
				added = append(added, a.fields([]*syntax.Word{element.Value}, sc)...)
			}
		}
		if a.appendElements(&v, added); len(v.list) > 0 {
			v.text = v.list[0]
		}
	}
	if indexed {
		v.text, v.list = variableHole(name), nil
	}
	a.store(name, v)
}

// appendText returns a buffer that holds text and then more. It extends the given
// buffer if that holds just text: earlier values are its prefixes, and stay as they are.
func (a *Analyzer) appendText(buffer *strings.Builder, text, more string) *strings.Builder {
	if buffer == nil || buffer.String() != text {
		if buffer = new(strings.Builder); a.spend(len(text)) {
			buffer.WriteString(text)
		}
	}
	if a.spend(len(more)) {
		buffer.Grow(len(more)) // doubles, where writing alone would add a quarter
		buffer.WriteString(more)
	}
	return buffer
}

// appendElements is [Analyzer.appendText] for an array.
func (a *Analyzer) appendElements(v *variable, added []string) {
	if len(v.list) == 0 {
		v.list = added
		return
	}
	if v.listBuffer == nil || !sameSlice(*v.listBuffer, v.list) {
		if !a.spend(wordWork * len(v.list)) {
			return
		}
		v.listBuffer = new(slices.Clone(v.list))
	}
	*v.listBuffer = append(*v.listBuffer, added...)
	v.list = slices.Clip(*v.listBuffer)
}

// sameSlice reports whether two slices are the same memory, without reading it.
func sameSlice(x, y []string) bool { return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0]) }

// asAppend turns A="$A x" into A+=" x", and A=("${A[@]}" x) into A+=(x), which
// do not copy the old value. It returns any other assignment as it is.
func asAppend(as *syntax.Assign) *syntax.Assign {
	if as.Append || as.Index != nil {
		return as
	}
	if as.Value != nil {
		if rest, ok := cutVariable(as.Value.Parts, as.Name.Value); ok {
			return &syntax.Assign{Append: true, Name: as.Name, Value: &syntax.Word{Parts: rest}}
		}
	}
	if as.Array != nil && len(as.Array.Elems) > 0 && isAllElements(as.Array.Elems[0], as.Name.Value) {
		return &syntax.Assign{Append: true, Name: as.Name, Array: &syntax.ArrayExpr{Elems: as.Array.Elems[1:]}}
	}
	return as
}

// cutVariable replaces a leading $name with an empty part, after which a tilde is still plain text.
func cutVariable(parts []syntax.WordPart, name string) (rest []syntax.WordPart, ok bool) {
	if len(parts) == 0 {
		return nil, false
	}
	var first syntax.WordPart
	switch part := parts[0].(type) {
	case *syntax.ParamExp:
		first, ok = &syntax.SglQuoted{}, isPlainUse(part, name) && part.Index == nil
	case *syntax.DblQuoted:
		rest, ok = cutVariable(part.Parts, name)
		first = &syntax.DblQuoted{Parts: rest}
	}
	if !ok {
		return nil, false
	}
	return append([]syntax.WordPart{first}, parts[1:]...), true
}

// isAllElements reports whether an array's element is "${name[@]}".
func isAllElements(element *syntax.ArrayElem, name string) bool {
	if element.Index != nil || element.Value == nil || len(element.Value.Parts) != 1 {
		return false
	}
	quotes, ok := element.Value.Parts[0].(*syntax.DblQuoted)
	if !ok || len(quotes.Parts) != 1 {
		return false
	}
	p, ok := quotes.Parts[0].(*syntax.ParamExp)
	if !ok || !isPlainUse(p, name) {
		return false
	}
	index, ok := p.Index.(*syntax.Word)
	return ok && index.Lit() == "@"
}

func isPlainUse(p *syntax.ParamExp, name string) bool {
	return p.Param != nil && p.Param.Value == name && !hasOperator(p)
}

// declare handles export, local, declare and their kin.
func (a *Analyzer) declare(decl *syntax.DeclClause, sc scope) {
	argv, start := []string{decl.Variant.Value}, len(a.out.Commands)
	for _, as := range decl.Args {
		switch {
		case as.Name == nil:
			argv = append(argv, a.fields([]*syntax.Word{as.Value}, sc)...)
		case as.Array != nil || as.Index != nil || as.Append:
			a.assignment(as, false, sc)
			argv = append(argv, as.Name.Value)
		case as.Naked:
			argv = append(argv, as.Name.Value)
		case as.Value == nil:
			argv = append(argv, as.Name.Value+"=")
		case slices.ContainsFunc(as.Value.Parts, opensBrace): // here, unlike in a plain assignment, braces expand
			prefixed := append([]syntax.WordPart{&syntax.Lit{Value: as.Name.Value + "="}}, as.Value.Parts...)
			argv = append(argv, a.fields([]*syntax.Word{{Parts: prefixed}}, sc)...)
		default:
			argv = append(argv, as.Name.Value+"="+a.join(as.Value.Parts, assigned, sc))
		}
	}
	a.noteExported(decl, start)
	a.run(argv, sc)
}

func opensBrace(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && strings.Contains(lit.Value, "{")
}
