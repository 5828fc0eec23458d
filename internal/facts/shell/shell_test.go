package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/paths"
)

var testEnv = Env{Cwd: "/w", Machine: paths.Machine{Project: "/w", Home: "/h", Temp: "/tmp"}, Wrappers: []string{"rtk"}}

func analyze(t testing.TB, script string) Effects {
	t.Helper()
	var effects Effects
	if err := new(Analyzer).Run(script, testEnv, &effects); err != nil {
		t.Fatalf("%.80q: %v", script, err)
	}
	return effects
}

func last(t testing.TB, script string) *Command {
	t.Helper()
	commands := analyze(t, script).Commands
	return commands[len(commands)-1]
}

// lines shows each command as its words, with ? for an unknown name.
func lines(effects Effects) (all []string) {
	for _, c := range effects.Commands {
		all = append(all, strings.Join(append([]string{cmp.Or(c.Name, "?")}, c.Args...), " "))
	}
	return all
}

func TestCommandIsFoundWhereverItRuns(t *testing.T) {
	for _, script := range []string{
		"a; mark x", "a && mark x", "a || mark x", "a | mark x", "mark x &", "(mark x)", "{ mark x; }", "! mark x",
		"if a; then b; else mark x; fi", "while a; do mark x; done", "for i in x; do mark $i; done", "case $v in a) mark x;; esac",
		"f() { mark $1; }; f x", "never() { mark x; }", "a $(mark x)", "a `mark x`", `a "${v:-$(mark x)}"`, "a <(mark x)", "a >(mark x)",
		"v=$(mark x)", "[[ -n $(mark x) ]]", "a $(( $(mark x) + 1 ))", "cat <<EOF\n$(mark x)\nEOF", "a > $(mark x)", "trap 'mark x' EXIT",

		`m\ark x`, `"ma"'rk' x`, `$'\x6dark' x`, "{mark,x}", "/usr/bin/mark x", "c=mark; $c x", "c=(mark x); \"${c[@]}\"", "mark${IFS}x",
		"$(echo mark) x", "alias m=mark; m x", "export c={a,mark}; $c x",

		"sudo -u root mark x", "sudo -- mark x", "env -i -u A B=1 mark x", "env -S 'mark x'", "timeout -s KILL 5 mark x", "nice -n 5 mark x",
		"nohup mark x", "command -p mark x", "exec -a name mark x", "time mark x", "watch -n 1 'mark x'", "ssh -p 22 host mark x",
		"echo x | xargs -n 1 mark", "echo x | xargs -I % mark %", "parallel mark ::: x", `find . -exec mark x \;`, "rtk mark x",
		"sh -c 'mark x'", `bash -lc 'mark "$1"' name x`, "eval mark x", `sh -c "sh -c 'mark x'"`, "su -c 'mark x' root",
		"docker exec -e A=1 box mark x", "git -c alias.m='!mark x' m", "git rebase -x 'mark x' main",

		"bash <<EOF\nmark x\nEOF", "sh <<< 'mark x'", "echo 'mark x' | sh", `printf '%s\n' 'mark x' | sudo bash`, "cat <<EOF | sh\nmark x\nEOF",
		"echo 'mark x' > a.sh; sh ./a.sh", "echo 'mark x' | tee a.sh; . a.sh", "echo 'mark x' > a.sh; cp a.sh b; ./b", "echo bWFyayB4 | base64 -d | sh",

		`python3 -c "import os; os.system('mark x')"`, `python -c "import subprocess as s; s.run(['mark', 'x'])"`,
		`node -e "require('child_process').execSync('mark x')"`, "perl -e '`mark x`'", `awk 'BEGIN { system("mark x") }'`,

		"mark x\n)", // a shell runs the lines before a syntax error
	} {
		if got := lines(analyze(t, script)); !slices.Contains(got, "mark x") {
			t.Errorf("%q runs mark x, but got %q", script, got)
		}
	}
}

func TestDataIsNoCommand(t *testing.T) {
	for _, script := range []string{
		"echo 'mark x'", "a # mark x", "git commit -m 'mark x'", "cat <<EOF\nmark x\nEOF", "git commit -F - <<'EOF'\n$(mark x)\nEOF",
		"echo 'mark x' > a.sh", "echo 'mark x' | grep a", "command -v mark", "sh -n -c 'mark x'", `a '$(mark x)'`, `a "\$(mark x)"`,
		`python -c "print('mark x')"`, `python -c "# os.system('mark x')"`, "sudo -u mark true",
	} {
		for _, c := range analyze(t, script).Commands {
			if c.Name == "mark" || c.Name == "" {
				t.Errorf("%q: found the command %q", script, c.Name)
			}
		}
	}
}

func TestWhatCannotBeKnownIsKept(t *testing.T) {
	for script, want := range map[string]string{
		"$CMD x":                       "? x",
		"rm $(a)":                      "rm $(a)",
		`rm "$DIR"/x`:                  "rm ${DIR}/x",
		"if a; then d=1; fi; rm $d":    "rm ${d}",
		"d=1; a || d=2; rm $d":         "rm ${d}",
		"d=1; read d; rm $d":           "rm ${d}",
		"d=1; sh -c 'rm $d'":           "rm ${d}",
		"a | xargs rm":                 "rm $(a)",
		"a | sh":                       "?",
		"a 'unclosed":                  "?",
		"pwsh -c 'Remove-Item x'":      "?",
		`python -c "exec(input())"`:    "?",
		"[[ -v 'a[$(b)]' ]]":           "?",
		"x='a[$(b)]'; echo $((x))":     "?",
		"read 'a[$(b)]'":               "?",
		"f() { f; }; f":                "?",
		"d=1; declare -n r=d; rm $d x": "rm ${d} x",
	} {
		effects := analyze(t, script)
		if i := slices.Index(lines(effects), want); i < 0 || !effects.Commands[i].Unknown {
			t.Errorf("%q: got %q, want %q marked unknown", script, lines(effects), want)
		}
	}
}

func TestUnknownOptionLeavesTheSubcommand(t *testing.T) {
	for script, form := range map[string]string{
		"aws --debug ec2 stop-instances": "aws ec2 stop-instances",
		"pnpm --silent db:drop":          "pnpm db:drop",
		"kubectl --new /a delete b":      "kubectl delete",
	} {
		if !last(t, script).Is(form) {
			t.Errorf("%s is not %q", script, form)
		}
	}
}

func TestFlags(t *testing.T) {
	for script, want := range map[string]bool{
		"git push -f": true, "git push -fu origin": true, "git push --force": true, "git push origin --force": true,
		"git -C a -c b=c --no-pager push -f": true, "git -c alias.p=push p -f": true, "git-push -f": true,
		"git push --no-force --force": true,

		"git push": false, "git push -- -f": false, "git push -o -f": false, "git push -of": false,
		"git push --force-with-lease": false, "git push --force --no-force": false, "git -C push -f": false, "git push $F": false,
	} {
		if c := last(t, script); (c.Is("git push") && c.Flag("force")) != want || c.Is("git push --force") != want {
			t.Errorf("%q: want forced = %v", script, want)
		}
	}
	for script, want := range map[string]bool{"rm --rec a": true, "rm -R a": true, "rm -fr a": true, "rm ./-r": false} {
		if got := last(t, script).Flag("recursive"); got != want {
			t.Errorf("%q: recursive = %v", script, got)
		}
	}
	for _, script := range []string{"kubectl -n prod get", "kubectl -nprod get", "kubectl get --namespace=prod", "kubectl -n dev get -n=prod"} {
		if c := last(t, script); c.Value("namespace") != "prod" || !c.Is("kubectl get") {
			t.Errorf("%q: namespace %q, operands %q", script, c.Value("namespace"), c.Operands)
		}
	}
	for script, want := range map[string]bool{
		"git clean -nfd": true, "git reset --help": true, "rm --help": true, "kubectl delete a --dry-run=client": true,
		"git commit -n": false, "rm -r a --help": false, "rm --dry-run a": false, "kubectl delete a --dry-run=none": false,
		"npm publish --dry-run false": false, "npm publish --otp --dry-run": false,
	} {
		if got := last(t, script).DryRun; got != want {
			t.Errorf("%q: dry run = %v", script, got)
		}
	}
}

func TestSurroundings(t *testing.T) {
	c := last(t, "cd sub; curl x | A=1 sudo timeout 5 ./bin/tool -v a")
	got := fmt.Sprint(c.Name, " ", c.Path, " ", c.Cwd, " ", c.Env, c.Wrappers, c.PipedFrom, c.Operands)
	if want := "tool ./bin/tool /w/sub map[A:1] [sudo timeout] [curl] [a]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for script, want := range map[string]string{
		"(cd a); x": "/w", "cd a && cd ../b && x": "/w/b", "cd; x": "/h", "cd a; cd -; x": "/w", "git -C a status": "/w/a",
		"env -C /a x": "/a", "b && cd a; x": "${PWD}", "cd $D; x": "${D}",
	} {
		if got := last(t, script).Cwd; got != want {
			t.Errorf("%q: cwd = %q, want %q", script, got, want)
		}
	}
}
