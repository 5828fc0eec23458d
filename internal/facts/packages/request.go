package packages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A request is one reading of a package manager's command line.
type request struct {
	shell.Arguments
	manager   *manager
	ecosystem *ecosystem
	command   *shell.Command
	list      *list

	variables []string // the names of npm's settings in the command's environment
	version   string   // that an option gives

	found []Package // with a source only where the command ties one to the package
	told  []string  // the sources that it stores for later commands
}

// read adds the request's packages to the list.
func (r *request) read() {
	if r.HasSubcommands && len(r.Operands) > 0 && computed(r.Operands[0].Text) && !strings.ContainsAny(r.Operands[0].Text, "/.") {
		r.addUnknown()
		r.resolve()
		return
	}
	_, subcommand, _ := strings.Cut(r.Command, " ")
	i := slices.IndexFunc(r.manager.actions, func(a action) bool { return slices.Contains(a.subcommands, subcommand) })
	if i < 0 || r.doesNothing(r.manager.actions[i]) {
		return
	}
	r.variables = npmVariables(r.command.Env)
	if versions := r.values(r.manager.version...); len(versions) > 0 {
		r.version = versions[len(versions)-1]
	}
	if r.manager.actions[i].read(r) {
		r.addOptions()
		r.resolve()
	}
}

// doesNothing reports a dry run or a request for help. A runner has no dry run, and passes on a --help that follows its operand.
func (r *request) doesNothing(a action) bool {
	if a.runs {
		return r.surelyHas("help") && (r.OptionsFirst || len(r.Operands) == 0)
	}
	return r.DryRun
}

// addOptions adds the packages that options name besides the operands.
func (r *request) addOptions() {
	for _, value := range r.values(r.manager.with...) {
		for _, spec := range splitRequirements(value) {
			r.add(spec)
		}
	}
	if r.UnknownOption || len(r.values(r.manager.files...)) > 0 {
		r.addUnknown()
	}
}

// add notes the package that spec names, unless it is local.
func (r *request) add(spec string) {
	p, ok := r.ecosystem.parse(spec)
	if !ok || spec == "" {
		return
	}
	p.Version = cmp.Or(p.Version, r.version)
	if p.Name == "" && computed(spec) { // no telling where the version starts
		p.Version = ""
	}
	p.Ecosystem = cmp.Or(p.Ecosystem, r.ecosystem.name)
	p.Unknown = p.Name == "" || computed(spec) || computed(p.Version)
	r.found = append(r.found, p)
}

func (r *request) addUnknown() {
	r.found = append(r.found, Package{Ecosystem: r.ecosystem.name, Unknown: true})
}

// maxValues is how many distinct values of some options are read, and maxValue how long each may be.
// Past either, an unknown value stands for the rest.
const (
	maxValues = 256
	maxValue  = 4096
)

const unknownValue = "${_}"

// values returns the values of the named options, and of the variables among the names, which start with $.
// Many managers accept the start of an option's name, so an option that is not listed counts for each name that it starts.
func (r *request) values(names ...string) (values []string) {
	keep := func(value string) {
		if len(value) > maxValue || len(values) >= maxValues {
			value = unknownValue
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	for _, name := range names {
		if variable, ok := strings.CutPrefix(name, "$"); ok {
			if value := r.command.Env[variable]; value != "" {
				keep(value)
			}
			for _, key := range r.variables {
				if value := r.command.Env[key]; value != "" && strings.EqualFold(key, variable) {
					keep(value)
				}
			}
			continue
		}
		for _, o := range r.Options {
			if o.Name == name || !o.Listed && len(o.Name) > 2 && strings.HasPrefix(name, o.Name) {
				keep(o.Value)
			}
		}
	}
	return values
}

// npmVariables returns, sorted, the names that npm and pnpm read in any case.
func npmVariables(env map[string]string) (names []string) {
	const prefix = "npm_config_"
	for name := range env {
		if rest := strings.TrimLeft(name, "pP"); len(rest) > len(prefix) && strings.EqualFold(rest[:len(prefix)], prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// surelyHas is for an option that takes packages away, which must be beyond doubt.
func (r *request) surelyHas(names ...string) bool {
	return slices.ContainsFunc(r.Options, func(o shell.Option) bool {
		return o.Listed && !o.Doubtful && o.Value != "false" && slices.Contains(names, o.Name)
	})
}

// firstOperands returns the operands that may be the first: those up to the first that is surely no option's value.
func (r *request) firstOperands() []shell.Operand {
	i := slices.IndexFunc(r.Operands, func(o shell.Operand) bool { return !o.Doubtful || r.OptionsFirst })
	if i < 0 {
		return r.Operands
	}
	return r.Operands[:i+1]
}

func (r *request) addAll(operands []shell.Operand) {
	for _, o := range operands {
		r.add(o.Text)
	}
}
