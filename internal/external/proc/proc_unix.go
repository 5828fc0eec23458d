//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Shell returns the command that runs a line in the system's shell.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// isolate makes cmd start in a process group of its own.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Detach makes cmd start in a session of its own, out of reach of whoever ends ours.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// killGroup kills an isolated process and all that it started.
func killGroup(cmd *exec.Cmd) {
	// Either fails only if the processes are gone. The leader may have left its group.
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	_ = cmd.Process.Kill()
}

func stopReading(pipe *os.File) { _ = pipe.SetReadDeadline(time.Now().Add(lingering)) }

// silent reports whether a pipe is open and empty. It may consume a byte.
func silent(pipe *os.File) (empty bool) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_, err := syscall.Read(int(fd), make([]byte, 1))
			empty = errors.Is(err, syscall.EAGAIN)
		})
	}
	return empty
}

// readRest takes what is already in a pipe, so that a reader which was too
// slow for its deadline loses nothing.
func readRest(into *capped, pipe *os.File) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		buffer := make([]byte, 1<<20) // no pipe holds more
		if n, err := syscall.Read(int(fd), buffer); err == nil {
			_, _ = into.Write(buffer[:n])
		}
	})
}
