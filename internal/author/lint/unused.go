package lint

import (
	"maps"
	"slices"
)

// checkUnused reports the params and variables that no expression of their file mentions.
func (l *linter) checkUnused() {
	// By name, since a file that is used twice has its hooks spread over its copies.
	type mention struct{ file, name string }
	used := map[mention]bool{}
	for _, h := range l.readers() {
		for _, use := range h.uses {
			used[mention{h.File.Name, use.Name}] = true
		}
	}
	for i := range l.policy.Files {
		file := &l.policy.Files[i]
		if !l.policy.Own(file) {
			continue
		}
		variables := file.Unit.Variables()
		for _, v := range variables {
			for _, use := range v.Expr.Uses {
				used[mention{file.Name, use.Name}] = true
			}
		}
		for _, v := range variables {
			if !used[mention{file.Name, "vars." + v.Name}] {
				l.add(Finding{Diagnostic: wholeValue(file.Origin.Field("variables", v.Name)).describe(file, codeUnusedVariable,
					"read it as vars."+v.Name+", or remove it", "variable %q is never read", v.Name)})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(file.Params)) {
			if !used[mention{file.Name, "params." + name}] && !used[mention{file.Name, "params"}] {
				l.add(Finding{Diagnostic: wholeValue(file.Origin.Field("params", name)).describe(file, codeUnusedParam,
					"read it as params."+name+", or remove it; a used file's params are set under use:", "param %q is never read", name)})
			}
		}
	}
}
