package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// Shell returns the command that runs a line in the system's shell.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	// cmd.exe does not follow the quoting rules that os/exec would apply.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`}
	return cmd
}

// Isolate makes cmd start in a process group of its own.
func Isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// Detach makes cmd start without our console, out of reach of whoever closes it.
func Detach(cmd *exec.Cmd) {
	const detachedProcess = 0x8
	Isolate(cmd)
	cmd.SysProcAttr.CreationFlags |= detachedProcess
}

// KillGroup kills an isolated process and all that it started.
func KillGroup(cmd *exec.Cmd) {
	if cmd.Process != nil {
		// Either fails only if the processes are gone.
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
		_ = cmd.Process.Kill()
	}
}

// stopReading closes the pipe, since it has no deadlines here. That can lose
// what is unread, so the wait is generous.
func stopReading(pipe *os.File) { time.AfterFunc(20*lingering, func() { _ = pipe.Close() }) }

func readRest(*capped, *os.File) {}
