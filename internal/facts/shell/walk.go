package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Nested for loops always repeat a body ShortLoop times. Further turns share an
// allowance of work, past which the loop's variable is unknown.
const (
	ShortLoop   = 128
	maxLoopWork = baseWork / 2
)

func (a *Analyzer) list(stmts []*syntax.Stmt, sc scope) stream {
	var out collector
	for _, s := range stmts {
		a.collect(&out, a.stmt(s, sc))
	}
	return out.stream()
}

func (a *Analyzer) subshell(stmts []*syntax.Stmt, sc scope) stream {
	saved := a.save()
	out := a.list(stmts, sc)
	a.restore(saved)
	return out
}

// branch interprets statements that may or may not run.
func (a *Analyzer) branch(stmts []*syntax.Stmt, sc scope) stream {
	saved := a.save()
	a.branches++
	out := a.list(stmts, sc)
	a.branches--
	a.markChangesUnknown(saved)
	return out
}

// stmt interprets one statement and, if sc captures it, returns its output.
func (a *Analyzer) stmt(s *syntax.Stmt, sc scope) stream {
	if a.nesting == MaxNesting {
		a.fail(errNesting)
	}
	if s == nil || !a.spend(wordWork) {
		return stream{}
	}
	a.nesting++
	saved, captured, line := a.save(), sc.capture, a.place.Line
	a.place.reachLine(sc.text, int(s.Pos().Line()))
	var dest destination
	start := a.position()
	for _, r := range s.Redirs {
		a.redirect(r, &sc, &dest)
	}
	sc.capture = captured || dest.file != ""
	redirected := a.position()
	out := a.command(s.Cmd, sc)
	a.noteReader(s, start, redirected)
	a.excuseExpansions(s.Cmd)
	if dest.file != "" {
		a.recordContent(dest.file, out, dest.appending)
	}
	if s.Background {
		a.runInBackground(start)
		a.restore(saved)
	}
	a.nesting--
	a.place.Line = line
	if !captured || dest.file != "" {
		return stream{}
	}
	return out
}

func (a *Analyzer) command(cmd syntax.Command, sc scope) stream {
	var out collector
	a.notPlain = a.notPlain || !isPlainCommand(cmd)
	switch cmd := cmd.(type) {
	case nil:
		return sc.stdin // $(<file)
	case *syntax.CallExpr:
		return a.call(cmd, sc)
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return a.pipeline(cmd, sc)
		}
		return a.andOr(cmd, sc)
	case *syntax.Block:
		return a.list(cmd.Stmts, sc)
	case *syntax.Subshell:
		return a.subshell(cmd.Stmts, sc)
	case *syntax.IfClause:
		a.collect(&out, a.list(cmd.Cond, sc))
		a.collect(&out, a.branch(cmd.Then, sc))
		for c := cmd.Else; c != nil; c = c.Else {
			a.collect(&out, a.branch(slices.Concat(c.Cond, c.Then), sc))
		}
		return withUnknownRest(out.stream())
	case *syntax.CaseClause:
		subject := a.join(cmd.Word.Parts, assigned, sc)
		for _, item := range cmd.Items {
			for _, pattern := range item.Patterns {
				a.scanForEffects(pattern, sc)
			}
			if a.place.author != freshFile || !cannotMatch(cmd, item, subject) {
				a.collect(&out, a.branch(item.Stmts, sc))
			}
		}
		return withUnknownRest(out.stream())
	case *syntax.WhileClause:
		return a.loop(slices.Concat(cmd.Cond, cmd.Do), sc)
	case *syntax.ForClause:
		return a.forLoop(cmd, sc)
	case *syntax.FuncDecl:
		a.define(cmd, sc)
	case *syntax.DeclClause:
		a.declare(cmd, sc)
	case *syntax.TimeClause:
		return a.stmt(cmd.Stmt, sc.wrappedBy("time"))
	case *syntax.ArithmCmd:
		a.scanForEffects(cmd, sc)
		// To dash, ((rm -r /x)) is not arithmetic but a command in two subshells.
		if from, to := int(cmd.Left.Offset())+2, int(cmd.Right.Offset()); from < to && to <= len(sc.text) && readsAsShell(sc.text[from:to]) {
			a.subprocess(sc.text[from:to], nil, sc)
		}
	case *syntax.CoprocClause:
		defer a.runInBackground(a.position())
		a.subshell([]*syntax.Stmt{cmd.Stmt}, sc)
	default:
		a.scanForEffects(cmd, sc)
	}
	return stream{}
}

// cannotMatch reports whether an item of a case is sure not to run. A script often holds
// several tasks, and should not be refused for one that its arguments do not select.
func cannotMatch(clause *syntax.CaseClause, item *syntax.CaseItem, subject string) bool {
	fallsThrough := func(item *syntax.CaseItem) bool { return item.Op != syntax.Break }
	if hasMarks(subject) || len(clause.Items) > ShortLoop || slices.ContainsFunc(clause.Items, fallsThrough) {
		return false
	}
	return !slices.ContainsFunc(item.Patterns, func(pattern *syntax.Word) bool {
		text, literal := literalWord(pattern)
		return !literal || strings.EqualFold(text, subject) // with nocasematch, case does not count
	})
}

// withUnknownRest adds a hole to output of which any part may be missing or repeated.
func withUnknownRest(s stream) stream {
	if !s.opaque && s.text != "" {
		s.text += outputHole(s.producers)
	}
	return s
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// flattenOperators flattens operators of one precedence, which the parser nests to the left, in order.
func flattenOperators(links []*syntax.BinaryCmd, last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	for {
		links = append(links, last)
		left, ok := last.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(last) || len(last.X.Redirs) > 0 {
			slices.Reverse(links)
			return links
		}
		last = left
	}
}

func (a *Analyzer) pipeline(cmd *syntax.BinaryCmd, sc scope) stream {
	links := flattenOperators(make([]*syntax.BinaryCmd, 0, 8), cmd)
	defer a.runTogether(a.position())
	saved, stage := a.save(), sc
	stage.capture = true
	from := len(a.out.Commands)
	out, last := a.stage(links[0].X, nil, stage)
	for i, link := range links {
		a.restore(saved)
		out.present = true
		stage.stdin, stage.capture = out, sc.capture || i < len(links)-1
		to := len(a.out.Commands)
		out, last = a.stage(link.Y, last, stage)
		a.noteFeed(from, to)
		from = to
	}
	a.markChangesUnknown(saved) // zsh runs the last stage in the shell itself, Bash does not
	return out
}

// andOr follows a list of && and ||. A change holds for the rest of a run of &&,
// and beyond the list only if nothing before it was likely to fail.
func (a *Analyzer) andOr(cmd *syntax.BinaryCmd, sc scope) stream {
	links := flattenOperators(make([]*syntax.BinaryCmd, 0, 8), cmd)
	var out collector
	outer, start := sc, a.position()
	a.collect(&out, a.stmt(links[0].X, sc))
	sc = a.afterSuccess(links[0].X, start, sc)
	saved, certain := a.save(), isAssumedToSucceed(links[0].X)
	for _, link := range links {
		if link.Op == syntax.OrStmt {
			a.markChangesUnknown(saved)
			saved, certain, sc = a.save(), false, outer
			a.collect(&out, withUnknownRest(a.skippable(link.Y, sc)))
			a.markChangesUnknown(saved)
			continue
		}
		if start = a.position(); certain {
			a.collect(&out, a.stmt(link.Y, sc))
			saved, certain = a.save(), isAssumedToSucceed(link.Y)
		} else {
			a.collect(&out, a.skippable(link.Y, sc))
		}
		sc = a.afterSuccess(link.Y, start, sc)
	}
	a.markChangesUnknown(saved)
	return out.stream()
}

// skippable interprets a statement that may not run.
func (a *Analyzer) skippable(s *syntax.Stmt, sc scope) stream {
	a.branches++
	out := a.stmt(s, sc)
	a.branches--
	return out
}

// isAssumedToSucceed reports whether s only prepares the ground, and is taken to work.
func isAssumedToSucceed(s *syntax.Stmt) bool {
	switch cmd := s.Cmd.(type) {
	case *syntax.DeclClause:
		return !s.Negated
	case *syntax.CallExpr:
		return !s.Negated && (len(cmd.Args) == 0 || slices.Contains([]string{"cd", "pushd", "mkdir"}, cmd.Args[0].Lit()))
	}
	return false
}

// loop interprets a body that runs any number of times: again, if the first round changes what it started from.
func (a *Analyzer) loop(body []*syntax.Stmt, sc scope) stream {
	defer a.runRepeatedly(a.position())
	saved := a.save()
	a.branches++
	out := a.list(body, sc)
	a.branches--
	if a.markChangesUnknown(saved) {
		a.branch(body, sc)
	}
	return withUnknownRest(out)
}

func (a *Analyzer) forLoop(cmd *syntax.ForClause, sc scope) stream {
	iter, ok := cmd.Loop.(*syntax.WordIter)
	if !ok {
		a.scanForEffects(cmd.Loop, sc)
		return a.loop(cmd.Do, sc)
	}
	items := a.fields(iter.Items, sc)
	if !iter.InPos.IsValid() {
		items = a.positional()
	}
	if len(items) == 0 {
		a.assign(iter.Name.Value, variableHole(iter.Name.Value))
		return a.loop(cmd.Do, sc)
	}
	var out collector
	saved := a.save()
	outerTurns := a.unrolled
	a.unrolled = min(outerTurns*len(items), ShortLoop+1)
	for _, item := range items {
		exhausted := a.unrolled > ShortLoop && a.loopWork > maxLoopWork
		if exhausted {
			item = variableHole(iter.Name.Value)
		}
		work, loopWork := a.work, a.loopWork
		a.assign(iter.Name.Value, item)
		if hasMarks(item) { // it stands for any number of items
			a.collect(&out, a.loop(cmd.Do, sc))
		} else {
			a.collect(&out, a.list(cmd.Do, sc))
		}
		if a.unrolled > ShortLoop {
			a.loopWork = loopWork + work - a.work
		}
		if exhausted || a.err != nil {
			break
		}
	}
	a.unrolled = outerTurns
	a.markChangesUnknown(saved)
	return out.stream()
}

func (a *Analyzer) define(decl *syntax.FuncDecl, sc scope) {
	f := &function{body: decl.Body, text: sc.text, place: a.place}
	a.declared = append(a.declared, f)
	if a.functions == nil {
		a.functions = map[string]*function{}
	}
	if decl.Name == nil {
		return
	}
	f.name = decl.Name.Value
	// Either definition may be the one in force, so the older still counts as uncalled.
	if old := a.functions[decl.Name.Value]; old != nil {
		old.called = false
	}
	a.functions[decl.Name.Value] = f
}

// invoke interprets a function's body. Without argv, its arguments are unknown.
func (a *Analyzer) invoke(f *function, argv []string, sc scope) stream {
	if f.running {
		return a.unknownCommand(nil, sc) // recursion has no end that can be seen from here
	}
	saved := a.save()
	a.args, a.argsKnown = argv, argv != nil
	f.called, f.running, sc.text = true, true, f.text
	var out stream
	a.at(f.place, sc, func() { out = a.skippable(f.body, sc) })
	f.running = false
	a.args, a.argsKnown = saved.args, saved.argsKnown
	a.markChangesUnknown(saved) // it may have returned early, and its locals are gone
	return out
}

// uncalledFunctions lists the commands of functions that something unseen may call.
func (a *Analyzer) uncalledFunctions(mayBeCalled func(*function) bool) {
	for i := 0; i < len(a.declared); i++ {
		if f := a.declared[i]; !f.called && mayBeCalled(f) {
			a.invoke(f, nil, scope{})
		}
	}
}

// scanForEffects finds the commands and assignments inside a node whose value is not needed.
func (a *Analyzer) scanForEffects(node syntax.Node, sc scope) {
	counter := func(x syntax.ArithmExpr) {
		if word, ok := x.(*syntax.Word); ok && word.Lit() != "" {
			a.assign(word.Lit(), numberHole("_"))
		}
	}
	evaluated := func(text string) {
		if a.spend(len(text)/16) && hasCommandInSubscript(text) {
			a.unknownCommand(nil, sc)
		}
	}
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil:
			a.nesting--
			return true
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp:
			evaluated(a.join([]syntax.WordPart{node.(syntax.WordPart)}, quoted, sc))
			return false
		case *syntax.SglQuoted, *syntax.DblQuoted:
			evaluated(a.join([]syntax.WordPart{node.(syntax.WordPart)}, assigned, sc))
			return false
		case *syntax.Lit:
			evaluated(a.vars[node.Value].text)
		case *syntax.UnaryArithm:
			if node.Op == syntax.Inc || node.Op == syntax.Dec {
				counter(node.X)
			}
		case *syntax.BinaryArithm:
			if op := node.Op.String(); strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op) {
				counter(node.X)
			}
		}
		if a.nesting == MaxNesting {
			a.fail(errNesting)
		}
		if !a.spend(1) {
			return false
		}
		a.nesting++
		return true
	})
}
