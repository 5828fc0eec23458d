package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A flow is what passes from one stage of a pipeline to the next.
type flow struct {
	present   bool
	items     []value
	producers []string // the commands that it came through
}

// opaque returns the output of commands of which nothing more is known.
func opaque(producers []string) flow {
	return flow{present: true, items: uncertain([]value{outputOf(producers)}), producers: producers}
}

// stream returns a flow as a program reads it.
func (in *interpreter) stream(f flow) shell.Stream {
	s := shell.Stream{Present: f.present, Producers: f.producers}
	if len(f.items) == 1 && f.items[0].text == shell.OutputHole(shell.Producers(nil, f.items[0].text)) {
		s.Opaque, s.Producers = true, shell.Producers(s.Producers, f.items[0].text)
	} else if len(f.items) > 0 {
		s.Text = strings.Join(in.texts(f.items, 1), "\n") + "\n"
	}
	return s
}

// lines returns what a program prints, as PowerShell passes it on.
func (in *interpreter) lines(s shell.Stream) flow {
	if s.Opaque || !s.Present {
		return opaque(s.Producers)
	}
	f := flow{present: true, producers: s.Producers}
	for line := range strings.Lines(s.Text) {
		if in.shell.Spend(1, 0) {
			f.items = append(f.items, textValue(strings.TrimRight(line, "\r\n")))
		}
	}
	return f
}

func (in *interpreter) pipeline(p *syntax.Pipeline) (out []value) {
	switch {
	case p.Background:
		in.shell.Unordered(shell.InBackground, func() { in.conditionally(func() { in.stages(p.Stages) }) })
	case len(p.Stages) > 1 || p.Stages[0].Redirects != nil:
		in.shell.Unordered(shell.Together, func() { out = in.stages(p.Stages).items })
	default:
		out = in.stages(p.Stages).items
	}
	return out
}

func (in *interpreter) stages(stages []syntax.Stage) (f flow) {
	shown := !in.captured
	defer in.restore(in.context)
	var last *shell.Command
	for i, stage := range stages {
		in.captured = !shown || slices.ContainsFunc(stage.Redirects, func(r syntax.Redirect) bool { return r.Output })
		if command, ok := stage.Node.(*syntax.Command); ok {
			last = in.shell.Stage(last, !in.captured && i == len(stages)-1, func() { f = in.command(command, f) })
		} else {
			last = in.shell.Stage(nil, !in.captured && i == len(stages)-1 && !takesPart(stage.Node), func() { f = in.expressionStage(stage.Node) })
		}
		if slices.ContainsFunc(stage.Redirects, func(r syntax.Redirect) bool { return r.Output }) {
			last = nil
		}
		for _, r := range stage.Redirects {
			f = in.redirect(r, f)
		}
		f.present = true
	}
	return f
}

// takesPart reports whether an expression is a property or an element of a value, as in (gci Env:).Name.
func takesPart(node syntax.Node) bool {
	member, isMember := node.(*syntax.Member)
	_, isIndex := node.(*syntax.Index)
	return isIndex || isMember && !member.Static
}

// expressionStage interprets an expression that starts a pipeline. One that shows
// a variable from outside is listed as Write-Output, which is what it amounts to.
func (in *interpreter) expressionStage(node syntax.Node) flow {
	if u, ok := node.(*syntax.Unary); ok && (u.Operator == "++" || u.Operator == "--") {
		in.value(node)
		return flow{}
	}
	v := in.value(node)
	items := in.items(v)
	if in.captured || !slices.ContainsFunc(items, func(item value) bool { return in.shell.Spend(0, len(item.text)/8) && shell.HasVariableHole(item.text) }) {
		return flow{items: items}
	}
	return in.run(invocation{name: "Write-Output", args: []argument{{value: v}}})
}

// redirect returns what is left of a flow.
func (in *interpreter) redirect(r syntax.Redirect, f flow) flow {
	if target := in.value(r.Target); target.kind != null {
		name := in.asText(target)
		content := opaque(f.producers)
		if r.Output {
			content = f
		}
		if at, ok := in.useAsShell(programs.Write, name); ok {
			in.shell.Write(at, in.stream(content), r.Append)
		}
	}
	if r.Output {
		return flow{producers: f.producers}
	}
	return f
}
