package eval_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

func TestSpans(t *testing.T) {
	recorder := tracetest.NewSpanRecorder()
	var seenByCallback trace.SpanID
	engine := engineOn(t, preToolHooks(
		`name: silent, if: input.command.size() == 0, deny: no`,
		`name: broken, if: "input[input.command]", context: x`,
		`name: outside, callback: c, on_error: continue`,
		`name: guard, deny: "no ${{ input.command }}"`),
		eval.WithTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))),
		eval.WithCallback("c", func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
			seenByCallback = trace.SpanContextFromContext(ctx).SpanID()
			return actions.Answer{}, errors.New("PRIVATE")
		}))
	engine.Fire(t.Context(), toolCall(t, `{"command":"PRIVATE"}`))

	spans := recorder.Ended()
	var got []string
	for i, span := range spans {
		line := span.Name() + " " + span.Status().Code.String()
		for _, kv := range span.Attributes() {
			line += fmt.Sprintf(" %s=%v", strings.TrimPrefix(string(kv.Key), "celgate."), kv.Value.AsInterface())
		}
		got = append(got, line)
		if fire := spans[len(spans)-1]; i < len(spans)-1 && span.Parent().SpanID() != fire.SpanContext().SpanID() {
			t.Errorf("%s is no child of the fire", line)
		}
		if all := fmt.Sprint(line, span.Status(), span.Events()); strings.Contains(all, "PRIVATE") {
			t.Errorf("a span holds payload content: %s", all)
		}
	}
	want := []string{
		"celgate.hook Error event=pre_tool_use tool=Bash hook=broken action=context shadow=false decision=continue error.type=condition",
		"celgate.hook Error event=pre_tool_use tool=Bash hook=outside action=callback shadow=false decision=continue error.type=action",
		"celgate.hook Unset event=pre_tool_use tool=Bash hook=guard action=deny shadow=false decision=deny",
		"celgate.fire Error event=pre_tool_use tool=Bash decision=deny hook=guard error.type=hook",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	if seenByCallback != spans[1].SpanContext().SpanID() {
		t.Error("the callback did not run inside its hook's span")
	}
}

func TestEmbeddersLinkNothingHeavy(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	deps := strings.Fields(string(out))
	if !slices.Contains(deps, "cel.dev/cel-go/cel") {
		t.Fatalf("these are not eval's dependencies: %v", deps)
	}
	for _, dep := range deps {
		for _, banned := range []string{"modelcontextprotocol", "otel/sdk", "otel/exporters", "spf13", "bbolt", "redigo"} {
			if strings.Contains(dep, banned) {
				t.Errorf("eval links %s", dep)
			}
		}
	}
}
