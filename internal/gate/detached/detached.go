// Package detached runs async hooks in a process of their own. A host waits for
// `celgate hook` to exit, so that process cannot wait for them.
package detached

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"go.opentelemetry.io/otel/propagation"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

const workers = 8

// A job is one run of an async hook.
type job struct {
	Hook  *policy.Hook      `json:"hook"`
	Event policy.Event      `json:"event"`
	Args  map[string]any    `json:"args,omitzero"`  // of an MCP call
	Trace map[string]string `json:"trace,omitzero"` // W3C trace context
}

// A Queue collects the async hooks of one fire.
type Queue struct{ jobs []job }

// Add suits eval.WithBackgroundRunner.
func (q *Queue) Add(ctx context.Context, hook policy.Hook, event policy.Event, args map[string]any) {
	trace := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, trace)
	q.jobs = append(q.jobs, job{&hook, event, args, trace})
}

// Empty reports whether there is nothing to run.
func (q *Queue) Empty() bool { return len(q.jobs) == 0 }

// Start starts cmd, which must call [Run] on its standard input, and sends it a
// line with p's MCP servers and then a line for each job. It shares no output with us.
func (q *Queue) Start(cmd *exec.Cmd, p *policy.Policy) error {
	var servers policy.Policy
	for _, file := range p.Files {
		servers.Files = append(servers.Files, policy.File{MCPServers: file.MCPServers})
	}
	proc.Detach(cmd)
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(pipe, jsonval.Text(servers))
	for i := 0; i < len(q.jobs) && err == nil; i++ {
		_, err = fmt.Fprintln(pipe, jsonval.Text(q.jobs[i]))
	}
	return errors.Join(err, pipe.Close(), cmd.Process.Release())
}

// Run runs the jobs that [Queue.Start] sends, and returns their failures.
func Run(ctx context.Context, input io.Reader) error {
	// Everything is read first, since the hook's process waits until it has been.
	var servers policy.Policy
	var jobs []job
	var faults []error
	for line, err := range eventjson.Lines(input) {
		var next job
		if err == nil && servers.Files == nil {
			err = jsonval.Unmarshal(line, &servers)
		} else if err == nil {
			err = jsonval.Unmarshal(line, &next)
		}
		if faults = append(faults, err); err == nil && next.Hook != nil {
			jobs = append(jobs, next)
		}
	}

	client, err := mcp.New(&servers)
	if err != nil {
		return err
	}
	failures, slots := make([]error, len(jobs)), make(chan struct{}, workers)
	var running sync.WaitGroup
	for i, j := range jobs {
		slots <- struct{}{}
		running.Go(func() {
			if err := j.run(ctx, client); err != nil {
				failures[i] = fmt.Errorf("hook %q failed: %w", j.Hook.Name, err)
			}
			<-slots
		})
	}
	running.Wait()
	return errors.Join(errors.Join(faults...), errors.Join(failures...), client.Close())
}

func (j job) run(ctx context.Context, client *mcp.Client) error {
	runner, err := actions.New(j.Hook, actions.Config{MCP: client})
	if err != nil {
		return err
	}
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier(j.Trace))
	_, err = runner.Run(ctx, j.Event, j.Args)
	return errors.Join(err, runner.Close())
}
