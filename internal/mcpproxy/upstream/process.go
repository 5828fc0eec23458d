package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// A process is a server that speaks on its standard input and output.
type process struct {
	config  Config
	child   *proc.Server
	input   *wire.Writer
	pending *pendingRequests
	ended   chan struct{}
}

// Process returns a dialer that starts a command for each connection, with its complaints going to stderr.
func Process(command []string, stderr io.Writer) Dialer {
	return func(config Config) (Server, error) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Stderr = stderr
		child, err := proc.StartServer(cmd)
		if err != nil {
			return nil, fmt.Errorf("the server does not start: %w", err)
		}
		p := &process{config: config, child: child, input: wire.NewWriter(child), pending: newPendingRequests(config.Shared), ended: make(chan struct{})}
		go p.read()
		return p, nil
	}
}

func (p *process) read() {
	defer close(p.ended)
	pump := wire.Pump{Reader: wire.NewReader(p.child), Handle: p.route, Refuse: p.refuse, MayBeOvertaken: mayHoldOutput}
	if err := <-pump.Start(); !errors.Is(err, io.EOF) {
		p.config.Log.Warn("the server's output cannot be read", "error", err)
	}
	why := fmt.Errorf("the server has ended (%s)", p.child.Stop())
	p.pending.refuseNew(why)
	p.pending.failAll(why)
	pump.Wait()
	p.config.Lost(why)
}

// mayHoldOutput picks the messages that a listener may take long over.
func mayHoldOutput(m *wire.Message) bool {
	return m.IsResponse() || m.Method == wire.TaskChanged || m.Method == wire.TaskStatusSent
}

func (p *process) route(m *wire.Message) {
	m.Streamed = true
	switch hear, m := p.pending.listenerOf(m); {
	case hear != nil:
		hear(m)
	case m.Failed && m.ID == "":
		p.config.Log.Warn("the server reports an error without naming a request", "error", m.Err())
	case !m.IsResponse():
		p.config.Unprompted(m)
	}
}

func (p *process) refuse(fault *wire.Fault) {
	if standIn := refuse(p, fault, p.config.Log); standIn != nil {
		p.route(standIn)
	} else if fault.MayHideResponse() {
		p.pending.failAll(unreadable(fault)) // any of them may be the one that now has no answer
	}
}

func (p *process) Request(ctx context.Context, request *wire.Message, hear Listener) {
	written := make(chan struct{})
	defer close(written)
	sent, err := p.pending.add(ctx, request, hear, func(id wire.ID) {
		<-written
		_ = p.input.Write(cancellationOf(ctx, id)) // a server that has gone needs no telling
	})
	if err != nil {
		hear(wire.NewError(request.ID, err))
	} else if p.input.Write(sent) != nil {
		go p.child.Stop() // which ends its output, and so fails every request
	}
}

func (p *process) Tell(_ context.Context, m *wire.Message) error { return p.input.Write(m) }

func (p *process) Close() {
	p.child.Stop()
	<-p.ended
}
