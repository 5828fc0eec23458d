package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An mcpRoute is the Go SDK's client, connected to its server through some program.
type mcpRoute struct {
	*mcp.ClientSession
	cmd *exec.Cmd
}

func (r *run) proxyTable(ctx context.Context) (err error) {
	binary, err := r.buildPrograms(ctx)
	if err != nil {
		return err
	}
	server := filepath.Join(r.site.scratch, "mcpserver")
	var routes []mcpRoute
	for _, argv := range [][]string{{filepath.Join(r.site.scratch, "relay"), server}, {binary, "mcp", "--name", "bench", "--", server}} {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = r.site.project, []string{"HOME=" + r.site.home}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil {
			return err
		}
		defer func() { _ = session.Close() }()
		routes = append(routes, mcpRoute{session, cmd})
	}
	proxy := routes[1]
	if proxy.call(ctx, "read_file", "path", "~/.ssh/id_rsa") == nil {
		return errors.New("the proxy does not enforce the default policy")
	}
	r.table("An MCP call's round trip", "Call", "Through a byte relay", "Through `celgate mcp`", "Ratio")
	for _, c := range []struct{ title, tool, key, value string }{
		{"a search, with one line of output", "search", "query", "release notes"},
		{"a file read, with 4 KiB of output", "read_file", "path", filepath.Join(r.site.project, "README.md")},
	} {
		trips := make([][]float64, len(routes))
		inTurns(len(routes), 3*r.budget, func(i int, turn time.Duration) {
			for start, first := time.Now(), true; err == nil && (first || time.Since(start) < turn); first = false {
				sent := time.Now()
				err = routes[i].call(ctx, c.tool, c.key, c.value)
				trips[i] = append(trips[i], float64(time.Since(sent)))
			}
		})
		if err != nil {
			return err
		}
		relayed, proxied := quantile(trips[0], 0.5), quantile(trips[1], 0.5)
		r.row(c.title, duration(relayed), duration(proxied), fmt.Sprintf("%.2f", proxied/relayed))
		r.atMost("`celgate mcp` against a byte relay: "+c.title, proxied/relayed, 1.5, "x")
	}
	return r.proxyMemory(ctx, proxy)
}

func (r *run) proxyMemory(ctx context.Context, proxy mcpRoute) error {
	r.table("The proxy's memory", "Further calls", "Resident")
	var resident []float64
	for done, step := 0, r.replayed/100; done < 10*step; {
		for range step {
			if err := proxy.call(ctx, "search", "query", strconv.Itoa(done)); err != nil {
				return err
			}
			done++
		}
		out, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(proxy.cmd.Process.Pid)).Output()
		kilobytes, parseErr := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		if err := errors.Join(err, parseErr); err != nil {
			return err
		}
		if resident = append(resident, kilobytes); len(resident) == 1 || len(resident)%5 == 0 {
			r.row(strconv.Itoa(done), fmt.Sprintf("%.0f MB", kilobytes*1024/1e6))
		}
	}
	r.atMost("`celgate mcp`: memory after ten times the calls", resident[len(resident)-1]/resident[0], 1.1, "x")
	return nil
}

func (route mcpRoute) call(ctx context.Context, tool, key, value string) error {
	result, err := route.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: map[string]any{key: value}})
	if err == nil && result.IsError {
		return fmt.Errorf("the call of %s failed", tool)
	}
	return err
}
