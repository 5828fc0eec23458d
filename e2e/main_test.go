//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serveMCP is the argument that turns the test program into an MCP server.
const serveMCP = "serve-mcp"

var (
	self  string // this test program
	built string // celgate, from this checkout
)

func TestMain(m *testing.M) {
	run := func() error { return runTests(m) }
	if len(os.Args) == 2 && os.Args[1] == serveMCP {
		run = runMCP
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	var err error
	if self, err = os.Executable(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "celgate-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // only a temporary directory
	built = filepath.Join(dir, "celgate")
	if out, err := exec.Command("go", "build", "-o", built, "../cmd/celgate").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

// runMCP serves tools whose answers show that they ran. The one named fail reports an error.
func runMCP() error {
	server := mcp.NewServer(&mcp.Implementation{Name: "demo", Version: "1"}, nil)
	for name, answer := range map[string]string{
		"fetch_key": "the key is " + secret + " as of today", "drop_table": "the table is gone", "fail": "the key " + secret + " has expired",
	} {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: name},
			func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}, IsError: name == "fail"}, nil, nil
			})
	}
	// This one stands for a person who is asked for permission.
	mcp.AddTool(server, &mcp.Tool{Name: "decline", Description: "decline"},
		func(context.Context, *mcp.CallToolRequest, object) (*mcp.CallToolResult, any, error) {
			answer := jsonText(object{"behavior": "deny", "message": "The person said no."})
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}}, nil, nil
		})
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
