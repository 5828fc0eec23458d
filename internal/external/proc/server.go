package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// serverFarewell is how long a server gets to end, once at the end of its input and once more when it is told to.
const serverFarewell = time.Second

// A Server is a process that lives as long as this one needs it, and no longer, even if this one is killed.
// Writes go to its standard input, and reads come from its standard output.
type Server struct {
	pipes
	cmd    *exec.Cmd
	exited chan struct{}
	stop   sync.Once
}

// StartServer starts cmd, whose standard error goes to cmd.Stderr. The caller must stop the server, and read its output to the end.
func StartServer(cmd *exec.Cmd) (*Server, error) {
	complaints := cmd.Stderr
	p, err := start(cmd)
	if err != nil {
		return nil, err
	}
	s := &Server{pipes: p, cmd: cmd, exited: make(chan struct{})}
	untether := tether(cmd)
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(complaints, s.stderr)
		_, _ = io.Copy(io.Discard, s.stderr) // the server must not stall if nobody listens
		_ = s.stderr.Close()
	}()
	go func() {
		defer close(s.exited)
		_ = cmd.Wait() // Stop says how it ended
		killGroup(cmd)
		untether()
		stopReading(s.stderr)
		<-copied
		time.AfterFunc(serverFarewell, func() { _ = s.stdout.Close() }) // something that left the group may hold the other end
	}()
	return s, nil
}

func (s *Server) Write(p []byte) (int, error) { return s.stdin.Write(p) }

func (s *Server) Read(p []byte) (int, error) {
	n, err := s.stdout.Read(p)
	if errors.Is(err, os.ErrClosed) {
		err = io.EOF
	}
	return n, err
}

// Stop ends the server and all that it started, more firmly at each step, and says how it ended.
// Goroutines may call it at once, and again.
func (s *Server) Stop() string {
	s.stop.Do(func() {
		_ = s.stdin.Close()
		for _, insist := range []func(*exec.Cmd){terminateGroup, killGroup} {
			select {
			case <-s.exited:
				return
			case <-time.After(serverFarewell):
				insist(s.cmd)
			}
		}
		<-s.exited
	})
	return s.cmd.ProcessState.String()
}
