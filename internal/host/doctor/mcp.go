package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/host/install"
)

// An MCPServer is one server in a client's settings that celgate was installed in.
type MCPServer struct {
	Path    string `json:"path"` // of the settings
	Name    string `json:"name"`
	Wrapped bool   `json:"wrapped"`
}

// checkMCP examines the settings that `install --mcp-config` has changed. It starts no server.
func (c Checkup) checkMCP() {
	r := c.report
	for _, config := range c.Machine.MCPConfigs(c.Self, c.Source.Places.State) {
		if errors.Is(config.Err, fs.ErrNotExist) {
			r.warn(codeUnreadable, "%s is gone: forget it with `celgate uninstall --mcp-config FILE`", config.Path)
		} else if config.Err != nil {
			r.problem(codeUnreadable, "%s cannot be read: %v", config.Path, config.Err)
		}
		for _, server := range config.Servers {
			r.MCPServers = append(r.MCPServers, MCPServer{config.Path, server.Name, server.Proxy != ""})
			c.checkMCPServer(fmt.Sprintf("the MCP server %q in %s", server.Name, config.Path), server)
		}
	}
}

func (c Checkup) checkMCPServer(subject string, server install.MCPServer) {
	switch r := c.report; {
	case server.Obstacle != nil:
		r.warn(codeMCPUnsupported, "%s cannot be put behind celgate, since %v", subject, server.Obstacle)
	case server.Proxy == "":
		r.problem(codeMCPUnwrapped, "%s is not behind celgate: run `celgate install --mcp-config FILE` again", subject)
	case isMissing(server.Proxy):
		r.problem(codeMCPProgramMissing, "%s cannot start, since there is no program %s", subject, server.Proxy)
	case server.Program != "" && isMissing(server.Program): // the client may have another PATH
		r.warn(codeMCPProgramMissing, "%s runs %s, which was not found", subject, server.Program)
	}
	onlyClientResolves := func(source string) bool { return !filepath.IsAbs(source) && !configtree.IsPack(source) }
	if server.Proxy != "" && !slices.ContainsFunc(server.Policies, onlyClientResolves) {
		c.policy(server.Policies)
	}
}

// isMissing is false for a program that depends on the client's variables or working directory.
func isMissing(program string) bool {
	if strings.Contains(program, "${") || !filepath.IsAbs(program) && filepath.Base(program) != program {
		return false
	}
	_, err := exec.LookPath(program)
	return err != nil
}

func (p printer) mcpServers(servers []MCPServer) {
	p.heading("MCP servers")
	var rows [][]string
	for _, s := range servers {
		status := "not wrapped"
		if s.Wrapped {
			status = "wrapped"
		}
		rows = append(rows, []string{s.Name, status, s.Path})
	}
	p.table("  ", rows)
	fmt.Fprintln(p.w)
}
