package taskfile

import (
	"path"
	"slices"
	"strings"
)

// A module is a justfile together with what it imports.
type module struct {
	file     string
	recipes  map[string][]*recipe // several, if they differ by platform
	defaults []string             // the recipes marked [default]
	first    []string             // the recipes that come first on some platform
	hasFirst bool                 // on every platform
	aliases  map[string]string
	modules  map[string]*module
	settings map[string][]*expr
	vars     map[string][]*expr
	names    []string // the keys of vars, in order
	exported []string
	values   map[string]string
	imported map[string]bool
	parent   *module
}

type recipe struct {
	at         position
	attributes map[string][]*expr
	params     []parameter
	deps       []dependency
	body       []*expr // one template for each line
}

type parameter struct {
	name             string
	fallback         *expr
	variadic, export bool
}

type dependency struct {
	path  string
	args  []*expr
	after bool // it follows &&
}

var (
	knownSettings = strings.Fields(`allow-duplicate-recipes allow-duplicate-variables dotenv-filename dotenv-load
		dotenv-override dotenv-path dotenv-required export fallback guards ignore-comments lazy no-exit-message
		positional-arguments quiet script-interpreter shell tempdir unstable windows-powershell windows-shell working-directory`)
	knownAttributes = strings.Fields(`android arg confirm default doc dragonfly env exit-message extension freebsd group
		linux macos metadata netbsd no-cd no-exit-message no-quiet openbsd parallel positional-arguments private script
		unix windows working-directory`)

	// Keywords are not reserved: what follows tells them from a recipe's name.
	keyword = lazyRegexp(`^(?:(alias|export|eager)[ \t]+[\w-]+[ \t]*:=|(set|unexport)[ \t]+[\w-]+[ \t]*(?::=|#|\n|$)|` +
		`(import)[ \t]*\??[ \t]*x?['"]|(mod)(?:[ \t]*\?[ \t]*|[ \t]+)[\w-]+[ \t]*(?:x?['"]|#|\n|$))`)
)

func (j *juster) loadModule(file, text string, parent *module) *module {
	m := &module{file: file, parent: parent, recipes: map[string][]*recipe{}, aliases: map[string]string{},
		modules: map[string]*module{}, settings: map[string][]*expr{}, vars: map[string][]*expr{},
		values: map[string]string{}, imported: map[string]bool{file: true}}
	j.modules = append(j.modules, m)
	j.parse(m, file, text)
	return m
}

func (j *juster) parse(m *module, file, text string) {
	if !j.enter(len(text)) {
		return
	}
	defer j.leave()
	s := &scanner{run: j.run, rest: text, pos: position{file, 1}}
	attributes := map[string][]*expr{}
	for s.rest != "" && j.spend(0) {
		if s.atLineEnd() {
			s.accept("\n")
			continue
		}
		if j.at = s.pos; s.accept("[") {
			s.attributes(attributes)
			continue
		}
		j.item(m, s, attributes)
		attributes = map[string][]*expr{}
	}
}

func (s *scanner) attributes(into map[string][]*expr) {
	for more := true; more; more = s.accept(",") {
		name := s.name()
		args := into[name]
		if s.accept(":") {
			args = append(args, s.expression())
		} else if s.accept("(") {
			args = append(args, s.list(")")...)
		}
		into[name] = args
	}
	s.expect("]")
}

func (s *scanner) path() string {
	parts := []string{s.name()}
	for s.accept("::") {
		parts = append(parts, s.name())
	}
	return strings.Join(parts, "::")
}

func (j *juster) item(m *module, s *scanner, attributes map[string][]*expr) {
	word := ""
	if found := keyword().FindStringSubmatch(s.rest); found != nil {
		word = s.take(len(strings.Join(found[1:], "")))
	}
	switch word {
	case "import":
		optional := s.accept("?")
		file := j.sourcePath(m, s)
		if !m.imported[file] {
			m.imported[file] = true
			text, missing := j.read(file)
			if missing && !optional {
				j.unknown()
			}
			j.parse(m, file, text)
		}
	case "mod":
		j.submodule(m, s)
	case "alias":
		name := s.name()
		s.expect(":=")
		m.aliases[name] = s.path()
	case "unexport":
		s.name()
	case "set":
		name, value := s.name(), []*expr{{kind: nameExpr, text: "true"}}
		if s.accept(":=") {
			if s.accept("[") {
				value = s.list("]")
			} else {
				value = []*expr{s.expression()}
			}
		}
		if m.settings[name] != nil || !slices.Contains(knownSettings, name) {
			j.unknown()
		}
		m.settings[name] = value
	default:
		s.accept("@")
		name := s.name()
		if !s.accept(":=") {
			j.addRecipe(m, name, s.recipe(attributes))
			return
		}
		if m.vars[name] = append(m.vars[name], s.expression()); len(m.vars[name]) == 1 {
			m.names = append(m.names, name)
		}
		if word == "export" {
			m.exported = append(m.exported, name)
		}
	}
	if !s.atLineEnd() {
		s.fail()
	}
}

func (j *juster) addRecipe(m *module, name string, r *recipe) {
	m.recipes[name] = append(m.recipes[name], r)
	if r.has("default") {
		m.defaults = append(m.defaults, name)
	}
	if !m.hasFirst && r.at.file == m.file {
		m.first = append(m.first, name)
		m.hasFirst = !slices.ContainsFunc(platforms, r.has)
	}
}

func (r *recipe) has(attribute string) bool {
	_, ok := r.attributes[attribute]
	return ok
}

var platforms = strings.Fields("android dragonfly freebsd linux macos netbsd openbsd unix windows")

func (j *juster) sourcePath(m *module, s *scanner) string {
	name := j.eval(s.value(), frame{module: m})
	if strings.HasPrefix(name, "~/") {
		name = j.getenv("HOME") + name[1:]
	}
	return resolve(path.Dir(s.pos.file), name)
}

func (j *juster) submodule(m *module, s *scanner) {
	optional, name := s.accept("?"), s.name()
	base := path.Join(path.Dir(s.pos.file), name)
	file := base + ".just"
	if !s.atLineEnd() {
		base = j.sourcePath(m, s)
		file = base
	}
	var files []string
	for _, name := range []string{"mod.just", "justfile", "Justfile", "JUSTFILE", ".justfile"} {
		files = append(files, path.Join(base, name))
	}
	// Reading a directory as a file fails, so the likelier kind is tried first.
	if path.Ext(file) != "" || strings.EqualFold(path.Base(file), "justfile") {
		files = slices.Insert(files, 0, file)
	} else {
		files = append(files, file)
	}
	for _, file := range files {
		if text, missing := j.read(file); !missing {
			m.modules[name] = j.loadModule(file, text, m)
			return
		}
	}
	if !optional {
		j.unknown()
	}
}

// recipe reads what follows a recipe's name.
func (s *scanner) recipe(attributes map[string][]*expr) *recipe {
	r := &recipe{at: s.pos, attributes: attributes}
	for !s.sees(":") && s.rest != "" {
		p := parameter{variadic: s.accept("*") || s.accept("+"), export: s.accept("$"), name: s.name()}
		if s.accept("=") {
			p.fallback = s.value()
		}
		r.params = append(r.params, p)
	}
	s.expect(":")
	for after := false; !s.atLineEnd(); {
		after = s.accept("&&") || after
		withArgs := s.accept("(")
		d := dependency{path: s.path(), after: after}
		if withArgs {
			d.args = s.list(")")
		}
		r.deps = append(r.deps, d)
	}
	indent := ""
	for s.rest != "" && s.spend(0) {
		s.take(1) // the line end
		line := s.rest[:s.lineLength()]
		switch lead := indentOf(line); lead {
		case line:
			if s.take(len(line)); indent != "" {
				r.body = append(r.body, &expr{args: []*expr{{}}})
			}
		case "":
			return r
		default:
			if indent == "" {
				indent = lead
			}
			s.take(min(len(indent), len(lead)))
			r.body = append(r.body, s.template(false))
		}
	}
	return r
}
