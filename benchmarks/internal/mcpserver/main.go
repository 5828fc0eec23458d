// Mcpserver is a server of the Go SDK's, on standard input and output, whose tools answer at once.
package main

import (
	"context"
	"log"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments struct {
	Query string `json:"query,omitempty"`
	Path  string `json:"path,omitempty"`
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	for name, lines := range map[string]int{"search": 1, "read_file": 64} {
		text := strings.Repeat("The release notes list each change with the reason it was made.\n", lines)
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, arguments) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
		})
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
