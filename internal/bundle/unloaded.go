package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/policy"
)

// unloadedPolicies warns of the policy files that the bundle carries, and that p neither loads nor gives to a command.
func (b *Bundle) unloadedPolicies(p *policy.Policy) (warnings policy.Diagnostics) {
	named := namedPaths(p)
	for _, e := range b.entries {
		if !e.dir && !slices.Contains(named, e.name) && looksLikePolicy(e) {
			warnings = append(warnings, policy.Diagnostic{
				Position: policy.Position{File: e.name},
				Message:  "nothing loads this policy file, so it is packed but not enforced",
				Hint:     "name it or its directory under use: subdirectories are not read by themselves",
			})
		}
	}
	return warnings
}

// looksLikePolicy tells a policy, even one with faults, from a test suite and from a script's data.
func looksLikePolicy(e entry) bool {
	syntax, known := configtree.SyntaxOf(e.name)
	if !known || syntax == configtree.FrontMatter || strings.HasSuffix(e.name, "_test"+path.Ext(e.name)) {
		return false
	}
	root := configtree.Parse(e.name, e.data, installed.MaxBytes).Root
	if slices.ContainsFunc([]string{"hooks", "use", "exceptions"}, func(key string) bool { return root.Get(key) != nil }) {
		return true
	}
	p, err := policy.Parse(e.name, e.data)
	return err == nil && len(p.Warnings) == 0 // a file that declares nothing gets a warning
}
