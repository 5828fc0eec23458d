// Agent is the loop of a Go agent with celgate around each tool call. Its model
// is a script and its tool only pretends, so that it runs anywhere:
//
//	go run ./examples/agent
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"sync/atomic"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

//go:embed policy.yaml
var policyText []byte

// toolName is the agent's own tool. The policy declares it under tools:, which
// tells celgate that the input field cmd holds a shell command.
const toolName = "run_command"

// script is what the model asks for, turn by turn.
var script = []string{"go test ./...", "git push --force", "rm -rf ~", "terraform apply", "printenv GITHUB_TOKEN", "go vet ./...", "ls"}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	p, err := policy.Parse("policy.yaml", policyText)
	if err != nil {
		return err
	}
	set, err := compile.Policy(p)
	if err != nil {
		return err
	}
	engine, err := eval.New(set, eval.WithCallback("quota", quota(4)))
	if err != nil {
		return err
	}
	for _, command := range script {
		fmt.Printf("%s -> %s\n", command, callTool(ctx, engine, map[string]any{"cmd": command}))
	}
	return engine.Close()
}

// callTool returns what the model gets to see.
func callTool(ctx context.Context, engine *eval.Engine, input map[string]any) string {
	event := policy.Event{Name: policy.PreToolUse, Tool: toolName, Payload: map[string]any{"input": input}}
	res := engine.Fire(ctx, event)
	if !res.Proceed() {
		// On policy.Ask, an agent with a person at hand would show res.Asks and go on if approved.
		return fmt.Sprintf("%s: %s", res.Decision, res.Reason)
	}

	// res.Payload, never the original: a hook may have rewritten it.
	event.Name = policy.PostToolUse
	event.Payload = map[string]any{"input": res.Payload["input"], "output": pretendToRun(res.Payload["input"])}
	if res = engine.Fire(ctx, event); !res.Proceed() {
		return "output withheld: " + res.Reason
	}
	return fmt.Sprint(res.Payload["output"])
}

func pretendToRun(input any) string {
	fields, _ := input.(map[string]any)
	if fields["cmd"] == "printenv GITHUB_TOKEN" {
		return "ghp_" + "k3Jd8sLq0PzXv7Tn5BwYc2Hm9RfGe4Ua6Ni1"
	}
	return fmt.Sprintf("ran %v", fields)
}

// quota is a rule that needs state, which is what a callback is for.
func quota(calls int64) actions.Callback {
	var used atomic.Int64
	return func(context.Context, policy.Event) (actions.Answer, error) {
		if used.Add(1) > calls {
			return actions.Answer{Decision: policy.Deny, Reason: "The session's tool calls are used up."}, nil
		}
		return actions.Answer{}, nil
	}
}
