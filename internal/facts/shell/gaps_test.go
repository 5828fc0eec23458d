package shell

import (
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/programs"
)

// eachEntry calls visit for every program and subcommand of the table, with the words that name it.
func eachEntry(visit func(words []string, p *programs.Program)) {
	var walk func(words []string, p *programs.Program)
	walk = func(words []string, p *programs.Program) {
		visit(words, p)
		for i := range p.Commands {
			walk(append(slices.Clip(words), p.Commands[i].Name), &p.Commands[i])
		}
	}
	for _, entry := range programs.Builtin() {
		walk([]string{strings.ReplaceAll(entry.Name, "*", "x")}, entry.Program)
	}
}

// withUnlistedOption returns the command lines in which an option that no entry has stands before one of words[1:last+1].
func withUnlistedOption(words []string, last int) (lines []string) {
	for _, option := range [][]string{{"--zz-new"}, {"--zz-new", "value"}, {"--zz-new", "1.1.1.1"}, {"--zz-new=value"}, {"-%"}, {"-%", "value"}} {
		for at := 1; at <= last; at++ {
			lines = append(lines, Quote(slices.Concat(words[:at], option, words[at:])...))
		}
	}
	return lines
}

func hasUnknownCommand(effects Effects) bool {
	return slices.ContainsFunc(effects.Commands, func(c *Command) bool { return c.Name == "" })
}

func TestUnlistedOptionHidesNoSubcommand(t *testing.T) {
	eachEntry(func(words []string, p *programs.Program) {
		if p.Commands != nil && p.Operands.Empty() {
			words = append(words, "unlisted")
		}
		form := strings.Join(words, " ")
		for _, line := range withUnlistedOption(words, len(words)-1) {
			effects := analyze(t, line)
			if !slices.ContainsFunc(effects.Commands, func(c *Command) bool { return c.Is(form) }) && !hasUnknownCommand(effects) {
				t.Errorf("%s is not %q", line, form)
			}
		}
	})
}

func TestUnlistedOptionHidesNoWrappedCommand(t *testing.T) {
	count := 0
	eachEntry(func(words []string, p *programs.Program) {
		if !p.Operands.Command && p.Behavior != programs.Xargs || p.Is(programs.RunsInShell) && p.Is(programs.JoinsCommand) {
			return
		}
		count++
		for range p.Operands.Head {
			words = append(words, "5")
		}
		last := len(words)
		if p.Operands.Repeated != "" {
			words = append(words, "--")
		}
		for _, line := range withUnlistedOption(append(words, "mark", "x"), last) {
			effects := analyze(t, line)
			if !slices.ContainsFunc(effects.Commands, func(c *Command) bool { return c.Is("mark x") }) && !hasUnknownCommand(effects) {
				t.Errorf("%s runs mark x, but got %q", line, lines(effects))
			}
		}
	})
	if count < 50 {
		t.Errorf("only %d wrappers were tried", count)
	}
}

func TestUnlistedOptionHidesNoPathOrHost(t *testing.T) {
	touched := func(effects Effects) (all []string) {
		for _, access := range effects.Accesses {
			all = append(all, access.Op+" "+access.Path)
		}
		for _, target := range effects.Targets {
			all = append(all, target.URL)
		}
		return all
	}
	count := 0
	eachEntry(func(words []string, p *programs.Program) {
		for _, operands := range [][]string{{"a.example"}, {"a.example", "b.example"}, {"a.example", "b.example", "c.example/"}} {
			plain := slices.Concat(words, operands)
			if p.Is(programs.BareCluster) {
				plain = slices.Insert(plain, 1, "-c")
			}
			want := touched(analyze(t, Quote(plain...)))
			if len(want) == 0 {
				continue
			}
			count++
			last := len(plain)
			if p.Is(programs.OptionsFirst) || p.Behavior == programs.Find {
				last = len(words)
			}
			for _, line := range withUnlistedOption(plain, last) {
				effects := analyze(t, line)
				got := touched(effects)
				if i := slices.IndexFunc(want, func(fact string) bool { return !slices.Contains(got, fact) }); i >= 0 && !hasUnknownCommand(effects) {
					t.Errorf("%s: %q is missing from %q", line, want[i], got)
				}
			}
		}
	})
	if count < 300 {
		t.Errorf("only %d commands were tried", count)
	}
}

func TestHiddenCommandIsFound(t *testing.T) {
	for _, script := range []string{
		"npm exec --dry-run -- mark x", "git push --dry-run --receive-pack='mark x' .", "sudo -%u mark x", "pnpm git -c alias.m='!mark x' m",
		"sed 'e mark x' a", "sed -n -e p -e '/[/]/e mark x'", "vim -c '!mark x'", "vim '+silent !mark x' a", "echo ':r !mark x' | ex",
		"ssh -o 'ProxyCommand mark x' host", "tar -cf a b --checkpoint-action=exec='mark x'", "docker run --entrypoint mark alpine x",
		"for f in {1..500} x; do mark $f; done", "zsh -c 'print ${(j:,:)a} **/*.go(.); mark x'", "zsh -c 'print ${(f)$(mark x)}'",
	} {
		if effects := analyze(t, script); !slices.Contains(lines(effects), "mark x") || hasUnknownCommand(effects) {
			t.Errorf("%q runs just mark x, but got %q", script, lines(effects))
		}
	}
}

func TestGapOrLimitGivesAnUnknownCommand(t *testing.T) {
	for _, script := range []string{
		"sed s/a/b/e", "vim -c 'call system(a)'", "LD_PRELOAD=x.so ls", "zsh -c 'print ${(e)a}'", "zsh -c 'print a(e:mark:)'",
		"docker run " + strings.Repeat("--new value ", maxReadings) + "alpine mark", "export V{1..300}=1; git log",
		"for c in {1..30000}; do $c; done",
	} {
		if effects := analyze(t, script); !hasUnknownCommand(effects) {
			t.Errorf("%.60q: every command counts as known", script)
		}
	}
}

func TestVariableThatIsTemporaryOrUnset(t *testing.T) {
	for script, known := range map[string]bool{
		`make && t=$(mktemp -d); rm -rf "$t"`:      true,
		`make && t=$(mktemp -d); rm -rf "$t/"`:     false,
		`make && t=$(mktemp -d); cd "$t"`:          false,
		`t=/; make && t=$(mktemp -d); rm -rf $t`:   false,
		`a && t=/; b && t=$(mktemp -d); rm -rf $t`: false,
		`a && t=$(mktemp -d); b && t=/; rm -rf $t`: false,
		`a && t=$(mktemp -d); t+=/..; rm -rf "$t"`: false,
		`a && t=$(mktemp -d); read t; rm -rf "$t"`: false,
	} {
		if c := last(t, script); c.Unknown == known {
			t.Errorf("%s: got %q", script, c.Args)
		}
	}
}

func TestSedEditsOnlyItsFiles(t *testing.T) {
	for script, want := range map[string]string{
		"sed -i '' '/debug/d' a.js": "write /w/a.js", "sed -i .bak -n p a.js": "write /w/a.js", "sed -i -e p .env": "write /w/.env",
		"sed 's/a/b/w out'": "write /w/out", "sed '1r in'": "read /w/in", "sed 'a w out'": "", "sed 's/[/]/w out/'": "",
	} {
		var got []string
		for _, access := range analyze(t, script).Accesses {
			got = append(got, access.Op+" "+access.Path)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
