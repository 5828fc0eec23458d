package proc

import (
	"os/exec"
	"sync"
	"time"
)

// A Child is a long-lived process: writes go to its standard input, and reads
// come from its standard output. When it ends, so does its whole group.
type Child struct {
	pipes
	kill      func()
	exited    chan struct{}
	complaint capped
	done      sync.WaitGroup
}

// Start starts cmd. The caller must close the child.
func Start(cmd *exec.Cmd) (*Child, error) {
	p, err := start(cmd)
	if err != nil {
		return nil, err
	}
	// Only once: after the group has gone, its number may be someone else's.
	kill := sync.OnceFunc(func() { killGroup(cmd) })
	c := &Child{pipes: p, kill: kill, exited: make(chan struct{}), complaint: capped{limit: maxStderr}}
	c.done.Go(func() { collect(&c.complaint, c.stderr) })
	c.done.Go(func() {
		_ = cmd.Wait() // how it ended makes no difference
		kill()
		stopReading(c.stderr)
		close(c.exited)
	})
	return c, nil
}

func (c *Child) Read(p []byte) (int, error)  { return c.stdout.Read(p) }
func (c *Child) Write(p []byte) (int, error) { return c.stdin.Write(p) }

// Kill ends the group, and any read or write under way. It does not wait.
func (c *Child) Kill() {
	c.kill()
	_, _ = c.stdin.Close(), c.stdout.Close()
}

// Close gives the process a moment to finish at the end of its input, kills
// what is left and waits for it. It may be called more than once.
func (c *Child) Close() error {
	_ = c.stdin.Close()
	select {
	case <-c.exited:
	case <-time.After(farewell):
	}
	c.Kill()
	c.done.Wait()
	c.close()
	return nil
}

// Explain kills and closes the child, and adds to err what it wrote to standard error.
func (c *Child) Explain(err error) error {
	c.Kill()
	_ = c.Close() // it cannot fail
	return WithOutput(err, c.complaint.data)
}
