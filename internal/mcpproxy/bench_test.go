package mcpproxy_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/mcpproxy"
	"github.com/celgate/celgate/internal/mcpproxy/upstream"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// A cannedServer gives every request the same response.
type cannedServer struct {
	upstream.Server
	response string
}

func (s cannedServer) Request(_ context.Context, _ *wire.Message, hear upstream.Listener) {
	m, _ := wire.Parse([]byte(s.response))
	hear(m)
}

func (cannedServer) Close() {}

// BenchmarkCall is for profiling the proxy's own work. The module in benchmarks/ measures it against a relay.
func BenchmarkCall(b *testing.B) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientInfo":{"name":"a","version":"1"},` +
		`"io.modelcontextprotocol/clientCapabilities":{"roots":{"listChanged":true}}}`
	for tool, lines := range map[string]int{"search": 1, "read_file": 64} {
		b.Run(tool, func(b *testing.B) {
			dir := b.TempDir()
			g := gate.StartForUser(gate.Config{Source: gate.Source{Paths: []string{"builtin/recommended"}}, Project: dir, Home: b.TempDir(), Timeout: time.Minute}, dir)
			text := strings.Repeat(`The release notes list each change with the reason it was made.\n`, lines)
			server := cannedServer{response: `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"` + text + `"}],"resultType":"complete"}}`}
			proxy := &mcpproxy.Proxy{Name: "bench", Gate: g, Dir: dir, Log: slog.Default(), Dial: func(upstream.Config) (upstream.Server, error) { return server, nil }}
			input, requests := io.Pipe()
			responses, output := io.Pipe()
			go func() { _ = proxy.ServeStdio(b.Context(), input, output) }()
			request := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{%s,"name":%q,"arguments":{"path":%q}}}`+"\n", meta, tool, dir+"/README.md")
			answers := bufio.NewReaderSize(responses, 64<<10)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = requests.Write(request)
				if line, _ := answers.ReadSlice('\n'); len(line) != len(server.response)+1 {
					b.Fatalf("%s", line)
				}
			}
		})
	}
}
