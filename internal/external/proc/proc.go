// Package proc runs hook processes so that none can hang or outlive its caller:
// each is in a process group of its own, and its output is bounded.
package proc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// MaxAnswer is the limit on what an action may answer.
	MaxAnswer = 8 << 20
	// maxStderr is how much of standard error is kept.
	maxStderr = 64 << 10
	// lingering is how long the pipes of a process that has exited are read at the least.
	lingering = 100 * time.Millisecond
	// lateAnswer is how long a background job may take to answer for a process that has not.
	lateAnswer = time.Second
	// farewell is how long a long-lived process gets to end by itself.
	farewell = 200 * time.Millisecond
)

// ErrTooLarge is the failure of an answer past [MaxAnswer].
var ErrTooLarge = fmt.Errorf("the answer is larger than the limit of %d MiB", MaxAnswer>>20)

// An Exit is what a process left behind.
type Exit struct {
	Stdout, Stderr []byte
	Code           int
}

// Run starts cmd, feeds it stdin and waits for it. Any exit code is a result.
// A failure to start, a signal, a flood or the end of ctx is an error; the last
// two kill the whole group. What a process that ends by itself leaves running
// in the background is its own affair.
func Run(ctx context.Context, cmd *exec.Cmd, stdin []byte) (Exit, error) {
	p, err := start(cmd)
	if err != nil {
		return Exit{}, err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	spare := context.AfterFunc(ctx, func() { killGroup(cmd) })

	stdout := capped{limit: MaxAnswer, full: func() { abort(ErrTooLarge) }}
	stderr := capped{limit: maxStderr}
	fed, _ := p.stdin.Stat() // without it, more is taken for a filter
	outputEnded := make(chan struct{})
	var pumps sync.WaitGroup
	pumps.Go(func() {
		// A hook need not read its input.
		_, _ = p.stdin.Write(stdin)
		_ = p.stdin.Close()
	})
	pumps.Go(func() {
		collect(&stdout, p.stdout)
		close(outputEnded)
	})
	pumps.Go(func() { collect(&stderr, p.stderr) })

	err = cmd.Wait()
	_ = p.stdin.Close()
	if err == nil {
		awaitAnswer(ctx, outputEnded, &stdout, func() bool { return mayBeFiltered(fed, p.stdout) })
	}
	stopReading(p.stdout)
	stopReading(p.stderr)
	pumps.Wait()
	p.close()

	if !spare() || ctx.Err() != nil {
		killGroup(cmd)
		return Exit{}, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || !exit.Exited()) {
		killGroup(cmd)
		return Exit{}, WithOutput(err, stderr.data)
	}
	return Exit{Stdout: stdout.data, Stderr: stderr.data, Code: cmd.ProcessState.ExitCode()}, nil
}

// awaitAnswer is for a process that has succeeded, while something that it started
// still holds its output. Taking that for silence could lose a deny. So unless the
// answer is whole, it waits a moment for anyone, and for a filter as long as ctx lasts.
// A job that will answer later cannot be told from a notifier that never will, and
// to wait for those would make them time out and deny.
func awaitAnswer(ctx context.Context, ended <-chan struct{}, output *capped, filtered func() bool) {
	for waited := lingering; ; waited += lingering {
		select {
		case <-ended:
			return
		case <-ctx.Done():
			return
		case <-time.After(lingering):
		}
		if output.isJSON() || waited >= lateAnswer && !filtered() {
			return
		}
	}
}

// WithOutput adds the end of a process's output, if it has any, to an error.
func WithOutput(err error, output []byte) error {
	const keep = 400
	switch output = bytes.TrimSpace(output); {
	case len(output) == 0:
		return err
	case len(output) > keep:
		output = append([]byte("..."), output[len(output)-keep:]...)
	}
	return fmt.Errorf("%w: %s", err, bytes.ToValidUTF8(output, nil))
}

// pipes are our ends of a process's standard streams.
type pipes struct{ stdin, stdout, stderr *os.File }

// start makes the pipes itself: with those of os/exec, waiting for a process
// either waits for its grandchildren too, or can lose output under load.
func start(cmd *exec.Cmd) (ours pipes, err error) {
	var theirs pipes
	defer func() {
		if theirs.close(); err != nil {
			ours.close()
		}
	}()
	if theirs.stdin, ours.stdin, err = os.Pipe(); err != nil {
		return ours, err
	}
	if ours.stdout, theirs.stdout, err = os.Pipe(); err != nil {
		return ours, err
	}
	if ours.stderr, theirs.stderr, err = os.Pipe(); err != nil {
		return ours, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs.stdin, theirs.stdout, theirs.stderr
	isolate(cmd)
	return ours, cmd.Start()
}

func (p pipes) close() {
	for _, f := range [...]*os.File{p.stdin, p.stdout, p.stderr} {
		_ = f.Close() // it may be nil, or closed already
	}
}

// capped keeps the start of what is written to it.
type capped struct {
	mu    sync.Mutex
	data  []byte
	limit int
	full  func() // called on any write past the limit
}

func (c *capped) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	room := c.limit - len(c.data)
	c.data = append(c.data, p[:min(len(p), room)]...)
	if len(p) > room && c.full != nil {
		c.full()
	}
	return len(p), nil
}

func (c *capped) isJSON() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return json.Valid(c.data)
}

// collect reads a pipe until it ends or [stopReading] takes effect.
func collect(into *capped, pipe *os.File) {
	buffer := make([]byte, 512)
	for {
		n, err := pipe.Read(buffer)
		_, _ = into.Write(buffer[:n])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			readRest(into, pipe)
		}
		if err != nil {
			return
		}
		if n == len(buffer) && n < 64<<10 {
			buffer = make([]byte, 64<<10)
		}
	}
}
