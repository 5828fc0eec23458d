package eval_test

// The manual quotes these examples, and its tests hold it to their text.

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

// The policy declares the agent's own tool, so the built-in packs can judge its calls.
func Example_ownTool() {
	run := func(payload map[string]any) error {
		_, err := fmt.Println("would run", payload)
		return err
	}
	//nolint:errcheck // this policy starts nothing that could fail to stop
	guard := func(ctx context.Context, path string) error {
		p, err := policy.Load(path) // any number of files, directories or packs
		if err != nil {
			return err
		}
		set, err := compile.Policy(p) // every fault at once, with file:line:col
		if err != nil {
			return err
		}
		engine, err := eval.New(set)
		if err != nil {
			return err
		}
		defer engine.Close() // waits for background hooks, stops daemons

		res := engine.Fire(ctx, policy.Event{
			Name:    policy.PreToolUse,
			Tool:    "run_command",
			Payload: map[string]any{"input": map[string]any{"cmd": "rm -rf ~"}},
		})
		if !res.Proceed() { // on Deny and on Ask
			return fmt.Errorf("refused by %s", res.Hook)
		}
		return run(res.Payload) // always this payload: a hook may have rewritten it
	}
	fmt.Println(guard(context.Background(), "testdata/own_tool.yaml"))
	// Output: refused by filesystem/vital-directory
}

// A program can declare its tool itself, so that the policy's author cannot forget to.
func Example_toolDeclaredInGo() {
	p, err := policy.Load("builtin/git")
	if err != nil {
		log.Fatal(err)
	}
	p.Files = append(p.Files, policy.File{
		Name:  "agent",
		Tools: map[string]policy.Tool{"run_command": {Command: []string{"cmd"}}},
	})
	set, err := compile.Policy(p)
	if err != nil {
		log.Fatal(err)
	}
	engine, err := eval.New(set)
	if err != nil {
		log.Fatal(err)
	}
	res := engine.Fire(context.Background(), policy.Event{
		Name:    policy.PreToolUse,
		Tool:    "run_command",
		Payload: map[string]any{"input": map[string]any{"cmd": "git push --force origin main"}},
	})
	fmt.Println(res.Proceed())
	// Output: false
}

// A callback can ask another system before it decides.
func ExampleWithCallback_ticket() {
	hasTicket := func(ctx context.Context, session string) (bool, error) { return session == "planned", ctx.Err() }
	p, err := policy.Parse("guard.yaml", []byte("hooks: [{event: pre_tool_use, callback: approve}]"))
	if err != nil {
		log.Fatal(err)
	}
	set, err := compile.Policy(p)
	if err != nil {
		log.Fatal(err)
	}
	approve := func(ctx context.Context, e policy.Event) (actions.Answer, error) {
		if ok, err := hasTicket(ctx, e.SessionID); err != nil || ok {
			return actions.Answer{}, err // a failure, or no opinion
		}
		return actions.Answer{Decision: policy.Deny, Reason: "Open a change ticket first."}, nil
	}
	engine, err := eval.New(set, eval.WithCallback("approve", approve))
	if err != nil {
		log.Fatal(err)
	}
	for _, session := range []string{"planned", "unplanned"} {
		res := engine.Fire(context.Background(), policy.Event{Name: policy.PreToolUse, Tool: "Bash", SessionID: session})
		fmt.Println(session, res.Decision)
	}
	// Output:
	// planned continue
	// unplanned deny
}

// Several callbacks can share a matcher. Here the first one fails, and the second still runs.
func ExampleWithCallback_several() {
	audit := func(context.Context, policy.Event) (actions.Answer, error) {
		return actions.Answer{}, errors.New("the audit service is down")
	}
	narrow := func(context.Context, policy.Event) (actions.Answer, error) {
		return actions.Answer{Input: map[string]any{"path": "src"}}, nil
	}
	search := func() error {
		var file policy.File
		for _, name := range []string{"audit", "narrow"} {
			file.Hooks = append(file.Hooks, policy.Hook{
				Events:   []string{policy.PreToolUse},
				Matcher:  "^(Glob|Grep)$",
				Callback: name,
				OnError:  policy.OnErrorContinue, // go on after an exception, as Perl does
			})
		}
		set, err := compile.Policy(&policy.Policy{Files: []policy.File{file}})
		if err != nil {
			return err
		}
		engine, err := eval.New(set, eval.WithCallback("audit", audit), eval.WithCallback("narrow", narrow))
		if err != nil {
			return err
		}
		res := engine.Fire(context.Background(), policy.Event{Name: policy.PreToolUse, Tool: "Glob"})
		fmt.Println(res.Decision, len(res.Errors), res.Payload)
		return engine.Close()
	}
	if err := search(); err != nil {
		log.Fatal(err)
	}
	// Output: continue 1 map[input:map[path:src]]
}
