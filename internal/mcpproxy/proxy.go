// Package mcpproxy stands between any MCP client and one server, and has a gate decide what passes.
//
// A client arrives by [Proxy.ServeStdio] or [Proxy.ServeHTTP], and package upstream reaches the
// server. Between them a session relays messages. It knows neither transport, so every
// combination of the two enforces the same rules.
package mcpproxy

import (
	"log/slog"
	"strings"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/mcpproxy/upstream"
)

// A Proxy guards one server.
type Proxy struct {
	Name string // the server's, as [Name] gives it
	Gate *gate.Running
	Lock string // the path of a lock file, or ""
	Dir  string // where the server resolves relative paths

	Dial     upstream.Dialer
	IsRemote bool // the server speaks HTTP

	Log *slog.Logger
}

// Name returns a server's name as it stands in mcp__NAME__TOOL, spelt as hosts with hooks spell it.
func Name(given string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, given)
}
