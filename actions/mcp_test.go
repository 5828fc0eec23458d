//go:build unix

package actions_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// newMCPServer returns a server on the official SDK. Its wait tool adds a line
// to a notebook, and returns when that gets another or is removed.
func newMCPServer() *sdk.Server {
	type args struct {
		Text  string `json:"text,omitempty"`
		Size  int    `json:"size,omitempty"`
		Notes string `json:"notes,omitempty"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	tool := func(name string, run func(context.Context, *sdk.CallToolRequest, args) (string, error)) {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(ctx context.Context, req *sdk.CallToolRequest, a args) (*sdk.CallToolResult, any, error) {
			text, err := run(ctx, req, a)
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, err
		})
	}
	tool("say", func(_ context.Context, _ *sdk.CallToolRequest, a args) (string, error) {
		return padded(a.Text, a.Size), nil
	})
	tool("fail", func(_ context.Context, _ *sdk.CallToolRequest, a args) (string, error) { return "", errors.New(a.Text) })
	tool("who", func(_ context.Context, req *sdk.CallToolRequest, _ args) (string, error) {
		return fmt.Sprint(os.Getpid(), " ", req.Session.ID(), " ", os.Getenv("GREETING")), nil
	})
	tool("meta", func(_ context.Context, req *sdk.CallToolRequest, _ args) (string, error) {
		return jsonval.Text(map[string]any{"context": req.Params.Meta["traceparent"]}), nil
	})
	tool("wait", func(ctx context.Context, _ *sdk.CallToolRequest, a args) (string, error) {
		notebook(a.Notes).write("waiting")
		for ctx.Err() == nil && len(notebook(a.Notes).lines()) == 1 {
			time.Sleep(2 * time.Millisecond)
		}
		return "done", ctx.Err()
	})
	// These three are only for a server in a process of its own.
	tool("exit", func(_ context.Context, _ *sdk.CallToolRequest, a args) (string, error) {
		os.Exit(a.Size)
		return "", nil
	})
	tool("flood", func(context.Context, *sdk.CallToolRequest, args) (string, error) {
		for text := `"`; ; text = padded("", 64<<10) {
			if _, err := fmt.Print(text); err != nil {
				return "", err
			}
		}
	})
	tool("corrupt", func(context.Context, *sdk.CallToolRequest, args) (string, error) {
		fmt.Println("<html>")
		return "", nil
	})
	sdk.AddTool(server, &sdk.Tool{Name: "structured"}, func(context.Context, *sdk.CallToolRequest, args) (*sdk.CallToolResult, map[string]any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "Ask first."}}}, map[string]any{"decision": "ask"}, nil
	})
	return server
}

// padded returns text with spaces in front, to make it size bytes long.
func padded(text string, size int) string { return strings.Repeat(" ", max(0, size-len(text))) + text }

func serveMCPOnStdio() {
	notebook(os.Getenv("PIDS")).write(fmt.Sprint(os.Getpid()))
	_ = newMCPServer().Run(context.Background(), &sdk.StdioTransport{}) // it ends when the client leaves
}

func stdioServer(t *testing.T) policy.MCPServer {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	pids := newNotebook(t)
	t.Cleanup(func() {
		if running(t, pids.lines()...) {
			t.Error("a server outlived Close")
		}
	})
	return policy.MCPServer{Command: self, Args: []string{serveMCP}, Env: map[string]string{"PIDS": string(pids), "GORACE": "atexit_sleep_ms=0"}}
}

func mcpHandler(t *testing.T) http.HandlerFunc {
	server := newMCPServer()
	t.Cleanup(func() {
		for session := range server.Sessions() {
			_ = session.Close() // the client may be closing it too
		}
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil).ServeHTTP
}

func httpServer(t *testing.T) policy.MCPServer { return policy.MCPServer{URL: serve(t, mcpHandler(t))} }

// clientFor returns a client that knows the server as "s".
func clientFor(t *testing.T, server policy.MCPServer) *mcp.Client {
	client, err := mcp.New(&policy.Policy{Files: []policy.File{{MCPServers: map[string]policy.MCPServer{"s": server}}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mustClose(t, client) })
	return client
}

func callOf(tool string, args map[string]any) policy.Hook {
	return policy.Hook{MCPTool: &policy.MCPTool{Server: "s", Tool: tool, Args: args}}
}

func overBothTransports(t *testing.T, test func(*testing.T, *mcp.Client)) {
	for name, server := range map[string]func(*testing.T) policy.MCPServer{"stdio": stdioServer, "http": httpServer} {
		t.Run(name, func(t *testing.T) {
			leavesNothing(t)
			test(t, clientFor(t, server(t)))
		})
	}
}

func who(t *testing.T, client *mcp.Client) string {
	t.Helper()
	text, err := client.CallTool(t.Context(), "s", "who", nil)
	if err != nil {
		t.Error(err)
	}
	return text
}

func TestMCPToolDecides(t *testing.T) {
	overBothTransports(t, func(t *testing.T, client *mcp.Client) {
		block := map[string]any{"text": `{"decision":"block","reason":"no ${{ input.command }}"}`}
		for _, tt := range []struct {
			protocol policy.Protocol
			tool     string
			args     map[string]any
			want     policy.Decision
			reason   string
		}{
			{"claude", "say", block, policy.Deny, "no ls"},
			{"claude", "say", map[string]any{"text": "Ticket filed."}, policy.Continue, ""},
			{"claude", "structured", nil, policy.Ask, ""},
			{"claude", "fail", map[string]any{"text": "no database"}, policy.Deny, "s/fail: it reported an error: no database"},
			{"claude", "absent", nil, policy.Deny, "unknown tool"},
			{"zeph", "say", block, policy.Continue, ""},
			{"zeph", "fail", nil, policy.Deny, "it reported an error"},
		} {
			hook := callOf(tt.tool, tt.args)
			hook.Protocol = tt.protocol
			res := engineFor(t, hooks(hook), eval.WithMCP(client)).Fire(t.Context(), ls())
			if res.Decision != tt.want || !strings.Contains(res.Reason, tt.reason) {
				t.Errorf("%s as %s gave %s (%s), want %s (%s)", tt.tool, tt.protocol, res.Decision, res.Reason, tt.want, tt.reason)
			}
		}
	})
}

func TestMCPConnectionIsSharedAndOutlivesAToolsError(t *testing.T) {
	overBothTransports(t, func(t *testing.T, client *mcp.Client) {
		var callers sync.WaitGroup
		var seen [8]string
		for i := range seen {
			callers.Go(func() { seen[i] = who(t, client) })
		}
		callers.Wait()
		_, err := client.CallTool(t.Context(), "s", "fail", nil)
		wantError(t, err, "reported an error")
		if all := slices.Compact(append(seen[:], who(t, client))); len(all) != 1 {
			t.Errorf("the calls reached %q, want one session", all)
		}
	})
}

func TestMCPUnansweredCallRenewsTheConnectionButSparesOtherCalls(t *testing.T) {
	overBothTransports(t, func(t *testing.T, client *mcp.Client) {
		first, slow, stuck := who(t, client), newNotebook(t), newNotebook(t)
		var other sync.WaitGroup
		other.Go(func() {
			if _, err := client.CallTool(t.Context(), "s", "wait", map[string]any{"notes": string(slow)}); err != nil {
				t.Error(err)
			}
		})
		eventually(t, "the slow call", slow.written)
		_, err := client.CallTool(cancelWhen(t, stuck.written), "s", "wait", map[string]any{"notes": string(stuck)})
		wantError(t, err, "canceled")
		if who(t, client) == first {
			t.Error("a server that may be stuck got another call")
		}
		slow.write("go")
		other.Wait()
	})
}

func TestMCPCloseFailsCalls(t *testing.T) {
	overBothTransports(t, func(t *testing.T, client *mcp.Client) {
		notes := newNotebook(t)
		var call sync.WaitGroup
		call.Go(func() {
			_, err := client.CallTool(t.Context(), "s", "wait", map[string]any{"notes": string(notes)})
			wantError(t, err, "closed")
		})
		eventually(t, "the call", notes.written)
		mustClose(t, client)
		call.Wait()
		_, err := client.CallTool(t.Context(), "s", "who", nil)
		wantError(t, err, "closed")
	})
}

func TestMCPStdioServerGetsItsVariablesAndIsRestarted(t *testing.T) {
	server := stdioServer(t)
	server.Env["GREETING"] = "hello"
	client := clientFor(t, server)
	first := who(t, client)
	_, err := client.CallTool(t.Context(), "s", "exit", nil)
	wantError(t, err, "s/exit")
	if second := who(t, client); second == first || !strings.HasSuffix(second, "hello") {
		t.Errorf("got %q, then %q", first, second)
	}
}

func TestMCPServerThatNeverConnects(t *testing.T) {
	for script, want := range map[string]string{
		"echo no licence >&2; exit 1":   "no licence",
		"echo usage: server; sleep 600": "cannot connect",
		`echo x >"$READY"; sleep 600`:   "canceled",
		"sleep 600 & exit 0":            "cannot connect",
		`printf '"'; yes | tr -d '\n'`:  "cannot connect",
	} {
		t.Run(script, func(t *testing.T) {
			leavesNothing(t)
			pids, ready := newNotebook(t), newNotebook(t)
			client := clientFor(t, policy.MCPServer{Command: "sh", Args: []string{"-c", pids.add("$$") + "; " + script}, Env: map[string]string{"READY": string(ready)}})
			_, err := client.CallTool(cancelWhen(t, ready.written), "s", "who", nil)
			wantError(t, err, want)
			mustClose(t, client)
			if running(t, pids.lines()...) {
				t.Error("the server outlived Close")
			}
		})
	}
}

func TestMCPServerThatStopsReading(t *testing.T) {
	leavesNothing(t)
	client := clientFor(t, stdioServer(t))
	pid, err := strconv.Atoi(strings.Fields(who(t, client))[0])
	if err != nil || syscall.Kill(pid, syscall.SIGSTOP) != nil {
		t.Fatal("cannot stop the server")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = client.CallTool(ctx, "s", "say", map[string]any{"text": padded("", 2<<20)})
	wantError(t, err, "deadline")
	who(t, client)
}

func TestMCPOverHTTPSendsHeadersAndSurvivesARestart(t *testing.T) {
	t.Setenv("MCP_TOKEN", "s3")
	var handler atomic.Value
	handler.Store(mcpHandler(t))
	restarted := mcpHandler(t)
	client := clientFor(t, policy.MCPServer{
		Headers: map[string]string{"X-Team": "a"}, HeaderEnv: map[string]string{"Authorization": "Bearer ${MCP_TOKEN}"},
		URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Team") != "a" || r.Header.Get("Authorization") != "Bearer s3" {
				t.Errorf("a %s came with %v", r.Method, r.Header)
			}
			handler.Load().(http.HandlerFunc)(w, r)
		}),
	})
	first := who(t, client)
	if handler.Store(restarted); who(t, client) == first {
		t.Error("the new server has the old session")
	}
}

func TestMCPOverHTTPFollowsNoRedirect(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	client := clientFor(t, policy.MCPServer{URL: serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP)})
	_, err := client.CallTool(t.Context(), "s", "who", nil)
	wantError(t, err, "Redirect")
}
