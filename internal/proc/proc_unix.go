//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Shell returns the command that runs a line in the system's shell.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// Isolate makes cmd start in a process group of its own.
func Isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Detach makes cmd start in a session of its own, out of reach of whoever ends ours.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// KillGroup kills an isolated process and all that it started.
func KillGroup(cmd *exec.Cmd) {
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails only if they are gone
	}
}

func stopReading(pipe *os.File) { _ = pipe.SetReadDeadline(time.Now().Add(lingering)) }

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
