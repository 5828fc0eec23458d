//go:build unix

package actions_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

func FuzzClaudeAnswer(f *testing.F)   { fuzzAnswers(f, policy.ProtocolClaude) }
func FuzzZephAnswer(f *testing.F)     { fuzzAnswers(f, policy.ProtocolZeph) }
func FuzzAtomCodeAnswer(f *testing.F) { fuzzAnswers(f, policy.ProtocolAtomCode) }
func FuzzAIMemoryAnswer(f *testing.F) { fuzzAnswers(f, policy.ProtocolAIMemory) }

func fuzzAnswers(f *testing.F, protocol policy.Protocol) {
	for _, seed := range exits[protocol] {
		f.Add(seed.event, uint8(seed.code), []byte(seed.stdout), []byte(seed.stderr))
	}
	decisions := map[policy.Protocol][]policy.Decision{
		policy.ProtocolClaude:   {policy.Allow, policy.Ask, policy.Deny},
		policy.ProtocolAtomCode: {policy.Ask, policy.Deny},
		policy.ProtocolAIMemory: {policy.Ask, policy.Deny},
	}[protocol]
	f.Fuzz(func(t *testing.T, event string, code uint8, stdout, stderr []byte) {
		// The standard library is the second opinion on what is JSON.
		text := bytes.TrimSpace(bytes.TrimPrefix(stdout, []byte("\ufeff")))
		if _, err := actions.ReadBody(protocol, event, stdout); err == nil && protocol == policy.ProtocolClaude && len(text) > 0 && !json.Valid(text) {
			t.Error("a body that is not JSON was accepted")
		}
		answer, err := actions.ReadExit(protocol, event, proc.Exit{Code: int(code), Stdout: stdout, Stderr: stderr})
		if protocol == policy.ProtocolClaude && code == 2 && (err != nil || answer.Decision != policy.Deny) {
			t.Errorf("exit 2 gave %q, %v", summary(answer), err)
		}
		if err != nil {
			return
		}
		switch d := answer.Decision; {
		case d != "" && d != policy.Continue && !slices.Contains(decisions, d):
			t.Errorf("the protocol cannot answer %q", d)
		case code != 0 && d != policy.Deny:
			t.Errorf("exit %d was no failure, and gave %q", code, summary(answer))
		case d == policy.Allow && !json.Valid(text):
			t.Error("an approval came from what is not JSON")
		}
		for _, m := range []map[string]any{answer.Input, answer.Replace, answer.Delta} {
			if _, err := jsonval.Marshal(m); err != nil {
				t.Errorf("a rewrite cannot be sent on: %v", err)
			}
		}
	})
}
