package taskfile

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

var defaults = map[string]string{
	"MAKE": "make", "SHELL": "/bin/sh", ".SHELLFLAGS": "-c", "RM": "rm -f", "AR": "ar", "ARFLAGS": "rv", "AS": "as",
	"CC": "cc", "CXX": "g++", "CPP": "$(CC) -E", "FC": "f77", "LD": "ld", "LEX": "lex", "YACC": "yacc", "PC": "pc",
	"CO": "co", "GET": "get", "TEX": "tex", "MAKEINFO": "makeinfo", "TEXI2DVI": "texi2dvi", "OUTPUT_OPTION": "-o $@",
	"COMPILE.c": "$(CC) $(CFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c", "COMPILE.cpp": "$(COMPILE.cc)",
	"COMPILE.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c", "LINK.cpp": "$(LINK.cc)",
	"LINK.c":  "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)",
	"LINK.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)", "LINK.o": "$(CC) $(LDFLAGS) $(TARGET_ARCH)",
}

// builtins holds the recipes of make's own rules, by the suffix of the target.
var builtins = map[string][]string{
	".o": {"$(COMPILE.c) $(OUTPUT_OPTION) $*.c", "$(COMPILE.cpp) $(OUTPUT_OPTION) $*.cpp", "$(AS) $(ASFLAGS) $(TARGET_MACH) -o $@ $*.s", "$(FC) $(FFLAGS) -c -o $@ $*.f"},
	".c": {"$(YACC) $(YFLAGS) $*.y", "$(LEX) $(LFLAGS) -t $*.l > $@"},
	"":   {"$(LINK.o) $@.o $^ $(LOADLIBES) $(LDLIBS) -o $@", "$(LINK.c) $@.c $^ $(LOADLIBES) $(LDLIBS) -o $@", "$(LINK.cpp) $@.cpp $^ $(LOADLIBES) $(LDLIBS) -o $@"},
}

// builtinSources returns the files from which make's own rules can make a target.
func builtinSources(target string) (sources []string) {
	target = strings.ReplaceAll(target, perhaps, "")
	stem, suffixes := strings.TrimSuffix(target, path.Ext(target)), ""
	switch ext := path.Ext(target); {
	case ext == ".c":
		suffixes = ".y .l .w"
	case ext == ".o":
		suffixes = ".c .cc .cpp .C .s .S .f .F .p .r .m .mod .y .l"
	case !defaultSuffix().MatchString(ext):
		stem, suffixes = target, ".o .c .cc .cpp .C .s .S .f .F .p .r .m .mod .y .l .sh"
	}
	for suffix := range strings.FieldsSeq(suffixes) {
		sources = append(sources, stem+suffix)
	}
	return sources
}

// runBuiltins follows make's own rules, as far as the makefile has a say in
// them: through their variables, the names of the files, or rules for their sources.
func (m *maker) runBuiltins(x match) {
	involved := m.hasSyntax(x.target + strings.Join(x.others, " "))
	for _, source := range builtinSources(x.target) {
		found, _ := m.matches(source, true)
		if slices.ContainsFunc(found, func(x match) bool { return !x.catchAll }) {
			involved = m.build(source, true) || involved
		}
	}
	m.with(automatic(x.target, x), func() {
		for _, recipe := range builtins[path.Ext(m.pattern(x.target))] {
			m.customised = involved
			if text := m.expand(recipe); m.customised {
				m.runText(text, false, false)
			}
		}
	})
}

// remake follows the rules for the makefiles themselves. Make reads a remade
// file afresh, and its new text is not known.
func (m *maker) remake() {
	m.remaking = true
	for _, file := range m.makefiles {
		m.build(file.name, false)
		found, settled := m.matches(file.name, false)
		changes := slices.ContainsFunc(found, func(x match) bool {
			switch {
			case !slices.ContainsFunc(x.recipe, func(l recipeLine) bool { return strings.Trim(l.text, " \t@:") != "" }):
				return false
			case x.implicit: // without prerequisites, it leaves an existing file alone
				return (file.missing || x.prereqs != nil) && m.allAvailable(x.prereqs)
			}
			return m.explicit[file.name] != nil
		})
		if changes || !settled && slices.ContainsFunc(builtinSources(file.name), m.available) {
			m.at = file.at
			m.unknown()
		}
	}
	m.remaking = false
}

// available reports whether a file may exist or be made. Taking that for granted
// would make every makefile Unknown, as make would replace it by Makefile.sh.
func (m *maker) available(name string) bool {
	if m.explicit[name] != nil || hasHole(name) || m.Read == nil || !m.enter(1<<10) {
		return true
	}
	defer m.leave()
	if _, err := m.Read(resolve(m.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	found, _ := m.matches(name, true)
	return slices.ContainsFunc(found, func(x match) bool {
		x.inUse = x.implicit
		defer func() { x.inUse = false }()
		return x.implicit && !x.catchAll && x.recipe != nil && m.allAvailable(x.prereqs)
	})
}

func (m *maker) allAvailable(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !m.available(name) })
}
