package shell

import (
	"slices"
	"strings"
)

// The primaries of find that take one value, beyond those that the code names.
const (
	findTests = "-amin -anewer -atime -cmin -cnewer -context -ctime -fstype -gid -group -ilname -inum -ipath -iregex " +
		"-iwholename -links -lname -mmin -mtime -newer -path -perm -regex -samefile -size -type -uid -used -user -wholename -xtype"
	findSettings = "-D -maxdepth -mindepth -printf -regextype"
)

// A search is the expression of a find command.
type search struct {
	roots, names []string
	commands     [][]string
	filtered     bool // a test other than a name narrows it
	alternatives int
}

// find treats the files that a search visits as a glob: find src -name '*.go' stands for src/**/*.go.
func (a *Analyzer) find(c *Command, args []string, sc scope) stream {
	s := a.search(c, args, sc)
	var patterns []string
	for _, root := range s.roots {
		for _, name := range s.names {
			if !a.spend(wordWork + len(root) + len(name)) {
				return stream{}
			}
			patterns = append(patterns, strings.TrimSuffix(root, "/")+"/"+anyPath+name)
		}
	}
	inner := sc.wrappedBy(c.Name)
	for _, pattern := range patterns {
		if c.Flag("delete") {
			a.access(c, pattern, Access{Op: Delete}, sc)
		}
		for _, argv := range s.commands {
			if a.err != nil {
				return stream{}
			}
			saved := a.save()
			a.run(a.replace(argv, "{}", pattern), inner)
			a.restore(saved)
		}
	}
	if len(s.commands) > 0 || c.Flag("printf") || c.Flag("ls") {
		return stream{opaque: true}
	}
	return knownStream(strings.Join(patterns, "\n") + "\n")
}

// search reads the arguments of find, which follow no other program's rules, and sets c's options and operands.
func (a *Analyzer) search(c *Command, args []string, sc scope) search {
	var s search
	c.options = nil
	p := wordQueue{args}
	for previous := ""; len(p.args) > 0; {
		arg := p.take()
		o := option{name: strings.TrimLeft(arg, "-")}
		o.spec = c.program.Option(o.name)
		switch {
		case arg == "-o" || arg == "-or" || arg == ",":
			s.alternatives++
		case !strings.HasPrefix(arg, "-"):
			if !hasWord("( ) !", arg) {
				s.roots = append(s.roots, arg)
			}
			previous = arg
			continue
		case arg == "-name" || arg == "-iname":
			o.value = p.take()
			s.filtered = true
			if previous != "!" && previous != "-not" && (len(p.args) < 2 || p.args[0] != "-prune" || !hasWord("-o -or", p.args[1])) {
				s.names = append(s.names, "/"+markWildcards(o.value))
			}
		case hasWord("-exec -execdir -ok -okdir", arg):
			end := 0
			for end < len(p.args) && p.args[end] != ";" && (p.args[end] != "+" || end == 0 || p.args[end-1] != "{}") {
				end++
			}
			s.commands, p.args = append(s.commands, p.args[:end]), p.args[min(end+1, len(p.args)):]
		case hasWord("-fprint -fprint0 -fls -fprintf", arg):
			o.value = p.take()
			a.access(c, o.value, Access{Op: Write}, sc)
			if arg == "-fprintf" {
				p.take()
			}
		case arg == "-files0-from":
			o.value = p.take()
			s.roots = append(s.roots, outputHole(nil))
		case hasWord(findTests, arg) || strings.HasPrefix(arg, "-newer"):
			o.value = p.take()
			s.filtered = true
		case hasWord(findSettings, arg):
			o.value = p.take()
		case arg == "-empty":
			s.filtered = true
		}
		c.options, previous = append(c.options, o), arg
	}
	c.operands, c.Operands = slices.Clip(s.roots), displayAll(s.roots)
	if len(s.roots) == 0 {
		s.roots = []string{"."}
	}
	switch {
	case !s.filtered:
		s.names = []string{""}
	case len(s.names) == 0 || s.alternatives >= len(s.names) && !c.Flag("prune"):
		s.names = append(s.names, someName)
	}
	return s
}

// fd runs the command that follows --exec on some of the files under each root.
func (a *Analyzer) fd(c *Command, args []string, sc scope) {
	at := slices.IndexFunc(args, isFdExec)
	if at < 0 || at == len(args)-1 {
		return
	}
	own := Command{entry: c.entry}
	a.parseArguments(&own, args[:at], 0)
	roots, argv := []string{"."}, args[at+1:]
	if len(own.operands) > 1 {
		roots = own.operands[1:]
	}
	if end := slices.Index(argv, ";"); end >= 0 {
		argv = argv[:end]
	}
	if !slices.ContainsFunc(argv, func(word string) bool { return strings.Contains(word, "{}") }) {
		argv = append(slices.Clip(argv), "{}")
	}
	names := someName
	if own.Flag("extension") {
		names = "/" + anyName + "." + own.value("extension")
	}
	for _, root := range roots {
		saved := a.save()
		a.run(a.replace(argv, "{}", strings.TrimSuffix(root, "/")+"/"+anyPath+names), sc.wrappedBy(c.Name))
		a.restore(saved)
	}
}

func isFdExec(arg string) bool { return hasWord("-x -X --exec --exec-batch", arg) }
