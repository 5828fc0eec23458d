package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A closure is a script block or a function, with where it was written.
type closure struct {
	syntax     *syntax.Block
	text, file string // as in a context
	place      shell.Place

	named, called, running bool
}

func (in *interpreter) closureOf(b *syntax.Block) *closure {
	c := in.bySyntax[b]
	if c == nil {
		if in.bySyntax == nil {
			in.bySyntax = map[*syntax.Block]*closure{}
		}
		in.shell.Spend(2, 0)
		c = &closure{syntax: b, text: in.text, file: in.file, place: in.shell.Place()}
		in.bySyntax[b], in.closures = c, append(in.closures, c)
	}
	return c
}

func (in *interpreter) define(f *syntax.Function) {
	in.shell.NotPlain()
	_, name := splitVariable(strings.ToLower(f.Name))
	c := in.closureOf(f.Body)
	if c.named = true; in.functions == nil {
		in.functions = map[string][]*closure{}
	}
	// An earlier definition may still be in force, or be so again when this scope ends.
	if in.shell.Spend(0, len(in.functions[name])) && !slices.Contains(in.functions[name], c) {
		in.functions[name] = append(in.functions[name], c)
	}
}

// inside calls follow at the place of a closure.
func (in *interpreter) inside(c *closure, follow func()) {
	if c.running {
		in.unknown() // recursion has no end that can be seen from here
		return
	}
	defer in.restore(in.context)
	in.text, in.file = c.text, c.file
	c.called, c.running = true, true
	in.shell.At(c.place, follow)
	c.running = false
}

// invoke interprets a closure that is called with arguments.
func (in *interpreter) invoke(c *closure, call invocation) (out []value) {
	in.inside(c, func() { out = in.runBody(c.syntax, call, false) })
	return out
}

// runBody interprets a function or a script, which may return early.
func (in *interpreter) runBody(b *syntax.Block, call invocation, isScript bool) (out []value) {
	defer in.restore(in.context)
	if !call.dotted {
		own := &scope{variables: map[string]value{}, parent: in.scope, script: in.scope.script}
		if in.scope = own; isScript {
			own.script = own
		}
		defer func() { own.ended = true }()
	}
	body := func() []value {
		in.bindParams(b, call.args, call.input)
		return in.statements(b.Body)
	}
	switch {
	case b.Process:
		out = in.forEach(call.input.items, func(item value) (out []value) {
			in.withItem(item, func() { out = body() })
			return out
		})
	case call.dotted && isScript: // what it sets is why it is run
		out = body()
	default:
		in.conditionally(func() { out = body() })
	}
	return out
}

// runForEach interprets a block in the current scope, once for each item as $_.
func (in *interpreter) runForEach(c *closure, items []value) []value {
	return in.forEach(items, func(item value) (out []value) {
		in.withItem(item, func() {
			in.inside(c, func() {
				in.bindParams(c.syntax, anyArguments(), flow{})
				out = in.statements(c.syntax.Body)
			})
		})
		return out
	})
}

func anyArguments() []argument { return []argument{{value: outputOf(nil), anything: true}} }

// runBlocksIn interprets the blocks that a command or a method is given, also as the entries of a table.
func (in *interpreter) runBlocksIn(v value, input []value) {
	defer in.restore(in.context)
	in.captured = true
	for _, item := range in.items(v) {
		candidates := []value{item}
		if item.kind == table && in.shell.Spend(0, len(item.collection.items)) {
			candidates = item.collection.items
		}
		for _, candidate := range candidates {
			if candidate.kind == block {
				in.runForEach(candidate.closure, input)
			}
		}
	}
}

// runUncalled lists the commands of the blocks that something unseen may run. A file's function counts only if it is called.
func (in *interpreter) runUncalled() {
	in.scope = &scope{variables: map[string]value{}} // what its variables hold by then cannot be told
	in.scope.script = in.scope
	for i := 0; i < len(in.closures); i++ {
		if c := in.closures[i]; !c.called && (!c.named || c.place.InCall()) {
			in.shell.Unordered(shell.Repeatedly, func() { in.invoke(c, invocation{args: anyArguments()}) })
		}
	}
}
