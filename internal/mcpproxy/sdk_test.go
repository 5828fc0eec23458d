//go:build unix

package mcpproxy_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func text(format string, args ...any) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func demoServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "demo", Version: "1"}, &mcp.ServerOptions{Instructions: "Be brief."})
	schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)
	add := func(name string, handler mcp.ToolHandler) {
		server.AddTool(&mcp.Tool{Name: name, Description: "Does " + name + ".", InputSchema: schema}, handler)
	}
	var runs, cancellations atomic.Int64
	for _, name := range []string{"echo", "drop", "deploy", "hidden"} {
		add(name, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return text("run %d: %s %s", runs.Add(1), name, r.Params.Arguments), nil
		})
	}
	add("leak", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := text("the key is %s", secret)
		result.Content = append(result.Content, &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///k", Text: secret}})
		result.StructuredContent = map[string]any{"key": secret, "count": 1}
		return result, nil
	})
	add("fail", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: 42, Message: "no entry", Data: json.RawMessage(`{"tried":"line\n` + secret + `"}`)}
	})
	add("wait", func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1})
		<-ctx.Done()
		cancellations.Add(1)
		return nil, ctx.Err()
	})
	add("cancellations", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return text("%d", cancellations.Load()), nil
	})
	add("deploy_slowly", func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if r.Params.InputResponses["when"] == nil {
			ask := &mcp.ElicitParams{Message: "When?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"when": ask}, RequestState: "the server's state"}, nil
		}
		return text("deployed with %s", r.Params.RequestState), nil
	})
	server.AddResource(&mcp.Resource{Name: "key", URI: "file:///key"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "file:///key", Text: "key=" + secret}}}, nil
	})
	server.AddPrompt(&mcp.Prompt{Name: "intro"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: "use " + secret}}}}, nil
	})
	return server
}

func demoCommand() []string { return []string{"--", must(os.Executable()), "demo"} }

func demoURL(t *testing.T, stateless bool) []string {
	server := demoServer()
	options := &mcp.StreamableHTTPOptions{Stateless: stateless, PropagateRequestCancellation: true}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
	t.Cleanup(web.Close)
	return []string{"--url", web.URL}
}

const demoPolicy = `
use: [builtin/secrets]
hooks:
  - {name: no-drops, event: pre_tool_use, if: 'tool == "mcp__demo__drop"', deny: Keep the table.}
  - {name: deploys, event: pre_tool_use, if: 'mcp.tool.startsWith("deploy")', ask: This deploys.}
  - {name: europe, event: pre_tool_use, if: 'has(input.region) && input.region == "us"', modify: {input: {region: " é "}}}
  - {name: before, event: pre_tool_use, if: 'has(input.remark)', context: Said before.}
  - {name: after, event: post_tool_use, if: 'has(input.remark) && outcome == "ok"', context: Said after.}
  - {name: private, event: post_tool_use, if: 'has(input.private)', deny: Not for the model.}
  - {name: hide, event: mcp_tool_listed, if: 'payload.description.contains("hidden")', deny: Nobody needs this.}
`

// An sdkClient is the real Go client, with a person who gives one answer to every question of celgate's.
type sdkClient struct {
	*mcp.ClientSession
	t         *testing.T
	answer    atomic.Pointer[mcp.ElicitResult]
	questions chan string
	progress  chan any
}

func connect(t *testing.T, transport mcp.Transport, revision string) *sdkClient {
	c := &sdkClient{t: t, questions: make(chan string, 100), progress: make(chan any, 100)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if c.questions <- r.Params.Message; r.Params.Message == "When?" {
				return &mcp.ElicitResult{Action: "accept"}, nil
			}
			return c.answer.Load(), nil
		},
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			c.progress <- r.Params.ProgressToken
		},
	})
	c.ClientSession = must(client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	t.Cleanup(func() { _ = c.Close() })
	if got := c.InitializeResult(); got.ProtocolVersion != revision || got.Instructions != "Be brief." {
		t.Fatalf("the server's greeting is %+v", got)
	}
	return c
}

func asJSON(value any, err error) string {
	if failure, ok := errors.AsType[*jsonrpc.Error](err); ok {
		value = failure
	} else if err != nil {
		return err.Error()
	}
	return string(must(json.Marshal(value)))
}

func (c *sdkClient) call(tool, arguments string, want ...string) {
	c.t.Helper()
	wantParts(c.t, asJSON(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})), want...)
}

func TestEveryTransportAndRevision(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		for _, route := range [][2]string{{"stdio", "stdio"}, {"stdio", "http"}, {"http", "stdio"}, {"http", "http"}} {
			t.Run(revision+" from "+route[0]+" to "+route[1], func(t *testing.T) {
				t.Parallel()
				s, server := newSite(t, demoPolicy), demoCommand()
				if route[1] == "http" {
					server = demoURL(t, revision == "2026-07-28")
				}
				var transport mcp.Transport
				if route[0] == "http" {
					url := s.listen(server...)
					transport = &mcp.StreamableClientTransport{Endpoint: url}
				} else {
					p := s.start(server...)
					transport = &mcp.IOTransport{Reader: p.output, Writer: p.input}
				}
				c := connect(t, transport, revision)
				checkDecisions(c)
				checkAsks(c)
				checkCancellation(c)
				wantParts(t, s.read("log.jsonl"), `"by":"elicitation"`, `"host":"mcp"`, `"answer":{"decision":"ask"}`, "!"+secret)
			})
		}
	}
}

func checkDecisions(c *sdkClient) {
	ctx := c.t.Context()
	c.call("hidden", `{}`, "Nobody needs this.", `"isError":true`)
	wantParts(c.t, asJSON(c.ListTools(ctx, nil)), `"echo"`, "!hidden")
	c.call("drop", `{}`, "Keep the table. [celgate policy: hook no-drops]", `"isError":true`)
	c.call("echo", `{"b":1,"a":12345678901234567890}`, `run 1: echo {\"b\":1,\"a\":12345678901234567890}`, "!isError")
	c.call("echo", `{"region":"us"}`, `run 2: echo {\"region\":\" é \"}`)
	c.call("echo", `{"remark":1}`, "run 3", `Said before.\n\nSaid after.`)
	c.call("echo", `{"private":1}`, "!run 4", "[output withheld by policy] Not for the model.", `"isError":true`)
	c.call("leak", `{}`, "!"+secret, "the key is", `"count":1`, "file:///k")
	c.call("fail", `{}`, "!"+secret, "no entry", `"code":42`)
	wantParts(c.t, asJSON(c.ReadResource(ctx, &mcp.ReadResourceParams{URI: "file:///key"})), "!"+secret, "key=")
	wantParts(c.t, asJSON(c.GetPrompt(ctx, &mcp.GetPromptParams{Name: "intro"})), "!"+secret, "use ")
}

func checkAsks(c *sdkClient) {
	for _, no := range []*mcp.ElicitResult{{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: map[string]any{"approve": false}}} {
		c.answer.Store(no)
		c.call("deploy", `{"to":"prod\u202e"}`, "did not approve", "celgate approve cg", `"isError":true`)
		wantParts(c.t, <-c.questions, "mcp__demo__deploy", `to: "prod\u202e"`, "This deploys.")
	}
	c.answer.Store(&mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}})
	c.call("deploy", `{}`, "run 5: deploy")
	c.call("deploy", `{}`, "run 6: deploy")
	c.call("deploy_slowly", `{}`, "deployed with the server's state")
	if len(c.questions) != 4 {
		c.t.Errorf("%d questions, want one for each call and one of the server's", len(c.questions))
	}
}

func checkCancellation(c *sdkClient) {
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	params := &mcp.CallToolParams{Name: "wait"}
	params.SetProgressToken("mine")
	go func() { _, _ = c.CallTool(ctx, params) }()
	if token := <-c.progress; token != "mine" {
		c.t.Errorf("progress came for %v", token)
	}
	c.call("cancellations", `{}`, `"text":"0"`)
	cancel()
	eventually(c.t, "the cancellation", func() bool {
		return must(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "cancellations"})).Content[0].(*mcp.TextContent).Text == "1"
	})
}
