// Package pins keeps what a person has reviewed of MCP servers, in a lock file.
package pins

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/moby/sys/atomicwriter"

	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

const version = 1

// A Lock is a lock file.
type Lock struct {
	Version int                `json:"version"`
	Servers map[string]*Server `json:"servers"`
}

// A Server is all that one server puts before a model, short of being used.
type Server struct {
	Instructions string               `json:"instructions,omitzero"`
	Tools        map[string]wire.Tool `json:"tools"`
}

// NewLock returns a lock that pins nothing.
func NewLock() *Lock { return &Lock{Version: version, Servers: map[string]*Server{}} }

// Read reads a lock file.
func Read(path string) (*Lock, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("the lock file cannot be read: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(eventjson.Text(file), jsonval.MaxBytes+1))
	var keys map[string]any
	if err = errors.Join(err, file.Close()); err == nil {
		err = jsonval.Unmarshal(data, &keys)
	}
	if err != nil {
		return nil, fmt.Errorf("the lock file %s: %w", path, err)
	}
	if got := jsonval.Text(keys["version"]); got != fmt.Sprint(version) {
		return nil, fmt.Errorf("the lock file %s has the version %s, and this celgate reads version %d", path, got, version)
	}
	lock := NewLock()
	if err := jsonval.Unmarshal(data, lock, json.RejectUnknownMembers(true)); err != nil || lock.Servers == nil {
		return nil, errors.Join(fmt.Errorf("the lock file %s is not as 'celgate mcp pin' writes it", path), err)
	}
	return lock, nil
}

// ReadServer reads one server's pins from a lock file.
func ReadServer(path, name string) (*Server, error) {
	lock, err := Read(path)
	if err != nil {
		return nil, err
	}
	if lock.Servers[name] == nil {
		return nil, fmt.Errorf("the lock file %s has no server named %q: see 'celgate mcp pin'", path, name)
	}
	return lock.Servers[name], nil
}

// Write replaces a lock file in one step.
func (l *Lock) Write(path string) error {
	text := reviewable(l)
	if len(text) > jsonval.MaxBytes {
		return fmt.Errorf("the lock file would be %w", jsonval.ErrTooLarge)
	}
	return atomicwriter.WriteFile(path, []byte(text), 0o644)
}

// CheckTool says why a definition is not the pinned one. A nil Server, which stands for no lock file, accepts all.
func (s *Server) CheckTool(tool wire.Tool) error {
	if s == nil {
		return nil
	}
	pinned, found := s.Tools[tool.Name()]
	if !found {
		return fmt.Errorf("the tool %q is not pinned", tool.Name())
	}
	if jsonval.Equal(map[string]any(pinned), map[string]any(tool)) {
		return nil
	}
	return fmt.Errorf("the tool %q has changed since it was pinned", tool.Name())
}

// CheckInstructions says why a server's instructions are not the pinned ones.
func (s *Server) CheckInstructions(instructions string) error {
	if instructions != s.Instructions {
		return errors.New("the server's instructions have changed since they were pinned")
	}
	return nil
}
