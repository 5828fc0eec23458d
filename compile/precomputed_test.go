package compile

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/precomputed"
	"github.com/celgate/celgate/policy"
)

var update = flag.Bool("update", false, "rewrite the packs' precomputed table")

func TestPrecomputedPacksAreCurrent(t *testing.T) {
	current := precomputed.Packs
	precomputed.Packs = ""
	defer func() { precomputed.Packs = current }()

	records := precomputed.Records{}
	files, _ := filepath.Glob("../policy/builtin/*.yaml")
	for _, file := range files {
		if strings.HasSuffix(file, "_test.yaml") {
			continue
		}
		name := "builtin/" + strings.TrimSuffix(filepath.Base(file), ".yaml")
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		configtree.Precompute(records, name, data, installed.MaxBytes)
		if err := precompute(records, mustParse(t, "use: "+name)); err != nil {
			t.Fatal(err)
		}
	}
	switch table := records.Table(); {
	case *update:
		if err := os.WriteFile("../internal/precomputed/packs.bin", []byte(table), 0o644); err != nil {
			t.Fatal(err)
		}
	case table != current:
		t.Error("a pack, the language or the index has changed: run go generate ./compile")
	}
}

func mustParse(t *testing.T, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse("p.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func tableOf(t *testing.T, text string) precomputed.Table {
	t.Helper()
	records := precomputed.Records{}
	if err := precompute(records, mustParse(t, text)); err != nil {
		t.Fatal(err)
	}
	return records.Table()
}

// describe compiles a policy, and returns a line for each rule, clause and finding.
// It also counts the records that it had to compute, because the tables lack them.
func describe(t *testing.T, text string, tables ...precomputed.Table) (lines []string, computed int) {
	t.Helper()
	p := mustParse(t, text)
	c, err := newCompiler(p, tables)
	if err != nil {
		t.Fatal(err)
	}
	c.records = precomputed.Records{}
	c.declare(p.Files)
	for i, needs := range c.compileRules() {
		r := c.out.Rules[i]
		lines = append(lines, fmt.Sprintln(r.Hook.Name, r.Condition, r.Tools, r.Never, r.NeedsTool, r.Reads, r.Recalls))
		for _, clause := range needs {
			line := r.Hook.Name
			for _, term := range clause {
				f := c.fields.field(term)
				ownView := f.View == r.File.Unit.View
				f.View = nil
				line += fmt.Sprint(" ", f, ownView, term.Op, term.Text, term.Odds)
			}
			lines = append(lines, line)
		}
	}
	c.compileExceptions()
	for _, d := range slices.Concat(sorted(c.faults), sorted(c.warnings)) {
		lines = append(lines, d.Error())
	}
	return lines, len(c.records)
}

func wantSameAsSource(t *testing.T, text string, table precomputed.Table) (computed int) {
	t.Helper()
	want, _ := describe(t, text)
	got, computed := describe(t, text, table)
	if !slices.Equal(got, want) {
		t.Errorf("%s\nrestored: %q\ncompiled: %q", text, got, want)
	}
	return computed
}

func TestRestoredPacksAreTheSame(t *testing.T) {
	for text, wantComputed := range map[string]bool{
		"use: [builtin/recommended, builtin/infra, builtin/session, builtin/read-only]":                                      false,
		"{use: [builtin/recommended], tools: {job: {command: script}}, wrappers: [rtk]}":                                     false,
		"use: [{from: builtin/recommended, params: {allowed_domains: [a.example], downloaders: [get], key_suffixes: [.k]}}]": true,
	} {
		if computed := wantSameAsSource(t, text, precomputed.Packs); (computed > 0) != wantComputed {
			t.Errorf("%s: %d parts were compiled from their source", text, computed)
		}
	}
}

func TestARecordServesOnlyWhatItWasComputedFrom(t *testing.T) {
	const original = `
params: {name: rm, limit: 1}
variables: {named: "commands.exists(c, c.name == params.name)", fixed: '"^a" + "b"', seen: memory.has("m")}
hooks:
  - {event: pre_tool_use, matcher: Bash, if: vars.named && tool.matches(vars.fixed), deny: "${{ input.command }} ${{ vars.seen }}"}
  - {event: pre_tool_use, matcher: "^mcp_", if: 'memory.has("n") || params.limit > 0', ask: why}
  - {event: post_tool_use, remember: m}
  - {event: post_tool_use, remember: n}
`
	if _, err := Policy(mustParse(t, original)); err != nil {
		t.Fatal(err)
	}
	if _, computed := describe(t, original); computed == 0 {
		t.Fatal("the policy has no part that a record could serve")
	}
	table := tableOf(t, original)
	if computed := wantSameAsSource(t, original, table); computed > 0 {
		t.Errorf("%d parts were compiled again", computed)
	}
	for _, change := range [][2]string{
		{"name: rm", "name: mv"}, {"limit: 1", `limit: "1"`}, {"c.name ==", "c.name !="}, {`"^a"`, `"(a"`},
		{"matcher: Bash", "matcher: Read"}, {"^mcp_", "^mcp_|"}, {"vars.named &&", "vars.nmaed &&"}, {"input.command", "output.text"},
		{"event: pre_tool_use", "event: session_start"}, {"event: pre_tool_use, matcher: Bash", "event: [pre_tool_use, session_start]"},
		{"remember: m", "remember: other"}, {"remember: n", "remember: other"},
	} {
		changed := strings.Replace(original, change[0], change[1], 1)
		wantSameAsSource(t, changed, table)
		wantSameAsSource(t, changed, tableOf(t, changed)) // a fault or a warning is not saved away
	}
}
