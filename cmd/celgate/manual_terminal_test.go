package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// A terminal runs the commands of one page, in a project and a home of its own.
// In their output, the project is /w/app and the home is /home/ana.
type terminal struct{ project, home string }

func newTerminal(t *testing.T) *terminal {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{project: filepath.Join(dir, "app"), home: filepath.Join(dir, "ana")}
	if err := errors.Join(os.Mkdir(term.home, 0o700), os.CopyFS(filepath.Join(term.project, "examples"), os.DirFS("../../examples"))); err != nil {
		t.Fatal(err)
	}
	return term
}

func (term *terminal) save(t *testing.T, name, text string) {
	path := filepath.Join(term.project, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// run runs a line of shell, in which the only program is celgate.
func (term *terminal) run(ctx context.Context, line string) (output string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return "", err
	}
	var out lockedBuilder
	shell, err := interp.New(interp.Dir(term.project), interp.StdIO(nil, &out, &out), interp.ExecHandlers(onlyCelgate),
		interp.Env(expand.ListEnviron("PATH="+os.Getenv("PATH"), "HOME="+term.home)))
	if err != nil {
		return "", err
	}
	err = shell.Run(ctx, file)
	return strings.NewReplacer(term.project, "/w/app", term.home, "/home/ana").Replace(out.String()), err
}

func onlyCelgate(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		if !isSelfContained(args) {
			return fmt.Errorf("tests do not run %q: put <!-- untested: REASON --> before the example", args)
		}
		return next(ctx, args)
	}
}

// isSelfContained reports whether args call celgate in a way that needs no network, agent or person.
func isSelfContained(args []string) bool {
	if len(args) < 2 || args[0] != "celgate" {
		return false
	}
	switch args[1] {
	case "check", "convert", "eval", "explain", "hook", "init", "log", "memory", "replay", "test", "trust":
		return true
	case "mcp":
		return slices.Equal(args[len(args)-2:], []string{"--", "cat"}) // cat stands in for a server
	}
	return false
}

// prompt finds a command in a console example. A line that ends in \ or | goes on in the next.
var prompt = regexp.MustCompile(`(?m)^\$ ((?:.*[\\|]\n)*.*)\n`)

// replay runs each command of a console example, and compares its output with
// what the example shows. Where it shows none, the command only has to succeed.
func (term *terminal) replay(ctx context.Context, example string) error {
	shown := prompt.Split(example, -1)
	if shown[0] != "" {
		return errors.New(`a console example starts with "$ "`)
	}
	for i, command := range prompt.FindAllStringSubmatch(example, -1) {
		got, err := term.run(ctx, command[1])
		want := strings.TrimSpace(shown[i+1])
		if _, exited := errors.AsType[interp.ExitStatus](err); err != nil && (!exited || want == "") {
			return fmt.Errorf("%s: %w\n%s", command[1], err, got)
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, `(?s:.*)`)
		if want != "" && !regexp.MustCompile("^"+pattern+"$").MatchString(strings.TrimSpace(got)) {
			return fmt.Errorf("%s printed:\n%s\nbut the page shows:\n%s", command[1], got, want)
		}
	}
	return nil
}

// A lockedBuilder takes the output of a pipeline's commands, which run at once.
type lockedBuilder struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuilder) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuilder) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
