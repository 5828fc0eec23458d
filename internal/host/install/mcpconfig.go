package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/text/term"
)

// An MCPChange is what an MCP client's settings need. Its notes say what becomes of each server.
type MCPChange struct {
	*Change
	// Wrapped counts the servers that are behind the proxy afterwards, and Servers all of them.
	Wrapped, Servers int

	state  statedir.Dir
	record *mcpRecord
}

// WrapMCP works out the change that puts `celgate mcp` before each server in a client's settings.
// The path is absolute.
func WrapMCP(path string, o Options, state statedir.Dir) (*MCPChange, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	c, err := changeMCP(path, o.Binary, state, func(e mcpEntry, record *mcpRecord) string {
		line, old := &proxyLine{program: o.Binary, name: e.name, policies: o.Policies}, e.proxy(o.Binary)
		if old == nil {
			if err := e.obstacle(); err != nil {
				return "NOT wrapped, since " + err.Error()
			}
			earlier := e.text()
			e.wrap(line)
			record.note(e.text(), earlier)
			return "wrapped"
		}
		if old.program == o.Binary && slices.Equal(old.policies, o.Policies) {
			return "already wrapped"
		}
		// Clone would lose trailing commas.
		copied, _ := parseHuJSON(e.text()) // it has been parsed before
		earlier := e
		earlier.value = &copied
		if err := record.restore(earlier, old); err != nil {
			return "left as it is, since " + err.Error()
		}
		line.name = cmp.Or(old.name, e.name)
		e.rewrap(old, line)
		record.note(e.text(), earlier.text())
		return "wrapped anew, with this program and policy"
	})
	if err == nil && c.file.info == nil {
		return nil, fmt.Errorf("there is no file %s", path)
	}
	return c, err
}

// UnwrapMCP works out the change that takes the proxy out of a client's settings.
func UnwrapMCP(path, binary string, state statedir.Dir) (*MCPChange, error) {
	return changeMCP(path, binary, state, func(e mcpEntry, record *mcpRecord) string {
		line := e.proxy(binary)
		if line == nil {
			return ""
		}
		if err := record.restore(e, line); err != nil {
			return "left as it is, since " + err.Error()
		}
		return "unwrapped"
	})
}

// changeMCP calls edit for each server. What edit returns is a note about that server.
func changeMCP(path, binary string, state statedir.Dir, edit func(mcpEntry, *mcpRecord) string) (*MCPChange, error) {
	c := &MCPChange{state: state}
	var notes []string
	var err error
	if c.record, err = readMCPRecord(state, mcpRecordName(path)); err != nil {
		notes = append(notes, term.Safe(err.Error())+". Entries keep their meaning without it, but perhaps not their layout.")
	}
	known := c.record.Path != ""
	c.record.Path = path
	c.Change, err = Machine{}.prepare(path, "", func(text string) (string, error) {
		t, err := parseTree(text)
		if err != nil {
			return "", err
		}
		entries, found := mcpEntries(t)
		if !found && !known {
			if _, err := os.Stat(path); err != nil {
				return "", withoutPath(err)
			}
			return "", errors.New(`it has no object "mcpServers" or "servers"`)
		}
		for _, e := range entries {
			if note := edit(e, c.record); note != "" {
				notes = append(notes, term.Safe(e.name+": "+note))
			}
			if c.Servers++; e.proxy(binary) != nil {
				c.Wrapped++
			}
		}
		if entries == nil {
			return text, nil
		}
		return t.String(), nil
	})
	if err != nil {
		return nil, err
	}
	c.Notes, c.keepEncoding = notes, true
	return c, nil
}

// Apply makes the change. The record of a file lasts for as long as a server in it is wrapped.
func (c *MCPChange) Apply() error {
	name := mcpRecordName(c.Path)
	if c.Wrapped > 0 {
		if err := c.record.write(c.state, name); err != nil {
			return fmt.Errorf("%s is left alone, since the way to restore it cannot be recorded: %w", c.Path, err)
		}
	}
	if err := c.Change.Apply(); err != nil || c.Wrapped > 0 {
		return err
	}
	if err := c.state.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// An MCPConfig is a client's settings file, as it stands.
type MCPConfig struct {
	Path    string
	Err     error // why it cannot be read; [fs.ErrNotExist] if it is gone
	Servers []MCPServer
}

// An MCPServer is one entry of an [MCPConfig].
type MCPServer struct {
	Name     string
	Proxy    string   // the celgate that stands before it, or ""
	Policies []string // of that proxy
	Program  string   // what the proxy starts, or "" for a URL
	Obstacle error    // why it cannot be wrapped
}

// MCPConfigs returns the files that this user has wrapped, and the project's own if someone else has wrapped them.
func (m Machine) MCPConfigs(binary string, state statedir.Dir) (configs []MCPConfig) {
	for _, name := range state.List(mcpRecords) {
		if record, err := readMCPRecord(state, name); err != nil {
			configs = append(configs, MCPConfig{Path: filepath.Join(string(state), name), Err: errors.Unwrap(err)})
		} else {
			configs = append(configs, inspectMCP(record.Path, binary))
		}
	}
	for _, name := range []string{".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json"} {
		config := inspectMCP(filepath.Join(m.Project, name), binary)
		if slices.ContainsFunc(config.Servers, func(s MCPServer) bool { return s.Proxy != "" }) &&
			!slices.ContainsFunc(configs, func(c MCPConfig) bool { return SameFile(c.Path, config.Path) }) {
			configs = append(configs, config)
		}
	}
	slices.SortFunc(configs, func(a, b MCPConfig) int { return cmp.Compare(a.Path, b.Path) })
	return configs
}

func inspectMCP(path, binary string) MCPConfig {
	f, err := readFile(path)
	if err != nil || f.info == nil {
		return MCPConfig{Path: path, Err: cmp.Or(err, fs.ErrNotExist)}
	}
	t, err := parseTree(f.text)
	if err != nil {
		return MCPConfig{Path: path, Err: err}
	}
	config := MCPConfig{Path: path}
	entries, _ := mcpEntries(t)
	for _, e := range entries {
		server := MCPServer{Name: e.name}
		if line := e.proxy(binary); line == nil {
			server.Obstacle = e.obstacle()
		} else if server.Proxy, server.Policies = line.program, line.policies; len(line.server) > 0 {
			server.Program = line.server[0]
		}
		config.Servers = append(config.Servers, server)
	}
	return config
}
