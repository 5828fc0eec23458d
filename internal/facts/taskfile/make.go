package taskfile

import (
	"maps"
	"slices"
	"strings"
)

// A maker reads and follows GNU makefiles.
type maker struct {
	*run
	vars, locals map[string]*variable
	scope        *scope
	targetVars   []targetVariable
	forks        []*fork
	exported     map[string]bool
	exportAll    bool
	customised   bool   // a lookup found a variable that is not make's default
	shellInUse   string // SHELL, for a $(shell) in an exported variable
	inSetup      bool   // SHELL or the environment is being expanded

	explicit                     map[string][]match
	targets                      []string // the keys of explicit, in order
	vague, implicit, suffixRules []match  // vague rules have a target that is not known exactly
	phony, suffixes              map[string]bool
	searchDirs                   []string
	oneShell                     verdict
	makefiles                    []makefile

	visited  map[visit]bool
	building map[string]bool
	remaking bool // makefiles are being remade, which a dry run does too
}

var (
	// rareBuiltin matches the variables of the built-in rules that builtins leaves out.
	rareBuiltin = lazyRegexp(`^((COMPILE|LINK|PREPROCESS|LEX|YACC)\.([^co]).*|CHECKOUT,v|CO|COFLAGS|GET|GFLAGS|SCCS_OUTPUT_OPTION|M2C|OBJC|C?TANGLE|C?WEAVE)$`)
	// quietFlags matches the options that change neither the variables nor the rules.
	quietFlags = lazyRegexp(`^(-?[rRskwijlBS\d]+|-O\w*|--(no-[a-z-]+|warn-undefined-variables|silent|quiet|keep-going|always-make|print-directory|(jobs|output-sync|load-average)(=.*)?)|-[jl].*)$`)
)

// Make returns the steps that GNU make would run for r.
func Make(r Request) []Step {
	m := &maker{run: newRun(r), vars: map[string]*variable{}, locals: map[string]*variable{}, scope: &scope{map[string]*variable{}},
		exported: map[string]bool{}, explicit: map[string][]match{}, phony: map[string]bool{}, suffixes: map[string]bool{},
		visited: map[visit]bool{}, building: map[string]bool{}, oneShell: no}
	m.Dir = m.literal(r.Dir)
	for name, text := range defaults {
		m.vars[name] = &variable{text: text}
	}
	for name, text := range r.Env {
		if name != "SHELL" {
			m.vars[name] = &variable{text: m.literal(text), origin: fromEnv}
		}
	}
	m.vars["CURDIR"] = &variable{text: m.Dir, simple: true}
	var goals []string
	for _, arg := range r.Args {
		arg = m.literal(arg)
		if a, ok := parseAssignment(arg); strings.HasPrefix(arg, "-") {
			m.unknown()
		} else if ok {
			m.assign(a, fromArgs)
		} else {
			goals = append(goals, arg)
		}
	}
	m.vars["MAKECMDGOALS"] = &variable{text: strings.Join(goals, " "), simple: true}
	m.checkSettings()
	for _, name := range m.names(m.lookup("MAKEFILES")) {
		m.include(name, true)
		delete(m.vars, ".DEFAULT_GOAL")
	}
	m.include(strings.TrimPrefix(m.literal(r.File), m.Dir+"/"), false)
	m.checkSettings()
	m.searchDirs = append(m.searchDirs, m.names(strings.ReplaceAll(m.lookup("VPATH"), ":", " "))...)
	m.remake()
	if goals == nil {
		goals = []string{m.lookup(".DEFAULT_GOAL")}
	}
	for _, goal := range m.names(strings.Join(goals, " ")) {
		m.build(goal, false)
	}
	return m.steps
}

// checkSettings reports the variables that change make's behaviour in ways that are not followed.
func (m *maker) checkSettings() {
	for _, flag := range m.names(m.lookup("MAKEFLAGS") + " " + m.lookup("GNUMAKEFLAGS")) {
		if !quietFlags().MatchString(flag) {
			m.unknown()
		}
	}
	for name, v := range m.vars {
		if v != nil && v.origin != fromDefault && rareBuiltin().MatchString(name) {
			m.unknown()
		}
	}
}

func (m *maker) runRecipe(x match) {
	vars := automatic(x.target, x)
	if !m.spend(8*len(vars["+"])+callCost*len(x.others)+len(vars["|"])) || len(x.recipe) == 0 {
		return
	}
	m.with(vars, func() {
		var script []string
		anyRecursive := false
		for _, line := range x.recipe {
			m.at = line.at
			text := m.expand(line.text)
			recursive := strings.Contains(line.text, "$(MAKE)") || strings.Contains(line.text, "${MAKE}")
			if script, anyRecursive = append(script, text), anyRecursive || recursive; m.oneShell&no != 0 {
				m.runText(text, recursive, false)
			}
		}
		if m.at = x.recipe[0].at; m.oneShell&yes != 0 {
			m.runText(strings.Join(script, "\n"), anyRecursive, true)
		}
	})
}

// runText adds the commands of an expanded recipe line, which may hold several lines.
func (m *maker) runText(text string, recursive, oneShell bool) {
	for _, variant := range m.variants(text) {
		var commands []string
		early := recursive || m.remaking
		for s := (source{lines: strings.Split(variant, "\n")}); s.next < len(s.lines); {
			line := s.line()
			command := strings.TrimLeft(line, "@-+ \t")
			early = early || strings.Contains(line[:len(line)-len(command)], "+")
			commands = append(commands, command)
		}
		if oneShell {
			commands = []string{strings.Join(commands, "\n")}
		}
		for _, command := range commands {
			if command != "" && !m.stopped {
				m.emit(Step{Text: command, AtParse: early})
			}
		}
	}
}

var lookupOfShell = lazyRegexp(`^\$\((?:which|command -v) (\w+)\)$`)

// emit adds a step with the shell and the environment that are in force.
func (m *maker) emit(s Step) {
	s.Dir = m.Dir
	shell := "/bin/sh -c"
	if !m.inSetup {
		m.inSetup = true
		m.shellInUse = ""
		shell = m.lookup("SHELL") + " " + m.lookup(".SHELLFLAGS")
		m.shellInUse = shell
		s.Env = m.environment()
		m.inSetup = false
	} else if m.shellInUse != "" {
		shell = m.shellInUse
	}
	for _, variant := range m.variants(shell) {
		m.runWith(strings.Fields(m.mapHoles(variant, func(h hole, mark string) string {
			if found := lookupOfShell().FindStringSubmatch(h.text); found != nil {
				return found[1]
			}
			return mark
		})), s)
	}
}

func (m *maker) environment() map[string]string {
	names := slices.Collect(maps.Keys(m.exported))
	if m.exportAll {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(m.vars)), maps.Keys(m.scope.vars))
	}
	// These are in every environment, so make passes a new value on unasked.
	names = append(names, "PATH", "HOME")
	slices.Sort(names)
	env := map[string]string{}
	for _, name := range slices.Compact(names) {
		if v := m.find(name); m.spend(len(name)) && v != nil && v.origin > fromEnv && !notInName().MatchString(name) {
			env[name] = m.lookup(name)
		}
	}
	return env
}
