package eval_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// A generator makes policies and events from so few words that they often meet.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) text() string {
	var b strings.Builder
	for range g.IntN(4) {
		b.WriteString(pick(g, "a", "b", "ab", "A", "k", "\u212A", "s", "ſ", "é", "É", "\uFFFD", "\n"))
	}
	return b.String()
}

func (g generator) literal() string { return strconv.Quote(g.text()) }

func (g generator) subject() string {
	return pick(g, `input.a`, `input.a`, `input.b`, `input["a"]`, `input.m.a`, `payload.input.b`, `tool`, `kind`, `agent.host`, `mcp.server`,
		`input.?a.orValue("ab")`, `input.?m.a.orValue("")`, `input.m[?"a"].orValue("a")`, `payload.?input.?b.orValue("b")`, `vars.text`, `input`) +
		pick(g, "", "", "", "", ".lowerAscii()", ".upperAscii()", ".trim()")
}

func (g generator) regex(depth int) string {
	if depth == 0 {
		return pick(g, "a", "b", "ab", "k", "s", "é", "\uFFFD", ".", "[ab]", "^", "$", "^a", "(?m:^b)")
	}
	a, b := g.regex(depth-1), g.regex(g.IntN(depth))
	return pick(g, a+b, a+b, "(?:"+a+"|"+b+")", "("+a+")?", "("+a+")+", "("+a+")*", "("+a+"){0,2}", "("+a+"){2}", "(?i:"+a+")")
}

func (g generator) test() string {
	s := g.subject()
	return pick(g,
		s+" == "+g.literal(), g.literal()+" == "+s, s+" != "+g.literal(),
		s+" in ["+g.literal()+", "+g.literal()+"]", s+" in params.words", s+" in []", s+` in ["a", 1]`,
		s+".contains("+g.literal()+")", s+".startsWith("+g.literal()+")", s+".endsWith("+g.literal()+")",
		s+".matches("+strconv.Quote(g.regex(2))+")", s+".matches("+strconv.Quote(g.regex(3))+")",
		"params.words.exists(w, "+s+".contains(w))", "params.words.exists(tool, tool.startsWith(tool))",
		`has(input.a)`, `has(input.m.a)`, `has(payload.input)`, `"a" in input`, `"a" in input.m`, `input.a`, `false`, `vars.flag`,
		`[1].exists(input, input == 1)`, `size(urls) > 0`, `size(params.none) > 0`, `size(params.words) != 0`, `vars.gits.size() != 0`, `vars.gits.exists(c, c.flag("force"))`,
		`vars.gits.map(c, c.args[1]).exists(a, a == "-f")`, `commands.map(c, input.a).size() > 0`,
		g.factTest(), g.factTest(), g.factTest())
}

func (g generator) factTest() string {
	if g.IntN(3) == 0 {
		return "files.exists(f, " + g.combine(2, func() string {
			return pick(g, `f.op == "read"`, `f.op != "read"`, `f.op != "write"`, `size(params.none) > 0`, `f.op in ["write", "delete"]`, `f.path.endsWith(".txt")`, `f.unknown`, `f.recursive`, `tool == "a"`,
				`f.ends_with(".txt")`, `f.ends_with(["/B", "/KS"])`, `f.ends_with("")`, `f.ends_with("É")`,
				`f.within(".")`, `f.within(["b", "/etc"])`, `f.within(params.none)`, `f.glob("*.txt")`, `f.glob(["*", "!a*"])`)
		}) + ")"
	}
	return "commands." + pick(g, "exists", "exists", "all", "exists_one") + "(c, " + g.combine(2, func() string {
		return pick(g, `c.is("git push")`, `c.is("git")`, `c.is("ls")`, `c.is(["git push -f", "rm -r"])`, `c.name == "rm"`, `c.unknown`, `"push" in c.operands`, `"sudo" in c.wrappers`,
			`"A" in c.env`, `c.name.startsWith("g")`, `input.a == "a"`, `false`, `commands.exists(d, d.is("ls") && c.is("git"))`, `urls.exists(c, c.unknown)`,
			`c.is(["git -C push", "ls"])`, `c.is("git stash drop")`, `c.env.exists(a, a == "A")`, `c.args.exists(a, a.endsWith(".txt") || a == "-f")`,
			`c.args.exists(a, c.operands.exists(o, o == "push" && a == "-C"))`, `c.operands.exists(c, c.matches("^p") || input.a == "a")`)
	}) + ")"
}

func (g generator) combine(depth int, leaf func() string) string {
	if depth == 0 || g.IntN(3) == 0 {
		return leaf()
	}
	a, b := g.combine(depth-1, leaf), g.combine(depth-1, leaf)
	return "(" + pick(g, a+" && "+b, a+" && "+b, a+" || "+b, a+" || "+b, "!("+a+")", a+" ? "+b+" : false") + ")"
}

func (g generator) policy() *policy.Policy {
	file := policy.File{
		Params:    map[string]any{"words": []any{g.text(), g.text()}, "none": []any{}},
		Variables: map[string]string{"text": "input.b", "flag": `input.a == "a" || has(input.m)`, "gits": `commands.filter(c, c.is("git"))`},
	}
	for range 1 + g.IntN(12) {
		hook := policy.Hook{
			Events:   []string{policy.PreToolUse},
			Matcher:  pick(g, "", "", "", "Bash", "a|Bash", "^B", "a.*"),
			If:       g.combine(3, g.test),
			Priority: g.IntN(3),
			OnError:  pick(g, policy.OnErrorContinue, policy.OnErrorContinue, policy.OnErrorContinue, ""),
			Shadow:   g.IntN(8) == 0,
		}
		switch g.IntN(10) {
		case 0:
			hook.Deny = "no"
		case 1:
			hook.Allow = "ok"
		case 2, 3:
			hook.Modify = map[string]any{"input": map[string]any{pick(g, "a", "b", "m", "command"): g.value()}}
		case 4, 5:
			hook.Ask = "sure?"
		default:
			hook.Context = "seen"
		}
		file.Hooks = append(file.Hooks, hook)
	}
	return &policy.Policy{Files: []policy.File{file}}
}

func (g generator) value() any {
	return pick[any](g, g.text(), g.text(), g.text(), g.text()+"\xff", nil, 7, true, []any{"a"}, map[string]any{"a": g.text()}, map[string]any{})
}

func (g generator) event() policy.Event {
	input := map[string]any{}
	for _, key := range []string{"a", "b", "m"} {
		if g.IntN(5) > 0 {
			input[key] = g.value()
		}
	}
	input["command"] = pick[any](g, "git push -f", "git -C x push", "ls; git status", "A=1 sudo rm -r a.txt", "cat a.txt > b", "$X", "curl $U", "", 7,
		"git stash -q drop", "cat \u212Aſ", "cat é", "cat {1..70} a.txt")
	if g.IntN(200) == 0 {
		input["command"] = strings.Repeat(" ", 1<<20+1) // past the limit, so the facts are errors
	}
	return policy.Event{
		Name: policy.PreToolUse, Tool: pick(g, "Bash", "Bash", "Bash", "a", "ab", "mcp__a__b"), Agent: policy.Agent{Host: g.text()},
		Project: pick(g, "/nowhere/app", "/Users/nobody/app"), Payload: pick(g, map[string]any{"input": input}, map[string]any{"input": input},
			map[string]any{"input": input}, map[string]any{"input": input}, map[string]any{"input": g.value()}, nil),
	}
}

func TestIndexIsInvisible(t *testing.T) {
	decisions := map[policy.Decision]int{}
	for seed := range uint64(600) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		p := g.policy()
		set, err := compile.Policy(p)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		everyRule := compiled.Open(set).Unindexed(func(*compiled.Rule) {})
		indexed, err1 := eval.New(set)
		unindexed, err2 := eval.New((*compile.Set)(compiled.Seal(everyRule)))
		if err1 != nil || err2 != nil {
			t.Fatal(err1, err2)
		}
		for range 40 {
			event := g.event()
			want, got := unindexed.Fire(t.Context(), event), indexed.Fire(t.Context(), event)
			if diff := cmp.Diff(want, got); diff != "" {
				var conditions string
				for i, hook := range p.Files[0].Hooks {
					conditions += fmt.Sprintf("hook-%d: %s\n", i+1, hook.If)
				}
				t.Fatalf("seed %d: (-unindexed +indexed)\n%s\nevent: %#v\n%s", seed, diff, event, conditions)
			}
			decisions[got.Decision]++
		}
	}
	for _, d := range []policy.Decision{policy.Continue, policy.Allow, policy.Ask, policy.Deny} {
		if decisions[d] < 100 {
			t.Errorf("only %d results were %s: the generator is too sparse", decisions[d], d)
		}
	}
}
