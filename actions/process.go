package actions

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"unicode/utf8"

	"go.opentelemetry.io/otel/propagation"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// maxVariable is just inside what Linux allows for one environment variable,
// so that a hook which reads only variables sees as much as it can.
const maxVariable = 127 << 10

// A command is a process for each event.
type command struct {
	spec     policy.Command
	protocol protocol
}

func (c *command) call(ctx context.Context, event *policy.Event, args map[string]any) (Answer, error) {
	stdin, err := jsonval.Marshal(requestWithFacts(c.protocol, event, args))
	if err != nil {
		return Answer{}, err
	}
	launch := c.protocol.launch(event)
	for key, value := range traceContext(ctx) {
		launch.set(strings.ToUpper(key), value)
	}
	exit, err := proc.Run(ctx, launch.command(c.spec), append(stdin, '\n'))
	if err != nil {
		return Answer{}, err
	}
	return c.protocol.answer(event.Name, exit)
}

func (*command) close() {}

// A daemon is one process for all events.
type daemon struct {
	*proc.Daemon
	protocol protocol
}

func newDaemon(spec policy.Command, p protocol) *daemon {
	return &daemon{proc.NewDaemon(func() *exec.Cmd { return new(launch).command(spec) }), p}
}

func (d *daemon) call(ctx context.Context, event *policy.Event, args map[string]any) (answer Answer, err error) {
	request := requestWithFacts(d.protocol, event, args)
	for key, value := range traceContext(ctx) {
		request[key] = value
	}
	line, err := jsonval.Marshal(request)
	if err != nil {
		return Answer{}, err
	}
	err = d.Exchange(ctx, line, func(reply []byte) (err error) {
		answer, err = strictAnswer(d.protocol, event.Name, reply)
		return err
	})
	return answer, err
}

func (d *daemon) close() { d.Close() }

func traceContext(ctx context.Context) map[string]string {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return carrier
}

// A launch is how a protocol wants a process started.
type launch struct {
	dir       string // empty, or one that does not exist, is our own
	bare      bool   // inherit only PATH
	variables []string
}

// set adds a variable. A value that the system would refuse is cut or mended,
// since the whole event is on standard input.
func (l *launch) set(name, value string) {
	l.variables = append(l.variables, name+"="+strings.ReplaceAll(cut(value, maxVariable), "\x00", "?"))
}

// cut ends a text that is longer than limit bytes at a character, with an ellipsis.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

func (l *launch) setIfKnown(name, value string) {
	if value != "" {
		l.set(name, value)
	}
}

func (l *launch) command(spec policy.Command) *exec.Cmd {
	var cmd *exec.Cmd
	if len(spec.Argv) > 0 {
		cmd = exec.Command(spec.Argv[0], spec.Argv[1:]...)
	} else {
		cmd = proc.Shell(spec.Shell)
	}
	if l.dir != "" {
		if info, err := os.Stat(l.dir); err == nil && info.IsDir() {
			cmd.Dir = l.dir
		}
	}
	if l.bare {
		cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	} else {
		cmd.Env = cmd.Environ()
	}
	cmd.Env = append(cmd.Env, l.variables...)
	for name, value := range spec.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}
