package proc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"time"
)

const (
	firstBackoff = 50 * time.Millisecond
	maxBackoff   = time.Second // callers wait it out, so it stays short
)

var (
	errExited    = errors.New("the daemon exited without answering")
	errOutOfTurn = errors.New("the daemon answered with more than one line")
)

// A Daemon is a long-lived process that answers each line with a line.
//
// Lines carry no ids, so two rules keep an answer from being taken for another
// request's: the process is killed after anything but a clean exchange, and
// also if it has written anything between two exchanges.
type Daemon struct {
	command func() *exec.Cmd

	turn     chan struct{} // held for one exchange; it guards the rest
	child    *Child        // nil when none runs
	output   *bufio.Reader
	failures int // in a row
	retryAt  time.Time
}

// NewDaemon returns a daemon that has not been started.
func NewDaemon(command func() *exec.Cmd) *Daemon {
	return &Daemon{command: command, turn: make(chan struct{}, 1)}
}

// Start starts the process, unless it is running.
func (d *Daemon) Start(ctx context.Context) error {
	return d.withChild(ctx, func() error { return nil })
}

// Exchange sends a line, which has no line feed in it, and passes the answer to
// accept, which must not keep it. A request is never sent twice.
func (d *Daemon) Exchange(ctx context.Context, line []byte, accept func(answer []byte) error) error {
	return d.withChild(ctx, func() error {
		spare := context.AfterFunc(ctx, d.child.Kill)
		answer, err := d.exchange(line)
		if !spare() {
			err = context.Cause(ctx)
		}
		if err != nil {
			return err
		}
		return accept(answer)
	})
}

func (d *Daemon) withChild(ctx context.Context, use func() error) (err error) {
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if d.child != nil && !silent(d.child.stdout) {
		_ = d.stop(errOutOfTurn) // or it has exited; neither is this request's failure
	}
	if wait := time.Until(d.retryAt); d.child == nil && wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if d.child == nil {
		if d.child, err = Start(d.command()); err == nil {
			d.output = bufio.NewReaderSize(d.child, 64<<10)
		}
	}
	if err == nil {
		err = use()
	}
	if err == nil {
		d.failures = 0
		return nil
	}
	err = d.stop(err)
	if d.failures++; d.failures > 1 {
		d.retryAt = time.Now().Add(min(firstBackoff<<min(d.failures-2, 10), maxBackoff))
	}
	return err
}

func (d *Daemon) exchange(line []byte) ([]byte, error) {
	const anyPipeHolds = 4096
	if len(line) < anyPipeHolds {
		if err := d.send(line); err != nil {
			return nil, err
		}
		return d.receive()
	}
	// A filter such as sed may fill its output before it has read the whole line.
	sent := make(chan error, 1)
	go func() { sent <- d.send(line) }()
	answer, err := d.receive()
	if err != nil {
		d.child.Kill()
	}
	return answer, cmp.Or(err, <-sent)
}

func (d *Daemon) send(line []byte) error {
	if _, err := d.child.Write(append(line, '\n')); err != nil {
		return errExited
	}
	return nil
}

func (d *Daemon) receive() ([]byte, error) {
	var long []byte
	for {
		answer, err := d.output.ReadSlice('\n')
		if long != nil || err != nil {
			long = append(long, answer...)
			answer = long
		}
		switch {
		case len(answer) > MaxAnswer+len("\n"):
			return nil, ErrTooLarge
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil:
			return nil, errExited
		case d.output.Buffered() > 0:
			return nil, errOutOfTurn
		}
		return answer, nil
	}
}

// stop kills the process, and returns why with what the process had to say.
func (d *Daemon) stop(why error) error {
	if d.child != nil {
		why = d.child.Explain(why)
	}
	d.child, d.output = nil, nil
	return why
}

// Close ends the process, after any exchange under way.
func (d *Daemon) Close() {
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	if d.child != nil {
		_ = d.child.Close() // it cannot fail
		d.child = nil
	}
}
