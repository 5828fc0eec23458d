package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parseAsZsh reads text that zsh is given and that Bash would refuse. What only zsh
// can expand becomes a hole. It fails if such an expansion could run code.
func (a *Analyzer) parseAsZsh(text string, sc scope) (stmts []*syntax.Stmt, ok bool) {
	if a.err != nil || !slices.Contains(sc.wrappers, "zsh") {
		return nil, false
	}
	a.source = source{text: text}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangZsh)).Parse(&a.source, "")
	if ok = err == nil; !ok {
		return nil, false
	}
	depth := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil:
			depth--
			return true
		case *syntax.ParamExp:
			ok = ok && forgetZshParameter(node)
		case *syntax.CallExpr:
			for _, word := range node.Args {
				ok = ok && forgetZshGlob(word)
			}
		case *syntax.WordIter:
			for _, word := range node.Items {
				ok = ok && forgetZshGlob(word)
			}
		case *syntax.Redirect:
			ok = ok && forgetZshGlob(node.Word)
		}
		depth++
		ok = ok && depth < MaxNesting
		return ok
	})
	return file.Stmts, ok
}

// forgetZshParameter drops the name from an expansion that Bash lacks, which leaves
// its value unknown. It reports whether the expansion is sure to run nothing by itself.
func forgetZshParameter(p *syntax.ParamExp) bool {
	if p.Flags != nil || p.IsSet || p.Modifiers != nil || p.Index != nil || p.Split != 0 || p.RcExpand != 0 {
		p.Param = nil
	}
	return p.GlobSubst == 0 && (p.Flags == nil || !strings.ContainsAny(p.Flags.Value, "eP%~"))
}

// forgetZshGlob drops the qualifiers that only narrow a glob, and turns other
// parentheses into a hole. It reports whether they are sure to run nothing.
func forgetZshGlob(word *syntax.Word) bool {
	for _, part := range word.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			continue
		}
		switch glob, qualifiers, found := strings.Cut(lit.Value, "("); {
		case !found || strings.HasSuffix(glob, `\`) && !strings.Contains(qualifiers, "("):
		case strings.ContainsAny(qualifiers, "e+$`"):
			return false
		case strings.Trim(qualifiers, "./@*N") == ")":
			lit.Value = glob
		default:
			lit.Value = glob + variableHole("_")
		}
	}
	return true
}
