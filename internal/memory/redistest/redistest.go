// Package redistest starts real servers for tests. Only tests import it.
package redistest

import (
	"net"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// A Server is a Redis or Valkey process on a loopback port of its own.
type Server struct {
	Address string

	t       testing.TB
	argv    []string
	process *exec.Cmd
}

// Start starts a server that ends with the test, or skips the test if none is installed.
// The arguments are added to its command line; PORT in them stands for its port.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	program, err := exec.LookPath("redis-server")
	if err != nil {
		if program, err = exec.LookPath("valkey-server"); err != nil {
			t.Skip("neither redis-server nor valkey-server is installed")
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	s := &Server{Address: listener.Addr().String(), t: t}
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	s.argv = []string{program, "--bind", "127.0.0.1", "--port", port, "--dir", t.TempDir(), "--save", ""}
	for _, arg := range args {
		if arg == "PORT" {
			arg = port
		}
		s.argv = append(s.argv, arg)
	}
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

// URL returns the server's address as --store takes it.
func (s *Server) URL() string { return "redis://" + s.Address }

// Restart starts the server again on the same port and directory, after a Kill.
func (s *Server) Restart() {
	s.t.Helper()
	s.process = exec.Command(s.argv[0], s.argv[1:]...)
	if err := s.process.Start(); err != nil {
		s.t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		conn, err := net.Dial("tcp", s.Address)
		if err == nil {
			_ = conn.Close()
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("the server did not start: %v", err)
		}
	}
}

// Kill ends the server at once.
func (s *Server) Kill() {
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}
