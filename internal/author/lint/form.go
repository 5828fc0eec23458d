package lint

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/facts/packages"
	"github.com/celgate/celgate/internal/facts/paths"
)

// A form is what a text has to look like for a fact to start with it.
type form struct {
	admits    func(text string) bool
	why, hint string
}

var (
	commandForm = &form{
		func(text string) bool {
			name, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
			return !strings.Contains(name, "/") && !strings.Contains(rest, "| ") && !strings.Contains(rest, "&& ")
		},
		"is not one command, named without its directory", `write it as in c.is("git push"); for a pipe, test c.piped_from`,
	}
	domainForm = &form{
		func(text string) bool { return !strings.Contains(text, "/") },
		"is not a domain", "leave out the scheme and the path",
	}
)

// forms has the fields of facts, by type and name, and the methods whose argument has a form.
var forms = map[string]*form{
	"celgate.Command.name": {
		func(text string) bool { return !strings.ContainsAny(text, " /") },
		"is no program's name", `for a subcommand write c.is("git push"); the directory is in c.path`,
	},
	"celgate.File.path": {
		func(text string) bool { return text == "" || text[0] == '$' || paths.IsAbs(text+"/") },
		"is not an absolute path", "use f.glob or f.within, which know ~ and the project",
	},
	"celgate.URL.host": {
		func(text string) bool { return domainForm.admits(text) && text == strings.ToLower(text) },
		"is not a host in lower case", "use u.under, with just the domain",
	},
	"celgate.Package.ecosystem": {
		func(text string) bool { return slices.Contains(packages.Ecosystems(), text) },
		"is no ecosystem", "use npm, pypi, go, cargo, gem, conda, or a system's manager such as apt or brew",
	},
	"is": commandForm, "by": commandForm, "under": domainForm,
}

// fits notes a text that does not have the form, if there is one.
func (s scope) fits(f *form, text string, at place) bool {
	if f == nil || f.admits(text) {
		return true
	}
	s.dead = append(s.dead, deadTest{at, fmt.Sprintf("%q %s", text, f.why), f.hint})
	return false
}

// noneFits reports whether an argument is constant texts, none of which has the form.
func (s scope) noneFits(f *form, argument ast.Expr) bool {
	texts, _ := celenv.Strings(s.x.Constant(argument, s.loops))
	none := len(texts) > 0
	for _, text := range texts {
		none = !s.fits(f, text, s.place(argument)) && none
	}
	return none
}
