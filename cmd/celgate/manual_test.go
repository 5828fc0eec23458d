package main

// These tests try the README and every page under docs/. A page has an empty
// project and home of its own, and its fenced examples are taken in order:
//
//   - An example that starts with a comment such as "# guard.yaml" is saved under that name.
//     JSON has no comments, so its "// NAME" is left out of the file.
//   - A yaml or toml example must pass `celgate test` if it is a suite, and otherwise `celgate check` without a warning.
//   - A console example is run, and must print what it shows. "..." stands for any text.
//   - In an sh example and in inline code, celgate's commands and flags must exist.
//   - A json example must parse.
//   - A go example must be an excerpt of an Example function, or of a program under examples/.
//
// To leave an example out, put "<!-- untested: REASON -->" on the line before it.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/cli"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

var manual = []string{"README.md", "docs/*.md"}

func TestManualExamples(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts celgate for every example")
	}
	goCode := compiledExamples(t)
	for _, p := range readPages(t, manual...) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			terminal := newTerminal(t)
			for _, b := range p.blocks {
				if err := tryExample(t, terminal, b, goCode); err != nil {
					t.Errorf("%s:%d: %v", p.path, b.line, err)
				}
			}
		})
	}
}

var testsKey = regexp.MustCompile(`(?m)^(tests:|\[\[tests]])`)

func tryExample(t *testing.T, terminal *terminal, b block, goCode string) error {
	if b.file != "" {
		terminal.save(t, b.file, b.text)
	}
	if b.untested {
		return nil
	}
	switch b.language {
	case "yaml", "toml":
		if testsKey.MatchString(b.text) {
			name := cmp.Or(b.file, "example_test."+b.language)
			terminal.save(t, name, b.text)
			return checkSuite(t.Context(), terminal, name)
		}
		name := cmp.Or(b.file, "example."+b.language)
		terminal.save(t, name, b.text)
		return checkPolicy(t.Context(), terminal, name)
	case "console":
		return terminal.replay(t.Context(), b.text)
	case "sh":
		return checkScript(b.text)
	case "json":
		return checkJSON(b.text)
	case "go":
		if !strings.Contains(goCode, withoutLayout(b.text)) {
			return errors.New("this Go code is not in an example*_test.go file or under examples/, so nothing compiles it")
		}
	}
	return nil
}

func checkSuite(ctx context.Context, terminal *terminal, name string) error {
	if output, err := terminal.run(ctx, "celgate test "+name); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// checkPolicy accepts no finding but those that come with the passing of time.
func checkPolicy(ctx context.Context, terminal *terminal, name string) (err error) {
	output, runErr := terminal.run(ctx, "celgate check --format json "+name)
	var report struct{ Findings []policy.Diagnostic }
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		return fmt.Errorf("%w\n%s", errors.Join(runErr, err), output)
	}
	for _, finding := range report.Findings {
		if finding.Code != compiled.CodeExceptionExpiring && finding.Code != compiled.CodeExceptionExpired {
			err = errors.Join(err, finding)
		}
	}
	return err
}

func compiledExamples(t *testing.T) string {
	var all strings.Builder
	for _, pattern := range []string{"../../*/example*_test.go", "../../examples/*/*.go"} {
		paths, _ := filepath.Glob(pattern) // the pattern is well formed
		for _, path := range paths {
			code, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			all.Write(code)
		}
	}
	return withoutLayout(all.String())
}

func withoutLayout(code string) string { return strings.Join(strings.Fields(code), " ") }

func checkJSON(text string) error {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(new(any)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// checkScript checks each call of celgate in a script, and runs nothing.
func checkScript(script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return err
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, word := range call.Args {
				words = append(words, script[word.Pos().Offset():word.End().Offset()])
			}
			err = errors.Join(err, checkUsage(words))
		}
	}
	return err
}

// checkUsage reports a call of celgate with a command or flag that does not exist. It passes any other words.
func checkUsage(words []string) error {
	if len(words) > 0 && words[0] == "sudo" {
		words = words[1:]
	}
	if len(words) < 2 || filepath.Base(words[0]) != "celgate" {
		return nil
	}
	// With --help as its first flag, celgate parses the others and does nothing.
	args := append(slices.Clone(words[1:]), "--help")
	firstFlag := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	var stderr strings.Builder
	if cli.Run(slices.Insert(args, firstFlag, "--help"), strings.NewReader(""), io.Discard, &stderr) != 0 {
		return fmt.Errorf("%s: %s", strings.Join(words, " "), &stderr)
	}
	return nil
}

func TestManualInlineCode(t *testing.T) {
	for _, p := range readPages(t, manual...) {
		for _, span := range p.spans {
			if err := errors.Join(checkUsage(strings.Fields(span)), checkCEL(span)); err != nil {
				t.Errorf("%s: `%s`: %v", p.path, span, err)
			}
		}
	}
}

var (
	celStart  = regexp.MustCompile(`^!?(?:has\(|double\(|(?:input|params|agent|mcp|machine|commands|files|urls|packages|pushes|[cfu])\.|(?:kind|tool|outcome) (?:==|!=|in) )`)
	paramName = regexp.MustCompile(`params\.(\w+)`)
)

// checkCEL compiles inline code that starts like an expression and holds a
// string or the tool's input. Other code, such as c.is(FORM), only shows a form.
func checkCEL(span string) error {
	expr := strings.TrimPrefix(span, "if: ")
	if !celStart.MatchString(expr) || strings.Contains(expr, "...") || !strings.Contains(expr, `"`) && !strings.Contains(expr, "input.") {
		return nil
	}
	file := policy.File{
		Params:    map[string]any{},
		Variables: map[string]string{"example": "commands.map(c, files.map(f, urls.map(u, " + expr + ")))"},
	}
	for _, name := range paramName.FindAllStringSubmatch(expr, -1) {
		file.Params[name[1]] = []any{"text"}
	}
	_, err := compile.Policy(&policy.Policy{Files: []policy.File{file}})
	return err
}

func TestManualLinks(t *testing.T) {
	for _, p := range readPages(t, append(manual, "examples/*/README.md", "internal/facts/programs/table/README.md")...) {
		for _, link := range p.links {
			if strings.Contains(link, "://") {
				continue
			}
			name, anchor, _ := strings.Cut(link, "#")
			path := filepath.Join(filepath.Dir(p.path), cmp.Or(name, filepath.Base(p.path)))
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: the link to %s: %v", p.path, link, err)
			} else if anchor != "" && !readPage(t, path).anchors[anchor] {
				t.Errorf("%s: the link to %s finds no such heading", p.path, link)
			}
		}
	}
}
