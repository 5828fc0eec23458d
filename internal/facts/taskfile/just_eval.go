package taskfile

import (
	"os"
	"path"
	"slices"
	"strings"
)

// A frame is where an expression is evaluated.
type frame struct {
	*module
	params map[string]string
	env    map[string]string // the exported parameters
}

func (j *juster) eval(e *expr, f frame) string {
	if !j.enter(len(e.text)) {
		return ""
	}
	defer j.leave()
	switch e.kind {
	case literalExpr:
		return e.text
	case nameExpr:
		return j.variable(e.text, f)
	case backtickExpr:
		return j.backtick(e.at, e.text, nil, f)
	}
	switch e.text {
	case "if":
		switch j.test(e.args[0], f) {
		case yes:
			return j.eval(e.args[1], f)
		case no:
			return j.eval(e.args[2], f)
		}
		return j.either(j.eval(e.args[1], f), j.eval(e.args[2], f))
	case "assert":
		if len(e.args) > 0 && j.test(e.args[0], f) != yes {
			j.evalAll(e.args[1:], f)
		}
		return ""
	}
	args := j.evalAll(e.args, f)
	switch e.text {
	case "+":
		return strings.Join(args, "")
	case "/":
		return strings.Join(args, "/")
	}
	return j.apply(args, func(variant []string) string {
		j.at = e.at
		return j.function(e, variant[:len(args)], f)
	})
}

func (j *juster) evalAll(list []*expr, f frame) []string {
	if len(list) == 0 {
		return nil
	}
	values := make([]string, len(list))
	j.spend(callCost * len(list))
	for i := 0; i < len(list) && !j.stopped; i++ {
		if value := j.eval(list[i], f); j.spend(len(value)) {
			values[i] = value
		}
	}
	return values
}

func (j *juster) test(e *expr, f frame) verdict {
	args := j.evalAll(e.args, f)
	switch {
	case e.kind != callExpr || len(args) != 2:
		j.unknown()
	case e.text == "==":
		return j.equal(args[0], args[1])
	case e.text == "!=":
		return j.equal(args[0], args[1]).not()
	case e.text != "=~" && e.text != "!~":
		j.unknown()
	}
	return undecided
}

var (
	constants = map[string]string{"HEX": "0123456789abcdef", "HEXLOWER": "0123456789abcdef", "HEXUPPER": "0123456789ABCDEF", "PATH_SEP": "/", "PATH_VAR_SEP": ":"}
	style     = lazyRegexp(`^(CLEAR|NORMAL|BOLD|ITALIC|UNDERLINE|INVERT|HIDE|STRIKETHROUGH|(BG_)?(BLACK|RED|GREEN|YELLOW|BLUE|MAGENTA|CYAN|WHITE))$`)
)

func (j *juster) variable(name string, f frame) string {
	if value, ok := f.params[name]; ok {
		return value
	}
	if value, ok := f.values[name]; ok {
		return value
	}
	switch {
	case f.vars[name] != nil:
		value := ""
		for i, e := range f.vars[name] {
			if next := j.eval(e, frame{module: f.module}); i == 0 {
				value = next
			} else {
				value = j.either(value, next)
			}
		}
		f.values[name] = value
		return value
	case constants[name] != "":
		return constants[name]
	case !style().MatchString(name):
		j.unknown()
	}
	return j.unset(name)
}

func (j *juster) backtick(at position, command string, args []string, f frame) string {
	step := Step{Dir: j.directory(f.module), Text: command, Env: j.environment(f), AtParse: true}
	shell := j.shell(f.module)
	j.at = at
	if step.Text = j.withArguments(shell, args) + command; !posixShell().MatchString(strings.Join(shell, " ")) {
		j.runWith(shell, step)
		return j.blur()
	}
	j.add(step)
	return j.output(step.Text)
}

func (j *juster) getenv(name string) string {
	if value, ok := j.Env[name]; ok {
		return j.literal(value)
	}
	return j.unset(name)
}

// quote makes one shell word of a value. Holes stay outside the single quotes,
// where the shell text for them keeps its meaning.
func (j *juster) quote(s string) string {
	return "'" + j.mapHoles(strings.ReplaceAll(s, "'", `'\''`), func(_ hole, mark string) string { return `'"` + mark + `"'` }) + "'"
}

// valueFunctions run nothing. Their results are not worked out.
var valueFunctions = lazyRegexp(`^(arch|num_cpus|just_pid|uuid|choose|datetime(_utc)?|(sha256|blake3)(_file)?|path_exists|` +
	`is_dependency|semver_matches|style|read|canonicalize|replace_regex|encode_uri_component|capitalize|\w+case|trim_\w+_matches|` +
	`module_path|(cache|config|config_local|data|data_local|executable|runtime)_directory)$`)

func (j *juster) function(e *expr, args []string, f frame) string {
	name := strings.TrimSuffix(e.text, "_native")
	if strings.HasSuffix(name, "_dir") {
		name += "ectory"
	}
	a := append(slices.Clone(args), "", "", "")
	switch name {
	case "shell":
		return j.backtick(e.at, a[0], args[min(1, len(args)):], f)
	case "&&", "||":
		ifSet, ifEmpty := a[1], ""
		if name == "||" {
			ifSet, ifEmpty = a[0], a[1]
		}
		return map[verdict]string{yes: ifEmpty, no: ifSet, undecided: j.either(ifSet, ifEmpty)}[j.equal(a[0], "")]
	case "env", "env_var", "env_var_or_default":
		_, known := j.Env[a[0]]
		switch {
		case f.loadsDotenv() && known:
			return j.either(j.getenv(a[0]), j.unset(a[0]))
		case known || len(args) < 2:
			return j.getenv(a[0])
		case f.loadsDotenv() || hasHole(a[0]):
			return j.either(a[1], j.unset(a[0]))
		}
		return a[1]
	case "x'":
		if strings.HasPrefix(a[0], "~/") {
			a[0] = "$HOME" + a[0][1:]
		}
		return os.Expand(a[0], func(name string) string {
			value := j.getenv(name)
			if name, fallback, ok := strings.Cut(name, ":-"); ok {
				value = j.either(fallback, j.getenv(name))
			}
			if !j.spend(len(value)) {
				return ""
			}
			return value
		})
	case "os":
		return j.either("linux", j.either("macos", "windows"))
	case "os_family":
		return j.either("unix", "windows")
	case "quote":
		return j.quote(a[0])
	case "replace":
		return j.replace(a[0], a[1], a[2])
	case "append", "prepend":
		words := strings.Fields(a[1])
		for i := 0; i < len(words) && j.spend(len(a[0])); i++ {
			words[i] = map[string]string{"append": words[i] + a[0], "prepend": a[0] + words[i]}[name]
		}
		return strings.Join(words, " ")
	case "join":
		for i, part := range slices.Backward(args) {
			if path.IsAbs(part) {
				return strings.Join(args[i:], "/")
			}
		}
		return strings.Join(args, "/")
	case "home_directory":
		return j.getenv("HOME")
	case "absolute_path":
		if hasHole(a[0]) {
			return j.blur(a[0])
		}
		return resolve(j.directory(f.module), a[0])
	}
	base := path.Base(a[0])
	value, ok := map[string]string{
		"error": "", "just_executable": "just", "require": a[0], "which": a[0], "invocation_directory": j.Dir,
		"justfile": j.File, "justfile_directory": path.Dir(j.File), "source_file": e.at.file, "source_directory": path.Dir(e.at.file),
		"module_file": f.file, "module_directory": path.Dir(f.file), "clean": path.Clean(a[0]), "parent_directory": path.Dir(a[0]),
		"file_name": base, "file_stem": strings.TrimSuffix(base, path.Ext(base)), "extension": strings.TrimPrefix(path.Ext(base), "."),
		"without_extension": strings.TrimSuffix(a[0], path.Ext(a[0])), "trim": strings.TrimSpace(a[0]),
		"trim_start": strings.TrimLeft(a[0], " \t\r\n"), "trim_end": strings.TrimRight(a[0], " \t\r\n"),
		"trim_start_match": strings.TrimPrefix(a[0], a[1]), "trim_end_match": strings.TrimSuffix(a[0], a[1]),
		"uppercase": strings.ToUpper(a[0]), "lowercase": strings.ToLower(a[0]),
	}[name]
	if j.spend(64*callCost + 8*len(a[0])); ok && !hasHole(a[0]+a[1]) {
		return value
	}
	if !ok && !valueFunctions().MatchString(name) {
		j.unknown()
	}
	if name == "replace_regex" { // the pattern is not part of the result
		return j.blur(a[0], a[2])
	}
	return j.blur(args...)
}
