package taskfile

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// A juster reads and follows justfiles.
type juster struct {
	*run
	modules []*module
	ran     map[invocation]bool
}

type invocation struct {
	recipe *recipe
	args   string
}

// Just returns the steps that just would run for r.
func Just(r Request) []Step {
	j := &juster{run: newRun(r), ran: map[invocation]bool{}}
	j.Dir, j.File = j.literal(r.Dir), j.literal(r.File)
	text, missing := j.read(j.File)
	if missing {
		j.unknown()
	}
	root := j.loadModule(j.File, text, nil)
	j.at = position{j.File, 1}
	var args []string
	for _, arg := range r.Args {
		arg = j.literal(arg)
		name, value, ok := strings.Cut(arg, "=")
		if m, last := root.find(name); ok && args == nil && m != nil && last != "" && justName().FindString(last) == last {
			m.values[last] = value
		} else {
			args = append(args, arg)
		}
	}
	// Just evaluates every variable, whether or not a recipe uses it.
	for _, m := range j.modules {
		for _, name := range m.names {
			j.variable(name, frame{module: m})
		}
	}
	for args = j.invoke(root, args); len(args) > 0 && j.spend(0); {
		args = j.invoke(root, args)
	}
	return j.steps
}

// find splits a path such as a::b into its module, which may be nil, and its last name.
func (m *module) find(name string) (*module, string) {
	for m != nil {
		first, rest, ok := strings.Cut(name, "::")
		if !ok {
			break
		}
		m, name = m.modules[first], rest
	}
	return m, name
}

func (m *module) lookup(name string) (*module, []*recipe) {
	if m, name = m.find(name); m != nil && m.aliases[name] != "" {
		m, name = m.find(m.aliases[name])
	}
	if m == nil {
		return nil, nil
	}
	return m, m.recipes[name]
}

func (m *module) enabled(setting string) bool {
	value := m.settings[setting]
	return len(value) > 0 && value[0].text != "false"
}

func (m *module) loadsDotenv() bool {
	return m != nil && (slices.ContainsFunc([]string{"dotenv-load", "dotenv-path", "dotenv-filename", "dotenv-required", "dotenv-override"}, m.enabled) ||
		m.parent.loadsDotenv())
}

// invoke runs the recipe that args start with, and returns the arguments that it leaves.
func (j *juster) invoke(m *module, args []string) []string {
	if len(args) == 0 {
		names := m.defaults
		if names == nil {
			names = m.first
		}
		if names == nil && len(m.recipes) > 0 { // all of them are imported
			names = slices.Sorted(maps.Keys(m.recipes))
		}
		for _, name := range names {
			j.runAll(m, m.recipes[name], nil)
		}
		return nil
	}
	if parent, name := m.find(strings.TrimSuffix(args[0], "::")); parent != nil && parent.modules[name] != nil {
		return j.invoke(parent.modules[name], args[1:])
	}
	owner, recipes := m.lookup(args[0])
	if recipes == nil {
		// Just refuses a recipe that does not exist, unless it looks in another file.
		if m.enabled("fallback") || strings.ContainsAny(args[0], `/\ `) || strings.HasPrefix(args[0], "-") {
			j.unknown()
		}
		return nil
	}
	args = args[1:]
	count := recipes[0].takes(len(args))
	for _, r := range recipes {
		if j.at = r.at; j.spend(0) && (r.takes(len(args)) != count || r.has("arg") && slices.ContainsFunc(args[:count], isOption)) {
			j.unknown()
		}
	}
	j.runAll(owner, recipes, args[:count])
	return args[count:]
}

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") }

// takes says how many of the available arguments the recipe takes.
func (r *recipe) takes(available int) int {
	if n := len(r.params); n == 0 || !r.params[n-1].variadic {
		return min(n, available)
	}
	return available
}

func (j *juster) runAll(m *module, recipes []*recipe, args []string) {
	for _, r := range recipes {
		key := invocation{r, strings.Join(append(slices.Clip(args), ""), "\x00")}
		if !j.enter(len(key.args)) {
			return
		}
		if !j.ran[key] {
			j.ran[key] = true
			j.runRecipe(m, r, args)
		}
		j.leave()
	}
}

func (j *juster) runRecipe(m *module, r *recipe, args []string) {
	j.at = r.at
	for name := range r.attributes {
		if j.spend(0) && !slices.Contains(knownAttributes, name) {
			j.unknown()
		}
	}
	f := frame{m, map[string]string{}, map[string]string{}}
	positional := slices.Clone(args)
	for i, p := range r.params {
		value := ""
		switch {
		case i < len(args) && p.variadic:
			value = strings.Join(args[i:], " ")
		case i < len(args):
			value = args[i]
		case p.fallback != nil:
			value = j.eval(p.fallback, f)
			positional = append(positional, value)
		}
		if f.params[p.name] = value; j.spend(len(value)) && (p.export || m.enabled("export")) {
			f.env[p.name] = value
		}
	}
	j.evalAll(r.attributes["confirm"], f)
	for pair := range slices.Chunk(j.evalAll(r.attributes["env"], f), 2) {
		f.env[pair[0]] = pair[len(pair)-1]
	}
	if !m.enabled("positional-arguments") && !r.has("positional-arguments") {
		positional = nil
	}
	j.runDependencies(r, f, false)
	j.runBody(r, f, positional)
	j.runDependencies(r, f, true)
}

func (j *juster) runDependencies(r *recipe, f frame, after bool) {
	for _, d := range r.deps {
		if j.spend(len(d.path)) && d.after == after {
			owner, recipes := f.lookup(d.path)
			if j.at = r.at; recipes == nil {
				j.unknown()
			}
			j.runAll(owner, recipes, j.evalAll(d.args, f))
		}
	}
}

func (j *juster) runBody(r *recipe, f frame, positional []string) {
	if len(r.body) == 0 {
		return
	}
	dir := j.directory(f.module)
	if r.has("no-cd") {
		dir = j.Dir
	}
	for _, name := range j.evalAll(r.attributes["working-directory"], f) {
		dir = resolve(dir, name)
	}
	emit := func(at position, command []string, text string) {
		for _, variant := range j.variants(text) {
			j.at = at
			j.runWith(command, Step{Dir: dir, Text: j.withArguments(command, positional) + variant, Env: j.environment(f)})
		}
	}
	if r.has("script") || strings.HasPrefix(r.body[0].args[0].text, "#!") {
		lines := j.evalAll(r.body, f)
		command := strings.Fields(strings.TrimPrefix(lines[0], "#!"))
		if r.has("script") {
			if command = j.evalAll(r.attributes["script"], f); command == nil {
				command = j.setting(f.module, "script-interpreter", "sh", "-eu")
			}
		}
		emit(r.body[0].at, command, strings.TrimRight(strings.Join(lines, "\n"), "\n"))
		return
	}
	for i := 0; i < len(r.body) && j.spend(0); i++ {
		first := r.body[i]
		if f.enabled("ignore-comments") && strings.HasPrefix(first.args[0].text, "#") {
			continue
		}
		parts := []string{j.eval(first, f)}
		for ; i+1 < len(r.body) && strings.HasSuffix(r.body[i].args[len(r.body[i].args)-1].text, `\`); i++ {
			parts[len(parts)-1] = strings.TrimSuffix(parts[len(parts)-1], `\`)
			parts = append(parts, strings.TrimLeft(j.eval(r.body[i+1], f), " \t"))
		}
		if text := strings.TrimLeft(strings.Join(parts, ""), "@-?"); text != "" {
			emit(first.at, j.shell(f.module), text)
		}
	}
}

// withArguments returns the shell text that sets $1 and so on.
func (j *juster) withArguments(command, args []string) string {
	if len(args) == 0 || !posixShell().MatchString(strings.Join(command, " ")) {
		return ""
	}
	words := []string{"set", "--"}
	for _, arg := range args {
		words = append(words, j.quote(arg))
	}
	return strings.Join(words, " ") + "\n"
}

func (j *juster) setting(m *module, name string, fallback ...string) []string {
	if m.settings[name] == nil {
		return fallback
	}
	return j.evalAll(m.settings[name], frame{module: m})
}

func (j *juster) shell(m *module) []string {
	if j.OnWindows && (m.enabled("windows-shell") || m.enabled("windows-powershell")) {
		return j.setting(m, "windows-shell", "powershell.exe", "-NoLogo", "-Command")
	}
	return j.setting(m, "shell", "sh", "-cu")
}

func (j *juster) directory(m *module) string {
	return resolve(path.Dir(m.file), strings.Join(j.setting(m, "working-directory"), ""))
}

// environment returns the exported variables that have been evaluated so far.
func (j *juster) environment(f frame) map[string]string {
	env := maps.Clone(f.env)
	if env == nil {
		env = map[string]string{}
	}
	for m := f.module; m != nil; m = m.parent {
		names := m.exported
		if m.enabled("export") || f.enabled("export") {
			names = m.names
		}
		for i := 0; i < len(names) && j.spend(0); i++ {
			value, evaluated := m.values[names[i]]
			if _, hidden := env[names[i]]; evaluated && !hidden {
				env[names[i]] = value
			}
		}
	}
	return env
}
