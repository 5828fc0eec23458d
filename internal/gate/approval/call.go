package approval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

// CallOf returns an event's call, without its scripts. It leaves out what differs on a retry
// and does nothing: ids, the host's bookkeeping, and what a model says about a shell command.
func CallOf(event policy.Event) Call {
	payload := map[string]any{}
	for _, key := range []string{"input", "output", "error", "prompt"} {
		if value, ok := event.Payload[key]; ok {
			payload[key] = value
		}
	}
	isShell := event.MCP == (policy.MCP{}) && (*facts.Config)(nil).Kind(event.Tool) == facts.Shell
	if input, ok := payload["input"].(map[string]any); ok && isShell {
		input = maps.Clone(input)
		delete(input, "description")
		delete(input, "justification")
		payload["input"] = input
	}
	return Call{
		Event: event.Name, Host: event.Agent.Host, Session: event.SessionID, Project: event.Project, Cwd: event.Cwd,
		Tool: event.Tool, Server: event.MCP.Server, Payload: payload,
	}
}

// ScriptsOf returns the files that an event would run with any of the payloads, whether or not a hook has read them.
func ScriptsOf(ctx context.Context, p *compiled.Policy, event policy.Event, payloads []map[string]any) (found []Script, _ error) {
	var scope celenv.Scope
	scope.Reset(&event)
	scope.ReadScripts(ctx)
	for _, payload := range payloads {
		scope.SetPayload(payload)
		for _, file := range p.Files {
			if _, err := scope.Facts(file.Unit.View).Commands(); err != nil {
				return nil, err
			}
		}
	}
	for _, read := range scope.ScriptsRead(true) {
		script := Script{Path: strings.ToValidUTF8(read.Path, "\ufffd"), Revision: revisionOf(read.File)}
		if read.State == scripts.Fresh {
			script.Text = strings.ToValidUTF8(read.Text, "\ufffd")
		}
		if !slices.Contains(found, script) {
			found = append(found, script)
		}
	}
	return found, nil
}

func revisionOf(file scripts.File) string {
	if file.State == scripts.Fresh || file.State == scripts.Committed {
		return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(file.Text)))
	}
	info, err := os.Stat(file.Path)
	if err != nil || !info.Mode().IsRegular() {
		return "not read"
	}
	return fmt.Sprintf("not read: %d bytes, changed %s", info.Size(), info.ModTime().UTC().Format(time.RFC3339Nano))
}
