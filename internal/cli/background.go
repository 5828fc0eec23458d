package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/otel/propagation"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/handoff"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

// Hosts wait for the hook's process to exit, so its async hooks go to a detached
// one. That reads a line with the MCP servers, and then a line for each job.
const (
	backgroundName    = "__background"
	backgroundWorkers = 8
)

type backgroundWork struct{ jobs []handoff.Job }

func (w *backgroundWork) take(ctx context.Context, job handoff.Job) {
	job.Trace = map[string]string{}
	propagation.TraceContext{}.Inject(ctx, propagation.MapCarrier(job.Trace))
	w.jobs = append(w.jobs, job)
}

// detach starts a process for the jobs, which shares no output with ours.
func (w *backgroundWork) detach(p *policy.Policy) error {
	if len(w.jobs) == 0 {
		return nil
	}
	var servers policy.Policy
	for _, file := range p.Files {
		servers.Files = append(servers.Files, policy.File{MCPServers: file.MCPServers})
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, backgroundName)
	proc.Detach(cmd)
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(pipe, jsonval.Text(servers))
	for i := 0; i < len(w.jobs) && err == nil; i++ {
		_, err = fmt.Fprintln(pipe, jsonval.Text(w.jobs[i]))
	}
	return errors.Join(err, pipe.Close(), cmd.Process.Release())
}

func backgroundCommand() *cobra.Command {
	return &cobra.Command{
		Use:    backgroundName,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := runBackground(cmd); err != nil {
				return statedir.NoteBackgroundFailure(term.Safe(err.Error()))
			}
			return nil
		},
	}
}

func runBackground(cmd *cobra.Command) error {
	// Everything is read first, since the hook's process waits until it has been.
	var servers policy.Policy
	var jobs []handoff.Job
	var faults []error
	for line, err := range eventjson.Lines(cmd.InOrStdin()) {
		var job handoff.Job
		if err == nil && servers.Files == nil {
			err = jsonval.Unmarshal(line, &servers)
		} else if err == nil {
			err = jsonval.Unmarshal(line, &job)
		}
		if faults = append(faults, err); err == nil && job.Hook != nil {
			jobs = append(jobs, job)
		}
	}

	client, err := mcp.New(&servers)
	if err != nil {
		return err
	}
	failures, slots := make([]error, len(jobs)), make(chan struct{}, backgroundWorkers)
	var running sync.WaitGroup
	for i, job := range jobs {
		slots <- struct{}{}
		running.Go(func() {
			if err := runJob(cmd.Context(), job, client); err != nil {
				failures[i] = fmt.Errorf("hook %q failed: %w", job.Hook.Name, err)
			}
			<-slots
		})
	}
	running.Wait()
	return errors.Join(errors.Join(faults...), errors.Join(failures...), client.Close())
}

func runJob(ctx context.Context, job handoff.Job, client *mcp.Client) error {
	runner, err := actions.New(job.Hook, actions.Config{MCP: client})
	if err != nil {
		return err
	}
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier(job.Trace))
	_, err = runner.Run(ctx, job.Event, job.Args)
	return errors.Join(err, runner.Close())
}
