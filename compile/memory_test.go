package compile_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/policy"
)

func TestMemoryFaults(t *testing.T) {
	const remembers = "  - {event: post_tool_use, remember: seen}\n"
	for text, want := range map[string]string{
		oneHook("if: memory.has('sen')\ndeny: no") + remembers:                      `3:20 no hook of this layer remembers "sen" [did you mean "seen"?]`,
		oneHook("deny: x ${{ memory.count('other') }}"):                             `3:30 no hook of this layer remembers "other" [add a hook with remember: other]`,
		oneHook("remember: {name: n, key: \"${{ memory.has('m') }}\"}"):             `no hook of this layer remembers "m"`,
		"variables: {v: memory.has('n')}":                                           `1:27 no hook of this layer remembers "n"`,
		oneHook("forget: sen") + remembers:                                          `3:13 no hook of this layer remembers "sen" [did you mean "seen"?]`,
		oneHook("if: memory.has(tool)\ndeny: no"):                                   `3:20 the name of a mark must be a string literal [what varies goes in the key: memory.has("name", key)]`,
		oneHook("if: memory.has('se' + 'en')\ndeny: no") + remembers:                `must be a string literal`,
		oneHook("if: memory.seen\ndeny: no") + remembers:                            `3:9 unknown name "memory" [read marks with memory.has("name") or memory.count("name")]`,
		oneHook("if: memory.count('seen')\ndeny: no") + remembers:                   `the condition is a int, not a bool`,
		oneHook("remember: ${{ tool }}"):                                            `3:15 ${{ }} is not allowed in the name of a mark [what varies goes in its key]`,
		oneHook(`remember: "a\tb"`):                                                 `no control characters`,
		oneHook("remember: " + strings.Repeat("n", 129)):                            `has 1 to 128 bytes`,
		oneHook("remember: true"):                                                   `3:15 remember must be a name or a map`,
		oneHook("remember: [a, b]"):                                                 `[give each mark a name, and a hook of its own]`,
		oneHook("remember:"):                                                        `remember has no value`,
		oneHook("remember: {key: k}"):                                               `remember needs the key "name"`,
		oneHook("remember: {name: n, key: null}"):                                   `key has no value`,
		oneHook("remember: {name: n, amont: 1}\n") + "  - {event: stop, forget: n}": `3:25 unknown key "amont" in remember [did you mean "amount"?]`,
		oneHook("remember: {name: n, for: 31d}"):                                    `3:30 for must be from 1ms to 30d`,
		oneHook("remember: {name: n, for: 721h}"):                                   `for must be from 1ms to 30d`,
		oneHook("remember: {name: n, for: 60}"):                                     `for must be a duration with a unit`,
		oneHook("remember: {name: n, for: 0d}"):                                     `for must be a duration above zero`,
		oneHook("remember: {name: n, amount: -1}"):                                  `3:33 an amount must be a whole number from 0 to`,
		oneHook("remember: {name: n, amount: 0.5}"):                                 `an amount must be a whole number`,
		oneHook("remember: {name: n, amount: '1${{ 1 }}'}"):                         `[write a number, or exactly one ${{ }} expression]`,
		oneHook("remember: {name: n, key: '${{ output }}'}"):                        `output is not available on pre_tool_use`,
		oneHook("remember: {name: n, scope: sesion}"):                               `3:32 unknown scope "sesion" [did you mean "session"?]`,
		oneHook("remember: {name: seen, scope: user}") + remembers:                  `4:38 the mark "seen" has the scope session here, and user where it is first remembered`,
		oneHook("forget: {name: seen, scope: user}") + remembers:                    `3:33 the mark "seen" has the scope user here`,
		oneHook("forget: {name: seen, for: 1h}") + remembers:                        `unknown key "for" in forget`,
		oneHook("remember: n\nasync: true"):                                         `remember cannot be async`,
		oneHook("remember: n\ndeny: no"):                                            `a hook needs exactly one action`,
	} {
		_, err := compileText(text)
		if faults, _ := errors.AsType[policy.Diagnostics](err); len(faults) != 1 || !strings.Contains(brief(faults), want) {
			t.Errorf("%s\ngot  %s\nwant %s", text, brief(faults), want)
		}
	}
}

func TestANameIsKnownThroughoutItsLayerAndNoOther(t *testing.T) {
	hooks := func(hook policy.Hook) []policy.Hook {
		hook.Events = []string{policy.PreToolUse}
		return []policy.Hook{hook}
	}
	p := &policy.Policy{Files: []policy.File{
		{Layer: "user", Hooks: hooks(policy.Hook{If: `memory.has("n")`, Deny: "no"})},
		{Layer: "user", Hooks: hooks(policy.Hook{Disabled: true, Remember: &policy.Mark{Name: "n", Amount: 2, For: time.Hour}})},
	}}
	if _, err := compile.Policy(p); err != nil {
		t.Error(err)
	}
	p.Files[0].Layer = "project"
	if _, err := compile.Policy(p); err == nil || !strings.Contains(err.Error(), "names belong to their layer") {
		t.Errorf("got %v", err)
	}
}
