package proc

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"
)

const (
	firstBackoff = 50 * time.Millisecond
	maxBackoff   = 5 * time.Second
)

// A Daemon is a long-lived process that answers each line with a line.
//
// Lines carry no ids, so one rule keeps a late answer from being taken for the
// next: after anything but a clean exchange, the process is killed.
type Daemon struct {
	command func() *exec.Cmd

	turn     chan struct{} // held for one exchange; it guards the rest
	child    *child        // nil when none runs
	failures int           // in a row
	retryAt  time.Time
}

// NewDaemon returns a daemon that has not been started.
func NewDaemon(command func() *exec.Cmd) *Daemon {
	return &Daemon{command: command, turn: make(chan struct{}, 1)}
}

// Start starts the process, unless it is running.
func (d *Daemon) Start(ctx context.Context) error {
	return d.withChild(ctx, func(*child) error { return nil })
}

// Exchange sends a line, which has no line feed in it, and passes the answer to
// accept. A request is never sent twice.
func (d *Daemon) Exchange(ctx context.Context, line []byte, accept func(answer []byte) error) error {
	return d.withChild(ctx, func(c *child) error {
		answer, err := c.exchange(ctx, line)
		if err != nil {
			return err
		}
		return accept(answer)
	})
}

func (d *Daemon) withChild(ctx context.Context, use func(*child) error) (err error) {
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if d.child != nil && len(d.child.lines) > 0 {
		d.stop() // it has exited, or spoken out of turn
	}
	if wait := time.Until(d.retryAt); d.child == nil && wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return fmt.Errorf("%w, waiting to restart the daemon", context.Cause(ctx))
		}
	}
	if d.child == nil {
		d.child, err = startChild(d.command())
	}
	if err == nil {
		err = use(d.child)
	}
	if err == nil {
		d.failures = 0
		return nil
	}
	if stderr := bytes.TrimSpace(d.stop()); len(stderr) > 0 && errors.Is(err, errExited) {
		err = fmt.Errorf("%w: %s", err, Tail(stderr))
	}
	if d.failures++; d.failures > 1 {
		d.retryAt = time.Now().Add(min(firstBackoff<<min(d.failures-2, 10), maxBackoff))
	}
	return err
}

// Close ends the process, after any exchange under way. The process gets a
// moment to finish at the end of its input before its group is killed.
func (d *Daemon) Close() {
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	if d.child != nil {
		_ = d.child.stdin.Close()
		select {
		case <-d.child.exited:
		case <-time.After(lingering):
		}
		d.stop()
	}
}

// stop returns the start of what the process wrote to standard error.
func (d *Daemon) stop() []byte {
	c := d.child
	if c == nil {
		return nil
	}
	d.child = nil
	KillGroup(c.cmd)
	close(c.stopped)
	<-c.exited
	_ = c.stdin.Close()
	c.pumps.Wait()
	c.close()
	return c.errors.data
}

var errExited = errors.New("the daemon exited without answering")

// A child is one life of a daemon.
type child struct {
	pipes
	cmd     *exec.Cmd
	lines   chan lineOrError // ends with an error
	exited  chan struct{}
	stopped chan struct{}
	errors  capped
	pumps   sync.WaitGroup
}

type lineOrError struct {
	line []byte
	err  error
}

func startChild(cmd *exec.Cmd) (*child, error) {
	p, err := start(cmd)
	if err != nil {
		return nil, err
	}
	c := &child{
		pipes: p, cmd: cmd, errors: capped{limit: maxStderr},
		lines: make(chan lineOrError, 1), exited: make(chan struct{}), stopped: make(chan struct{}),
	}
	c.pumps.Go(c.readLines)
	c.pumps.Go(func() { collect(&c.errors, c.stderr) })
	go func() {
		_ = cmd.Wait() // how it ended makes no difference
		stopReading(c.stdout)
		stopReading(c.stderr)
		close(c.exited)
	}()
	return c, nil
}

func (c *child) readLines() {
	scanner := bufio.NewScanner(c.stdout)
	scanner.Buffer(nil, MaxAnswer+len("\n"))
	for more := true; more; {
		next := lineOrError{err: errExited}
		if more = scanner.Scan(); more {
			next = lineOrError{line: bytes.Clone(scanner.Bytes())}
		} else if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			next.err = ErrTooLarge
		}
		select {
		case c.lines <- next:
		case <-c.stopped:
			return
		}
	}
}

func (c *child) exchange(ctx context.Context, line []byte) ([]byte, error) {
	// Closing the pipe ends a write to a process that does not read.
	defer context.AfterFunc(ctx, func() { _ = c.stdin.Close() })()
	if _, err := c.stdin.Write(append(line, '\n')); err != nil {
		return nil, cmp.Or(context.Cause(ctx), errExited)
	}
	select {
	case next := <-c.lines:
		return next.line, cmp.Or(context.Cause(ctx), next.err)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Tail returns the end of a process's output, short enough for an error message.
func Tail(output []byte) string {
	const keep = 400
	if output = bytes.TrimSpace(output); len(output) > keep {
		return "..." + string(bytes.ToValidUTF8(output[len(output)-keep:], nil))
	}
	return string(output)
}
