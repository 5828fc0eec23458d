package shell

import (
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/batch"
	"github.com/celgate/celgate/internal/facts/paths"
)

// A cmdSession interprets one command line or batch file of cmd.
type cmdSession struct {
	*Analyzer
	parameters      []string // %0, %1 ... of a batch file, and nil on a command line
	loopVariables   map[byte]string
	delaysExpansion bool // !NAME! is a variable too

	text      string
	firstJump *snapshot // the state at the first goto, call of a label or label
	jumps     bool
	unsettled *changes // what is unknown wherever a jump may land
}

// changes are what a part of a script sets.
type changes struct {
	variables []string
	directory bool
}

// interpret reads text from top to bottom. If it has jumps, its lines may run in any
// order, so it is read again with all that changes among them unknown at each label.
func (s *cmdSession) interpret(text string, sc scope) stream {
	if s.depth == MaxDepth {
		s.fail(errTooDeep)
	}
	if !s.spend(commandWork) || !s.spendOnTokens(text) {
		return stream{}
	}
	defer s.useStyle(s.useStyle(paths.Native))
	s.depth++
	s.text, s.notPlain = text, true
	start, first, parameters := s.save(), s.position(), s.parameters
	out := s.statements(sc)
	if s.jumps {
		s.unsettled = &changes{directory: s.cwd != s.firstJump.cwd}
		for _, c := range s.undoLog[min(s.firstJump.undoLogLength, len(s.undoLog)):] {
			s.unsettled.variables = append(s.unsettled.variables, c.name)
			s.unsettled.directory = s.unsettled.directory || c.name == "OLDPWD"
		}
		slices.Sort(s.unsettled.variables)
		s.unsettled.variables, s.parameters = slices.Compact(s.unsettled.variables), parameters
		s.restore(start)
		s.statements(sc)
		s.landJump()
		s.runRepeatedly(first)
	}
	s.depth--
	return out
}

func (s *cmdSession) statements(sc scope) stream {
	var out collector
	for parser := batch.NewParser(s.text, s.expandPercents); s.err == nil; {
		n, err := parser.Next()
		if n == nil {
			break
		}
		if s.collect(&out, s.node(n, sc)); err != nil {
			s.unknownCommand(nil, sc)
		}
	}
	return out.stream()
}

// landJump notes a place that the script may reach from anywhere.
func (s *cmdSession) landJump() {
	if s.firstJump == nil {
		s.firstJump = new(s.save())
	}
	if s.unsettled == nil {
		return
	}
	for _, name := range s.unsettled.variables {
		s.store(name, variable{text: variableHole(name), exported: name != "OLDPWD"})
	}
	if s.unsettled.directory {
		s.cwd = UnknownDirectory
	}
}

func (s *cmdSession) node(n *batch.Node, sc scope) stream {
	if !s.spend(wordWork) {
		return stream{}
	}
	s.place.reachLine(s.text, n.Line)
	captured, dest := sc.capture, s.redirections(n.Redirects, &sc)
	sc.capture = captured || dest.file != ""
	out := s.construct(n, sc)
	if dest.file != "" {
		s.recordContent(dest.file, out, dest.appending)
	}
	if !captured || dest.file != "" {
		return stream{}
	}
	return out
}

func (s *cmdSession) redirections(redirects []batch.Redirect, sc *scope) (dest destination) {
	for _, r := range redirects {
		name := s.absolute(s.expandLate(r.File))
		switch {
		case isStandardDevice(name):
		case r.Operator == "<":
			s.access(nil, name, Access{Op: Read}, *sc)
			if sc.stdin = s.fileContent(name, *sc); !sc.stdin.present {
				sc.stdin = stream{opaque: true}
			}
			sc.stdin.file = name
		default:
			if s.access(nil, name, Access{Op: Write, Replaces: r.Operator != ">>"}, *sc); r.Descriptor == '1' {
				dest = destination{name, r.Operator == ">>"}
			}
		}
	}
	return dest
}

func (s *cmdSession) construct(n *batch.Node, sc scope) stream {
	var out collector
	switch saved := s.save(); n.Kind {
	case batch.Command:
		return s.command(s.expandLate(n.Text), sc)
	case batch.Label:
		if s.landJump(); s.unsettled != nil && len(s.parameters) > 0 { // call gives a subroutine parameters of its own
			s.parameters = []string{s.parameters[0], unknownParameters}
		}
	case batch.Sequence:
		for _, part := range n.Body {
			s.collect(&out, s.node(part, sc))
		}
	case batch.And: // a change holds for the rest of the run, and beyond it if nothing was likely to fail
		certain := true
		for i, part := range n.Body {
			if s.collect(&out, s.conditional(part, i > 0, sc)); certain {
				saved, certain = s.save(), preparesTheGround(part)
			}
		}
		s.markChangesUnknown(saved)
	case batch.Or, batch.If:
		for i, part := range n.Body {
			optional := i > 0 || n.Kind == batch.If
			if s.collect(&out, s.conditional(part, optional, sc)); optional {
				s.markChangesUnknown(saved)
			}
			saved = s.save()
		}
		return withUnknownRest(out.stream())
	case batch.Pipeline: // each stage has a cmd of its own
		defer s.runTogether(s.position())
		stage := sc
		for i, part := range n.Body {
			stage.capture = sc.capture || i < len(n.Body)-1
			stage.stdin = s.node(part, stage)
			stage.stdin.present = true
			s.restore(saved)
		}
		return stage.stdin
	case batch.For:
		defer s.runRepeatedly(s.position())
		return withUnknownRest(s.loop(n, sc))
	}
	return out.stream()
}

// conditional interprets a statement, which may not run if it is optional.
func (s *cmdSession) conditional(n *batch.Node, optional bool, sc scope) stream {
	if optional {
		s.branches++
		defer func() { s.branches-- }()
	}
	return s.node(n, sc)
}

// preparesTheGround is [isAssumedToSucceed] for cmd.
func preparesTheGround(n *batch.Node) bool {
	name, _ := cutBuiltin(n.Text)
	return n.Kind == batch.Command && hasWord("cd chdir pushd md mkdir set", name)
}

// loop runs a for loop's body with each item, and once more if that has changed what it started from.
func (s *cmdSession) loop(n *batch.Node, sc scope) stream {
	variable := n.Header[len(n.Header)-1]
	if len(variable) != 2 || variable[0] != '%' {
		return s.unknownCommand(nil, sc)
	}
	outer := s.loopVariables
	defer func() { s.loopVariables = outer }()
	s.loopVariables = map[byte]string{}
	maps.Copy(s.loopVariables, outer)
	s.spend(wordWork * len(outer))

	items, fields := s.loopItems(n, sc)
	var out collector
	for again := true; ; again = false {
		saved := s.save()
		for _, item := range items {
			for i := range fields {
				s.loopVariables[variable[1]+byte(i)] = item
			}
			s.collect(&out, s.conditional(n.Body[0], true, sc))
		}
		if !s.markChangesUnknown(saved) || !again {
			return out.stream()
		}
	}
}

// maxTokens is how many variables one for /f can set.
const maxTokens = 31

// loopItems returns what a loop runs over, and how many variables each item sets.
func (s *cmdSession) loopItems(n *batch.Node, sc scope) (items []string, fields int) {
	set, options := s.expandLate(n.Text), strings.ToLower(strings.Join(n.Header, " "))
	switch {
	case strings.HasPrefix(options, "/l"):
		return []string{numberHole("_")}, 1
	case strings.HasPrefix(options, "/f"):
		if fields = 1; strings.Contains(options, "tokens") {
			fields = maxTokens
		}
		return []string{s.loopInput(set, strings.Contains(options, "useback"), sc)}, fields
	}
	below := ""
	if at := slices.IndexFunc(n.Header, func(word string) bool { return strings.EqualFold(word, "/r") }); at >= 0 {
		if below = anyPath + "/"; at+2 < len(n.Header) && n.Header[at+1][0] != '/' {
			below = batch.Unquote(s.expandLate(n.Header[at+1])) + "/" + below
		}
	}
	for _, item := range batch.Words(set) {
		if s.spend(len(below)) {
			items = append(items, below+markWindowsWildcards(item))
		}
	}
	return items, 1
}

// loopInput follows what a for /f reads: a command's output, a text or files. It returns the hole that stands for a line.
func (s *cmdSession) loopInput(set string, usesBackquotes bool, sc scope) string {
	command, text := "'", `"`
	if usesBackquotes {
		command, text = "`", "'"
	}
	if line, ok := strings.CutPrefix(set, command); ok {
		defer s.restore(s.save())
		sc.capture = true
		return outputHole((&cmdSession{Analyzer: s.Analyzer}).interpret(strings.TrimSuffix(line, command), sc).producers)
	}
	if !strings.HasPrefix(set, text) {
		for _, name := range batch.Words(set) {
			s.access(nil, batch.Unquote(name), Access{Op: Read}, sc)
		}
	}
	return variableHole("_")
}
